# The first step of "Close order" invokes "Bill", which fails when there is no customer.
project: ../exports/Billing.json

given:
  variables: {customer: ""}

cases:
  by default the order is closed anyway:
    given:
      replace:
        Call billing: {invoke: Bill}
    run: Close order
    expect:
      status: Success with Child Error
      operations: [Close order, Bill, Report]

  with raise_error the alert runs instead:
    given:
      replace:
        Call billing: {invoke: Bill, raise_error: true}
    run: Close order
    expect:
      status: Error
      operations: [Close order, Bill, Alert]
