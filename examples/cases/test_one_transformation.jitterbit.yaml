# A transformation runs alone, with no source or target. Its input has no header line.
project: ../exports/orders

cases:
  codes become capitals, and an order for none is left out:
    run:
      transformation: Rows to JSON
      variables: {region: EU}
      input: |
        a-1,2
        b-2,0
    expect:
      result:
        region: EU
        lines: [{sku: A-1, quantity: 2}]
