<?xml version="1.0" encoding="UTF-8"?>
<Entity type="Target">
  <Header ID="warehouse" Name="Warehouse" Deleted="false"/>
  <Location type="HTTP">
    <Data>
      <Properties>
        <Item key="httpurl" enc="true" value="$00bm90IGEgcmVhbCBVUkw="/>
        <Item key="http_method" value="POST"/>
        <Item key="http_verb" value="2"/>
        <Item key="httpContentType" value="application/json"/>
      </Properties>
    </Data>
  </Location>
</Entity>
