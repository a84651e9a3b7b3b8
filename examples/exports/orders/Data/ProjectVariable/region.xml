<?xml version="1.0" encoding="UTF-8"?>
<Entity type="ProjectVariable">
  <Header ID="region" Name="region" Deleted="false"/>
  <Properties>
    <Item key="hide_value" value="0"/>
    <Item key="value" enc="true" value="$00bm90IGEgcmVhbCB2YWx1ZQ=="/>
  </Properties>
</Entity>
