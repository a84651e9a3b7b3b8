import itertools
import re

import pytest

from pytest_jitterbit import (
    ExplorationError,
    Invoke,
    UnknownNameError,
    explore,
)

pytestmark = pytest.mark.filterwarnings("ignore::pytest_jitterbit.HazardWarning")


def started(*scripts):
    def scenario(jitterbit):
        for name, script in zip("ABCDEFGH", scripts, strict=False):
            jitterbit.project.operation(name, script)
            jitterbit.start(name)
        jitterbit.settle()

    return scenario


def lost_update(jitterbit):
    started(*['WriteCache("counter", ReadCache("counter") + 1)'] * 2)(jitterbit)
    assert jitterbit.cache.peek("counter") == 2


def failure_of(scenario, **settings):
    with pytest.raises(AssertionError) as caught:
        explore(scenario, **settings)
    return caught.value.__notes__[0]


def token_of(scenario):
    return re.search(r"--jitterbit-replay=(\S+)", failure_of(scenario))[1]


@pytest.mark.parametrize(
    ("scripts", "agents", "runs"),
    [
        (['WriteCache("a", 1)'], 5, 1),
        ([f'WriteCache("{key}", 1); WriteCache("{key}", 2)' for key in "abcdef"], 1, 1),
        (['ReadCache("a")'] * 4, 1, 1),
        (['WriteCache("a", 1)'] * 3, 1, 6),
        # The ways to split three chains among agents that are alike.
        (["1", "2", "3"], 9, 5),
        (["GetAgentName()"], 3, 3),
        ([lambda context: None] * 2, 1, 2),
    ],
)
def test_equivalent_schedules_are_tried_once(scripts, agents, runs):
    report = explore(started(*scripts), agents=agents)
    assert (report.runs, report.exhaustive) == (runs, True)


def test_an_agent_singled_out_later_is_no_longer_like_the_others():
    def scenario(jitterbit):
        jitterbit.project.operation("A", "1")
        assert jitterbit.run("A").agent is not jitterbit.agents[2]

    assert "A ran on agent-3" in failure_of(scenario, agents=3)


def test_a_large_space_is_sampled_and_says_so():
    report = explore(started(*['WriteCache("a", 1); WriteCache("a", 2)'] * 5), max_runs=30)
    assert (report.runs, report.exhaustive) == (30, False)
    assert "not exhaustive" in str(report)


def test_a_space_that_just_fits_is_finished():
    assert explore(started(*['WriteCache("a", 1)'] * 4), agents=1, max_runs=24).exhaustive


def test_the_same_seed_tries_the_same_schedules():
    def orders(seed):
        seen = []
        steps = [lambda context, name=name: seen.append(name) for name in "abcdef"]
        explore(started(*steps), max_runs=20, seed=seed)
        return seen

    assert orders(1) == orders(1) != orders(2)


def test_python_steps_interleave_at_their_accesses():
    def add_one(context):
        context.cache.write("n", (context.cache.read("n") or 0) + 1)

    def scenario(jitterbit):
        started(add_one, add_one)(jitterbit)
        assert jitterbit.cache.peek("n") == 2

    assert "B read the cache entry 'n' before A wrote it" in failure_of(scenario)


def test_mocks_are_never_independent():
    def scenario(jitterbit):
        jitterbit.mock("SfLookup", side_effect=["first", "second"])
        jitterbit.project.operation("A", '$got = SfLookup("org", "q")')
        runs = [jitterbit.start("A"), jitterbit.start("A")]
        jitterbit.settle()
        assert runs[0].variables["got"] == "first"

    assert "A (run 2) ran the mock of 'SfLookup' before A (run 1) ran it" in failure_of(scenario)


def test_a_race_is_shrunk_to_one_departure_and_told_in_the_users_words():
    def noisy(jitterbit):
        count = 'WriteCache("counter", ReadCache("counter") + 1)'
        started(count, count, *['WriteCache("noise", 1); WriteCache("noise", 2)'] * 4)(jitterbit)
        assert jitterbit.cache.peek("counter") == 2

    for seed in range(5):
        lines = failure_of(noisy, seed=seed).splitlines()
        assert lines[1:-1] == ["  - B read the cache entry 'counter' before A wrote it"]


def test_a_placement_is_told_in_the_users_words():
    def scenario(jitterbit):
        jitterbit.project.operation("Load", "1")
        jitterbit.project.operation("Stage", Invoke("Load", asynchronous=True))
        run = jitterbit.run("Stage")
        assert run["Load"].agent is not run.agent

    assert "Load ran on agent-1, Stage on agent-1" in failure_of(scenario)


def test_a_lost_agent_is_told_as_one():
    def scenario(jitterbit):
        staging = jitterbit.project.temporary_storage()
        jitterbit.run(jitterbit.project.operation("Stage", '"x"', staging.write("a")))
        assert jitterbit.run(jitterbit.project.operation("Load", staging.read("a"))).status == "Success"

    assert "agent-1 was lost, with its disk, before Load started" in failure_of(
        scenario, agents=1, faults=["agent"]
    )


def test_cleanup_can_come_as_soon_as_the_writers_last_descendant_ends():
    def scenario(jitterbit):
        project, staging = jitterbit.project, jitterbit.project.temporary_storage()
        project.operation("Notify", "1")
        jitterbit.start(project.operation("Load", staging.read("a")))
        jitterbit.run(project.operation("Stage", Invoke("Notify", asynchronous=True), staging.write("a")))
        assert "expired-file" not in jitterbit.hazards

    assert "Cleanup removed 'a' before Load read it" in failure_of(scenario, agents=1, faults=["cleanup"])


def test_a_harmless_contested_access_takes_no_blame():
    beat = 'WriteCache("heartbeat", 1); ' * 3

    def scenario(jitterbit):
        started(*[f'{beat} n = ReadCache("n"); {beat} WriteCache("n", n + 1)'] * 2)(jitterbit)
        assert jitterbit.cache.peek("n") == 2

    assert "B read the cache entry 'n' before A wrote it" in failure_of(scenario)


def test_faults_come_only_on_request_and_only_so_many():
    def scenario(jitterbit):
        jitterbit.project.operation("A", 'Eval(WriteCache("k", 1), WriteCache("k", 1))')
        assert jitterbit.run("A").status == "Success"

    assert explore(scenario).runs == 1
    assert explore(scenario, faults=["cache"]).runs == 2
    assert failure_of(scenario, faults=["cache"], max_faults=2).count("cache call for 'k' failed in A") == 2


def test_a_failure_of_the_default_schedule_says_so():
    def scenario(jitterbit):
        raise AssertionError

    assert failure_of(scenario) == "It fails under the default schedule."


def test_a_failed_pytest_raises_counts_as_a_failure():
    def scenario(jitterbit):
        with pytest.raises(AssertionError):
            started("1")(jitterbit)

    with pytest.raises(pytest.fail.Exception, match="default schedule"):
        explore(scenario)


def test_a_token_replays_the_failure():
    assert "B read the cache entry" in failure_of(lost_update, replay=token_of(lost_update))


@pytest.mark.parametrize("scenario", [started("1"), started(*["WriteCache('x', 1); WriteCache('y', 1)"] * 3)])
def test_a_token_for_another_scenario_is_stale(scenario):
    with pytest.raises(ExplorationError, match="is stale"):
        explore(scenario, replay=token_of(lost_update))


@pytest.mark.parametrize("token", ["nonsense", "0123456789a-1", "0123456789a-1.x"])
def test_a_malformed_token_is_refused(token):
    with pytest.raises(ExplorationError, match="malformed"):
        explore(lost_update, replay=token)


def test_a_scenario_that_changes_between_runs_is_refused():
    sizes = itertools.cycle([3, 1])
    with pytest.raises(ExplorationError, match="isn't deterministic"):
        explore(lambda jitterbit: started(*['WriteCache("a", 1)'] * next(sizes))(jitterbit))


@pytest.mark.parametrize("fails", [lambda number: number == 1, lambda number: number > 0])
def test_a_failure_that_the_schedule_does_not_explain_is_refused(fails):
    numbers = itertools.count()

    def scenario(jitterbit):
        started("1", "2")(jitterbit)
        assert not fails(next(numbers))

    with pytest.raises(ExplorationError, match="isn't deterministic"):
        explore(scenario)


def test_wrong_arguments_are_refused():
    with pytest.raises(UnknownNameError, match="Did you mean 'cache'"):
        explore(lost_update, faults=["cach"])
    with pytest.raises(ValueError, match="max_runs"):
        explore(lost_update, max_runs=0)
    with pytest.raises(TypeError, match="Did you mean 'agents'"):
        explore(lost_update, agent=1)
    with pytest.raises(ExplorationError, match="ran no operation"):
        explore(lambda jitterbit: None)


def test_a_mocked_http_activity_has_a_status_and_can_meet_a_fault():
    def scenario(jitterbit):
        jitterbit.project.operation("A", jitterbit.project.http("API", "https://api.example").get())
        jitterbit.mock("API", "body")
        codes.add(jitterbit.run("A").variables["jitterbit.source.http.status_code"])

    codes = set()
    assert str(explore(scenario, faults=["http", "cache"])).endswith("exhaustive; no cache fault could occur")
    assert codes == {200, -1}
