"""No false comfort, and no false alarm."""

import pytest

from pytest_jitterbit.script.running.limits import MAX_NESTING

BUILD = """
def build(script="$a = 1"):
    project = Project()
    project.operation("Sum", script)
    return project

@pytest.fixture
def jitterbit_project():
    return build()
"""
WAYS_TO_CHECK = {
    "own organization": """
def test_it():
    with Harmony(project=build()) as jitterbit:
        assert jitterbit.run("Sum").variables["a"] == 1
""",
    "run in a wider fixture": """
@pytest.fixture(scope="module")
def run():
    with Harmony(project=build()) as jitterbit:
        return jitterbit.run("Sum")

def test_first(run): pass
def test_second(run): assert run.variables["a"] == 1
""",
    "shared organization": """
shared = Harmony(project=build())

def test_it(): assert shared.run("Sum").variables["a"] == 1
""",
    "teardown": """
@pytest.fixture
def checked(jitterbit):
    yield
    assert jitterbit.run("Sum").variables["a"] == 1

def test_it(checked): pass
""",
    "probe": """
def test_it(jitterbit):
    def probe(context): assert context.variables["a"] == 1
    jitterbit.run(jitterbit.project.operation("Probe", Invoke("Sum"), probe), {"a": 0})
""",
    "unittest": """
import unittest

class TestIt(unittest.TestCase):
    def test_it(self):
        with Harmony(project=build()) as jitterbit:
            self.assertEqual(jitterbit.run("Sum").variables["a"], 1)
""",
    "subtest": """
def test_it(jitterbit, subtests):
    with subtests.test():
        assert jitterbit.run("Sum").variables["a"] == 1
""",
    "warning filter": """
@pytest.mark.filterwarnings("error")
def test_it(jitterbit):
    if jitterbit.run("Sum").variables.get("a") != 1:
        __import__("warnings").warn("Wrong")
""",
    "schedule": """
def test_it(jitterbit):
    jitterbit.project.operation("Timer", Invoke("Sum"), schedule=Schedule(every_minutes=60))
    jitterbit.enable_schedules()
    jitterbit.clock.advance(minutes=61)
    assert jitterbit.runs[0].variables["a"] == 1
""",
}


@pytest.mark.parametrize("way", WAYS_TO_CHECK)
def test_every_way_to_check_catches(mutate, way):
    if way == "subtest" and pytest.version_tuple < (9,):
        pytest.skip("pytest has had subtests since version 9")
    result = mutate(BUILD + WAYS_TO_CHECK[way], "--jitterbit-mutate-only=Sum")

    assert (result.ret, result.score) == (0, (2, 2))


def test_what_a_test_holds_still_works_under_an_edit(mutate):
    source = """
    def test_it(jitterbit):
        project = jitterbit.project
        send = project.http("Shop", "https://example.com").post("in")
        step = project.script("Count", "$a = 1")
        load = project.operation("Load", step, lambda context: "data", send, on_success="Next")
        project.operation("Next", lambda context: None)
        mock = jitterbit.mock(send, operation=load)
        run = jitterbit.run(load)
        assert run[load].status.succeeded and run["Load"].steps[0].name == "Count"
        mock.assert_called_once_with("data")
    """

    assert mutate(source).score == (0, 3)


def test_scripts_and_transformations_are_edited_when_they_run_alone(mutate, pytester):
    pytester.makefile(".jb", price="$n * 2")
    source = """
    from pathlib import Path

    def test_file(jitterbit):
        assert jitterbit.evaluate(Path("price.jb"), {"n": 4}) == 8

    def test_same_file_in_a_project(jitterbit):
        jitterbit.run(jitterbit.project.operation("Price", Path("price.jb").absolute()))

    def test_script(jitterbit):
        assert jitterbit.evaluate(jitterbit.project.script("Five", "5")) == 5

    def test_transformation(jitterbit):
        jitterbit.project.transformation("T", target="csv", mappings={"a": "7"})
        assert jitterbit.transform("T").strip() == "7"
    """

    assert mutate(source).score == (5, 5)


def test_an_activity_that_only_a_script_uses_is_reached(mutate):
    source = """
    def test_it(jitterbit):
        out = jitterbit.project.ftp("Files").write("out.txt", append=True)
        jitterbit.remote("Files").write("out.txt", "a")
        jitterbit.evaluate("WriteFile($where, 'b')", {"where": out.tag})
        assert jitterbit.remote("Files").files["out.txt"] == b"ab"
    """

    assert mutate(source).score == (1, 1)


def test_javascript_is_edited(mutate):
    script = "<javascript>var $a = 1;\nif ($never) {\n$b = 1;\n}</javascript>"
    source = f"def test_it(): assert Harmony(project=build({script!r})).run('Sum').variables['a'] == 1"

    result = mutate(BUILD + source.replace("'Sum'", "'Sum', {'never': 0}"))

    assert "caught 2 of 5 edits (1 survived, 2 unreached)" in result.section


def test_a_branch_that_never_runs_is_unreached(mutate):
    result = mutate(BUILD + "def test_it(): Harmony(project=build('If($a, $b = 1)')).run('Sum')")

    assert "(1 survived, 2 unreached)" in result.section


def test_a_strict_hazard_catches(mutate):
    source = """
    def test_it(jitterbit):
        keep = jitterbit.project.operation("Keep", "$longest = 2592000; WriteCache($key, $key, $longest)")
        jitterbit.run(keep, {"key": "k"})
    """

    assert mutate(source, "--jitterbit-strict").score[0] > mutate(source).score[0] == 0


def test_an_explored_test_is_explored_under_each_edit(mutate):
    source = """
    @pytest.mark.jitterbit_explore
    def test_it(jitterbit):
        project, seen = jitterbit.project, []
        project.operation("First", lambda context: seen.append(1))
        project.operation("Second", lambda context: seen.append(2))
        project.operation("Both", Invoke("First"), Invoke("Second", asynchronous=True))
        jitterbit.run("Both")
        assert seen == [1, 2]
    """

    assert mutate(source).score == (1, 4)
    assert mutate(source.replace("@pytest.mark.jitterbit_explore", "")).score == (0, 4)


@pytest.mark.parametrize("allowed", [1, 2, 3])
def test_a_test_that_fails_on_any_rerun_catches_nothing(mutate, allowed):
    source = f"""
runs = []

def test_it(jitterbit):
    runs.append(jitterbit.run("Sum"))
    assert len(runs) <= {allowed}
"""

    result = mutate(BUILD + source)

    assert result.score == (0, 2)
    assert "they can catch nothing:\n  test_inner.py::test_it" in result.section


@pytest.mark.parametrize("allowed", [1, 2])
def test_a_test_that_soils_a_wider_fixture_gets_a_fresh_one(mutate, allowed):
    source = f"""
@pytest.fixture(scope="session")
def runs():
    return []

def test_it(jitterbit, runs):
    runs.append(jitterbit.run("Sum"))
    assert len(runs) <= {allowed} and "a" in runs[-1].variables
"""

    result = mutate(BUILD + source)

    assert result.score == (1, 2)
    assert "catch nothing" not in result.section


def test_an_expected_failure_catches_nothing(mutate):
    source = "@pytest.mark.xfail\ndef test_it(jitterbit): assert jitterbit.run('Sum').variables['a'] == {}"

    assert [mutate(BUILD + source.format(value)).score for value in (1, 2)] == [(0, 2), (0, 2)]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("run('$i = $j; While($i < $n, $i++)', j=0, n=3)", " 20,0"),
        ("run('If($i++ == $n, CancelOperationChain($no))', 'Op', i=0, n=2)", "The cycle Op -> Op"),
        (
            "run('$i = $j', j=1)\n    while not jitterbit.run('Op', {'j': 1}).variables.get('i'): pass",
            "driving",
        ),
    ],
)
def test_a_loop_is_cut_off_early_and_shown_apart(mutate, body, words):
    source = f"""
def test_it(jitterbit):
    def run(script, following=None, **variables):
        jitterbit.run(jitterbit.project.operation("Op", script, on_success=following), variables)
    {body}
"""

    result = mutate(source)

    assert result.score[0] == 0
    assert words in result.section.partition("Stopped:")[2]


def test_what_the_simulator_refuses_is_no_catch(mutate):
    source = """
    def test_it(jitterbit):
        project = jitterbit.project
        project.operation("Send", lambda context: "data", project.connector("Billing").call("Post"))
        project.operation("Odd", lambda context: ValueError("Returned, and not raised"))
        sends, odd = (f'RunOperation("{project.operations[name].tag}")' for name in ("Send", "Odd"))
        jitterbit.run(project.operation("Choose", f"If($never, {sends});\\nIf($not_ever, {odd})"))
    """

    result = mutate(source)

    assert "caught 0 of 4 edits (4 unreached, 2 stopped)" in result.section


def test_an_edit_that_cannot_be_compiled_is_not_counted(mutate):
    depth = MAX_NESTING - 2
    script = f"If({'(' * depth}$a{')' * depth}, $b)"

    result = mutate(BUILD + f"def test_it(): Harmony(project=build({script!r})).run('Sum')")

    assert result.score == (0, 0)
    assert "Stopped" not in result.section


def test_no_edit_outlives_its_run(mutate, pytester):
    pytester.makeconftest("""
    def pytest_terminal_summary(terminalreporter):
        from test_inner import shared
        script, limit = shared.project.operations["Sum"].steps[0], shared._org.settings.max_repeats
        terminalreporter.line(f"Afterwards: {script.source}, {shared.run('Sum').variables['a']}, {limit}")
    """)

    result = mutate(BUILD + WAYS_TO_CHECK["shared organization"])

    assert "Afterwards: $a = 1, 1, 10000" in result.stdout.lines


def test_a_given_that_an_edit_leaves_unused_is_no_catch(mutate, pytester):
    pytester.makeconftest(
        "import pytest\nfrom pytest_jitterbit import Project\n" + BUILD.replace("$a = 1", "$a = $b;")
    )
    case = "cases: {a: {given: {variables: {b: 3}}, run: Sum, expect: {status: Success}}}"
    (pytester.path / "test_a.jitterbit.yaml").write_text(case)

    result = mutate("")

    assert result.score[0] == 0 < result.score[1]
    assert "Stopped" not in result.section


@pytest.mark.parametrize("where", ["engine.host.OperationHost.end", "effects._variables"])
def test_a_crash_of_ours_is_no_catch(mutate, where):
    source = f"""
def test_it(jitterbit, monkeypatch):
    import json, pkgutil
    name = "pytest_jitterbit.{where}"
    real = pkgutil.resolve_name(name)
    def is_edited(): return jitterbit.trace.runs[0].variables["a"] != 1
    ours = {{"__name__": "pytest_jitterbit.planted", "real": real, "json": json, "is_edited": is_edited}}
    monkeypatch.setattr(name, eval("lambda *a: json.loads('') if is_edited() else real(*a)", ours))
    jitterbit.run("Sum")
    assert jitterbit.effects
"""
    result = mutate(BUILD + source)

    assert "Stopped" in result.section and not (result.score and result.score[0])
