"""Races that the passing of time hides."""

import re
from datetime import timedelta

import pytest

from pytest_jitterbit import ExplorationError, Schedule, explore

WRITE = 'WriteCache("rate", 2)'
READ = '$rate = ReadCache("rate", -1)'


def main_reads(wait, fill=WRITE, prepare=lambda jitterbit: None):
    def scenario(jitterbit):
        jitterbit.project.operation("Fill", fill)
        jitterbit.project.operation("Relay", 'RunOperation("Fill", false)')
        jitterbit.project.operation("Quick", "1")
        start = "" if "Relay" in wait else 'RunOperation("Fill", false);'
        jitterbit.project.operation("Main", f"{start} {wait}; {READ}")
        prepare(jitterbit)
        assert jitterbit.run("Main").variables.get("rate") == 2

    return scenario


def failure_of(scenario, **settings):
    with pytest.raises(AssertionError) as caught:
        explore(scenario, **settings)
    return caught.value.__notes__[0]


def reasons(scenario, **settings):
    return [line.removeprefix("  - ") for line in failure_of(scenario, **settings).splitlines()[1:-1]]


@pytest.mark.parametrize(
    ("wait", "fill", "reason"),
    [
        ("Sleep(1)", WRITE, "started 1 s late"),
        ("Sleep(60)", WRITE, "started 60 s late"),
        ("Sleep(0)", WRITE, "started a moment late"),
        ("Sleep(0.25); Sleep(0.25)", WRITE, "started 0.5 s late"),
        ("Sleep(100)", f"Sleep(50); {WRITE}", "was held up for 50 s"),
        ('RunOperation("Relay", false); Sleep(5)', WRITE, "started 5 s late"),
        ('RunOperation("Quick", false); WaitForOperation("Quick")', WRITE, "started 10 s late"),
        (
            'While(IsNull(ReadCache("on", -1)), Sleep(20)); Sleep(1)',
            f'WriteCache("on", 1); {WRITE}',
            "was held up for 21 s",
        ),
    ],
)
def test_a_wait_that_proves_nothing_is_found_out(wait, fill, reason):
    assert reasons(main_reads(wait, fill)) == [
        f"'Fill' {reason}, so Main read the cache entry 'rate' before Fill wrote it"
    ]


@pytest.mark.parametrize(
    ("wait", "most_runs"),
    [
        ('WaitForOperation("Fill")', 6),
        ('WaitForOperation("Fill", 3600, 1)', 6),
        ("Sleep(60.001)", 2),
        ('RunOperation("Relay", false); Sleep(61)', 4),
        ('While(IsNull(ReadCache("rate", -1)), Sleep(1))', 130),
        ('While(Length(GetOperationQueue("Fill")) > 0, Sleep(10))', 20),
    ],
)
def test_a_sound_wait_raises_no_alarm_and_the_search_stays_small(wait, most_runs):
    assert explore(main_reads(wait), max_runs=most_runs).exhaustive


def test_a_mocks_duration_hides_nothing():
    scenario = main_reads('RunOperation("Quick")', prepare=lambda each: each.mock("Quick", duration=3))
    assert "'Fill' started 3 s late" in failure_of(scenario)


def test_the_length_of_operations_hides_nothing():
    assert "'Fill' was held up for 2 s" in failure_of(
        main_reads('RunOperation("Quick"); RunOperation("Quick")'), operation_seconds=2
    )


def test_a_move_of_the_clock_hides_nothing():
    def scenario(jitterbit):
        jitterbit.start(jitterbit.project.operation("Fill", WRITE))
        jitterbit.clock.advance(seconds=30)
        assert jitterbit.run(jitterbit.project.operation("Main", READ)).variables["rate"] == 2

    assert "'Fill' started 30 s late" in failure_of(scenario)


@pytest.mark.parametrize("settles", [False, True])
def test_what_the_test_waited_for_is_never_delayed(settles):
    def scenario(jitterbit):
        jitterbit.project.operation("Fill", f"{WRITE}; Sleep(1)")
        (jitterbit.start if settles else jitterbit.run)("Fill")
        if settles:
            jitterbit.settle()
        jitterbit.run(jitterbit.project.operation("Main", READ))

    assert explore(scenario, agents=1).runs == 1


def test_a_scheduled_run_is_not_delayed_to_meet_its_successor():
    def scenario(jitterbit):
        jitterbit.project.operation("Poll", WRITE, schedule=Schedule(every_minutes=1))
        jitterbit.enable_schedules()
        jitterbit.clock.advance(minutes=10)

    assert explore(scenario, agents=1).runs == 1


def test_a_wait_that_gives_up_too_soon_times_out():
    assert "30 s" in failure_of(main_reads('WaitForOperation("Fill", 30)'))


def test_a_few_looks_are_not_enough():
    wait = 'i = 0; While(i < 20 && IsNull(ReadCache("rate", -1)), Sleep(1); i++)'
    assert reasons(main_reads(wait))[0].startswith("'Fill' started 20 s late")


def test_two_chains_can_both_be_late():
    found = reasons(main_reads('RunOperation("Fill", false); Sleep(1)'))
    assert [each.partition(",")[0] for each in found] == [
        f"'Fill' (run {n}) started 1 s late" for n in (1, 2)
    ]


def test_an_entry_can_expire_before_a_late_chain_reads_it():
    def scenario(jitterbit):
        jitterbit.project.operation("Use", READ)
        jitterbit.project.operation("Main", 'WriteCache("rate", 2, 5); RunOperation("Use", false); Sleep(9)')
        assert jitterbit.run("Main")["Use"].variables["rate"] == 2

    assert reasons(scenario) == ["'Use' started 9 s late"]


def test_max_delay_sets_how_late():
    assert explore(main_reads("Sleep(1)"), max_delay=0).exhaustive
    assert explore(main_reads("Sleep(1)"), max_delay=0.5).exhaustive
    assert "300 s late" in failure_of(main_reads("Sleep(300)"), max_delay=timedelta(minutes=5))


@pytest.mark.parametrize("wrong", [-1, "60", None, True, float("inf"), float("nan")])
def test_a_wrong_max_delay_is_refused(wrong):
    with pytest.raises(ValueError, match="max_delay is a number of seconds"):
        explore(main_reads("1"), max_delay=wrong)


def test_a_token_replays_a_delay():
    scenario = main_reads("Sleep(1); Sleep(1)")
    token = re.search(r"--jitterbit-replay=(\S+)", failure_of(scenario))[1]
    assert "'Fill' started 2 s late" in failure_of(scenario, replay=token)
    with pytest.raises(ExplorationError, match="is stale"):
        explore(scenario, replay=token, max_delay=0)


def test_the_marker_takes_max_delay(run_tests):
    source = """
    @pytest.mark.jitterbit_explore(max_delay=%d)
    def test_it(jitterbit):
        jitterbit.project.operation("Fill", 'WriteCache("a", 2)')
        jitterbit.project.operation("Main", 'RunOperation("Fill", false); Sleep(1); $a = ReadCache("a")')
        assert jitterbit.run("Main").variables["a"] == 2
    """
    run_tests(source % 0).assert_outcomes(passed=1)
    result = run_tests(source % 1)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*'Fill' started 1 s late*"])


@pytest.mark.parametrize("max_delay", [0, 60])
@pytest.mark.parametrize(
    ("fill", "watched", "expected"),
    [
        (WRITE, "Fill", 0),
        (f'{WRITE}; RaiseError("no")', "Fill", 0),
        (f'{WRITE}; RunOperation("Slow", false)', "Slow", 1),
        (f'{WRITE}; RunOperation("Slow")', "Slow", 1),
    ],
)
def test_the_queue_can_be_seen_between_an_access_and_its_change(fill, watched, expected, max_delay):
    def scenario(jitterbit):
        jitterbit.project.operation("Slow", "Sleep(100)")
        jitterbit.start(jitterbit.project.operation("Fill", fill))
        look = f'{READ}; $runs = Length(GetOperationQueue("{watched}"))'
        seen = jitterbit.run(jitterbit.project.operation("Look", look)).variables
        jitterbit.settle()
        assert seen["rate"] is None or seen["runs"] == expected

    assert f"Look looked for runs of '{watched}' before Fill" in failure_of(scenario, max_delay=max_delay)
