"""The simulation sees the real text of a secret, and a hazard says where it went."""

import pytest

from pytest_jitterbit import OperationError, Project

SECRET = "hunter2-invented"
pytestmark = pytest.mark.jitterbit(project=Project(variables={"pw": SECRET}, hidden=["pw"]))


def test_scripts_and_mail_get_the_real_error(org, project, kinds):
    project.email("Alert", "ops@example.com", "Failed", "[jitterbit.operation.error]")
    project.operation("Handle", "$before = $jitterbit.operation.previous.error")
    project.operation("Login", "RaiseError($pw)", on_fail=["Alert", "Handle"])
    project.operation("Main", 'RunOperation("<TAG>operation:Login</TAG>"); $last = GetLastError()')

    run = org.run("Main")

    assert all(
        SECRET in text for text in (run.variables["last"], run.variables["before"], org.outbox[0].body)
    )
    assert SECRET not in f"{run['Login'].error!r} {run['Login'].log[0]!r}"
    assert kinds() == ["secret-exposed"] * 2


def test_scripts_get_the_real_log(project, run_steps):
    project.operation("Next", "$before = $jitterbit.operation.previous.success")
    run = run_steps("WriteToOperationLog($pw); $info = $jitterbit.operation.info", on_success="Next")
    assert (run.variables["info"], run.variables["before"], run.log) == (SECRET, SECRET, ["********"])


def test_a_mocks_error_is_left_as_it_was(org, project, run_steps):
    error = OperationError(SECRET)
    org.mock("SfLookup", side_effect=error)
    assert (run_steps('SfLookup("a", "b")').error, error.message) == ("********", SECRET)


def test_the_cut_counts_the_real_text(run_steps, kinds):
    run = run_steps('WriteToOperationLog(RPadChar("", " ", 51190) + $pw)', variables={"pw": "a1" * 20})
    assert (run.log[0].masked.strip(), kinds()) == ("********", ["log-truncation"])


def test_a_secret_learnt_later_is_masked_in_an_earlier_message(run_steps):
    first = run_steps('WriteToOperationLog("later-one")')
    assert first.log == ["later-one"]
    run_steps('$pw = "later-one"', '$pw = ""')
    assert first.log == ["********"]


@pytest.mark.parametrize(
    "value, message, is_exposed",
    [
        (SECRET, f"x{SECRET}x", True),
        ("letmein", "pw=letmein", True),
        ("a b&c=d1", "?pw=a+b%26c%3Dd1", True),
        ("123456", "order 91234567", False),
        ("test", "the latest test", False),
        ("password", "Wrong password", False),
        (SECRET, "nothing", False),
    ],
)
def test_the_hazard_passes_over_chance_matches(run_steps, kinds, value, message, is_exposed):
    run_steps("WriteToOperationLog($message)", variables={"pw": value, "message": message})
    assert kinds() == ["secret-exposed"] * is_exposed


def test_an_attachment_exposes_and_a_login_to_the_mail_server_does_not(project, run_steps, kinds):
    run_steps('SendEmail("a@example.com", "b@example.com", "Hi", "Hello", "smtp", "me", $pw)')
    assert kinds() == []
    run_steps("$pw", project.email("Report", "ops@example.com", "Report", "See the file."))
    assert kinds() == ["secret-exposed"]
