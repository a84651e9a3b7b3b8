<?xml version="1.0" encoding="UTF-8"?>
<Entity type="Document">
  <Header ID="order-rows" Name="Order rows" Deleted="false"/>
  <Properties>
    <Item key="format_type_id" value="2"/>
    <Item key="text_qualifier" value="&quot;"/>
  </Properties>
  <Delimiter value=","/>
  <Structure>
    <Segment name="" parent="_Root" segmentId="0" occurenceType="Only Once">
      <Fields>
        <Field fieldId="1" name="sku" type="String"/>
        <Field fieldId="2" name="quantity" type="Integer"/>
      </Fields>
    </Segment>
  </Structure>
</Entity>
