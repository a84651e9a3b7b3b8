<?xml version="1.0" encoding="UTF-8"?>
<Entity type="EmailMessage">
  <Header ID="alert" Name="Alert" Deleted="false"/>
  <Properties>
    <Item key="send_to" value="operations@example.com"/>
    <Item key="sent_from" value="jitterbit@example.com"/>
    <Item key="subject" value="Orders for [region] were not sent"/>
    <Item key="message_text" value="See the operation log."/>
  </Properties>
</Entity>
