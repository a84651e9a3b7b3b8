# The orders on an FTP server are posted to a warehouse.
project: orders

given:
  variables: {region: EU}
  overrides:
    Inbox: {server: partner}
    Warehouse: {url: "https://warehouse.example.com/orders"}
  files:
    Inbox:
      monday.csv: |
        sku,quantity
        a-1,2
        b-2,0

cases:
  orders reach the warehouse:
    given:
      http: [{method: POST, url: "https://warehouse.example.com/orders"}]
    run: Send orders
    expect:
      status: Success
      requests:
        - body:
            region: EU
            lines: [{sku: A-1, quantity: 2}]  # An order for none is left out.
      files:
        partner: {in/monday.csv: null}  # It was deleted.

  a refused order sends the alert:
    given:
      http: [{method: POST, url: "https://warehouse.example.com/orders", status: 503}]
    run: Send orders
    expect:
      status: Error
      emails:
        - subject: Orders for EU were not sent
      files: {}
