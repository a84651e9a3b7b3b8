<?xml version="1.0" encoding="UTF-8"?>
<Entity type="Transformation">
  <Header ID="rows-to-json" Name="Rows to JSON" Deleted="false"/>
  <Properties>
    <Item key="source_type_id" value="1"/>
    <Item key="source_text_doc" value="order-rows"/>
    <Item key="target_type_id" value="17"/>
    <Item key="target_xml" value="jitterbit.json.orders.xsd"/>
    <Item key="targetdtd_root" value="json"/>
  </Properties>
  <Mappings>
    <Mapping><konga.string name="expr">json$region$&#9;&lt;trans&gt;$region&lt;/trans&gt;</konga.string></Mapping>
    <Mapping><konga.string name="expr">[json$lines$item.]&#9;[]</konga.string></Mapping>
    <Mapping><konga.string name="expr">json$lines$item./PRECONDITION/&#9;&lt;trans&gt;quantity &gt; 0&lt;/trans&gt;</konga.string></Mapping>
    <Mapping><konga.string name="expr">json$lines$item.sku$&#9;&lt;trans&gt;ToUpper(sku)&lt;/trans&gt;</konga.string></Mapping>
    <Mapping><konga.string name="expr">json$lines$item.quantity$&#9;&lt;trans&gt;quantity&lt;/trans&gt;</konga.string></Mapping>
  </Mappings>
</Entity>
