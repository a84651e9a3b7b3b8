"""Statuses, actions, e-mail, timeouts and the data that passes between steps."""

from datetime import UTC, datetime, timedelta

import pytest

from pytest_jitterbit import Invoke, OperationError, Status

INFO, WARN, FAIL = 'WriteToOperationLog("note");', 'SetLastError("careful");', 'RaiseError("broken");'
RAISED = "Fatal Error\nbroken\nThis error was raised by a call to the RaiseError function."


@pytest.fixture
def actions(project):
    return {"on_success": project.operation("Next", "1;"), "on_fail": project.operation("Alert", "1;")}


@pytest.mark.parametrize(
    ("steps", "status", "log", "action"),
    [
        (["1;"], "Success", [], "Next"),
        (['Eval(RaiseError("x"), 1);'], "Success", [], "Next"),
        ([INFO], "Success with Info", ["note"], "Next"),
        ([WARN, INFO], "Success with Warning", ["careful", "note"], "Next"),
        ([Invoke("Failing"), WARN], "Success with Child Error", ["careful"], "Next"),
        ([Invoke("Failing"), WARN, FAIL, INFO], "Error", ["careful", RAISED], "Alert"),
    ],
)
def test_the_gravest_status_wins_and_picks_the_action(
    project, run_steps, actions, steps, status, log, action
):
    project.operation("Failing", FAIL)

    run = run_steps(*steps, **actions)

    assert (run.status, run.log, run.names[-1]) == (status, log, action)
    assert run.error == (RAISED if status == "Error" else None)


def test_a_failing_action_target_leaves_the_status_alone(project, run_steps):
    run = run_steps("1;", on_success=project.operation("Next", FAIL))

    assert [each.status for each in run] == [Status.SUCCESS, Status.ERROR]


@pytest.mark.parametrize(("level", "log"), [(1, ["note", "careful"]), (2, ["careful"]), (3, [])])
def test_the_log_level_filters_messages(run_steps, level, log):
    assert run_steps(f"$jitterbit.operation.log_level = {level};", INFO, WARN, FAIL).log == [*log, RAISED]


def test_an_error_knows_its_line(run_steps):
    location = run_steps("1;", f"1;\n  {FAIL}")["Op 1"].error_location

    assert str(location) == "Op 1, step 2, line 2, column 3"


@pytest.mark.parametrize("last_step", ["1;", FAIL])
def test_cancel_operation_chain_drops_the_actions_but_not_the_steps(run_steps, actions, last_step):
    run = run_steps('CancelOperationChain(""); $same = 1;', "$next = 1;", last_step, **actions)

    assert (run.names, list(run.variables)) == (["Op 1"], ["same", "next"])


def test_a_condition_takes_an_email_and_an_operation(org, project, run_steps, actions):
    project.email(
        "Mail", "[team]@example.com", "[jitterbit.operation.name] failed", "[jitterbit.operation.error]"
    )

    assert run_steps("1;", on_fail=["Mail", "Alert"]).names == ["Op 1"]
    assert run_steps(FAIL, on_fail=["Mail", "Alert"], variables={"team": "ops"}).names == ["Op 2", "Alert"]
    assert [(each.to, each.subject, each.body) for each in org.outbox] == [
        ("ops@example.com", "Op 2 failed", RAISED)
    ]


def test_an_email_target_carries_the_data(org, project, temp, run_steps):
    org.agents.write("a.csv", "1,2")

    run_steps(temp.read("*"), project.email("Mail", "ops@example.com"))

    assert [(each.attachments, each.body) for each in org.outbox] == [({"a.csv": b"1,2"}, "1,2")]


def test_email_functions_give_the_error_text(org, project):
    mail = project.email("Mail", "c@example.com", "Three")
    calls = [
        'SendEmail("me@example.com", "a@example.com", "One", "body")',
        'SendSystemEmail("b@example.com", "Two", "body")',
        f'SendEmailMessage("{mail.tag}")',
        'SendSystemEmail("", "Four", "body")',
    ]

    assert [org.evaluate(call) for call in calls] == ["", "", "", "The e-mail 'Four' has no recipient."]
    assert [(each.to[0], each.subject) for each in org.outbox] == [("a", "One"), ("b", "Two"), ("c", "Three")]


def test_an_unsent_email_fails_a_target_but_not_an_action(project, run_steps):
    mail = project.email("Mail")

    assert run_steps("1;", mail).status == Status.ERROR
    run = run_steps("1;", on_success=mail)
    assert (run.status, "no recipient" in run.log[0]) == (Status.SUCCESS, True)


@pytest.mark.parametrize("link", ["action", "call"])
def test_the_previous_target_is_a_source(project, temp, run_steps, link):
    project.operation("Next", project.previous_target(), project.variable_endpoint("got").write())
    steps = ['"rows"', temp.write("a")]

    run = run_steps(*steps, on_success="Next") if link == "action" else run_steps(*steps, Invoke("Next"))

    assert run.variables["got"] == "rows"


def test_a_separate_chain_has_no_previous_target(project, temp, run_steps, actions):
    run_steps('"rows"', temp.write("a"))

    run = run_steps(project.previous_target(), **actions)

    assert (run.status, run.names) == (Status.SUCCESS_WITH_INFO, ["Op 2"])


def test_each_target_gets_the_script_before_it_unless_there_is_a_source(org, project, temp, run_steps):
    org.agents.write("in", "file")
    a, b = project.variable_endpoint("a").write(), project.variable_endpoint("b").write()

    assert dict(run_steps('"one"', a, '"two"', b).variables) == {"a": "one", "b": "two"}
    assert dict(run_steps(temp.read("in"), '"one"', a, '"two"', b).variables) == {"a": "file", "b": "file"}


def test_a_python_step_has_the_platform_at_hand(org, project, run_steps):
    def step(context):
        context.cache.write("seen", [context.data, context.agent.name, context.run_operation("Child")])
        context.variables["n"] += 1
        context.datastore["Keys"].insert("k")
        context.log(7)
        context.data = {"a": 1}

    keys = org.datastore.create_key_storage("Keys")
    project.operation("Child", "$n = 1;")

    run = run_steps('"in"', step, project.variable_endpoint("out").write())

    assert org.cache.peek("seen") == ["in", "agent-1", True]
    assert (dict(run.variables), run.log, len(keys)) == ({"n": 2, "out": '{"a": 1}'}, ["7"], 1)


def test_a_python_step_fails_its_operation_with_operation_error(run_steps, actions):
    def step(context):
        raise OperationError("refused")

    run = run_steps(step, **actions)

    assert (run.error, run.names) == ("refused", ["Op 1", "Alert"])


def test_a_python_script_takes_arguments(org, project):
    project.script("Handlers/Add", lambda context, a, b: a + b)

    assert org.evaluate('RunScript("<TAG>Scripts/Handlers/Add</TAG>", 1, 2)') == "3"


@pytest.mark.jitterbit(now="2025-06-01T12:00:00", timezone="Europe/Oslo")
def test_scripts_and_python_steps_see_one_clock(org, run_steps):
    seen = []

    def step(context):
        context.sleep(30)
        seen.append(datetime.now(UTC))

    run = run_steps("Sleep(60);", step, "$now = String(Now());")

    assert run.variables["now"] == "2025-06-01 12:01:30"
    assert seen == [org.clock.now] == [datetime(2025, 6, 1, 10, 1, 30, tzinfo=UTC)]


def test_moving_the_clock_wakes_sleepers_in_order(org, project):
    woken = []
    project.operation("Nap", "Sleep($seconds);", lambda context: woken.append(context.variables["seconds"]))
    runs = [org.start("Nap", {"seconds": seconds}) for seconds in (30, 10, 20)]

    org.clock.advance(seconds=20)

    assert (woken, [run.done for run in runs]) == ([10, 20], [False, True, True])
    org.settle()


@pytest.mark.parametrize(
    ("settings", "options", "hours"),
    [
        ({}, {}, 2),
        ({}, {"timeout_seconds": 3600}, 1),
        ({}, {"timeout_seconds": 10**6}, 24),
        ({"cloud": True}, {"timeout_seconds": 10**6}, 6),
        ({"max_operation_runtime_seconds": 3600}, {}, 1),
    ],
)
def test_a_timeout_cancels_and_fires_nothing(harmony, settings, options, hours):
    project, begin = (org := harmony(**settings)).project, org.clock.now
    project.operation("Alert", "1;")

    run = org.run(project.operation("A", 'Eval(Sleep(9999999), "hidden");', on_fail="Alert", **options))

    assert (run.status, run.names, org.clock.now - begin) == ("Canceled", ["A"], timedelta(hours=hours))
    assert "timed out" in run.error


def test_each_operation_has_its_own_two_hours(project, run_steps):
    run = run_steps("Sleep(7199);", on_success=project.operation("Next", "Sleep(7199);"))

    assert [each.status for each in run] == [Status.SUCCESS] * 2


def test_a_childs_timeout_is_a_child_error_and_a_callers_cancels_both(project, run_steps):
    project.operation("Child", "Sleep(100);", timeout_seconds=50)

    assert [each.status for each in run_steps(Invoke("Child"))] == ["Success with Child Error", "Canceled"]
    assert [each.status for each in run_steps(Invoke("Child"), timeout_seconds=10)] == ["Canceled"] * 2


def test_a_python_step_cannot_swallow_its_timeout(run_steps):
    def step(context):
        try:
            context.sleep(9999)
        except BaseException:
            return

    assert run_steps(step).status == Status.CANCELED


@pytest.mark.jitterbit(operation_seconds=2)
def test_operations_can_take_time(org, project, run_steps):
    begin = org.clock.now

    run_steps("1;", "2;", on_success=project.operation("Next", "1;"))

    assert org.clock.now - begin == timedelta(seconds=4)
