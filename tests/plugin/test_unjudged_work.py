"""Whatever a test runs is judged, wherever and whenever it runs it."""

import subprocess
import sys

import pytest

COMMON = """
def write(org, name):
    org.run(org.project.operation(name, '"x"', org.project.temporary_storage().write(name)))

def hazard(org):
    write(org, "[unset].txt")

def sleeper(org):
    org.start(org.project.operation("Slow", "Sleep(100)"))
    org.clock.advance(seconds=1)

def after(action):
    @pytest.fixture(autouse=True)
    def cleanup(jitterbit):
        yield
        action(jitterbit)
    return cleanup
"""
ABSENT = '@pytest.mark.jitterbit_hazard("unset-placeholder", expected=False)\n'
HAZARDS = {
    "in teardown": "cleanup = after(hazard)\ndef test_it(): pass",
    "in a block": "def test_it():\n    with Harmony() as org: hazard(org)",
    "first of many": "def test_it():\n  for work in (hazard, id, id):\n    with Harmony() as org: work(org)",
    "never closed": "def test_it(): hazard(Harmony())",
    "explored": "def test_it(): explore(hazard)",
    "made on import": "ORG = Harmony()\ndef test_it(): hazard(ORG)",
}


@pytest.mark.parametrize("case", HAZARDS)
def test_a_hazard_warns_once_and_fails_a_strict_run(run_tests, case):
    run_tests(COMMON + HAZARDS[case]).assert_outcomes(passed=1, warnings=1)
    strict = run_tests(COMMON + HAZARDS[case], "--jitterbit-strict")
    assert strict.ret == 1 and "Unexpected hazard" in strict.stdout.str()


def test_a_marker_expects_the_hazards_of_the_tests_own_organization(run_tests):
    source = """
@pytest.fixture(scope="module")
def shared():
    with Harmony() as org:
        yield org

@pytest.mark.jitterbit_hazard("unset-placeholder")
def test_first(shared): hazard(shared)

def test_second(shared): shared.evaluate("1")

@pytest.mark.jitterbit_hazard("unset-placeholder")
def test_explored(): explore(hazard)
"""
    run_tests(COMMON + source, "--jitterbit-strict").assert_outcomes(passed=3, warnings=0)


def test_without_pytest_a_block_warns_as_it_ends():
    code = "from pytest_jitterbit import *\nwith Harmony() as org: org.cache.write('k', 1, 10**8)"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "HazardWarning: cache-expiry" in result.stderr


@pytest.mark.parametrize(
    "source, message",
    [
        ("def test_it(jitterbit): sleeper(jitterbit)", "'Slow' hasn't ended"),
        ("def test_it(): sleeper(Harmony())", "'Slow' hasn't ended"),
        ("def test_it():\n    with Harmony() as org: sleeper(org)", "'Slow' hasn't ended"),
        ("cleanup = after(sleeper)\ndef test_it(): pass", "'Slow' hasn't ended"),
        (
            "cleanup = after(lambda org: org.start(org.project.operation('A', '1')))\ndef test_it(): pass",
            "'A' was started but never driven",
        ),
        (
            f"cleanup = after(hazard)\n{ABSENT}def test_it(jitterbit): write(jitterbit, 'a')",
            "arose in teardown",
        ),
        (
            f"{ABSENT}def test_it(jitterbit): write(jitterbit, 'a'); sleeper(jitterbit); jitterbit.close()",
            "can't be judged until 'Slow' has ended",
        ),
        ("@pytest.mark.jitterbit(agents=1)\ndef test_it(): pass", "jitterbit(agents=1) had no effect"),
        (
            "def test_it(jitterbit, request): request.applymarker(pytest.mark.jitterbit(agents=1))",
            "applied after the jitterbit fixture was set up",
        ),
        (
            "def test_it(jitterbit, request): request.applymarker(pytest.mark.jitterbit_explore)",
            "jitterbit_explore had no effect",
        ),
    ],
)
def test_it_fails_once(run_tests, source, message):
    result = run_tests(COMMON + source)
    outcomes = result.parseoutcomes()
    assert outcomes.get("failed", 0) + outcomes.get("errors", 0) == 1 and message in result.stdout.str()


def test_a_scheduled_run_may_be_under_way_unless_a_marker_asserts_an_absence(run_tests):
    source = f"""
@pytest.fixture(autouse=True)
def polling(jitterbit):
    write(jitterbit, "a")
    jitterbit.project.operation("Child", "Sleep(400)")
    call = Invoke("Child", asynchronous=True)
    jitterbit.project.operation("Poll", call, schedule=Schedule(every_minutes=5))
    jitterbit.enable_schedules()
    jitterbit.clock.advance(minutes=6)

def test_plain(): pass

{ABSENT}def test_absence(): pass
"""
    result = run_tests(COMMON + source)
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*can't be judged until 'Child' has ended*"])


def test_a_modules_settings_may_be_meant_for_its_other_tests(run_tests):
    source = """
    pytestmark = pytest.mark.jitterbit(agents=1)
    def test_plain(): pass
    def test_given(): Harmony(agents=1)
    def test_not_given(): Harmony()
    """
    run_tests(source).assert_outcomes(passed=3)
    run_tests(source, "--jitterbit-strict").assert_outcomes(passed=2, failed=1)


def test_the_report_has_the_hazards_of_every_schedule(run_tests, pytester):
    source = """
@pytest.mark.jitterbit_explore
def test_it(jitterbit):
    jitterbit.project.operation("First", "1")
    if jitterbit.run("First").agent is jitterbit.run("First").agent:
        hazard(jitterbit)
    else:
        jitterbit.cache.write("k", 1, 10**8)
"""
    run_tests(COMMON + source, "--jitterbit-report=page.html").assert_outcomes(passed=1)
    page = (pytester.path / "page.html").read_text("utf-8")
    assert "unset-placeholder" in page and "cache-expiry" in page
