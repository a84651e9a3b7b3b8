"""Hidden variables and credentials are used, and never shown."""

import re

import pytest
import requests

from pytest_jitterbit import (
    Harmony,
    Project,
    ScriptError,
    UnsupportedError,
)
from pytest_jitterbit.model.components import Encrypted

SECRET = "s3cret/'word"
pytestmark = pytest.mark.jitterbit(project=Project(variables={"Key": SECRET}, hidden=["Key"]))


def test_a_hidden_variable_is_masked_wherever_it_is_shown(org, project, temp, run_steps):
    mail = project.email("Mail", "ops@example.com", body="[key]")
    script = "$copy = $key; $key = 'changed'; WriteToOperationLog($copy); RaiseError($copy);"

    run = run_steps('"x"', temp.write("[key][unset]"), script, on_fail=mail)

    shown = [run, run.log, run.error, run.variables, run.operations, org.hazards, org.outbox, project, org]
    assert "s3cret" not in repr(shown)
    assert (run.log[0], run.variables["copy"]) == ("********", SECRET)


def test_a_hidden_variable_overwritten_at_once_is_still_masked(run_steps):
    assert run_steps("old = $key; $key = ''; WriteToOperationLog(old);").log == ["********"]


def test_an_error_for_the_test_is_masked(org):
    with pytest.raises(ScriptError) as raised:
        org.evaluate("RunScript($key)")

    assert "s3cret" not in str(raised.value)


def test_an_authorization_header_is_sent_but_not_logged(org, project, run_steps):
    route = org.http.get("https://api.test")
    get = project.http("API", "https://api.test", headers={"Authorization": "Bearer [token]"}).get()

    run = run_steps(get, 'WriteToOperationLog("with " + $token);', variables={"token": "abc123"})

    assert route.calls[0].request.headers["Authorization"] == "Bearer abc123"
    assert run.log == ["with ********"]


@pytest.mark.parametrize(
    "url, headers",
    [
        ("https://api.test", {"api_key": "[given]"}),
        ("https://api.test?access_token=[given]", {}),
        ("https://me:[given]@api.test", {}),
    ],
)
def test_a_credential_that_is_sent_is_known_by_its_name(org, project, run_steps, url, headers):
    org.http.get(re.compile(".*"), status=500)
    get = project.http("API", url, headers={"X-Page-Token": "500", **headers}).get()

    run = run_steps("WriteToOperationLog($given)", get, variables={"given": "abc123"})

    assert run.log[0] == "********" and "status 500" in run.error


@pytest.mark.parametrize("reply", [{"status": 500}, {"body": requests.ConnectionError("reset")}])
def test_a_failed_request_shows_no_password_or_query(org, project, run_steps, reply):
    url = "https://me:hunter2@api.test/orders?key=abc123"
    org.http.get(url, **reply)

    assert run_steps(project.http("API", url).get()).error.startswith("GET https://api.test/orders failed")


def test_an_encrypted_variable_must_be_supplied(org, project):
    project.variables["Password"] = Encrypted()

    assert org.evaluate("$password", {"password": "given"}) == "given"
    with pytest.raises(UnsupportedError, match='variables={"Password": "..."}'):
        org.evaluate('Eval($password, "hidden")')


@pytest.mark.parametrize("url", ["https://api.example/[key]", "https://[host].example"])
def test_a_secret_stays_hidden_however_requests_spells_it(url):
    variables = {"key": "s3cr3t/+ &'é", "host": "S3cr3tHost"}
    with Harmony(project=Project(variables=variables, hidden=list(variables))) as jitterbit:
        operation = jitterbit.project.operation("A", jitterbit.project.http("API", url).get())
        with pytest.raises(UnsupportedError) as caught:
            jitterbit.run(operation)
    assert "s3cr3t" not in str(caught.value).lower()
