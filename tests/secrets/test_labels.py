"""Where real credentials are in play, masking changes no verdict."""

import re

import pytest

from pytest_jitterbit import Project

CONFTEST = """
import pytest
from pytest_jitterbit import Project

@pytest.fixture
def jitterbit_project():
    variables = {"access_token": "first-k3y", "client_secret": "second-k3y", "pin": 4711}
    project = Project(variables=variables, hidden="pin")
    project.operation("Run", %r)
    return project
"""


@pytest.fixture
def run(pytester):
    path = pytester.path / "test_a.jitterbit.yaml"

    def run(script, *options, expect=None):
        pytester.makeconftest(CONFTEST % script)
        if expect is not None:
            path.write_text(f"cases:\n  a:\n    run: Run\n    expect: {expect}\n", encoding="utf-8")
        result = pytester.runpytest("-p", "no:cacheprovider", *options)
        return result.ret == 0, path.read_text(encoding="utf-8")

    return run


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('$sent = "Bearer " + $access_token', '$sent = "Bearer " + $client_secret'),
        ('$authorization = "Approved"', '$authorization = "Declined"'),
        ('$new_token = "t" + 123456', '$new_token = "t" + 654321'),
        ("$sent = Base64Encode($access_token)", "$sent = Base64Encode($client_secret)"),
    ],
)
def test_what_an_update_writes_fits_no_other_value(run, before, after):
    _, text = run(before, "--jitterbit-update", expect="")

    assert "k3y" not in text and "123456" not in text
    assert run(before)[0] and not run(after)[0]


@pytest.mark.parametrize(
    ("script", "expect"),
    [
        ('$sent = "Bearer " + $access_token', "{sent: Bearer ********}"),
        ('$authorization = "Approved"', "{authorization: '********'}"),
        ("$sent = $pin", "{sent: '********'}"),
        ("$sent = Dict(); $sent[$access_token] = 1", "{sent: {'********': 1}}"),
        ("$sent = Array(); $sent[0] = $access_token", "{sent: ['********']}"),
    ],
)
def test_a_mask_holds_until_an_update_puts_a_label_in_its_place(run, script, expect):
    assert run(script, expect=f"{{variables: {expect}}}")[0]

    _, text = run(script, "--jitterbit-update")

    assert "****" not in text and "k3y" not in text and "4711" not in text
    assert run(script)[0]


def test_stars_fit_nothing_but_a_secret(run):
    assert run('$card = "********1234"', expect="{variables: {card: '********1234'}}")[0]
    assert not run('$card = "411111111234"')[0]


@pytest.mark.jitterbit(project=Project(variables={"a": "first-k3y", "b": "second-k3y"}, hidden=["a", "b"]))
@pytest.mark.jitterbit_hazard("secret-exposed")
def test_a_masked_log_or_error_still_tells_secrets_apart(jitterbit):
    run = jitterbit.run(jitterbit.project.operation("Tell", "WriteToOperationLog($a); RaiseError($b)"))

    assert run.log[0] == "first-k3y" and run.log[0] != run.error and "second-k3y" in run.error
    assert "k3y" not in repr([run.log, run.error])


@pytest.mark.jitterbit(project=Project("Keys", {"key": "first-k3y"}, hidden=["key"]))
@pytest.mark.jitterbit_hazard("secret-exposed")
def test_a_search_of_the_joined_log_sees_what_is_masked(jitterbit):
    jitterbit.project.operation("Log in", 'WriteToOperationLog("As " + $key);')

    run = jitterbit.run("Log in")

    joined, [message] = "\n".join(run.log), run.log

    views = joined, str(message).lower(), f"{message} {run.log}", repr(run.log), *message.splitlines()
    assert ["first-k3y" in each and "second-k3y" not in each for each in views] == [True] * 5
    assert re.search("first-k3y", str(message)) and run.log == ["As ********"] and message == "As first-k3y"


def test_a_message_is_masked_in_reports_and_snapshots(pytester, monkeypatch):
    # With this set, syrupy leaves the writing to a main process.
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)
    pytester.makeconftest(CONFTEST % r'WriteToOperationLog("As\n" + $pin + "\n"); RaiseError($pin);')
    pytester.makepyfile("""
        from syrupy.extensions.json import JSONSnapshotExtension

        def test_snapshot(jitterbit, snapshot):
            run = jitterbit.run("Run", {"pin": "Wint3r!x"})
            assert [run.log, run.error, " ".join(run.log)] == snapshot
            assert run.log == snapshot(extension_class=JSONSnapshotExtension)

        def test_shortened(jitterbit):
            run = jitterbit.run("Run", {"pin": "Wint3r!x"})
            print(run.log, run.error, "Loading Win... now")
            assert "raised" not in "\\n".join(run.log)
    """)

    result = pytester.runpytest("--snapshot-update", "-W", "ignore", "-k", "snapshot or shortened")

    result.assert_outcomes(passed=1, failed=1)
    saved = "".join(each.read_text() for each in pytester.path.glob("__snapshots__/**/*.*"))
    shown = "".join(line for line in result.outlines if "Loading" not in line and "jitterbit.run" not in line)
    assert saved.count("{{secret ") == 7 and "Win" not in saved + shown
    result.stdout.fnmatch_lines(["*function. Loading Win... now"])
