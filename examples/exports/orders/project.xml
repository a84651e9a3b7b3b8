<?xml version="1.0" encoding="UTF-8"?>
<Project name="Orders" projectId="orders">
  <EntityType name="Operation"><Entity entityId="send-orders" name="Send orders"/></EntityType>
  <EntityType name="Source"><Entity entityId="inbox" name="Inbox"/></EntityType>
  <EntityType name="Target"><Entity entityId="warehouse" name="Warehouse"/></EntityType>
  <EntityType name="Document"><Entity entityId="order-rows" name="Order rows"/></EntityType>
  <EntityType name="Transformation"><Entity entityId="rows-to-json" name="Rows to JSON"/></EntityType>
  <EntityType name="EmailMessage"><Entity entityId="alert" name="Alert"/></EntityType>
  <EntityType name="ProjectVariable"><Entity entityId="region" name="region"/></EntityType>
</Project>
