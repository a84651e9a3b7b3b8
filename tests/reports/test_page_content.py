"""What the page says, read without a browser."""

import pytest
from lxml import html

from pytest_jitterbit.reports.page import render  # noqa: F401  (an inner run would unload Jinja's C part)
from pytest_jitterbit.reports.page.arrows import Arrow, Edge
from pytest_jitterbit.reports.page.graph import trees
from pytest_jitterbit.reports.page.marks import Mark, around
from pytest_jitterbit.secrets.showing import Mask


@pytest.fixture
def page_of(run_tests, pytester):
    def make(source, *options, **arguments):
        run_tests(source, "--jitterbit-report=report.html", *options, **arguments)
        return html.fromstring((pytester.path / "report.html").read_text(encoding="utf-8"))

    return make


def texts(elements):
    return [" ".join(element.text_content().split()) for element in elements]


def verdict_of(page):
    return texts(page.xpath("//*[@id='verdict']//*[self::h1 or self::p or self::li]"))


def data_of(element):
    return [(label.text, label.getnext().text_content()) for label in element.iter("dt")]


def test_the_timeline_shows_calls_files_logs_and_hazards(page_of):
    page = page_of("""
        def test_it(jitterbit):
            project = jitterbit.project
            files, payload = project.temporary_storage("Staging"), project.variable_endpoint("payload")
            project.email("Alert", to="ops@example.com")
            project.operation("Check", 'WriteToOperationLog("fine"); Sleep(2);')
            project.operation("Load", files.read("a.csv"))
            project.operation("Tell", 'RaiseError("no");', on_fail="Alert")
            steps = Invoke("Check"), payload.read(), files.write("a.csv"), Invoke("Load", asynchronous=True)
            project.operation("Receive", *steps, on_success="Tell")
            jitterbit.run("Receive", {"payload": "abc"})
    """)

    events = page.find_class("event")

    assert texts(page.find_class("lanes")[0]) == ["agent-1", "agent-2"]
    expected = [
        "Receive Success on agent-1, took 2 s",
        "Check Success with Info on agent-1, called by Receive, took 2 sfine",
        "carried $payload 3 bytes in Receive",
        "wrote a.csv by Receive",
        "Tell Error on agent-1, on success of ReceiveFatal Error no",
        "email Alert on fail of Tell",
        "e-mail to ops@example.com",
        "Load Success with Info on agent-2, queued by Receive",
        "agent-affinity 'Receive' wrote 'a.csv' on agent-1.",
        "missed a.csv by Load on agent-2, written by Receive on agent-1",
    ]
    assert [text[: len(start)] for text, start in zip(texts(events), expected, strict=True)] == expected
    assert texts(page.find_class("arrow")) == ["asynchronous call", "file not found"]
    assert texts(page.iter("time")) == ["2025-01-06 09:00:00", "2025-01-06 09:00:02"]


def test_failures_come_first_whatever_the_phase(page_of, pytester):
    pytester.makepyfile(test_unreadable="import not_there")

    page = page_of(
        """
        @pytest.fixture
        def untidy(jitterbit):
            yield
            raise OSError("left a mess")

        def test_passes(jitterbit): pass
        def test_is_unrelated(): pass
        def test_skips(jitterbit): pytest.skip()
        def test_hazard(jitterbit): jitterbit.cache.write("key", 1, expires_in=10**9)
        def test_teardown(untidy): pass
        def test_fails(jitterbit): assert jitterbit.evaluate("1 + 1") == 3
        """,
        "--continue-on-collection-errors",
    )

    assert texts(page.xpath("//*[@id='tests']//*[@class='title']")) == [
        "error test_unreadable.py",
        "error passed test_inner.py::test_teardown",
        "failed test_inner.py::test_fails",
        "passed test_inner.py::test_hazard cache-expiry",
        "passed test_inner.py::test_passes",
        "passed test_inner.py::test_is_unrelated",
        "skipped test_inner.py::test_skips",
    ]
    assert texts(page.xpath("//*[@id='causes']//*[@class='name']")) == [
        "ModuleNotFoundError: No module named 'not_there'",
        "OSError: left a mess",
        "AssertionError: assert 2 == 3",
    ]
    assert texts(page.find_class("headline")) == [
        "ModuleNotFoundError: No module named 'not_there'",
        "OSError: left a mess",
        "AssertionError: assert 2 == 3",
    ]
    failure = texts(page.find_class("failure"))[-1]
    assert "assert 2 == 3" in failure
    assert "Jitterbit chains" not in failure


def test_an_explored_test_shows_the_schedule_that_failed(page_of):
    page = page_of("""
        @pytest.mark.jitterbit_explore
        def test_it(jitterbit):
            jitterbit.project.operation("Write", 'WriteCache("key", 1);')
            jitterbit.project.operation("Read", 'WriteToOperationLog(IfNull(ReadCache("key"), "too early"));')
            jitterbit.start("Write")
            read = jitterbit.start("Read")
            jitterbit.settle()
            assert read.log == ["1"]
    """)

    assert texts(page.iter("samp")) == ["too early"]
    assert "--jitterbit-replay" in texts(page.find_class("failure"))[0]


def test_a_long_run_is_cut_but_keeps_its_trouble(page_of):
    page = page_of("""
        def test_it(jitterbit):
            jitterbit.project.operation("Step", 'If($i == 200, RaiseError(RPadChar("", "x", 9000)));')
            loop = '$i = 0; While($i < 400, RunOperation("<TAG>operation:Step</TAG>"); $i++);'
            jitterbit.run(jitterbit.project.operation("Loop", loop))
    """)

    assert texts(page.find_class("gap")) == ["171 more events", "169 more events"]
    (failed,) = page.xpath("//*[@class='event run bad']")
    assert "characters in all" in failed.text_content()


@pytest.mark.parametrize("workers", [(), ("-n", "2")], ids=["alone", "xdist"])
def test_the_counts_are_those_of_pytest(run_tests, pytester, workers):
    pytester.makepyfile(test_absent="import pytest; pytest.importorskip('not_there')")
    source = """
        @pytest.fixture
        def untidy():
            yield
            raise OSError

        def test_passes(): pass
        def test_fails_twice(untidy): assert False
        def test_passes_then_fails(untidy): pass
        def test_has_no_fixture(not_there): pass
        @pytest.mark.xfail
        def test_xfails(): assert False
        @pytest.mark.xfail
        def test_xpasses(): pass
        @pytest.mark.xfail(strict=True)
        def test_should_have_failed(): pass
        @pytest.mark.flaky(reruns=2)
        def test_is_rerun(): assert False
    """

    result = run_tests(source, "--jitterbit-report=report.html", *workers, subprocess=True)

    page = html.fromstring((pytester.path / "report.html").read_text(encoding="utf-8"))
    counts = verdict_of(page)[1]
    assert counts == "3 failed, 3 errors, 2 passed, 1 skipped, 1 xfailed, 1 xpassed, 2 rerun"
    assert pytest.RunResult.parse_summary_nouns([f"= {counts} in 0.10s ="]) == result.parseoutcomes()


@pytest.mark.skipif(pytest.version_tuple < (9,), reason="pytest has had subtests since version 9")
def test_a_failed_subtest_has_a_row_of_its_own(page_of):
    page = page_of("""
        def test_it(subtests):
            for number in range(2):
                with subtests.test(number=number):
                    assert number
    """)

    assert verdict_of(page)[1] == "2 failed"
    assert "test_inner.py::test_it (number=0)" in texts(page.find_class("name"))


@pytest.mark.parametrize(
    "options, expected",
    [
        ((), ["The run passed", "2 passed"]),
        (("-p", "no:terminal"), ["The run passed", "2 passed"]),
        (
            ("-k", "nothing"),
            ["The run failed", "no tests ran, 2 deselected", "No test was found or selected."],
        ),
        (
            ("--jitterbit-mutate-fail-under=100",),
            ["The run failed", "2 passed", "Mutation testing: The score is 0.0%"],
        ),
        (("--cov=.", "--cov-fail-under=100"), ["The run failed", "2 passed", "pytest ended with status 1."]),
    ],
)
def test_the_verdict_is_the_exit_status(page_of, options, expected):
    source = """
        def unused():
            return 1

        def test_one(jitterbit): jitterbit.run(jitterbit.project.operation("Load", "$a = 1;"))
        def test_two(): pass
    """

    verdict = verdict_of(page_of(source, *options, subprocess=True))

    assert [text[: len(start)] for text, start in zip(verdict, expected, strict=True)] == expected


def test_stopping_at_the_first_failure_leaves_tests_that_did_not_run(page_of):
    page = page_of("def test_one(): assert False\ndef test_two(): pass", "-x")

    assert verdict_of(page)[1:] == [
        "1 failed, 1 not run",
        "The run ended early: stopping after 1 failures",
        "Missing: 1 of 2 tests didn't run to their end, so coverage may be too low.",
    ]


@pytest.mark.parametrize("workers", [(), ("-n", "1")], ids=["alone", "xdist"])
def test_a_failed_case_shows_its_difference(page_of, pytester, workers):
    case = "cases:\n  it counts:\n    run: Load\n    expect:\n      variables: {n: 2}\n"
    pytester.makefile(".jitterbit.yaml", test_load=case)
    pytester.makeconftest("""
        import pytest
        from pytest_jitterbit import Project

        @pytest.fixture
        def jitterbit_project():
            project = Project()
            project.operation("Load", "$n = 1;")
            return project
    """)

    page = page_of("", *workers, subprocess=True)

    assert texts(page.find_class("headline")) == ["variables > n: expected 2, got 1"]
    assert texts(page.find_class("failure")) == [
        "test_load.jitterbit.yaml:5: variables > n: expected 2, got 1"
    ]
    assert data_of(page.find_class("step")[0]) == [("Out", "1"), ("Set", "$n = 1")]


def test_steps_show_their_data_queries_and_variables(page_of):
    page = page_of("""
        def test_it(jitterbit):
            project = jitterbit.project
            query = project.salesforce("CRM").query("SELECT Name FROM Account")
            script = "<javascript>Jitterbit.SetVar('$total', 1 + 2);</javascript>"
            project.operation("Load", query, project.temporary_storage().write("a.txt"), script)
            jitterbit.salesforce().add("Account", [{"Name": "x" * 250}] * 10)
            jitterbit.run("Load")
    """)

    source, target, script = (dict(data_of(step)) for step in page.find_class("step"))
    assert source["Queries"] == "SELECT Name FROM Account"
    assert source["Out"].startswith('[{"Name": "xxx')
    assert source["Out"][1000:] == "… 2,640 characters in all"
    assert target == {"In": "(the output of step 1)"}
    assert script == {"Set": "$total = 3"}


def test_a_test_with_much_data_keeps_that_of_its_failure(page_of):
    page = page_of("""
        def test_it(jitterbit):
            steps = 'RPadChar("", "x", 5000);', '$n = $i; If($i == 90, RaiseError("no"));'
            jitterbit.project.operation("Step", *steps)
            loop = '$i = 0; While($i < 100, RunOperation("<TAG>operation:Step</TAG>"); $i++);'
            jitterbit.run(jitterbit.project.operation("Loop", loop))
    """)

    (failed,) = page.xpath("//*[@class='event run bad']")
    assert ("Set", "$n = 90") in data_of(failed)
    assert "data left out" in page.find_class("step")[-1].text_content()
    assert sum(len(each.text_content()) for each in page.xpath("//*[@class='step']//dd")) < 42_000


def test_data_that_cannot_be_printed_does_not_stop_the_run(page_of):
    page = page_of("""
        def test_it(jitterbit):
            doubling = "a = {1, 2}; i = 0; While(i < 40, a = {a, a}; i++); $big = a; 1"
            jitterbit.run(jitterbit.project.operation("Grow", doubling))
    """)

    assert verdict_of(page) == ["The run passed", "1 passed"]
    assert ("Set", "$big = (too large to show)") in data_of(page.find_class("step")[0])


def test_secrets_in_data_are_masked_before_it_is_cut(page_of):
    page = page_of("""
        @pytest.mark.jitterbit(project=Project(variables={"pin": "s3cr3t-stored"}, hidden=["pin"]))
        @pytest.mark.parametrize("data", range(3))
        def test_it(jitterbit, data):
            project = jitterbit.project
            texts = [
                "x" * 994 + "s3cr3t-stored",
                '{"a": "' + "x" * 965 + '", "access_token": "s3cr3t-in-json"}',
                "<Login><Password>s3cr3t-in-xml</Password></Login>",
            ]
            steps = '$token = $start + "3t-passing"; $copy = $token;', '$token = ""; $copy = "";'
            project.operation("Load", project.variable_endpoint("text").read(), *steps)
            jitterbit.run("Load", {"text": texts[data], "start": "s3cr"})
    """)

    assert verdict_of(page)[1] == "3 passed"
    assert ("Set", "$token = ********\n$copy = ********") in data_of(page)
    assert "s3cr" not in html.tostring(page, encoding="unicode")


def test_secrets_in_what_a_step_sent_are_masked(page_of):
    page = page_of("""
        import re

        @pytest.mark.jitterbit(project=Project(variables={"pin": "s3cr3t é/x"}, hidden=["pin"]))
        def test_it(jitterbit):
            project = jitterbit.project
            web = project.http("Web", "https://ann:s3cr3t-user@example.com")
            project.operation("Ask", web.get("[pin]", params={"api_key": "s3cr3t-key", "p": "[pin]"}))
            jitterbit.mock("Ask, step 1", "ok")
            project.operation("Get", web.get("a/[pin]", params={"api_key": "s3cr3t-key", "p": "[pin]"}))
            jitterbit.http.get(re.compile(".*"))
            jitterbit.run("Ask"), jitterbit.run("Get")
    """)

    assert [text.split()[0] for text in texts(page.find_class("sent"))] == ["call", "request"]
    assert "s3cr3t" not in html.tostring(page, encoding="unicode")


def test_tests_that_differ_only_in_a_secret_have_links_of_their_own(page_of):
    page = page_of("""
        @pytest.mark.parametrize("password", ["s3cr3t-one", "hunter-two"])
        def test_it(jitterbit, password):
            jitterbit.run(jitterbit.project.operation("Load", "1"), {"password": password})
    """)

    first, second = (each.get("id") for each in page.find_class("test"))
    assert second == f"{first}-2"


def test_the_graph_has_every_kind_of_link(page_of):
    page = page_of("""
        def test_it(jitterbit):
            project = jitterbit.project
            for name in "ABCDE":
                project.operation(name, "$a = 1;")
            project.script("Helper", 'If(false, RunOperation("<TAG>operation:B</TAG>", false));')
            steps = Invoke("A"), 'RunScript("<TAG>script:Helper</TAG>");', lambda it: it.run_operation("C")
            jitterbit.run(project.operation("Root", *steps, on_fail="D"))
    """)

    assert texts(page.xpath("//*[@class='item chain']//li//li")) == [
        "1 Invoke A If it fails, the caller goes on. Options: none.",
        "2 RunOperation, never taken B never ran Only in a branch. "
        "The caller doesn't wait, or learn of a failure.",
        "On Fail, never taken D never ran",
        "call C",
    ]
    assert texts(page.find_class("alone")) == ["E never ran"]


def test_calls_are_numbered_with_their_repeats_branches_and_failures(page_of):
    page = page_of("""
        def run(name): return f'RunOperation("<TAG>operation:{name}</TAG>")'

        def test_it(jitterbit):
            project = jitterbit.project
            for name in "ABCD":
                project.operation(name, "$a = 1;")
            project.script("Pick", f"If(true,\\n{run('B')};\\n{run('C')},\\n{run('A')});")
            script = f'''{run("A")}; RunScript("<TAG>script:Pick</TAG>");
                If(!{run("D")}, RaiseError("no")); i = 0; While(i < 2, {run("A")}; i++);'''
            steps = Invoke("D", raise_error=True), script, Invoke("B", cancel_chain=True)
            jitterbit.run(project.operation("Root", *steps, Invoke("C", asynchronous=True)))
    """)

    goes_on = "If it fails, the caller goes on"
    assert texts(page.xpath("//*[@class='item chain']//li//li")) == [
        "1 Invoke D If it fails, the caller stops. Options: raise error.",
        f"2 RunOperation A {goes_on}.",
        f"3a RunOperation B Only in a branch. {goes_on}.",
        f"4 RunOperation C Only in a branch. {goes_on}.",
        f"3b RunOperation, never taken A Only in a branch. {goes_on}.",
        "5 RunOperation D If it fails, the caller stops.",
        f"6 RunOperation A Repeated. {goes_on}.",
        f"7 Invoke B {goes_on}, and its actions don't run. Options: cancel chain.",
        "8 Invoke C The caller doesn't wait, or learn of a failure. Options: asynchronous.",
    ]


def test_an_action_on_a_soap_fault_is_covered_and_taken(page_of):
    page = page_of("""
        def test_it(jitterbit):
            project = jitterbit.project
            project.operation("Tell", "1")
            project.operation("Ask", project.salesforce("CRM").query("SELECT Id FROM Lead", name="Leads"),
                              on_soap_fault="Tell")
            jitterbit.mock("Leads", side_effect=SoapFault("no"))
            jitterbit.run("Ask")
    """)

    assert texts(page.xpath("//*[@class='item chain']//li//li")) == ["On SOAP Fault Tell"]
    assert texts(page.iter("nav"))[0].endswith("Coverage 100.0%")


@pytest.mark.parametrize(
    "text, way, value, start",
    [
        ("".join(f"row {n},7\n" for n in range(900)), [59, 1], "7", "row 59,"),
        ("".join(f"row {n},7\n" for n in range(900)), [59, None], "", None),
        (
            str([{"n": n, "qty": 7} for n in range(900)]).replace("'", '"'),
            [59, "qty"],
            "7",
            '"n": 59, "qty": ',
        ),
        ("".join(f"<r><n>{n}</n><a:q>7</a:q></r>" for n in range(900)), ["r #60", "q"], "7", "59</n><a:q>"),
        ("SELECT " + "a, " * 900 + "b\n  FROM   t", [], "FROM t", "b\n  "),
    ],
    ids=["row", "nowhere", "json", "xml", "query"],
)
def test_a_difference_is_found_in_long_data(text, way, value, start):
    excerpt = around(text, Mark(0, "", ["files", "place", "name", *way], value), 1000)

    assert excerpt is None if start is None else excerpt.before.endswith(start)
    assert not excerpt or (excerpt.differs.split() == value.split() and len("".join(excerpt)) < 1000)


def test_the_page_opens_on_coverage_if_only_its_gate_failed(page_of):
    source = 'def test_it(jitterbit): jitterbit.project.operation("Idle", "1")'

    assert page_of(source).xpath("//section/@id") == ["tests", "chains", "coverage"]
    assert page_of(source, "--jitterbit-cov-fail-under=1").xpath("//section/@id")[0] == "coverage"


def drawn(node):
    children = f"({' '.join(map(drawn, node.children))})" if node.children else ""
    return node.name + "*" * node.elsewhere + children


@pytest.mark.parametrize(
    "edges, expected",
    [
        ("ab ba", ["a(b(a*))"]),
        ("aa", ["a(a*)"]),
        ("ac bc cd", ["a(c(d))", "b(c*)"]),
        ("ab bc cd de ef", ["a(b(c(d*)))", "d(e(f))"]),
    ],
)
def test_each_operation_is_opened_up_once(edges, expected):
    written = {
        Arrow(Edge("Project", one, "call", other, "operation"), ""): True for one, other in edges.split()
    }

    chains = trees(sorted(set(edges) - {" "}), written, ())

    assert [drawn(tree) for chain in chains for tree in chain] == expected


def test_lines_are_marked(page_of):
    page = page_of(r"""
        def test_it(jitterbit):
            jitterbit.evaluate(jitterbit.project.script("Pick", "// note\r\nIf(true,\r\n  1,\r\n  2);"))
    """)

    assert [line.get("class") for line in page.find_class("code")[0]] == [None, "partly", "ran", "missed"]
    assert texts(page.xpath("//*[@class='partly']/small")) == ["never: If at column 1: false"]


@pytest.mark.parametrize("workers", [(), ("-n", "2")], ids=["alone", "xdist"])
def test_secrets_are_nowhere(page_of, workers):
    page = page_of(
        r"""
        @pytest.fixture
        def jitterbit_project():
            project = Project("Vault", {"pin": "s3cr3t-stored"}, hidden=["pin", "code"])
            project.script("Idle", '// s3cr3t-stored, s3cr3t-sent, s3cr3t-given\n$Code = "s3cr3t-literal";')
            api = project.http("API", "https://example.com", headers={"Authorization": "Bearer s3cr3t-sent"})
            project.operation("Send", 'WriteToOperationLog("s3cr3t-sent");', api.get())
            project.operation("Keep", "$a = 1;", project.temporary_storage().write("[code].txt"))
            return project

        def test_send(jitterbit):
            jitterbit.http.get("https://example.com")
            jitterbit.run("Send")

        @pytest.mark.parametrize("code", ["s3cr3t-given"])
        def test_keep(jitterbit, code):
            assert jitterbit.run("Keep", {"code": code}).variables["pin"] == ""
        """,
        *workers,
        subprocess=bool(workers),
    )

    assert "s3cr3t" not in html.tostring(page, encoding="unicode")
    assert texts(page.iter("samp")) == ["********"]
    assert texts(page.find_class("subject")) == ["********.txt"]
    assert verdict_of(page) == ["The run failed", "1 failed, 1 passed"]


def test_a_credential_that_only_its_place_gives_away_is_masked(page_of):
    page = page_of(
        """
        def test_it(jitterbit):
            project = jitterbit.project
            project.transformation("Log in", target="csv", mappings={"password": '"s3cr3t-mapped"'})
            project.script("Connect", '$db = "Server=erp;Pwd=s3cr3t-inside"; $form = "a=1&token=s3cr3t-form"')
            project.script("Tell", '$to = "https://example.com/getCustomerDetailsV2Reply/s3cr3tKqZwPxVbRtYmLnHdGa"')
        """
    )

    shown = html.tostring(page, encoding="unicode")
    assert "s3cr3t" not in shown
    assert "Server=erp;Pwd=********" in shown
    assert "/getCustomerDetailsV2Reply/********" in shown


@pytest.mark.parametrize(
    "code, expected",
    [
        ('$PIN = "a\\"b" + \'cde\'; x', "$PIN = \"********\" + '********'; x"),
        ('Set("pin", "abc");', 'Set("pin", "********");'),
        ('$pin = "a\nb";\nnext', '$pin = "********\n********";\nnext'),
        ('headers["Authorization"] = "Token abcdef";', 'headers["Authorization"] = "Token ********";'),
        ('h = "Basic dXNlcjpwYXNz";', 'h = "Basic ********";'),
        ("// line one\n// line two", "// ********\n// ********"),
        ('url = "?token=" + $t + "&a";', None),
        ("// Basic validation", None),
    ],
)
def test_literals_are_masked_and_lines_stay_in_place(code, expected):
    assert Mask(["line one\nline two"], ["pin"])(code) == (expected or code)
