"""What fails a case, and what the failure says."""

import json
import re

import pytest
import yaml

URL = "https://shop.example.com/orders"


@pytest.fixture
def failure(run_cases):
    """Runs one case, which starts on line 2, and gives its failure's text."""

    def run(given="{}", run="Echo", expect="{status: Success}", shared="{}"):
        result = run_cases(
            f"cases:\n  a:\n    given: {given}\n    run: {run}\n    expect: {expect}\ngiven: {shared}"
        )
        result.assert_outcomes(failed=1)
        return result.stdout.str().replace("test_shop.jitterbit.yaml:", "line ")

    return run


@pytest.mark.parametrize(
    ("actual", "expected", "difference"),
    [
        ("a,b\n1,2\n", "a,b\n1,3\n", 'line 2, field 2 (under b): expected "3", got "2"'),
        ("a\nb\nc\n", "a\nc\n", "line 2 wasn't expected"),
        ("a\r\nb\r\n", "a\nb\n", "only its line ends"),
        ('{"a": [{"b": 1}]}', '{"a": [{"b": 2}]}', "out > a #1 > b: expected 2, got 1"),
        ("<a><b>1</b><b c='x'/></a>", "<a><b>1</b><b c='y'/></a>", 'a > b #2 > @c: expected "y", got x'),
        ("2", 2, 'expected 2, got the text "2"'),
        ("id=;", "id={{any}};", "expected"),
    ],
)
def test_a_difference_is_shown_by_field(failure, actual, expected, difference):
    text = failure(
        f"{{files: {{Text: {json.dumps(actual)}}}}}", expect=json.dumps({"variables": {"out": expected}})
    )

    assert "line 5: variables > out" in text
    assert difference in text


@pytest.mark.parametrize(
    ("run", "expect", "message"),
    [
        ("Echo", "", "line 5: This expects nothing"),
        ("[{operation: Echo, expect: {}}]", "{status: Success}", "line 4: This expects nothing"),
        ("[Fail, Echo]", "{status: Success}", "got [Error, Success]"),
        ("{advance: {hours: 1}}", "{status: Success}", "got []"),
        ("Fail", "{operations: [{}]}", "wasn't expected"),
        ("Fail", "{emails: []}", "emails #1 wasn't expected"),
        ("Stage", "{files: {}}", "files > Temporary Storage wasn't expected"),
        ("Stage", "{files: {Temporary Storage: {handed.csv: null}}}", "expected null"),
        ("Parent", "{variables: {after: 1}}", "expected 1, got true"),
        ("Echo", "{variables: {}}", "variables > out wasn't expected"),
        ("Echo", "{hazards: [truncation]}", "hazards #1 is missing"),
        ("Echo", "{reply: {status: 200}}", "there has been none"),
        ("Echo", "{steps: {}}", "names no step"),
        ("Echo", "{databases: {}}", "names no database"),
        ("Echo", "{truncation: text}", "line 5: This truncation doesn't hold"),
        ("[Stage, Load]", "{affinity: [Stage, Load]}", "separate chains"),
        ("Fail", "{outcome: {operation: Fail, on_fail: false}}", "On Fail fired"),
        ("Ecoh", "{status: Success}", "line 4: There is no operation named 'Ecoh'. Did you mean 'Echo'?"),
        ("{move_to: soon}", "{emails: []}", "line 4: Invalid isoformat"),
        (
            "{operation: Echo, variables: {txet: a}}",
            "{status: Success}",
            "line 4: Nothing that this case runs reads the variable 'txet'. Did you mean 'text'?",
        ),
    ],
)
def test_a_case_fails(failure, run, expect, message):
    assert message in failure(run=run, expect=expect)


@pytest.mark.parametrize(
    ("given", "run", "message"),
    [
        ("{files: {Inbx: {a.csv: a}}}", "Convert", "Did you mean 'Inbox'"),
        ("{files: {Inbox: {a.cvs: a}}}", "Convert", "would never take 'a.cvs'"),
        (
            "{files: {Daily: {tue_a.txt: a}}}",
            "By day",
            "looked for 'mon_*.txt', so it never found 'tue_a.txt'",
        ),
        ("{replace: {'Fail, step 1': {script: '1'}}}", "Echo", "changing it has no effect"),
        ("{replace: {Ask: {invoke: Echo}}}", "Echo", "changing it has no effect"),
        ("{overrides: {Inbox: {path: a}}}", "Echo", "changing it has no effect"),
        ("{overrides: {Convert: {on_fail: []}}}", "Echo", "changing it has no effect"),
        ("{variables: {what: a}}", "Echo", "reads the variable 'what'"),
        ("{files: {Old: {a.txt: a}}}", "Convert", "Nothing that this case runs reads from 'Old'"),
        ("{files: {Partner: {inn/a.csv: a}}}", "Convert", "uses the folder of 'inn/a.csv'"),
        ("{files: {Inbox: a}, mocks: {Inbox: }}", "Convert", "'Inbox' is mocked"),
        ("{files: {Get: a}}", "Echo", "reads neither files nor a variable"),
        ("{files: {Text: {a.txt: a}}}", "Echo", "with no file name"),
        ("{mocks: {Ask: }}", "Echo", "its mock has no effect"),
        ("{mocks: {Alret: }}", "Echo", "Did you mean 'Alert'"),
        ("{mocks: {SfLookup: {answers: [{when: SELCET}, a]}}}", "Look up", "never with 'SELCET'"),
        (f"{{http: {{method: POST, url: '{URL}'}}}}", "Echo", "Nothing that this case runs asks for POST"),
        ("{http: {url: shop.example.com}}", "Echo", "starts with https://"),
        ("{variables: {regoin: a}}", "Echo", "Did you mean 'region'"),
        ("{variables: {colour: a}}", "Echo", "reads the variable 'colour'"),
        ("{overrides: {Inbox: {pth: a}}}", "Echo", "Did you mean 'path'"),
        ("{databases: {Stock: {sql: CRATE}}}", "Stock", "syntax error"),
        ("{databases: {Stock: {tables: {a: [{b: 1}]}}}}", "Echo", "Nothing that this case runs uses"),
        ("{datastore: {Countrys: []}}", "Country", "Did you mean 'Countries'"),
        ("{cache: {project: {cuont: 1}}}", "Count", "Did you mean 'count'"),
        (
            "{salesforce: {records: {Acount: [{Name: a}]}}}",
            "Echo",
            "Did you mean 'Account'? If the name is right, say so:",
        ),
        ("{salesforce: {CRM: {}}}", "Echo", "Nothing that this case runs uses 'CRM'"),
        ("{datastore: {Keys: {retries: 1}}}", "Country", "type: status"),
        ("{replace: {Ask: {ftp: A, raed: {}}}}", "Pull", "Did you mean 'read'"),
        ("{replace: {Ask: {ftp: A, read: {}}}}", "Pull", "needs the key 'filename'"),
    ],
)
def test_what_is_given_in_vain_fails_at_its_line(failure, given, run, message):
    text = failure(given, run, "{emails: []}")

    assert any(line.startswith("line 3: ") and message in line for line in text.splitlines()), text


def test_a_misspelt_route_fails_though_the_file_has_one_that_answers(failure):
    shared = "{http: {url: 'https://shop.example.com/items/*'}}"

    assert "line 3: Nothing" in failure(
        "{http: {url: 'https://shop.example.com/items/l'}}", "Fetch", shared=shared
    )


@pytest.mark.parametrize(
    ("shared", "user"),
    [
        (f"http: {{method: POST, url: '{URL}'}}", "Post"),
        ("mocks: {Ask: }", "Pull"),
        ("mocks: {SfLookup: }", "Look up"),
        ("files: {Old: a}", "Archive"),
        ("files: {Partner: {old/a.txt: a}}", "Archive"),
        ("variables: {what: Id}", "Look up"),
        ("overrides: {Old: {path: new}}", "Archive"),
        ("replace: {Ask: {script: '1'}}", "Pull"),
        ("databases: {Stock: {tables: {a: [{b: 1}]}}}", "Sell"),
        ("salesforce: {records: {}}", "Copy"),
        ("cache: {project: {count: 1}}", "Count"),
        ("datastore: {Orders: []}", "Order"),
    ],
)
def test_what_a_file_shares_must_suit_one_of_its_cases_whichever_are_run(run_cases, shared, user):
    text = f"given: {{{shared}}}\ncases:\n  first: {{run: Echo, expect: {{status: Success}}}}\n"

    run_cases(text).stdout.fnmatch_lines(["*.yaml:1: Nothing that this file's cases run *"])
    run_cases(f"{text}  other: {{run: {user}}}", "-k", "first").assert_outcomes(passed=1, deselected=1)


def test_a_case_may_take_away_what_the_others_use(run_cases):
    result = run_cases(f"""
        given: {{http: {{method: POST, url: "{URL}"}}, mocks: {{Alert: }}}}
        cases:
          a: {{given: {{replace: {{Send: {{script: '1'}}}}}}, run: Post, expect: {{requests: []}}}}
          b: {{run: Post, expect: {{status: Success}}}}
    """)

    result.assert_outcomes(passed=2)


@pytest.mark.parametrize(
    ("given", "script", "is_used"),
    [
        ("variables: {colour: red}", "$a = 1 /* $colour */", False),
        ("variables: {colour: red}", "$colour = 1", False),
        ("variables: {colour: red}", "If(false, $colour)", True),
        ("variables: {colour: red}", 'Get("col" + "our")', True),
        ("variables: {colour: red}", 'Get("size_" + "s")', False),
        ("variables: {colour: red}", 'name = "colour"; Get(name)', True),
        (
            "variables: {colour: red}",
            '<javascript>var n = "$colour"; Jitterbit.GetVar(n);</javascript>',
            True,
        ),
        ("cache: {project: {rate_eur: 1}}", 'ReadCache("rate_" + "eur")', True),
        ("cache: {project: {rate_uer: 1}}", 'ReadCache("rate_" + "eur")', False),
        ("cache: {project: {rate_eur: 1}}", 'If(false, ReadCache("rate_" + "eur"))', True),
        ("cache: {env: {rate: 1}}", 'ReadCache("rate")', False),
        ("mocks: {Ask: }", 'If(false, RunOperation("<TAG>operation:" + "Pull</TAG>"))', True),
        ("mocks: {Ask: , Pull: }", 'RunOperation("<TAG>operation:Pull</TAG>")', False),
        ("mocks: {Alert: }", 'If(false, RunOperation("<TAG>operation:Convert</TAG>"))', True),
    ],
)
def test_what_could_have_been_used_is_welcome(run_cases, given, script, is_used):
    case = f"given: {{{given}}}, run: {{script: '{script}'}}, expect: {{status: Success}}"

    result = run_cases(f"cases: {{a: {{{case}}}}}")

    assert (result.ret == 0) is is_used
    assert is_used or re.search("Nothing that this case runs|another scope", result.stdout.str())


@pytest.mark.parametrize(
    ("run", "hint"),
    [
        ("Post", f'given: {{http: [{{method: POST, url: "{URL}", json: {{}}}}]}}'),
        ("Pull", "given: {mocks: {Ask: {kind: activity, returns: "),
        ("Stock", "given: {databases: {Stock: {tables: "),
        ("Look up", "given: {mocks: {SfLookup: {returns: "),
        ("Mirror", "run: {api: Mirror, json: {}}"),
        ("Copy", "given: {salesforce: {CRM: {records: {}}}}"),
    ],
)
def test_a_stop_says_what_to_give_in_yaml(failure, run, hint):
    text = failure(run=run)

    assert "line 4: " in text and hint in text
    assert "jitterbit.mock" not in text and "running.py" not in text


def test_a_failure_shows_no_secret(failure):
    text = failure("{http: {url: '*'}}", "Fetch", "{requests: [{headers: {X-Key: other}}]}")

    assert "{{secret api-key-" in text and "k3y-0f" not in text


FAILING_CHILD = "{replace: {'Hand over, step 1': {invoke: Fail, asynchronous: true}}}"


@pytest.mark.parametrize(
    ("given", "run", "expect"),
    [
        ("{}", "Fail", "{requests: []}"),
        ("{}", "Fail", "{operations: [Fail]}"),
        ("{}", "Fail", "{outcome: {operation: Fail, on_success: false}}"),
        ("{}", "Parent", "{variables: {after: true}}"),
        ("{}", "[{operation: Echo, expect: {status: Success}}, Fail]", "{requests: []}"),
        ("{}", "[{operation: Fail, expect: {status: Error}}, Fail]", "{requests: []}"),
        (FAILING_CHILD, "Hand over", "{status: Success}"),
        ("{replace: {'Hand over, step 1': {invoke: Parent}}}", "Hand over", "{status: Success}"),
    ],
)
def test_an_error_that_a_case_does_not_state_fails_it(failure, given, run, expect):
    text = failure(given, run, expect)

    assert "line 5: 'Fail' ended in Error, and the case doesn't say so" in text
    assert "No such customer" in text


@pytest.mark.parametrize(
    "case",
    [
        "run: Fail, expect: {status: Error}",
        "run: Fail, expect: {operations: [{error: '{{any}}customer{{any}}'}]}",
        "run: Fail, expect: {outcome: {operation: Fail, on_fail: true}}",
        "run: Parent, expect: {status: Success with Child Error}",
        "run: [{operation: Fail, expect: {status: Error}}, Echo]",
        f"given: {FAILING_CHILD}, run: Hand over, expect: {{operations: [Hand over, {{status: Error}}]}}",
    ],
)
def test_an_error_can_be_stated_in_several_ways(run_cases, case):
    run_cases(f"cases: {{a: {{{case}}}}}", "--jitterbit-strict").assert_outcomes(passed=1)


def test_a_stop_lists_all_that_is_missing_as_one_block(run_cases):
    case = "cases:\n  a:\n    run: [Pull, Post, Fetch, Stock, Copy, Archive, Stage, Load]\n"
    case += "    expect: {emails: []}\n"

    block = re.search(r"with your own data:\n((?: {6}.*\n)+)", run_cases(case).stdout.str())[1]

    assert {key: [*entries] for key, entries in yaml.safe_load(block).items()} == {
        "files": ["Old"],
        "http": [
            {"method": "POST", "url": URL, "json": {}},
            {"method": "GET", "url": "https://shop.example.com/items/*", "json": {}},
        ],
        "mocks": ["Stock/Query", "Ask"],
        "salesforce": ["CRM"],
    }
    assert "{sku: value}" in block
    run_cases(f"{case}    given:\n{block}").assert_outcomes(passed=1)


def test_a_source_that_found_nothing_is_offered_a_file(failure):
    assert 'files:\n        Old: {data.txt: "..."}' in failure(run="Archive")
    assert "- {sku: value, boxes: value}" in failure(run="Convert")
    assert "lacks" not in failure("{files: {Old: {}}}", "Archive")
