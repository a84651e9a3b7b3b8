"""Bad input, and the errors that must reach the test."""

from contextlib import suppress

import pytest

from pytest_jitterbit import (
    Harmony,
    Invoke,
    OperationError,
    Project,
    ScriptError,
    ScriptFailedError,
    SimulationError,
    Status,
    UnknownNameError,
    UnsupportedError,
)

CHILD = '"<TAG>operation:Child</TAG>"'
few_repeats = pytest.mark.jitterbit(max_repeats=100)


def failing_assertion(context):
    assert context.data == "something else"


def swallowing(context):
    with suppress(BaseException):
        context.run_operation("Child")


@pytest.mark.parametrize(
    ("step", "error"),
    [
        ("1 +;", ScriptError),
        ("Lenght(1);", ScriptError),
        ("Length();", ScriptError),
        ('RunScript("<TAG>script:None</TAG>");', ScriptError),
        ("<javascript>var $a = {}; $a.a = $a</javascript>", UnsupportedError),
        (failing_assertion, AssertionError),
        (lambda context: pytest.fail("stop"), pytest.fail.Exception),
    ],
)
@pytest.mark.parametrize(
    "call",
    [Invoke("Child"), Invoke("Child", asynchronous=True), f"Eval(RunOperation({CHILD}), 1);", swallowing],
)
def test_a_fault_of_the_test_is_never_an_operations_failure(org, project, run_steps, step, error, call):
    project.operation("Alert", 'WriteCache("alerted", true);')
    project.operation("Child", step, on_fail="Alert")

    with pytest.raises(error):
        run_steps(call, on_fail="Alert")

    assert org.cache.peek("alerted") is None
    assert run_steps("1;").status == Status.SUCCESS


def test_a_script_error_names_its_place_operation_and_agent(project, run_steps):
    with pytest.raises(ScriptError) as raised:
        run_steps(project.script("Totals", "a = 1;\nb = Lenght(a);"))

    assert "Length" in raised.value.message
    assert str(raised.value).endswith("in Totals, line 2, column 5\n    b = Lenght(a);\n        ^")
    assert raised.value.__notes__ == ["  while running 'Op 1' on agent-1"]


def test_a_misspelt_operation_suggests_the_nearest(org, project, run_steps):
    project.operation("Load", "1;")
    run = run_steps("1;")

    for attempt in (
        lambda: org.run("Laod"),
        lambda: org.start("Laod"),
        lambda: project.operations["Laod"],
        lambda: "Laod" in run,
        lambda: run_steps("1;", on_fail="Laod"),
        lambda: run_steps('RaiseError("first");', Invoke("Laod")),
    ):
        with pytest.raises(UnknownNameError, match="Did you mean 'Load'"):
            attempt()
    with pytest.raises(ScriptError, match="Did you mean '<TAG>operation:Load</TAG>'"):
        org.evaluate('RunOperation("<TAG>operation:Laod</TAG>")')
    with pytest.raises(UnknownNameError, match=r"'Load' didn't run. These did: \['Op 1'\]"):
        run["Load"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"agnets": 3}, "Did you mean 'agents'"),
        ({"agents": 0}, "must be positive"),
        ({"cloud": "yes"}, "a value like False"),
        ({"now": "today"}, "datetime or ISO text"),
        ({"timezone": "Mars/Base"}, "timezone is wrong"),
        ({"unique_keyword": "timestmp"}, "Did you mean 'timestamp'"),
        ({"datastore_tier": "premum"}, "Did you mean 'premium'"),
        ({"project": 3}, "Expected a Project"),
    ],
)
def test_a_wrong_setting(settings, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Harmony(**settings)


@pytest.mark.parametrize(
    ("describe", "message"),
    [
        (lambda p: p.operation("A"), "Operation is empty"),
        (lambda p: p.operation("Load", "1;"), "already has the operation"),
        (lambda p: p.operation("A", "Load"), r"Invoke\('Load'\)"),
        (lambda p: p.operation("A", "scripts/a.jb"), r"Path\('scripts/a.jb'\)"),
        (lambda p: p.operation("A", p.operations["Load"]), r"Invoke\('Load'\)"),
        (lambda p: p.operation("A", p.temporary_storage()), "one of its activities"),
        (lambda p: p.operation("A", "1;", on_fail=Invoke("Load")), "An action is an operation or an e-mail"),
        (
            lambda p: p.operation("A", "1;", on_fail=p.script("S", "1;")),
            "An action is an operation or an e-mail",
        ),
        (lambda p: p.operation("A", "1;", timeout_seconds=0), "must be positive"),
        (lambda p: p.operation("A", "1;", schedule="daily"), "must be a Schedule"),
        (lambda p: p.temporary_storage().read("a", delete=True, rename="b"), "not both"),
    ],
)
def test_a_wrong_description(project, describe, message):
    project.operation("Load", "1;")

    with pytest.raises((TypeError, ValueError), match=message):
        describe(project)


def test_a_condition_runs_one_operation_even_if_it_is_not_met(project, run_steps):
    with pytest.raises(ValueError, match="two operations on fail"):
        run_steps("1;", on_fail=[project.operation(name, "1;") for name in "AB"])


def test_a_transformation_with_a_source_schema_needs_data(org, project, run_steps):
    step = project.transformation("T", source="json", target="json", mappings={"json$a$": "1"})

    for attempt in (lambda: org.transform("T"), lambda: run_steps(step)):
        with pytest.raises(UnsupportedError, match="'T' has a source schema, but was given no data"):
            attempt()


def test_a_step_whose_body_would_not_run_is_refused(run_steps):
    async def step(context):
        raise AssertionError

    with pytest.raises(TypeError, match="its body never ran"):
        run_steps(step)


def test_a_script_file_must_be_utf_8(project, tmp_path):
    (file := tmp_path / "a.jb").write_bytes(b'"\xe9"')

    with pytest.raises(ScriptError, match="a.jb isn't UTF-8"):
        project.script("A", file)


@pytest.mark.parametrize("step", ["ReRunOperation();", lambda context: context.run_operation("Child")])
def test_runaway_recursion_past_a_lifted_limit(org, project, step):
    project.operation("Child", step)

    with pytest.raises(SimulationError, match="runaway recursion"):
        org.run("Child", {"jitterbit.scripting.nesting.max": 10**6})


def test_an_action_cycle(org, project):
    project.operation("A", "1;", on_success="B")
    project.operation("B", 'RaiseError("x");', on_fail="A")

    with pytest.raises(SimulationError, match="(A -> B -> A|B -> A -> B) has repeated 10,000 times"):
        org.run("A")


@few_repeats
@pytest.mark.parametrize("synchronous", ["true", "false"])
def test_recursion_that_fans_out(org, project, synchronous):
    project.operation("A", f"ReRunOperation({synchronous});" * 9)

    with pytest.raises(SimulationError, match="A -> A has repeated 100 times"):
        org.run("A")


@few_repeats
def test_a_long_loop_of_calls_is_no_cycle(project, run_steps):
    project.operation("Child", "1;")

    assert len(run_steps(f"i = 0; While(i < 200, RunOperation({CHILD}); i++);").names) == 201


def test_a_deadlock(project, run_steps):
    project.operation("Child", 'WaitForOperation("<TAG>operation:Op 1</TAG>");')

    run = run_steps(f"RunOperation({CHILD}, false); WaitForOperation({CHILD});")

    assert "deadlock" in run.error


def test_a_started_run_cannot_be_read_early_or_forgotten():
    with pytest.raises(SimulationError, match="never driven"), Harmony() as org:
        run = org.start(org.project.operation("A", "1;"))
        with pytest.raises(SimulationError, match=r"Call jitterbit.settle\(\)"):
            assert run.status
    with pytest.raises(SimulationError, match="abandoned"):
        assert run.status
    with pytest.raises(SimulationError, match="closed"):
        org.run("A")


def test_a_step_cannot_drive_the_runner_even_if_it_swallows_the_error(org, run_steps):
    def step(context):
        with suppress(SimulationError):
            org.settle()

    with pytest.raises(SimulationError, match="run_operation"):
        run_steps(step)


def test_closing_unwinds_a_sleeping_step():
    unwound = []

    def step(context):
        try:
            context.sleep(60)
        finally:
            unwound.append(True)

    with Harmony() as org:
        org.start(org.project.operation("A", step))
        org.clock.advance(seconds=1)
        assert unwound == []
        org.close()

    assert unwound == [True]


def test_what_a_test_adds_stays_out_of_a_shared_project(harmony):
    shared = Project(variables={"region": "EU"})
    project = harmony(project=shared).project

    project.operation("A", "1;")
    project.variables["region"] = "US"

    assert (shared.operations, shared.variables) == ({}, {"region": "EU"})


def test_a_typo_is_not_the_failure_that_was_expected(jitterbit):
    with pytest.raises(ScriptFailedError, match="negative"):
        jitterbit.evaluate('RaiseError("negative")')
    with pytest.raises(ScriptError) as caught:
        jitterbit.evaluate('RaiseErorr("negative")')
    assert not isinstance(caught.value, OperationError)


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda j: j.project.ftp("F").read("a", delete="false"), TypeError, "delete is True or False"),
        (lambda j: j.project.ftp("F").read(["*.csv"]), TypeError, "with commas"),
        (lambda j: j.project.ftp("F").write("a", encoding="utf-9"), LookupError, "utf-9"),
        (lambda j: Invoke("A", asynchronous="False"), TypeError, "asynchronous is True or False"),
        (lambda j: j.cache.write("a", 1, "env"), TypeError, "seconds or a timedelta"),
        (lambda j: j.evaluate("1", "agent-2"), TypeError, "agent="),
        (lambda j: j.evaluate("1", agent=5), IndexError, "the group has 2"),
        (lambda j: setattr(j, "project", Project()), AttributeError, "project"),
    ],
)
def test_wrong_arguments(jitterbit, mistake, error, message):
    with pytest.raises(error, match=message):
        mistake(jitterbit)
