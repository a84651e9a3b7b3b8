"""Which agent runs a chain, and when."""

from datetime import timedelta

import pytest

from pytest_jitterbit import Harmony, Invoke, SimulationError, Status, UnknownNameError


def agents_of(run):
    return [each.agent.name for each in run]


@pytest.mark.jitterbit(agents=3)
def test_new_chains_take_turns(run_steps):
    assert [run_steps("1;").agent.name for _ in range(4)] == ["agent-1", "agent-2", "agent-3", "agent-1"]


def test_a_chain_stays_on_its_agent(project, run_steps):
    project.operation("Alert", "1;")
    project.operation("Child", 'RaiseError("x")', on_fail="Alert")
    project.operation("Next", "1;")

    assert agents_of(run_steps(Invoke("Child"), on_success="Next")) == ["agent-1"] * 4


def test_an_asynchronous_child_leaves_its_callers_agent(project, run_steps):
    project.operation("Next", "1;")
    project.operation("Grandchild", "1;")
    project.operation("Child", Invoke("Grandchild", asynchronous=True), on_success="Next")

    run = run_steps(Invoke("Child", asynchronous=True))

    assert agents_of(run) == ["agent-1", "agent-2", "agent-2", "agent-1"]


@pytest.mark.jitterbit(agents=1)
def test_a_lone_agent_runs_asynchronous_children_too(project, run_steps):
    project.operation("Child", "1;")

    assert agents_of(run_steps(Invoke("Child", asynchronous=True))) == ["agent-1"] * 2


def test_a_run_is_pinned_by_agent_name_or_index(org, run_steps):
    assert [run_steps("1;", agent=each).agent for each in (org.agents[1], "agent-2", 1)] == [
        org.agents[1]
    ] * 3


def test_a_run_cannot_be_pinned_to_a_stopped_or_foreign_agent(org, harmony, run_steps):
    org.agents[0].stop()
    for agent in (0, harmony().agents[1]):
        with pytest.raises(SimulationError, match="can't take the run"):
            run_steps("1;", agent=agent)
    with pytest.raises(UnknownNameError, match="Did you mean 'agent-2'"):
        run_steps("1;", agent="agent2")


def test_scripts_know_where_they_run(harmony):
    org = harmony(environment="QA", organization="Acme", cloud=True)
    names = (
        "GetAgentName(), GetServerName(), GetEnvironmentName(), GetOrganizationName(), GetAgentGroupName()"
    )

    assert org.evaluate(f"{{{names}}}", agent=1) == ["agent-2", "agent-2", "QA", "Acme", "Cloud Agents"]
    assert org.evaluate("GetAgentID()", agent=0) != org.evaluate("GetAgentID()", agent=1)


def test_a_stopped_agent_gets_no_work_until_it_starts_and_keeps_its_disk(org, run_steps):
    first = org.agents[0]
    first.write("kept.txt", "x")
    first.stop()
    assert [run_steps("1;").agent.name for _ in range(2)] == ["agent-2"] * 2

    first.start()

    assert run_steps("1;").agent is first
    assert first.files == {"kept.txt": b"x"}


def test_stopping_an_agent_cancels_what_it_runs_and_fires_no_action(org, project):
    project.operation("Alert", "1;")
    project.operation("Child", "Sleep(60);")
    run = org.start(project.operation("Parent", Invoke("Child"), on_fail="Alert"))
    org.clock.advance(seconds=10)

    org.agents[0].stop()
    org.settle()

    assert [(each.name, each.status) for each in run] == [("Parent", "Canceled"), ("Child", "Canceled")]
    assert "agent-1 stopped" in run.error
    assert run["Parent"].ended - run["Parent"].started == timedelta(seconds=10)


def test_a_step_can_stop_its_own_agent(run_steps):
    run = run_steps(lambda context: context.agent.stop(), "$after = 1;")

    assert (run.status, dict(run.variables)) == (Status.CANCELED, {})


def test_queued_work_moves_off_a_stopped_agent(org, project):
    run = org.start(project.operation("A", "1;"))

    org.agents[0].stop()
    org.settle()

    assert (run.status, run.agent.name) == (Status.SUCCESS, "agent-2")


@pytest.mark.jitterbit(agents=1)
@pytest.mark.parametrize("revive", [lambda group: group[0].start(), lambda group: group.add()])
def test_work_waits_for_an_agent(org, project, revive):
    org.agents[0].stop()
    run = org.start(project.operation("A", "1;"))
    org.clock.advance(hours=1)
    assert not run.done

    revive(org.agents)
    org.settle()

    assert run.status == Status.SUCCESS


@pytest.mark.jitterbit(agents=1)
def test_a_run_that_no_agent_could_take_does_not_happen_later(org, run_steps):
    org.agents[0].stop()
    with pytest.raises(SimulationError, match="every agent is stopped"):
        run_steps('WriteCache("ran", true);')

    org.agents[0].start()
    org.settle()

    assert org.cache.peek("ran") is None


def test_work_that_never_got_an_agent_fails_the_test():
    with pytest.raises(SimulationError, match="'A' was started but never driven"), Harmony(agents=1) as org:
        org.agents[0].stop()
        org.start(org.project.operation("A", "1;"))
        org.clock.advance(hours=1)


@pytest.mark.parametrize(
    ("settings", "starts"),
    [
        ({"agents": 1, "concurrent_operations": 2}, [0, 0, 10, 10, 20]),
        ({"agents": 2, "concurrent_operations": 1}, [0, 0, 10, 10, 20]),
        ({"agents": 1}, [0] * 8 + [10]),
    ],
)
def test_chains_wait_for_a_slot(harmony, settings, starts):
    org = harmony(**settings)
    slow, begin = org.project.operation("Slow", "Sleep(10);"), org.clock.now

    runs = [org.start(slow) for _ in starts]
    org.settle()

    assert [(run["Slow"].started - begin).seconds for run in runs] == starts


@pytest.mark.jitterbit(agents=1, concurrent_operations=1)
def test_a_synchronous_child_needs_no_slot(project, run_steps):
    project.operation("Child", "1;")

    assert run_steps(Invoke("Child")).status == Status.SUCCESS
