<?xml version="1.0" encoding="UTF-8"?>
<Entity type="Source">
  <Header ID="inbox" Name="Inbox" Deleted="false"/>
  <Location type="FTP">
    <Data>
      <Properties>
        <Item key="locator" enc="true" value="$00bm90IGEgcmVhbCBob3N0"/>
        <Item key="password" enc="true" value="$00bm90IGEgcmVhbCBwYXNzd29yZA=="/>
        <Item key="path" value="/in"/>
        <Item key="file_name" value="*.csv"/>
        <Item key="ignore_first" value="1"/>
        <Item key="renamefileto" value="/\delete/\"/>
      </Properties>
    </Data>
  </Location>
</Entity>
