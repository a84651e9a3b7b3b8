"""Other plugins and libraries, and what is left behind."""

import json
import signal
import time
from datetime import datetime

import pytest
import requests
import responses
from freezegun import freeze_time

from pytest_jitterbit import SimulationError, UnsupportedError

BUSY = """
import datetime, time, requests

def step(context):
    assert datetime.datetime.now().year == 2025
    context.log(requests.get("https://api.example/a").text)

def busy(jitterbit):
    jitterbit.http.get("https://api.example/a", "hello")
    staging = jitterbit.project.temporary_storage()
    script = 'RegExReplace(ConvertTimeZone(Now(), "UTC", "Asia/Tokyo"), "\\\\d", "#")'
    script += ' + MD5(CreateNode("", "a"))'
    jitterbit.project.operation("A", step, script, staging.write("a.txt"))
    run = jitterbit.run("A")
    assert run.log == ["hello"] and run.agent.files["a.txt"].startswith(b"####-")
"""
NOTHING_LEFT = """
import gc, sys, greenlet
SEND, LIMIT = requests.adapters.HTTPAdapter.send, sys.getrecursionlimit()

def assert_nothing_left():
    assert datetime.datetime.__name__ == "datetime" and time.time.__name__ == "time"
    assert requests.adapters.HTTPAdapter.send is SEND and sys.getrecursionlimit() == LIMIT
    assert not [each for each in gc.get_objects() if type(each) is greenlet.greenlet and each and each.parent]

def leave_a_sleeper(jitterbit):
    jitterbit.start(jitterbit.project.operation("Sleeper", lambda context: context.sleep(999)))
    jitterbit.clock.advance(seconds=1)
"""


def test_an_unused_plugin_imports_and_patches_nothing(run_tests, pytester):
    pytester.makepyfile(
        """
        import sys
        def test_it():
            assert "pytest_jitterbit.plugin" in sys.modules
            heavy = {"freezegun", "pyfakefs", "responses", "greenlet", "lxml", "pytest_jitterbit.harmony"}
            assert not heavy & set(sys.modules)
        """
    )
    pytester.runpytest_subprocess("-p", "no:fakefs", "-p", "no:pytest_fakefs").assert_outcomes(passed=1)


def test_scripts_alone_need_no_freeze_and_no_interception(run_tests):
    source = """
    import sys
    def test_it(jitterbit):
        jitterbit.project.operation("A", "Sleep(5); Now()", jitterbit.project.temporary_storage().write("a"))
        assert jitterbit.run("A").status == "Success"
        assert not {"freezegun", "responses"} & set(sys.modules)
    """
    run_tests(source, subprocess=True).assert_outcomes(passed=1)


def test_durations_stay_real(run_tests, pytester):
    source = "def test_it(frozen_clock): frozen_clock.advance(days=1)"
    result = run_tests(source, "--durations=0", "-vv")
    seconds = [
        float(line.partition("s ")[0]) for line in result.stdout.lines if "s " in line and line[0].isdigit()
    ]
    assert len(seconds) == 3 and max(seconds) < 3600


@pytest.mark.parametrize("fixtures", ["fs, jitterbit", "jitterbit, fs, frozen_clock"])
def test_the_users_own_fake_filesystem_stays_apart(run_tests, fixtures):
    source = f"""
@pytest.mark.jitterbit(timezone="Europe/Oslo")
@pytest.mark.jitterbit_outcome("A", "Success with Info")
def test_it({fixtures}):
    fs.create_file("/mine.txt")
    busy(jitterbit)
    assert not fs.exists("/tmp/jitterbit") and not jitterbit.agents[0].local_files

def test_afterwards(jitterbit, tmp_path):
    busy(jitterbit)
"""
    run_tests(BUSY + source, subprocess=True).assert_outcomes(passed=2)


def test_tmp_path_is_real(jitterbit, frozen_clock, tmp_path):
    (tmp_path / "sum.jb").write_text("1 + 2")
    assert jitterbit.evaluate(tmp_path / "sum.jb") == 3


@pytest.fixture
def freezer():
    """What pytest-freezer's fixture does."""
    with freeze_time("2001-02-03") as frozen:
        yield frozen


def test_steps_see_simulated_time_inside_the_users_freeze(jitterbit, freezer):
    jitterbit.project.operation("A", "Sleep(60)", lambda context: context.log(datetime.now()))
    assert jitterbit.run("A").log == ["2025-01-06 09:01:00"]
    assert datetime.now().year == 2001


def test_the_frozen_clock_drives_the_users_freezer(frozen_clock, freezer):
    frozen_clock.advance(days=1)
    assert freezer() == datetime.now() == datetime(2025, 1, 7, 9)
    freezer.tick(60)
    with pytest.raises(SimulationError, match=r"Use frozen_clock.advance\(\)"):
        frozen_clock.advance(days=1)
    freezer.tick(-60)


def test_time_is_real_again_after_a_run(jitterbit):
    jitterbit.project.operation("A", lambda context: context.log(time.time()))
    assert jitterbit.run("A").log == [str(jitterbit.clock.now.timestamp())]
    assert time.time() != jitterbit.clock.now.timestamp()


@pytest.mark.parametrize("own", [responses.mock, responses.RequestsMock()])
def test_the_users_own_responses_mock_still_answers(jitterbit, own):
    api = jitterbit.project.http("API", "https://api.example")
    for path in ("ours", "theirs", "nobodys"):
        jitterbit.project.operation(path, api.get(path), lambda context: context.log(context.data))
    jitterbit.http.get("https://api.example/ours", "ours")
    with own:
        own.get("https://api.example/theirs", "theirs")
        assert [jitterbit.run(path).log for path in ("ours", "theirs")] == [["ours"], ["theirs"]]
        with pytest.raises(UnsupportedError, match="No route answers"):
            jitterbit.run("nobodys")
        assert requests.get("https://api.example/theirs").text == "theirs"


@pytest.mark.parametrize("concurrency", ["thread", "greenlet"])
def test_coverage_is_exact_across_a_suspended_python_step(run_tests, pytester, concurrency):
    step = "def step(context):\n a = 1\n context.sleep({})\n b = 2\n if b == 3:\n  c = 4\n return\n"
    pytester.makepyfile(first=step.format(5), second="'''Shifted.'''\n" + "\n" * 3 + step.format(2))
    pytester.makefile(".ini", cov=f"[run]\nbranch = true\nconcurrency = {concurrency}")
    source = """
    import first, second
    def test_it(jitterbit):
        jitterbit.start(jitterbit.project.operation("A", first.step))
        jitterbit.start(jitterbit.project.operation("B", second.step))
        jitterbit.clock.advance(seconds=1)
        between = 1
        jitterbit.settle()
        assert between
    """
    options = "--cov=.", "--cov-config=cov.ini", "--cov-report=json"
    run_tests(source, *options, subprocess=True).assert_outcomes(passed=1, warnings=0)
    files = json.loads((pytester.path / "coverage.json").read_text("utf-8"))["files"]
    missed = {name: (file["missing_lines"], file["missing_branches"]) for name, file in files.items()}
    assert missed == {"first.py": ([6], [[5, 6]]), "second.py": ([10], [[9, 10]]), "test_inner.py": ([], [])}


@pytest.mark.skipif(not hasattr(signal, "SIGALRM"), reason="Here a timeout ends the process.")
@pytest.mark.parametrize("fixtures", ["jitterbit", "jitterbit, frozen_clock"])
def test_nothing_leaks_whatever_fails(run_tests, fixtures):
    source = f"""
def stubborn(context):
    try:
        context.sleep(999)
    finally:
        raise RuntimeError("in cleanup")

def spin(context):
    while True:
        pass

STEPS = [lambda context: 1 / 0, lambda context: pytest.fail("no"), "Unknown()", spin, "RunScript('x')"]

@pytest.fixture(autouse=True)
def check_first():
    assert_nothing_left()

@pytest.mark.timeout(0.5, func_only=True)
@pytest.mark.parametrize("failing", STEPS)
def test_failing({fixtures}, failing):
    leave_a_sleeper(jitterbit)
    jitterbit.project.operation("Child", "Sleep(1)", failing)
    jitterbit.run(jitterbit.project.operation("A", Invoke("Child", asynchronous=True), "Sleep(5)"))

def test_failing_cleanup({fixtures}):
    jitterbit.start(jitterbit.project.operation("A", stubborn))
    leave_a_sleeper(jitterbit)

def test_afterwards(jitterbit):
    busy(jitterbit)
"""
    run_tests(BUSY + NOTHING_LEFT + source, subprocess=True).assert_outcomes(failed=6, errors=1, passed=1)


@pytest.mark.parametrize("marker", ["", "@pytest.mark.jitterbit_explore"])
def test_nothing_leaks_after_an_interrupt(run_tests, marker):
    source = f"""
import atexit
atexit.register(lambda: (assert_nothing_left(), print("nothing was left")))

def interrupt(context):
    raise KeyboardInterrupt

{marker}
def test_it(jitterbit, frozen_clock):
    leave_a_sleeper(jitterbit)
    jitterbit.run(jitterbit.project.operation("A", interrupt))
"""
    result = run_tests(BUSY + NOTHING_LEFT + source, subprocess=True)
    assert result.ret == pytest.ExitCode.INTERRUPTED
    result.stdout.fnmatch_lines(["nothing was left"])


def test_nothing_is_kept_of_a_finished_test(run_tests):
    source = """
    import gc, weakref
    organizations = []

    @pytest.mark.parametrize("n", [1, pytest.param(2, marks=pytest.mark.jitterbit_explore), 3])
    def test_it(jitterbit, n):
        organizations.append(weakref.ref(jitterbit.agents))
        jitterbit.run(jitterbit.project.operation("A", "1"))

    def test_afterwards():
        gc.collect()
        assert [each() for each in organizations] == [None] * 3
    """
    run_tests(source).assert_outcomes(passed=4)


def test_a_sleep_in_a_python_step_is_simulated(jitterbit):
    real_sleep = time.sleep
    run = jitterbit.run(jitterbit.project.operation("A", lambda context: time.sleep(3600)))
    assert (run["A"].ended - run["A"].started).seconds == 3600
    assert time.sleep is real_sleep


def test_a_swallowed_error_outlives_a_timeout(jitterbit):
    def retry_for_ever(context):
        while True:
            try:
                requests.get("https://api.example/unregistered")
            except Exception:
                time.sleep(600)

    with pytest.raises(UnsupportedError, match="No route answers"):
        jitterbit.run(jitterbit.project.operation("A", retry_for_ever))


def test_http_stays_intercepted_after_pytester_unloads_modules(pytester):
    pytester.makepyfile(
        """
        INNER = '''
        def test_it(jitterbit):
            jitterbit.http.get("https://api.example/", body="mocked")
            get = jitterbit.project.http("API", "https://api.example/").get()
            assert jitterbit.run(jitterbit.project.operation("Get", get)).status == "Success"
            assert len(jitterbit.http.calls) == 1
        '''

        def test_twice(pytester, jitterbit):
            pytester.makepyfile(INNER)
            for _ in range(2):
                pytester.runpytest_inprocess().assert_outcomes(passed=1)
        """
    )
    pytester.runpytest_subprocess("-p", "pytester").assert_outcomes(passed=1)
