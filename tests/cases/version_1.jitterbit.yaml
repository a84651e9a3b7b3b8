# Every key of version 1. Users keep files like this one, so it must pass for ever: add to it, and change nothing.
version: 1
marks: [nightly]
explore: false

given:
  settings: {now: "2025-03-03T09:00:00Z"}
  variables: {region: NO}
  http:
    - {url: "https://shop.example.com/items/*", body: any item}

cases:
  files by source:
    given:
      overrides: {Inbox: {path: 2024, ignore_first: 1}}
      files:
        Inbox:
          monday.csv: |
            sku,boxes
            a-1,2
    run: Convert
    expect:
      status: Success
      operations: [{name: Convert, status: Success, error: null, log: []}]
      files:
        Partner: {2024/monday.csv: null}
        Temporary Storage: {out/NO.csv: "A-1,24\n"}
      steps: {"Convert, step 2": ["A-1,24\n"]}
      requests: []
      emails: []
      calls: []
      cache: []
      datastore: {}
      variables: {}
      hazards: []

  files by place:
    given:
      files:
        Partner: {in/a.csv: "a,1", in/notes.txt: ignored}
        Temporary Storage: {handed.csv: b}
    run: [Convert, Load]
    expect:
      status: [Success, Success]
      files:
        Partner: {in/a.csv: null}
        ...:
      variables: {out: b}

  a source whose folder holds a variable:
    given: {files: {Daily: sunny}}
    run: By day
    expect: {variables: {day: mon, out: sunny}}

  contents:
    run:
      - given: {files: {Legacy file: café}}
      - {operation: Legacy, expect: {variables: {out: café}}}
      - given: {files: {Legacy file: {old.txt: {text: Ærø, encoding: cp1252}}}}
      - {operation: Legacy, expect: {variables: {out: Ærø}}}
      - given: {files: {Old: {a.txt: {base64: w6k=}}}}
      - {operation: Archive, expect: {variables: {out: é}}}
      - given: {files: {Old: {a.txt: {file: rows.csv}}}}
      - {operation: Archive, expect: {steps: {"Archive, step 1": [é, {file: rows.csv}]}}}
      - given: {files: {Old: {a.txt: {price: 1.10, tags: [NO]}}}}
      - {operation: Archive, expect: {variables: {out: '{"price": 1.10, "tags": ["NO"]}'}}}
      - given: {files: {Text: {repeat: ab, times: 2}}}
      - {operation: Echo, expect: {variables: {$OUT: abab}}}

  values stay as typed:
    run:
      script: 'Array(); $a + "|" + $b + "|" + $c + "|" + $d + "|" + ($e + 1) + "|" + IsNull($f) + "|" + $g[1]'
      variables: {a: NO, b: 0047, c: 1.10, d: 2025-01-06, e: 2, f: null, g: [x, y]}
      agent: agent-2
    expect: {result: "NO|0047|1.10|2025-01-06|3|1|y"}

  routes:
    given:
      variables: {text: '{"id": 7, "at": "09:00"}'}
      http:
        - {method: POST, url: "https://shop.example.com/orders", fails: Connection refused}
        - {method: POST, url: "https://shop.example.com/orders", status: 503, headers: {Retry-After: 5}}
        - {method: POST, url: "https://shop.example.com/orders", json: {ok: true}}
    run: [Post, Post, Post, Post]
    expect:
      status: [Error, Error, Success, Success]
      variables: {out: '{"ok": true}'}
      requests:
        - {method: POST, url: "https://shop.example.com/orders", headers: {}, body: {at: "09:00", id: 7}}
        - body: {id: 7, ...: }
        - body: '{"id": 7, "at": "{{any}}"}'
        - method: POST
      emails:
        - to: ops@example.com
          cc: ""
          bcc: ""
          sender: ""
          reply_to: ""
          subject: Failed in NO
          body: See the log.
          attachments: {}
        - subject: Failed in NO

  a route of the case comes before its file's:
    given:
      http: [{url: "https://shop.example.com/items/2", body: the second}]
    run:
      - {operation: Fetch, variables: {item: 2}}
      - {operation: Fetch, variables: {item: 2}, expect: {variables: {out: the second}}}
      - {operation: Fetch, expect: {variables: {out: any item}}}

  mocks:
    given:
      mocks:
        Ask: [{sku: a-1}]
        the warehouse:
          name: Send
          kind: target
          operation: Post
          duration: 2
          sets: {sent: true}
          answers: [{fails: {status: 503, body: Busy}}, {returns: thanks}]
        Alert:
        SfLookup:
          answers:
            - {when: Name, returns: Fjord}
            - fails: Session expired
    run:
      - {operation: Pull, expect: {variables: {out: '[{"sku": "a-1"}]'}}}
      - {operation: Post, variables: {text: hello}, expect: {status: Error}}
      - {operation: Post, variables: {text: hello}}
      - {operation: Look up, variables: {what: Name}}
      - {operation: Look up, variables: {what: Id}, expect: {status: Error}}
    expect:
      calls:
        - Ask
        - {name: Send, body: hello}
        - Alert
        - Send
        - {name: SfLookup, arguments: [org, SELECT Name]}
        - SfLookup
      variables: {found: Fjord, out: thanks, sent: true}

  databases:
    given:
      databases:
        Stock:
          sql: CREATE TABLE sales (id INTEGER PRIMARY KEY, sku TEXT)
          tables:
            dbo.stock: [{sku: 0047, boxes: 2}, {sku: b, boxes: 1}]
            sales: [{sku: a}]
            returns: {columns: [id], rows: []}
          also: []
    run: [Stock, Sell]
    expect:
      variables: {out: '[{"sku": "0047"}]'}
      databases:
        Stock:
          stock: [{sku: 0047, boxes: 1}, {sku: b, boxes: 0}]
          sales: [{id: 1, sku: a}]
          returns: []

  salesforce:
    given:
      salesforce:
        CRM:
          fields: {Account: [Rating]}
          run_as: robot@example.com
          records:
            Lead: [{Name: Fjord, Code__c: 0047}, {Name: null, Code__c: B}]
          reject: [{object: Account, where: Name = null, error: "REQUIRED_FIELD_MISSING: Name"}]
    run: Copy
    expect:
      calls:
        - {action: query, query: "SELECT Name, Code__c FROM Lead"}
        - {action: upsert, object: Account, external_id: Code__c}
      salesforce:
        records:
          Account: [{Name: Fjord, Code__c: 0047, ...: }]

  the cache and the clock:
    given:
      cache: {project: {count: 4}, env: {rate: 2}, expires_in: 120}
    run:
      - advance: {days: 0, hours: 0, minutes: 1, seconds: 30}
      - {operation: Rate, expect: {variables: {rate: 2}}}
      - operation: Count
        expect:
          cache: [{key: count, scope: project, value: 5, expires: "2025-03-03T09:31:30+00:00"}]
      - move_to: "2025-03-04T00:00:00Z"
      - Count
    expect:
      cache: [{value: 1}]

  the datastore:
    given:
      datastore:
        Countries: [{key: NO, value: Norway}]
        Orders: {type: status, retries: 2, retry_minutes: 30, fields: {Amount: Number}, items: [{key: 1, Amount: 2}]}
    run: [Country, Order]
    expect:
      datastore:
        Countries: [{key: NO, value: Norway, ...: }]
        Orders: [{key: "1", Amount: 2, status: PENDING, ...: }]

  replace:
    given:
      replace:
        Parent, step 1: {invoke: Fail, asynchronous: false, raise_error: true, cancel_chain: false}
        Look up, step 1: {script: "$found = 1;"}
        Ask: {temporary_storage: Other, read: {filename: 2024, delete: true}}
        Alert: {email: {to: desk@example.com, cc: "", sender: "", subject: Help, body: ""}}
      files: {Temporary Storage: {2024: data}}
    run: [Parent, Look up, Pull]
    expect:
      outcome:
        - {operation: Parent, status: Error, error: customer, finished: false, on_success: false, on_fail: false}
      emails: [{subject: Help}]
      variables: {found: 1, out: data}

  a transformation alone:
    run: {transformation: Rows, input: "a,1", variables: {region: EU}}
    expect: {result: "A,12\n"}

  APIs:
    run:
      - api: Greet
        params: {name: 0047, tags: [a, b]}
        headers: {Accept: text/plain}
        timeout_seconds: 5
        variables: {region: EU}
        agent: agent-1
        expect: {reply: {status: 200, headers: {X-Shop: open, ...: }, body: "Hello, 0047"}}
      - {api: Mirror, method: PUT, json: {price: 1.10}, expect: {reply: {body: '{"price": 1.10}'}}}
      - {api: Mirror, body: café, expect: {reply: {body: café}}}
      - {api: Mirror, form: {a: b}}
    expect: {status: Success}

  truncation:
    run: {operation: Hand over, variables: {text: {repeat: x, times: 8000}}}
    expect:
      truncation: {variable: text, kept: 7168, expected: true}

  affinity:
    run: [Stage, Load]
    expect:
      affinity: {operations: [Stage, Load], expected: false}

  hazards:
    run: [{operation: Stage, agent: agent-1}, {stop_agent: agent-1}, Load, {start_agent: agent-1}]
    expect:
      hazards: [{kind: agent-affinity, operation: Load, message: "{{any}}handed.csv{{any}}"}]

  schedules:
    run: [{enable_schedules: [Tick]}, {advance: {minutes: 65}}, {disable_schedules: []}, {advance: {hours: 1}}]
    expect:
      operations: [Tick, Tick]
      variables: {now: "2025-03-03 10:00:00"}

  explored:
    explore: {max_runs: 20, faults: [cleanup], max_faults: 1, seed: 1, max_delay: 60}
    run: [{start: Tick}, {start: Stage}]
    expect: {status: Success}

  a known failure:
    xfail: The second count can overwrite the first.
    explore: true
    run: [{start: Count}, {start: Count}]
    expect: {cache: [{value: 2}]}

  skipped:
    skip: It shows that a case can be skipped.
    run: Fail
    expect: {status: Success}
