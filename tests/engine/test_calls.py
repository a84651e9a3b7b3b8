"""Operations that call, wait for and cancel one another."""

import pytest

from pytest_jitterbit import Invoke, Status, UnsupportedError

CHILD = '"<TAG>operation:Child</TAG>"'
FAIL = 'RaiseError("broken");'


@pytest.mark.parametrize(
    ("options", "status", "later_step_ran", "action"),
    [
        ({}, "Success with Child Error", True, ["Next"]),
        ({"raise_error": True}, "Error", False, ["Alert"]),
        ({"cancel_chain": True}, "Success with Child Error", True, []),
        ({"raise_error": True, "cancel_chain": True}, "Error", False, []),
        ({"asynchronous": True}, "Success", True, ["Next"]),
    ],
)
def test_the_five_forms_of_invoke(project, run_steps, options, status, later_step_ran, action):
    actions = {"on_success": project.operation("Next", "1;"), "on_fail": project.operation("Alert", "1;")}
    project.operation("Child", f"If($fails, {FAIL})")

    failing, passing = (
        run_steps(Invoke("Child", **options), "$later = 1;", variables={"fails": fails}, **actions)
        for fails in (True, False)
    )

    assert (failing.status, "later" in failing.variables) == (status, later_step_ran)
    assert [name for name in failing.names if name in ("Next", "Alert")] == action
    assert (passing.status, "later" in passing.variables, "Next" in passing) == ("Success", True, True)


def test_invoke_raises_the_childs_error(project, run_steps):
    project.operation("Child", FAIL)

    run = run_steps(Invoke("Child", raise_error=True))

    assert (
        run.error
        == f"Fatal Error\n{run['Child'].error}\nThis error was raised by a call to the RaiseError function."
    )


@pytest.mark.parametrize("option", ["raise_error", "cancel_chain"])
def test_error_options_need_a_synchronous_call(option):
    with pytest.raises(ValueError, match="need a synchronous call"):
        Invoke("Child", asynchronous=True, **{option: True})


def test_a_failed_child_is_false_and_eval_misses_it(project, run_steps):
    project.operation("Child", FAIL)

    run = run_steps(
        f"$ok = RunOperation({CHILD}); $why = GetLastError(); Eval(RunOperation({CHILD}), $caught = 1);"
    )

    assert dict(run.variables) == {"ok": False, "why": run["Child"].error}


def test_a_call_waits_for_the_whole_chain_but_answers_for_its_first_operation(project, run_steps):
    project.operation("Child", "1;", on_success=project.operation("Next", "Sleep(5); $last = 1;", FAIL))

    run = run_steps(f"$ok = RunOperation({CHILD}); $seen = $last;")

    assert (run.status, run.variables["ok"], run.variables["seen"]) == (Status.SUCCESS, True, 1)


def test_calls_nest_in_any_mix(project, run_steps):
    for name in ("C", "E", "Next"):
        project.operation(name, "1;")
    project.operation("B", Invoke("C", asynchronous=True))
    project.operation("D", Invoke("E"))

    run = run_steps(Invoke("D", asynchronous=True), Invoke("B"), on_success="Next")

    assert run.names == ["Op 1", "B", "Next", "D", "E", "C"]


@pytest.mark.parametrize(("pause", "seen"), [("1", None), ("Sleep(1)", 1)])
def test_an_asynchronous_child_starts_when_its_caller_ends_or_blocks(project, run_steps, pause, seen):
    project.operation("Child", 'WriteCache("k", 1);', FAIL)

    run = run_steps(f'$queued = RunOperation({CHILD}, false); {pause}; $seen = ReadCache("k");')

    assert dict(run.variables) == {"queued": True, "seen": seen}


@pytest.mark.parametrize(("limit", "depth"), [(None, 10), (3, 3), (200, 200)])
def test_scripts_and_operations_share_a_nesting_limit(org, project, limit, depth):
    project.script("Step", f"$depth++; If(!RunOperation({CHILD}), RaiseError(GetLastError()));")
    project.operation("Child", '$depth++; RunScript("<TAG>script:Step</TAG>");')

    run = org.run("Child", {"depth": -1, "jitterbit.scripting.nesting.max": limit})

    assert run.variables["depth"] == depth
    assert f"maximum nesting of {depth} " in run.error


def test_asynchronous_calls_and_actions_do_not_nest(org, project):
    project.operation("Loop", "$n++; If($n < 30, RaiseError(1));", on_fail="Loop")
    project.operation("Child", "If(++$n < 30, ReRunOperation(false));")

    assert [org.run(name, {"n": 0})[name].variables["n"] for name in ("Loop", "Child")] == [30, 30]


@pytest.mark.parametrize(
    ("settings", "override", "calls"),
    [
        ({}, None, 50),
        ({"max_async_operation_chain_length": 3}, 5, 3),
        ({"max_async_operation_chain_length_override_allowed": True}, 5, 5),
        ({"max_async_operation_chain_length_override_allowed": True}, None, 50),
    ],
)
def test_a_chain_of_asynchronous_calls_has_a_length_limit(harmony, settings, override, calls):
    org = harmony(**settings)
    org.project.operation("Child", f"$ok = RunOperation({CHILD}, false); $why = GetLastError();")

    run = org.run("Child", {"jitterbit.operation.max_async_chain_length": override})

    assert [each.variables["ok"] for each in run] == [True] * calls + [False]
    assert "MaxAsyncOperationChainLength" in run["Child"].variables["why"]


@pytest.mark.parametrize(("arguments", "seconds"), [("", 30), (", 3600, 4", 28)])
def test_waiting_polls_until_the_queued_runs_end(project, run_steps, arguments, seconds):
    project.operation("Child", "Sleep($nap);", FAIL)
    start = f"RunOperation({CHILD}, false);"

    parent = run_steps(f"$nap = 25; {start} $nap = 1; {start} WaitForOperation({CHILD}{arguments});")["Op 1"]

    assert (parent.status, (parent.ended - parent.started).seconds) == (Status.SUCCESS, seconds)


def test_waiting_ignores_runs_queued_later(project, run_steps):
    project.operation(
        "Child", "Sleep(5); If(!$again, $again = true; Sleep(1); ReRunOperation(false), Sleep(999));"
    )

    parent = run_steps(f"RunOperation({CHILD}, false); WaitForOperation({CHILD});")["Op 1"]

    assert (parent.ended - parent.started).seconds == 10


def test_a_wait_that_times_out_can_be_caught(project, run_steps):
    project.operation("Child", "Sleep(100);")

    run = run_steps(
        f"RunOperation({CHILD}, false); $why = Eval(WaitForOperation({CHILD}, 15), GetLastError());"
    )

    assert "timed out after 15 seconds" in run.variables["why"]
    assert [each.status for each in run] == [Status.SUCCESS] * 2


@pytest.mark.parametrize(("pause", "log"), [("1", []), ("Sleep(1)", ["begun"])])
def test_a_queued_or_running_instance_is_canceled(project, run_steps, pause, log):
    project.operation("Alert", "1;")
    project.operation("Child", 'WriteToOperationLog("begun"); Sleep(60);', on_fail="Alert")

    run = run_steps(
        f"RunOperation({CHILD}, false); {pause}; CancelOperation(GetOperationQueue({CHILD})[0][4]);"
    )

    assert [each.status for each in run] == [Status.SUCCESS, Status.CANCELED]
    assert run["Child"].log == [*log, "The operation was canceled by 'Op 1'."]


def test_an_operation_can_cancel_itself(run_steps):
    run = run_steps('CancelOperation("unknown"); $a = 1; CancelOperation(GetOperationQueue()[0][4]); $b = 1;')

    assert (run.status, list(run.variables)) == (Status.CANCELED, ["a"])


def test_the_queue_lists_what_runs_and_what_waits(project, run_steps):
    project.operation("Child", "1;")

    rows = run_steps(f"Sleep(7); RunOperation({CHILD}, false); $rows = GetOperationQueue();").variables[
        "rows"
    ]

    assert [(row[5], row[1], row[3]) for row in rows] == [("Op 1", True, 7), ("Child", False, 0)]


@pytest.mark.jitterbit(now="2025-06-01T12:00:00Z")
def test_the_last_start_time_is_known_only_to_its_agent(org, project):
    org.run(project.operation("Child", "Sleep(60);"), agent=0)

    times = [org.evaluate(f"String(GetLastOperationRunStartTime({CHILD}))", agent=n) for n in (0, 1)]

    assert times == ["2025-06-01 12:00:00", ""]


def test_very_many_calls_do_not_each_keep_a_growing_value(project, run_steps):
    project.operation("Child", "$n++; $ids[Length($ids)] = $n")

    run = run_steps('$n = 0; $table = RPad("", 2000); While($n < 1500, RunOperation("Child"))')

    assert run.operations[3].variables["ids"] == [1, 2, 3]
    assert (
        len(run.variables["ids"]) == len(run["Op 1"].variables["ids"]) == run["Child"].variables["n"] == 1500
    )
    assert len(run["Child"].variables["table"]) == 2000
    with pytest.raises(UnsupportedError, match="Read it from run.variables"):
        run["Child"].variables.get("ids")
