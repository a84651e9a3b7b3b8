"""What the page says, read without a browser."""

import pytest
from lxml import html

from pytest_jitterbit.reports.page import render  # noqa: F401  (an inner run would unload Jinja's C part)
from pytest_jitterbit.reports.page.graph import Edge, trees
from pytest_jitterbit.reports.page.masking import Mask


@pytest.fixture
def page_of(run_tests, pytester):
    def make(source, *options, **arguments):
        run_tests(source, "--jitterbit-report=report.html", *options, **arguments)
        return html.fromstring((pytester.path / "report.html").read_text(encoding="utf-8"))

    return make


def texts(elements):
    return [" ".join(element.text_content().split()) for element in elements]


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

    assert texts(page.find_class("lanes")[0]) == ["Simulated time", "agent-1", "agent-2"]
    expected = [
        "Receive Success on agent-1 took 2 s",
        "Check Success with Info on agent-1 called by Receive, took 2 sfine",
        "carried $payload 3 bytes in Receive",
        "wrote a.csv by Receive",
        "Tell Error on agent-1 on success of ReceiveFatal Error no",
        "email Alert on fail of Tell",
        "Load Success with Info on agent-2 queued by Receive",
        "agent-affinity 'Receive' wrote 'a.csv' on agent-1.",
        "missed a.csv by Load, written by Receive on agent-1",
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

    assert texts(page.xpath("//*[@id='tests']//summary")) == [
        "failed test_unreadable.py",
        "failed test_inner.py::test_teardown",
        "failed test_inner.py::test_fails",
        "passed test_inner.py::test_hazard cache-expiry",
        "passed test_inner.py::test_passes",
        "skipped test_inner.py::test_skips",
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

    assert texts(page.find_class("gap")) == ["161 more events", "159 more events"]
    (failed,) = page.xpath("//*[@class='event run bad']")
    assert "more characters" in failed.text_content()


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

    assert texts(page.xpath("//*[@class='item chain scroll']//li//li")) == [
        "Invoke A",
        "RunOperation, async, never taken B never ran",
        "On Fail, never taken D never ran",
        "call C",
    ]
    assert texts(page.find_class("alone")) == ["E never ran"]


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
    written = {Edge("Project", source, "call", target, "operation"): "" for source, target in edges.split()}

    assert [drawn(tree) for tree in trees(sorted(set(edges) - {" "}), written, set())] == expected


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
    assert texts(page.find_class("figures")[0])[:2] == ["1 failed", "1 passed"]


@pytest.mark.parametrize(
    "code, expected",
    [
        ('$my.PIN = "a\\"b" + \'c\'; x', '$my.PIN = "********"; x'),
        ('Set("pin", "abc");', 'Set("pin", "********");'),
        ('$pin = "a\nb";\nnext', '$pin = "********"\n;\nnext'),
        ('headers["Authorization"] = "abc";', 'headers["Authorization"] = "********";'),
        ('h = "Basic dXNlcjpwYXNz";', 'h = "Basic ********";'),
        ("// line one\n// line two", "// ********\n// ********"),
        ('url = "?token=" + $t + "&a";', None),
        ("// Basic validation", None),
    ],
)
def test_literals_are_masked_and_lines_stay_in_place(code, expected):
    assert Mask(["line one\nline two"], ["pin"])(code) == (expected or code)
