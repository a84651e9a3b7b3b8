import re
import signal
from xml.etree import ElementTree

import pytest

RACE = """
def race(jitterbit):
    for name in "AB":
        jitterbit.project.operation(name, 'WriteCache("counter", ReadCache("counter") + 1)')
        jitterbit.start(name)
    jitterbit.settle()
    return jitterbit.cache.peek("counter")
"""
MARKED = """
@pytest.mark.jitterbit_explore
@pytest.mark.parametrize("least", [1, 2])
def test_count(jitterbit, least):
    assert race(jitterbit) >= least
"""
CALLED = """
def test_other():
    assert False

def test_count():
    def scenario(jitterbit):
        assert race(jitterbit) == 2
    explore(scenario)
"""


def token_in(result):
    return re.search(r"--jitterbit-replay=([\w.-]+)", result.stdout.str())[1]


def test_each_test_is_reported_once_with_its_explanation(run_tests, pytester):
    result = run_tests(RACE + MARKED, "--junitxml=out.xml")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(
        [
            "*assert 1 >= 2",
            "*B read the cache entry 'counter' before A wrote it",
            "*: * schedules, exhaustive",
        ]
    )
    passed, failed = ElementTree.parse(pytester.path / "out.xml").iter("testcase")
    assert passed.find("properties/property").get("value").endswith("schedules, exhaustive")
    assert "--jitterbit-replay=" in failed.find("failure").text


def test_it_works_under_xdist_and_replays_in_another_process(run_tests):
    result = run_tests(RACE + MARKED, "-n", "2", subprocess=True)
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*test_count?1?: * schedules, exhaustive"])
    replayed = run_tests(RACE + MARKED, f"--jitterbit-replay={token_in(result)}")
    replayed.assert_outcomes(failed=1, deselected=1)
    replayed.stdout.fnmatch_lines(["*assert 1 >= 2", "*B read the cache entry*"])


def test_the_option_replays_the_function_form_too(run_tests):
    token = token_in(run_tests(RACE + CALLED))
    result = run_tests(RACE + CALLED, f"--jitterbit-replay={token}")
    result.assert_outcomes(failed=1, deselected=1)
    result.stdout.fnmatch_lines(["*assert 1 == 2"])
    result = run_tests("def test_count(): pass", f"--jitterbit-replay={token}")
    result.stdout.fnmatch_lines(["*is stale*"])


def test_stale_and_malformed_tokens_get_a_message(run_tests):
    option = f"--jitterbit-replay={token_in(run_tests(RACE + MARKED))}"
    changed = run_tests(RACE.replace('"AB"', '"A"') + MARKED, option)
    changed.assert_outcomes(failed=1, deselected=1)
    changed.stdout.fnmatch_lines(["*is stale: the test no longer meets*"])
    run_tests("def test_renamed(): pass", option).stderr.fnmatch_lines(["*stale*wasn't collected*"])
    run_tests(RACE + MARKED, "--jitterbit-replay=oops").stderr.fnmatch_lines(["*'oops' is malformed*"])


def test_the_option_explores_unmarked_tests(run_tests):
    source = RACE + "def test_count(jitterbit): assert race(jitterbit) == 2\ndef test_plain(): pass"
    run_tests(source).assert_outcomes(passed=2)
    run_tests(source, "--jitterbit-explore").assert_outcomes(passed=1, failed=1)


def test_function_fixtures_and_the_instance_are_fresh_and_wider_fixtures_are_not(run_tests):
    source = """
events = []

@pytest.fixture(scope="class")
def wide():
    events.append("wide up")
    yield
    events.append("wide down")

@pytest.fixture
def narrow(wide):
    events.append("up")
    yield []
    events.append("down")

class TestIt:
    @pytest.mark.jitterbit_explore(max_runs=3)
    def test_it(self, jitterbit, narrow, tmp_path, caplog, capsys, frozen_clock):
        assert not (vars(self) or narrow or list(tmp_path.iterdir()) or jitterbit.project.operations)
        self.used = True
        narrow.append(race(jitterbit))
        (tmp_path / "file").touch()

def test_afterwards():
    assert events == ["wide up", *["up", "down"] * 3, "wide down"]
"""
    result = run_tests(RACE + source)
    result.assert_outcomes(passed=2)
    result.stdout.fnmatch_lines(["*test_it: 3 schedules, not exhaustive*"])


@pytest.mark.parametrize(
    ("source", "outcomes", "line"),
    [
        (
            """
@pytest.mark.jitterbit_explore(faults=["cache"])
@pytest.mark.jitterbit_outcome("A", "Success")
def test_it(jitterbit):
    race(jitterbit)
""",
            {"failed": 1},
            "*cache call for 'counter' failed in A",
        ),
        (
            """
@pytest.fixture
def checked(jitterbit):
    yield
    assert jitterbit.cache.peek("counter") == 2

@pytest.mark.jitterbit_explore
def test_it(jitterbit, checked):
    race(jitterbit)
""",
            {"passed": 1, "errors": 1},
            "*B read the cache entry*",
        ),
        (
            """
calls = []
@pytest.mark.jitterbit_explore
def test_it(jitterbit):
    calls.append(race(jitterbit))
    assert len(calls) != 2
""",
            {"failed": 1},
            "*isn't deterministic*",
        ),
        (
            """
@pytest.fixture(scope="module")
def wide():
    yield
    raise RuntimeError("wide teardown")

@pytest.mark.jitterbit_explore
def test_it(jitterbit, wide):
    race(jitterbit)
""",
            {"passed": 1, "errors": 1},
            "*wide teardown",
        ),
        ("@pytest.mark.jitterbit_explore\ndef test_it(jitterbit): pass", {"failed": 1}, "*nothing to judge*"),
        ("@pytest.mark.jitterbit_explore\ndef test_it(): pass", {"failed": 1}, "*nothing to judge*"),
        (
            "@pytest.mark.jitterbit_explore(max_run=5)\ndef test_it(): pass",
            {"failed": 1},
            "*mean 'max_runs'*",
        ),
        (
            "@pytest.mark.jitterbit_explore\n@pytest.mark.skip\ndef test_it(): pass",
            {"skipped": 1},
            "*skipped*",
        ),
        (
            "@pytest.mark.jitterbit_explore\n@pytest.mark.xfail\ndef test_it(jitterbit): assert "
            "race(jitterbit) == 2",
            {"xfailed": 1},
            "*xfailed*",
        ),
    ],
)
def test_outcomes(run_tests, source, outcomes, line):
    result = run_tests(RACE + source)
    result.assert_outcomes(**outcomes)
    result.stdout.fnmatch_lines([line])


needs_alarm = pytest.mark.skipif(not hasattr(signal, "SIGALRM"), reason="Here a timeout ends the process.")


@pytest.mark.parametrize("method", [pytest.param("signal", marks=needs_alarm), "thread"])
def test_a_timeout_ends_the_search_and_names_its_schedule(run_tests, method):
    source = f"""
@pytest.mark.timeout(5, method={method!r})
@pytest.mark.jitterbit_explore
def test_it(jitterbit):
    count = race(jitterbit)
    while count == 1:
        pass
"""
    result = run_tests(RACE + source, subprocess=True)
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    result.stdout.fnmatch_lines(["*Timeout*", "The timeout covers the whole search*--jitterbit-replay=*"])


@needs_alarm
def test_a_timeout_ends_the_search_of_a_scenario(run_tests):
    source = """
@pytest.mark.timeout(2)
def test_it():
    def scenario(jitterbit):
        assert not stuck, "it ran on with no timer"
        stuck.append(race(jitterbit))
        while True:
            pass

    stuck = []
    explore(scenario)
"""
    result = run_tests(RACE + source, subprocess=True)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["E*Failed: Timeout*"])


def test_a_failure_that_speaks_of_a_timeout_is_explained_like_any_other(run_tests):
    source = """
@pytest.mark.jitterbit_explore
def test_it(jitterbit):
    if race(jitterbit) == 1:
        pytest.fail("Timeout handler never ran")
"""
    run_tests(RACE + source).stdout.fnmatch_lines(["It fails when:"])


def test_an_xfail_under_one_schedule_hides_no_failure_under_another(run_tests):
    source = """
@pytest.mark.jitterbit_explore
def test_it(jitterbit):
    assert race(jitterbit) == 2
    pytest.xfail("known")
"""
    run_tests(RACE + source).assert_outcomes(failed=1)


def test_a_hazard_is_warned_of_once(run_tests):
    source = """
@pytest.mark.jitterbit_explore
def test_it(jitterbit):
    jitterbit.cache.write("long", 1, 10**8)
    race(jitterbit)
"""
    run_tests(RACE + source).assert_outcomes(passed=1, warnings=1)
    run_tests(RACE + source, "-W", "error").assert_outcomes(failed=1)


@pytest.mark.parametrize("options", [(), ("-n", "1")])
def test_rerunning_a_failure_replays_its_schedule(run_tests, options):
    result = run_tests(RACE + MARKED, "--reruns=2", *options, subprocess=True)
    assert result.parseoutcomes() == {"passed": 1, "failed": 1, "rerun": 2}
    result.stdout.fnmatch_lines(["*B read the cache entry 'counter' before A wrote it"])


@pytest.mark.parametrize("place", ["before", "after"])
def test_a_fixture_that_fails_only_in_the_search_does_not_end_green(run_tests, place):
    source = f"""
counts = []

def check(place):
    counts.append(place)
    assert place != {place!r} or counts.count(place) > 2

@pytest.fixture
def flaky():
    check("before")
    yield
    check("after")

@pytest.mark.jitterbit_explore
def test_it(jitterbit, flaky):
    race(jitterbit)
"""
    result = run_tests(RACE + source, "--reruns=1")
    assert result.ret == 1
    result.stdout.fnmatch_lines(["*isn't deterministic*"])


SUBTESTS = {
    "fixture": """
@pytest.mark.jitterbit_explore
def test_it(jitterbit, subtests):
    count = race(jitterbit)
    for least in LEAST:
        with subtests.test(least=least):
            assert count >= least
""",
    "unittest": """
import unittest

class TestIt(unittest.TestCase):
    @pytest.fixture(autouse=True)
    def keep(self, jitterbit):
        self.jitterbit = jitterbit

    @pytest.mark.jitterbit_explore
    def test_it(self):
        count = race(self.jitterbit)
        for least in LEAST:
            with self.subTest(least=least):
                assert count >= least
""",
}


@pytest.mark.skipif(pytest.version_tuple < (9,), reason="pytest has had subtests since version 9")
@pytest.mark.parametrize("style", SUBTESTS)
def test_subtests_are_searched_as_one_test(run_tests, style):
    passing = run_tests(f"{RACE}LEAST = 0, 1{SUBTESTS[style]}", "-v")
    passing.stdout.fnmatch_lines(["1 of 1 searches finished.", "*= 1 passed, 2 subtests passed in *"])
    failing = run_tests(f"{RACE}LEAST = 1, 2{SUBTESTS[style]}")
    assert failing.ret == 1
    assert sum(line.startswith("SUBFAILED") for line in failing.outlines) == 1
    failing.stdout.fnmatch_lines(["*B read the cache entry 'counter' before A wrote it"])
    failing.stdout.no_fnmatch_line("*deterministic*")
    assert run_tests(f"{RACE}LEAST = 1, 2{SUBTESTS[style]}", "--reruns=1").ret == 1
