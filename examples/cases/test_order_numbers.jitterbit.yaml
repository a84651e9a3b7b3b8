# "Number an order" adds one to a counter in the cloud cache.
project: ../exports/Shop.json

given:
  cache:
    project: {last order: 41}

cases:
  the numbers start again when the entry expires:
    run:
      - operation: Number an order
        expect:
          variables: {number: 42}
      - advance: {minutes: 31}
      - Number an order
    expect:
      variables: {number: 1}

  two orders at once get different numbers:
    explore: true  # Try every order in which the two runs could overlap.
    xfail: both runs can read 41  # A known bug. Remove this line to see it explained.
    run:
      - start: Number an order
      - start: Number an order
    expect:
      cache: [{key: last order, value: 43}]
