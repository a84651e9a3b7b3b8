"""The gate opens only for coverage that was measured and is enough."""

from pathlib import Path

import pytest

EXPORT = Path(__file__).parents[2] / "examples/exports/orders"
OK, FAILED = pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED
TWO_OF_THREE = """
    def test_it(jitterbit):
        jitterbit.project.operation("Idle", lambda context: None)
        jitterbit.run(jitterbit.project.operation("Load", "$a = 1;"))
"""
UNRELATED = "def test_it(): pass"


@pytest.mark.parametrize(
    "required, status",
    [("0", OK), ("66.6", OK), ("66.666", OK), ("66.667", FAILED), ("66.7", FAILED), ("67", FAILED)],
)
def test_it_never_rounds_up(run_tests, required, status):
    result = run_tests(TWO_OF_THREE, f"--jitterbit-cov-fail-under={required}")

    assert result.ret == status
    result.stdout.fnmatch_lines(["Total * 2/3   66.6%", f"* the required {required}%."])


def test_a_leftover_does_not_close_it(run_tests):
    source = TWO_OF_THREE.replace('operation("Idle", lambda context: None)', 'script("Old", "$b = 1;")')

    assert run_tests(source, "--jitterbit-cov-fail-under=100").ret == OK


def test_exactly_enough_is_enough(run_tests):
    # 161 of 250 is 64.4%, and in floats 64.4 * 250 is more than 16,100.
    source = """
        def test_it(jitterbit):
            jitterbit.project.script("Idle", "$b = 1;\\n" * 89)
            jitterbit.evaluate(jitterbit.project.script("Used", "$a = 1;\\n" * 161))
    """

    assert run_tests(source, "--jitterbit-cov-fail-under=64.4").ret == OK


@pytest.mark.parametrize("source", [UNRELATED, "def test_it(jitterbit): jitterbit.evaluate('1 + 1')"])
def test_nothing_measured_fails_any_gate(run_tests, source):
    result = run_tests(source, "--jitterbit-cov-fail-under=0")

    assert result.ret == FAILED
    result.stdout.fnmatch_lines(["FAILED: Nothing was measured*"])


@pytest.mark.parametrize("required", ["-1", "101", "nan"])
def test_only_a_percentage_is_taken(run_tests, required):
    result = run_tests(TWO_OF_THREE, f"--jitterbit-cov-fail-under={required}")

    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([f"*takes a percentage from 0 to 100, not {required}."])


def test_it_holds_with_no_summary(run_tests):
    assert run_tests(TWO_OF_THREE, "--jitterbit-cov-fail-under=100", "--no-summary").ret == FAILED


def test_only_collecting_is_not_judged(run_tests):
    assert run_tests(TWO_OF_THREE, "--jitterbit-cov-fail-under=100", "--collect-only").ret == OK


def test_the_configured_project_counts_although_no_test_used_it(run_tests, pytester):
    pytester.makeini(f"[pytest]\njitterbit_project = {EXPORT}")

    unused = run_tests(UNRELATED, "--jitterbit-cov-fail-under=1")
    used = run_tests("def test_it(jitterbit): pass", "--jitterbit-cov")

    assert unused.ret == FAILED
    unused.stdout.fnmatch_lines(["Operations * 0/1 *"])
    used.stdout.fnmatch_lines([line for line in unused.outlines if line.startswith("Total")])


def test_a_configured_project_that_cannot_be_read_fails(run_tests, pytester):
    pytester.makeini("[pytest]\njitterbit_project = missing.jpk")
    source = f"@pytest.fixture\ndef jitterbit_project(): return Project()\nif True:{TWO_OF_THREE}"

    result = run_tests(source, "--jitterbit-cov-fail-under=1")

    result.assert_outcomes(passed=1)
    assert result.ret == FAILED
    result.stdout.fnmatch_lines(["FAILED: The setting jitterbit_project can't be measured. *missing.jpk*"])


def test_a_file_that_cannot_be_written_fails(run_tests):
    result = run_tests(TWO_OF_THREE, "--jitterbit-cov-xml=.")

    assert result.ret == FAILED
    result.stdout.fnmatch_lines(["FAILED: The coverage XML can't be written to *"])


def test_figures_that_a_crash_left_incomplete_do_not_pass(run_tests):
    source = f"""
    import os

    def test_crash():
        os._exit(1)
    {TWO_OF_THREE}"""

    result = run_tests(source, "--jitterbit-cov-fail-under=1", "-n", "1", subprocess=True)

    result.stdout.fnmatch_lines(["FAILED: A worker crashed, and what it had measured is lost."])
    result.stdout.no_fnmatch_line("Coverage meets*")
