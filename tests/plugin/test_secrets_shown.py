"""Nothing that pytest shows or writes holds a piece of a secret."""

import pytest

SECRET = "Qa1Qb2Qc3Qd4Qe5Qf6Qg7Qh8Qi9Qj0Qk1Ql2Qm3Z"
LEAKS = """
import logging, os, warnings
KEY = os.environ["KEY"]

def secret(n):
    return KEY.replace("Q", chr(ord("A") + n))

def vault(n):
    project = Project(variables={"pw": secret(n)}, hidden=["pw"])
    project.operation("A", "1")
    return project

@pytest.fixture
def jitterbit_project(request):
    return vault(request.node.function.__code__.co_firstlineno % 26)

@pytest.fixture
def pw(jitterbit):
    return jitterbit.project.variables["pw"]

@pytest.fixture
def failing_early(pw):
    raise ValueError(pw)

@pytest.fixture
def failing_late(pw):
    yield
    assert pw == ""

def test_shortened(pw): assert pw == "other"
def test_diff(pw): assert {"a": pw * 3} == {"a": pw[:20]}
def test_set_up(failing_early): pass
def test_teardown(failing_late): pass
def test_skip(pw): pytest.skip(pw)
def test_xfail(pw): pytest.xfail(pw)

def test_chained(pw):
    try:
        raise KeyError(pw)
    except KeyError as error:
        raise ExceptionGroup("many", [ValueError(pw)]) from error

def test_passing(pw, record_property, record_testsuite_property, caplog):
    print(pw)
    logging.warning(pw)
    warnings.warn(pw)
    record_property("pw", {"pw": pw})
    record_testsuite_property("pw", pw)
    assert pw in caplog.text

def test_own_harmony():
    with Harmony(project=Project(hidden="pw")) as own:
        value = own.evaluate("$pw = ToLower($given)", {"given": secret(0)})
    assert not value

def test_explored():
    def scenario(own):
        assert not own.evaluate("$pw")
    explore(scenario, project=vault(1))

def test_by_its_name(jitterbit):
    jitterbit.run(jitterbit.project.operation("B", "WriteToOperationLog($api_key)"), {"api_key": KEY[::-1]})
    assert 0
"""
OUTPUTS = ("--junitxml=junit.xml", "--jitterbit-report=page.html", "--jitterbit-cov-xml=cov.xml")
EVERYTHING = ("-rA", "-vv", "--showlocals", "-ojunit_logging=all", "-ojunit_family=xunit1", *OUTPUTS)


@pytest.mark.parametrize("options", [("-olog_cli=true", "--log-file=run.log"), ("-n", "1")])
def test_no_piece_leaves(run_tests, pytester, monkeypatch, options):
    monkeypatch.setenv("KEY", SECRET)

    result = run_tests(LEAKS, *EVERYTHING, *options, subprocess=True)

    result.assert_outcomes(failed=6, errors=2, passed=2, skipped=1, xfailed=1)
    files = [path for path in pytester.path.iterdir() if path.suffix in (".xml", ".html", ".log")]
    shown = "".join([result.stdout.str(), *(path.read_text("utf-8") for path in files)]).lower()
    secrets = [SECRET[::-1].lower(), *(SECRET.lower().replace("q", chr(ord("a") + n)) for n in range(26))]
    assert [each for each in secrets if any(each[at : at + 8] in shown for at in range(33))] == []
    result.stdout.fnmatch_lines(["ERROR *::test_set_up - ValueError: [*][*][*][*][*][*][*][*]"])


@pytest.mark.skipif(not hasattr(pytest, "Subtests"), reason="pytest has subtests from version 9")
def test_a_subtests_description_is_masked(run_tests, monkeypatch):
    monkeypatch.setenv("KEY", SECRET)
    source = """
    import os
    def test_it(subtests):
        pw = Harmony(project=Project(hidden="pw")).evaluate("$pw", {"pw": os.environ["KEY"]})
        with subtests.test(pw, given=pw):
            assert 0
    """
    shown = run_tests(source).stdout.str()
    assert "given='********'" in shown and SECRET[:8] not in shown


def test_a_project_needs_no_organization(run_tests, monkeypatch):
    monkeypatch.setenv("KEY", SECRET)
    source = """
    import os
    SHARED = Project(variables={"pw": os.environ["KEY"]}, hidden="pw")
    def test_first(): pass
    def test_later(): assert not SHARED.variables
    """
    result = run_tests(source)
    result.assert_outcomes(passed=1, failed=1)
    assert SECRET[:8] not in result.stdout.str()


def test_a_literal_of_a_script_is_masked_in_every_view(run_tests, pytester):
    source = f"""
    def test_it(jitterbit):
        script = 'api_key = "{SECRET}"; WriteToOperationLog(api_key)'
        jitterbit.run(jitterbit.project.operation("Use {SECRET}", script))
    """
    run_tests(source, "--jitterbit-report=page.html").assert_outcomes(passed=1)
    assert SECRET[:8] not in (pytester.path / "page.html").read_text("utf-8")


def test_coverage_masks_names(run_tests, pytester):
    source = f"""
    @pytest.mark.jitterbit(project=Project(variables={{"pw": "{SECRET}"}}, hidden="pw"))
    def test_it(jitterbit):
        jitterbit.project.operation("Use {SECRET}", "1")
    """
    result = run_tests(source, "--jitterbit-cov-xml=cov.xml")
    for shown in (result.stdout.str(), (pytester.path / "cov.xml").read_text("utf-8")):
        assert "Use ********" in shown and SECRET[:8] not in shown


def test_a_failure_report_masks_what_pytest_and_the_explorer_print(run_tests, pytester):
    pytester.makepyfile(vault='KEY = "s3cr3t-key"')
    source = """
    import vault

    @pytest.mark.jitterbit_explore
    @pytest.mark.jitterbit(project=Project(variables={"key": vault.KEY}, hidden="key"))
    def test_it(jitterbit):
        login = jitterbit.mock("SalesforceLogin")
        jitterbit.start(jitterbit.project.operation("A", "WriteCache($key, 1)"))
        jitterbit.run(jitterbit.project.operation("B", "If(!ReadCache($key), SalesforceLogin($key))"))
        print(vault.KEY)
        login.assert_not_called()
    """
    output = run_tests(source).stdout.str()
    assert "call('********')" in output and "cache entry '********'" in output and "s3cr3t" not in output
    run_tests(source, "--show-capture=no").stdout.fnmatch_lines(["Replay it with*"])
