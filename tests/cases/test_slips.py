"""Ordinary slips that would leave a case passing, each beside a case that is meant as it is written."""

import pytest

from pytest_jitterbit.cases.comparing import restated

CONFTEST = """
import pytest
from pytest_jitterbit import Invoke
from tests.cases.shop import shop

@pytest.fixture(scope="session")
def jitterbit_project():
    project = shop()
    operation, out = project.operation, project.variable_endpoint("kept").write()
    operation("Approve", "If($amount > 100, $approved = true);")
    operation("Regional", project.ftp("Depot").read("[region]_*.csv", name="Sales"), out)
    operation("Open", '''$found = SfLookup("org", "SELECT Id FROM Case WHERE Status='Open'");''')
    operation("Notify", 'SendEmail("a@example.com", "b@example.com", "Done", "");')
    operation("Page", project.http("Pages", "https://a.example").get("items?id=7"), out)
    project.variables.update(mode="live", dry=False)
    project.script("Start", "$dry = false;")
    decide = 'If(!$dry, SendEmail("a@example.com", "b@example.com", "Done", ""));'
    for name, start in STARTS.items():
        operation(name, start, decide)
    operation("Reset", "$dry = false;")
    operation("Mode", "$kept = $mode;")
    refuse = "$jitterbit.api.response.status_code = 403"
    operation("Gate", f'If($jitterbit.api.request.parameters.key != "a", {refuse});')
    operation("Late", 'RaiseError("Order 5 is late (code 7)");')
    operation("Query", project.salesforce("CRM").query("SELECT Name, Stage__c FROM Case"), out)
    web = project.http("Orders", "https://shop.example.com")
    operation("List", web.get("orders"), out)
    operation("Upsert", 'If($known, RunOperation("<TAG>operation:List</TAG>"));', web.post("orders"))
    operation("Tell", "If($amount > 100, $told = true);")
    operation("Live", "If($live, $sent = true);")
    operation("Urgent", "$h = $jitterbit.api.request.headers.x_rush;")
    operation("Both", 'SendEmailMessage("<TAG>email:Alert</TAG>");', Invoke("Notify"))
    operation("Check", 'If($down, RaiseError("Down")); $dry = false;')
    operation("Seen", '$seen = ReadCache("seen_" + $id);')
    bill = project.transformation("Bill", target="records", mappings={"Name": '"a"'})
    operation("Invoice", bill, project.salesforce("CRM").insert("Invoice__c"))
    return project

STARTS = {
    "Set": "$dry = false;",
    "Set by script": 'RunScript("<TAG>script:Start</TAG>");',
    "Set by child": 'RunOperation("<TAG>operation:Reset</TAG>");',
    "Set apart": 'RunOperation("<TAG>operation:Reset</TAG>", false);',
    "Set either way": "If($a, $dry = false, If($b, $dry = 0, Set('dry', 0)));",
    "Set unless down": 'RunOperation("<TAG>operation:Check</TAG>");',
    "Default": "If(IsNull($dry), $dry = false);",
    "Keep": "$was = $dry; $dry = false;",
    "Keep by name": '$was = Get("dry"); $dry = false;',
    "In JavaScript": "<javascript>if (1 > 2) { $dry = false; }</javascript>",
}
"""
POST = "method: POST, url: 'https://shop.example.com/%s'"
STOCK = "databases: {Stock: {tables: {stock: [{sku: a, boxes: 2}]}}}"
UNSOLD = "databases: {Stock: {stock: [{sku: a, boxes: 2}]}}"
LEADS = "records: {Lead: [{Name: a, Code__c: b}]}"
MADE = "sql: 'CREATE TABLE stock (sku varchar(9), boxes int)'"
FINE = "status: Success"
LARGE, SMALL = "operation: Approve, variables: {amount: 500}", "operation: Approve, variables: {amount: 5}"


@pytest.fixture
def judge(pytester, run_cases):
    """With a `problem`, the first case must fail and say it. With none, it must pass."""
    pytester.makeconftest(CONFTEST)

    def run(problem, case, shared="", other=""):
        others = f"  other: {{{other}, expect: {{{FINE}}}}}" if other else ""
        result = run_cases(f"given: {{{shared}}}\ncases:\n  first: {{{case}}}\n{others}", "-k", "first")
        assert (result.ret != 0) is bool(problem) and problem in result.stdout.str()

    return run


@pytest.mark.parametrize(
    ("run", "problem"),
    [
        ("{advance: {hours: 1}}", "This runs nothing"),
        ("[{advance: {hours: 1}}, {enable_schedules: Tick}]", "This runs nothing"),
        ("[Echo, {enable_schedules: Tick}]", "Nothing runs after this `enable_schedules`"),
        ("[Rate, {given: {cache: {env: {rate: 1}}}}]", "Nothing runs after this `given`"),
        ("[{enable_schedules: Tick}, {advance: {minutes: 1}}]", ""),
        ("[{start: Rate}, {given: {cache: {env: {rate: 1}}}}]", ""),
        ("{api: Greet, params: {nmae: a}}", "Did you mean 'name'?"),
        ("{api: Greet, params: {Name: a, names: b, colour: c}}", ""),
        ("{api: Greet, json: {name: a}}", "Put it under `params`"),
        ("{api: Urgent, headers: {X-Rsuh: a}}", "Did you mean 'x_rush'?"),
        ("{api: Urgent, headers: {X-Rush: a, X-Push: b}}", ""),
        ("{operation: Greet, variables: {jitterbit.api.request.parameters.nmae: a}}", "Did you mean 'name'?"),
        ("[{advance: {hours: 1}}, {enable_schedules: Tick}, Echo]", "The clock doesn't move after this"),
        ("[Approve, {given: {variables: {amount: 500}}}, Echo]", "Nothing that runs with this reads"),
        ("[Archive, {given: {files: {Old: a}}}, Echo]", "Nothing that runs with this reads from 'Old'"),
        ("[Rate, {given: {cache: {env: {rate: 1}}}}, Echo]", "uses the cache entry 'rate'"),
        ("[{operation: Echo, variables: {amount: 5}}, Tell]", "Nothing that runs with this reads"),
        ("[Rate, {given: {cache: {env: {rate: 1}}}}, Rate]", ""),
        (f"[{{{LARGE}}}, Tell]", "'Tell' reads $amount too"),
        (f"[{{{LARGE}}}, Approve, {{operation: Tell, variables: {{amount: null}}}}]", ""),
    ],
)
def test_each_item_of_a_run_must_have_an_effect(judge, run, problem):
    judge(problem, f"run: {run}, expect: {{emails: []}}")


@pytest.mark.parametrize(
    ("first", "second", "expect", "problem"),
    [
        (LARGE, SMALL, "variables: {approved: true}", "approved is missing"),
        (LARGE, SMALL, "variables: {}", ""),
        (SMALL, LARGE, "variables: {approved: true}", ""),
        ("api: Mirror, body: a", "operation: Greet", "reply: {body: a}", "there has been none"),
        ("script: '1'", "operation: Echo", "result: 1", "there has been none"),
    ],
)
def test_an_item_is_not_credited_with_an_earlier_one_s_results(judge, first, second, expect, problem):
    judge(problem, f"run: [{{{first}}}, {{{second}, expect: {{{expect}}}}}]")


@pytest.mark.parametrize(
    ("given", "run", "expect", "is_refused"),
    [
        ("mocks: {Alert: }", "Fail", "status: Error, emails: []", True),
        ("mocks: {Alert: }", "Fail", "status: Error, emails: [], calls: [Alert]", False),
        ("mocks: {Alert: , Send: ok}", "Post", "emails: []", False),
        ("mocks: {SendEmail: }", "Notify", "emails: []", True),
        ("mocks: {Alert: }", "Both", "emails: [{subject: Done}]", True),
        ("mocks: {Notify: }", "Notify", "emails: []", True),
        ("mocks: {Notify: }", "Notify", "requests: []", False),
        ("mocks: {WriteCache: }", "Count", "cache: []", True),
        ("mocks: {Send: ok}", "Post", "requests: []", True),
        ("mocks: {'Stage, step 2': }", "Stage", "files: {}", True),
        (f"{STOCK}, mocks: {{DBExecute: 1}}", "Sell", UNSOLD, True),
        (f"{STOCK}, mocks: {{Stock: {{kind: endpoint, returns: 1}}}}", "Sell", UNSOLD, True),
        (
            f"salesforce: {{{LEADS}}}, mocks: {{'Copy, step 3': [{{success: true}}]}}",
            "Copy",
            "salesforce: {records: {Account: []}}",
            True,
        ),
    ],
)
def test_an_expectation_does_not_hold_by_a_mock_taking_the_effect(judge, given, run, expect, is_refused):
    judge("also say what `calls` must be" * is_refused, f"run: {run}, expect: {{{expect}}}", given)


@pytest.mark.parametrize(
    ("given", "run", "problem"),
    [
        (f"http: [{{{POST % '*'}}}, {{{POST % 'orders'}, status: 500}}]", "Post", "answers in place of this"),
        (f"http: [{{{POST % 'orders'}}}, {{{POST % '*'}, status: 500}}]", "Post", ""),
        ("http: [{url: 'https://a.example/items?di=7'}, {url: '*'}]", "Page", "answers in place of this"),
        (f"{STOCK}, mocks: {{'Stock, step 1': [{{sku: b}}]}}", "Stock", "nothing reached 'Stock'"),
        (f"salesforce: {{{LEADS}}}, mocks: {{CRM: []}}", "Copy", "nothing reached 'CRM'"),
        (
            f"databases: {{Stock: {{{MADE}, tables: {{stok: [{{sku: a}}]}}}}}}",
            "Sell",
            "Did you mean 'stock'?",
        ),
        (f"databases: {{Stock: {{{MADE}, tables: {{sites: [{{id: a}}]}}}}}}", "Sell", ""),
        (f"salesforce: {{{LEADS}, reject: {{object: Lead, error: Locked}}}}", "Copy", "writes to 'Lead'"),
        (f"salesforce: {{{LEADS}, reject: {{object: Account, error: Locked}}}}", "Copy", ""),
        ("mocks: {Ask: [{fails: Busy}, {returns: a}]}", "Pull", "Put them under `answers`"),
        ("variables: {text: {repeat: x, time: 8000}}", "Echo", "Did you mean 'times'?"),
        ("variables: {text: {repaet: x, times: 8000}}", "Echo", "Did you mean 'repeat'?"),
        ("variables: {text: {repeat: x, 'time': 8000}}", "Echo", ""),
        ("files: {Old: {a.txt: {text: é, encodng: cp1252}}}", "Archive", "Did you mean 'encoding'?"),
        ("files: {Old: {a.txt: {flie: conftest.py}}}", "Archive", "Did you mean 'file'?"),
        ("files: {Old: {a.txt: {files: none}}}", "Archive", ""),
        ("files: {Old: {a.txt: conftest.py}}", "Archive", "Write {file: conftest.py}"),
        ("files: {Old: {a.txt: 'conftest.py'}}", "Archive", ""),
        ("files: {Old: {a.txt: {text: é, channel: sales}}}", "Archive", ""),
        ("mocks: {Ask: conftest.py}", "Pull", "Write {file: conftest.py}"),
        ("variables: {text: conftest.py}", "Echo", ""),
        ("salesforce: {records: {Case: [{Nmae: a}]}}", "Query", "but there is 'Nmae'"),
        ("salesforce: {records: {Case: [{Stage: a}]}}", "Query", "but there is 'Stage'"),
        ("salesforce: {records: {Case: [{Stage: a}]}, fields: {Case: Stage__c}}", "Query", ""),
        ("salesforce: {records: {Case: [{Name: a, Subject: b}]}}", "Query", ""),
        (
            f"salesforce: {{{LEADS}, reject: {{object: Account, where: Nmae != null, error: No}}}}",
            "Copy",
            "but there is 'Name'",
        ),
        ("files: {Old: {a.txt: {case: a}, b.txt: {repeat: daily, time: '09:00'}}}", "Archive", ""),
        ("mocks: {Ask: [{FirstName: a, min_qty: 1}, {LastName: b, max_qty: 2}]}", "Pull", ""),
        ("salesforce: {records: {Cases: [{Name: a}]}}", "Query", "'Case'"),
        ("salesforce: {records: {Invoice: [{Name: a}]}}", "Invoice", "Invoice__c"),
        ("salesforce: {records: {Lead: [{Name: a}]}}", "Query", "uses records of 'Lead'"),
        ("salesforce: {records: {Lead: [{Id: L1}]}}", "Query", ""),
        ("variables: {live: yes}", "Live", "counts as false"),
        ("variables: {text: yes}", "Echo", ""),
        ("variables: {answer: yes}", "{script: 'IfEmpty($answer, 1)'}", ""),
        ("variables: {dry: 'false'}", "Echo", ""),
        ("salesforce: {records: {Case: [{Game: a, Style__c: b}]}}", "Query", ""),
        ("variables: {amount: 500}", f"{{{SMALL}}}", "has its own value"),
        ("replace: {'Post, step 2': {decision: {$amuont > 1: Echo}}}", "Post", "Did you mean 'amount'?"),
        ("variables: {mode: test}", "Echo", "reads the variable 'mode'"),
        ("variables: {mode: live, api_key: another}", "Echo", ""),
        ("variables: {mode: test}", "Mode", ""),
    ],
)
def test_what_is_given_must_take_effect(judge, given, run, problem):
    judge(problem, f"given: {{{given}}}, run: {run}, expect: {{emails: []}}")


@pytest.mark.parametrize(
    ("when", "problem"),
    [
        ("Status = 'Open'", "expected Success, got Error"),
        ("SELECT  Id FROM Case", "expected Success, got Error"),
        ("FROM Csae", "Did you mean 'Case'?"),
        ("from Case", "Did you mean 'FROM'?"),
        ("Status = 'Opened'", ""),
        ("FROM Lead", ""),
    ],
)
def test_a_shared_when_fits_any_spacing_and_is_not_misspelt(judge, when, problem):
    shared = f'mocks: {{SfLookup: {{answers: [{{when: "{when}", fails: Busy}}, a]}}}}'

    judge(problem, f"run: Open, expect: {{{FINE}}}", shared)


@pytest.mark.parametrize(
    ("files", "run", "other", "is_in_vain"),
    [
        ("Sales: {UE_a.csv: a}", "Regional", "", True),
        ("Sales: {EU_a.csv: a, SU_a.csv: a}", "Regional", "given: {variables: {region: US}}, ", True),
        ("Sales: {EU_a.csv: a, US_a.csv: a}", "Regional", "given: {variables: {region: US}}, ", False),
        ("Sales: {EU_a.csv: a}", "{operation: Regional, variables: {region: US}}", "given: {}, ", False),
        ("Daily: {tue_a.txt: a}", "By day", "given: {}, ", True),
        ("Daily: {mon_a.txt: a, tue_a.txt: a}", "By day", "given: {settings: {seed: 2}}, ", False),
    ],
)
def test_a_shared_file_must_fit_the_filter_of_some_case(judge, files, run, other, is_in_vain):
    other = other and f"{other}run: {'By day' if run == 'By day' else 'Regional'}"

    judge(
        "so it never found" * is_in_vain, f"run: {run}, expect: {{emails: []}}", f"files: {{{files}}}", other
    )


@pytest.mark.parametrize(
    ("pattern", "fitting", "other"),
    [
        ("a,{{any}}\n", "a,1,2\n", "a,1\nb,2\n"),
        ("id\n{{any}},end", "id\n1,end,end", "id\n1,end\n2,end"),
        ("a\n{{any}}\nz {{any}}\n", "a\nb\nz 1\nz 2\n", "a\nb\nz 1\ny\n"),
        ("<r><t>{{any}}</t></r>", "<r><t><u/></t></r>", "<r><t>1</t><t>2</t></r>"),
        ('{"at": "{{any}}"}', r'{"at": "a \"b\""}', '{"at": "1", "tax": "2"}'),
        ("Error{{any}}", "Error\nin line 2\n", "Error"),
        ("{{any}}{{any}}", "ab", "a"),
        ("ab{{any}}bc", "ab-bc", "abc"),
    ],
)
def test_a_gap_stays_within_its_line_element_or_string(pattern, fitting, other):
    assert restated(fitting, pattern) == pattern
    assert restated(other, pattern) != pattern


@pytest.mark.parametrize(
    ("slip", "problem"),
    [
        ("given: {variables: {text: {repeat: x, time: 9}}}", "Did you mean 'times'?"),
        ("given: {mocks: {Ask: [{amount: 1}, {amuont: 2}]}}", "has 'amuont' where line 2 has 'amount'"),
        *((key, "takes a reason") for key in ("skip: false", "xfail: False", "skip: none", "xfail: null")),
    ],
)
def test_a_slip_that_is_seen_in_the_file_fails_only_its_own_case(run_cases, slip, problem):
    case = f"run: Echo, expect: {{{FINE}}}"

    result = run_cases(f"cases:\n  slip: {{{slip}, {case}}}\n  sound: {{{case}}}")

    result.assert_outcomes(passed=1, failed=1)
    assert problem in result.stdout.str()


@pytest.mark.parametrize("is_shared", [False, True])
@pytest.mark.parametrize(
    ("run", "given", "expect", "is_lost"),
    [
        ("Set", "", "", True),
        ("Set by script", "", "", True),
        ("Set by child", "", "", True),
        ("Set either way", "", "", True),
        ("Set", "", ", variables: {dry: false}", False),
        ("Set by script", "mocks: {Start: }", "", False),
        ("[Set, Default]", "", "", False),
        *(
            (name, "", "", False)
            for name in ("Set apart", "Default", "Keep", "Keep by name", "In JavaScript")
        ),
    ],
)
def test_a_variable_must_not_be_set_before_it_is_read(judge, is_shared, run, given, expect, is_lost):
    own, shared = ("", "variables: {dry: true}") if is_shared else ("variables: {dry: true}, ", "")
    case = f"given: {{{own}{given}}}, run: {run}, expect: {{{FINE}{expect}}}"

    judge("before anything reads it" * is_lost, case, shared)


@pytest.mark.parametrize(
    ("given", "run", "expect", "problem"),
    [
        ("mocks: {Ask: {answers: [a, b]}}", "Pull", FINE, "answer 2, but the calls stopped after 1"),
        ("mocks: {Ask: {answers: [a, b]}}", "Pull", "calls: [Ask]", ""),
        ("mocks: {Ask: {answers: [a, b]}}", "[Pull, Pull]", FINE, ""),
        (f"http: [{{{POST % '*'}}}, {{{POST % '*'}, status: 500}}]", "Post", FINE, "what `requests` must be"),
        (
            f"http: [{{{POST % '*'}}}, {{{POST % '*'}, status: 500}}]",
            "Post",
            "requests: [{method: POST}]",
            "",
        ),
    ],
)
def test_each_answer_in_a_row_must_be_reached(judge, given, run, expect, problem):
    judge(problem, f"given: {{{given}}}, run: {run}, expect: {{{expect}}}")


@pytest.mark.parametrize(
    ("error", "problem"),
    [
        ("[Timeout]", "doesn't match"),
        ("Order 5 | refused", "doesn't match"),
        ("Timeout|", "doesn't match"),
        ("", "An empty error fits any"),
        ("late (code 7)", ""),
        ("[Oo]rder [0-9] is (late|lost)", ""),
    ],
)
def test_a_pasted_error_means_itself(judge, error, problem):
    judge(problem, f"run: Late, expect: {{outcome: {{operation: Late, error: '{error}'}}}}")


@pytest.mark.parametrize(
    ("first", "problem"),
    [
        ("params: {key: b}", "This call got the status 403"),
        ("params: {key: b}, expect: {reply: {status: 403}}", ""),
        ("params: {key: a}", ""),
    ],
)
def test_the_last_reply_hides_no_earlier_refusal(judge, first, problem):
    run = f"[{{api: Gate, {first}}}, {{api: Gate, params: {{key: a}}}}]"

    judge(problem, f"run: {run}, expect: {{reply: {{status: 200}}}}")


@pytest.mark.parametrize(
    ("route", "expect", "problem"),
    [
        (POST % "Orders", FINE, "Another route answered POST"),
        (POST % "orders/", FINE, "Another route answered POST"),
        ("url: 'https://shop.example.com/orders'", FINE, "Another route answered POST"),
        (POST % "orders/", "requests: [{method: POST}]", ""),
    ],
)
def test_a_case_s_route_is_not_missed_for_its_file_s(judge, route, expect, problem):
    case = f"given: {{http: [{{{route}, status: 500}}]}}, run: Upsert, expect: {{{expect}}}"

    judge(problem, case, f"http: [{{{POST % 'orders'}}}]")


@pytest.mark.parametrize(
    ("case", "shared", "problem"),
    [
        (
            "run: [{enable_schedules: Tick, expect: {emails: []}}, {advance: {hours: 1}}]",
            "",
            "Nothing has run yet",
        ),
        (f"run: Rate, expect: {{{FINE}}}", "cache: {project: {rate: 1}}", "read in another scope"),
        (f"run: Seen, expect: {{{FINE}}}", "variables: {id: 7}, cache: {project: {sen_7: 1}}", "'seen_7'"),
        ("run: Invoice, expect: {salesforce: {records: {Invoice: []}}}", "salesforce: {}", "Invoice__c"),
        (
            "run: Set unless down, expect: {status: Success with Child Error}",
            "variables: {dry: true, down: true}",
            "",
        ),
    ],
)
def test_a_case_is_judged_by_what_ran(judge, case, shared, problem):
    judge(problem, case, shared)


@pytest.mark.usefixtures("judge")
def test_a_comment_does_not_cut_a_text_short(run_cases):
    case = (
        "cases:\n  a:\n    run: Late\n    expect:\n      outcome:\n        operation: Late\n        error: "
    )

    run_cases(f"{case}Order #6 is late").stdout.fnmatch_lines(["*:7: The # ends this text at 'Order'*"])
    run_cases(f"{case}Order # of any number").assert_outcomes(passed=1)
    run_cases("cases:\n  a:\n    skip: waits for #12\n    run: Late #2").assert_outcomes(skipped=1)


@pytest.mark.usefixtures("judge")
@pytest.mark.parametrize(
    "case",
    ["run: [{api: Gate}, {api: Gate, params: {key: a}}]", "given: {variables: {live: yes}}, run: Live"],
)
def test_an_update_writes_no_case_that_would_then_fail(run_cases, case_file, case):
    text = f"cases: {{a: {{{case}}}}}\n"

    run_cases(text, "--jitterbit-update").assert_outcomes(failed=1)

    assert case_file.read_text(encoding="utf-8") == text
