"""HTTP activities."""

import socket
from contextlib import suppress

import pytest
import requests

from pytest_jitterbit import Invoke, Status, UnsupportedError

URL = "https://api.test/orders"


@pytest.fixture
def api(project):
    return project.http("API", "https://api.test/", headers={"X-Shop": "[shop{north}]"})


@pytest.fixture
def got(project):
    return project.variable_endpoint("got").write()


@pytest.fixture
def unregistered_url():
    """A port of our own, which must get no connection."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}/orders"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("verb", "role", "body"),
    [
        ("get", "source", None),
        *((verb, "target", "é".encode()) for verb in ("post", "put", "patch", "delete")),
    ],
)
def test_a_request_and_its_response(org, api, got, run_steps, verb, role, body):
    org.http.add(verb.upper(), f"{URL}/7", body="reply", status=201, headers={"X-Next": "2"})
    request = getattr(api, verb)("/orders/[id]", params={"q": "[q]"})

    variables = run_steps('"é"', request, got, variables={"id": 7, "q": "a&b"}).variables

    sent = org.http.calls[0].request
    assert (sent.url, sent.body, sent.headers["X-Shop"]) == (f"{URL}/7?q=a%26b", body, "north")
    assert variables["got"] == "reply"
    assert variables[f"jitterbit.{role}.http.status_code"] == 201
    assert variables[f"jitterbit.{role}.http.response.header.X-Next"] == "2"
    assert f"jitterbit.{role}.http.response" not in variables


@pytest.mark.parametrize(
    ("status", "fails"), [(200, False), (304, False), (399, False), (400, True), (503, True)]
)
def test_a_status_from_400_fails(org, api, run_steps, status, fails):
    org.http.get(URL, status=status, body="why")

    run = run_steps(api.get("orders"))

    assert (f"GET {URL} failed with HTTP status {status}" in (run.error or "")) == fails
    assert run.variables.get("jitterbit.source.http.response") == ("why" if fails else None)


def test_errors_can_be_ignored_and_the_next_request_clears_them(org, api, got, run_steps):
    org.http.get(URL, status=404, body="why")
    org.http.get(URL)

    run = run_steps(api.get("orders", ignore_errors=True), got, api.get("orders"))

    assert (run.status, run.variables["got"]) == (Status.SUCCESS, "why")
    assert "jitterbit.source.http.response" not in run.variables


def test_no_response_is_status_minus_one(org, api, run_steps):
    org.http.post(URL, body=requests.ConnectionError("reset"))

    run = run_steps(api.post("orders"))

    assert (run.error, run.variables["jitterbit.target.http.status_code"]) == (
        f"POST {URL} failed: reset",
        -1,
    )


@pytest.mark.parametrize(
    ("limit", "status", "code"),
    [(None, "Success", 302), (1, "Error", -1), (2, "Success", 200), (-1, "Success", 200)],
)
def test_redirects_are_followed_only_on_request(org, api, run_steps, limit, status, code):
    org.http.get(URL, status=302, headers={"Location": f"{URL}/1"})
    org.http.get(f"{URL}/1", status=302, headers={"Location": f"{URL}/2"})
    org.http.get(f"{URL}/2")

    run = run_steps(api.get("orders"), variables={"jitterbit.source.http.max_redirs": limit})

    assert (run.status, run.variables["jitterbit.source.http.status_code"]) == (status, code)


def test_a_declared_charset_is_used(org, api, got, run_steps):
    org.http.get(URL, body=b"\xe9", content_type="text/plain; charset=latin-1")

    assert run_steps(api.get("orders"), got).variables["got"] == "é"


def test_file_functions_work_on_http_activities(org, api, run_steps):
    org.http.get(URL, body="in")
    sent = org.http.post(URL, status=500)
    get, post = api.get("orders").tag, api.post("orders").tag

    run = run_steps(f'WriteFile("{post}", ReadFile("{get}")); WriteFile("{post}", "!");')

    assert [call.request.body for call in sent.calls] == [b"in!"]
    assert run.status == Status.SUCCESS_WITH_WARNING


def test_python_steps_and_side_effects_use_the_same_routes(org, project, run_steps):
    route = org.http.get(URL, body="x")
    org.mock(project.operation("Child", "1;"), side_effect=lambda: requests.get(URL).text)

    run_steps(Invoke("Child"), lambda context: requests.get(URL).text)

    assert route.call_count == 2


def test_an_unregistered_request_reaches_the_test_and_not_the_network(project, run_steps, unregistered_url):
    def swallowing(context):
        with suppress(Exception):
            requests.get(unregistered_url, timeout=1)

    get = project.http("Local", unregistered_url).get()
    for step in (get, f'Eval(ReadFile("{get.tag}"), "hidden");', swallowing):
        with pytest.raises(UnsupportedError, match=rf"jitterbit.http.add\('GET', '{unregistered_url}'"):
            run_steps(step)


def test_a_failed_assertion_in_a_callback_reaches_the_test(org, api, run_steps):
    def callback(request):
        assert request.body == b"expected"

    org.http.add_callback("POST", URL, callback)

    with pytest.raises(AssertionError):
        run_steps('"other"', api.post("orders"))


def test_a_bug_in_a_callback_is_not_taken_for_a_failed_connection(org, api, run_steps, tmp_path):
    org.http.add_callback(
        "GET", URL, lambda request: (200, {}, (tmp_path / "missing.json").read_text("utf-8"))
    )

    with pytest.raises(FileNotFoundError):
        run_steps(api.get("orders"))


def test_requests_is_left_as_it_was(org, api, run_steps):
    before = requests.adapters.HTTPAdapter.send
    org.http.get(URL)

    run_steps(api.get("orders"))

    assert requests.adapters.HTTPAdapter.send is before
