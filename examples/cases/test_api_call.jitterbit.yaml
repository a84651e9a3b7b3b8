# "Quote" is published as an API. Ten items or more get a lower price.
project: ../exports/Shop.json

cases:
  the price drops at ten:
    run:
      - api: Quote
        params: {quantity: 9}
        expect:
          reply: {status: 200, body: "5.00"}
      - api: Quote
        params: {quantity: 10}
        expect:
          reply: {status: 200, body: "4.00"}
