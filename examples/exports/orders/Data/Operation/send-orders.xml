<?xml version="1.0" encoding="UTF-8"?>
<Entity type="Operation">
  <Header ID="send-orders" Name="Send orders" Deleted="false"/>
  <Properties>
    <Item key="failure_message_id" value="alert"/>
    <Item key="timeoutseconds" value="7200"/>
  </Properties>
  <Pipeline opType="Transformation">
    <Activities>
      <SOURCE contentId="inbox" role="Source" type="2"/>
      <TRANSFORMATION contentId="rows-to-json" role="Transformation" type="4"/>
      <TARGET contentId="warehouse" role="Target" type="3"/>
    </Activities>
  </Pipeline>
</Entity>
