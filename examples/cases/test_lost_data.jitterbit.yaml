# "Stage stock" writes a variable to a temporary file, and "Load stock" reads that file.
# "Receive stock" runs "Stage stock" asynchronously.
project: ../exports/Shop.json

cases:
  an asynchronous operation gets only 7 KB of a variable:
    given:
      variables:
        stock: {repeat: x, times: 8000}
    run: Receive stock
    expect:
      truncation: {variable: stock, kept: 7168}

  a separate run looks for the file on the other agent:
    given:
      variables: {stock: "A-1,2"}
    run: [Stage stock, Load stock]
    expect:
      status: [Success, Success with Info]  # No file matched.
      hazards: [agent-affinity]
