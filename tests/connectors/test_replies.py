"""Reply codes, timeouts and retries, and the state that a mocked activity shares with the real one."""

import time

import pytest

from pytest_jitterbit import OperationError, ReplyError, SimulationError, Status

RETRIES = {
    "jitterbit.web_service_call.number_of_retries": 2,
    "jitterbit.web_service_call.retry_wait_seconds": 30,
}


@pytest.fixture
def call(project):
    return project.connector("ERP").call("Save")


@pytest.fixture
def api(project):
    return project.http("API", "https://api.test")


@pytest.fixture
def seconds(org):
    """Gives the simulated seconds since the test began."""
    start = org.clock.now
    return lambda: (org.clock.now - start).total_seconds()


@pytest.mark.parametrize(
    ("answers", "code", "waited"),
    [
        ([[]], 200, 0),
        ([OperationError("down"), ReplyError(404), []], 200, 60),
        ([OperationError("down")] * 3, -1, 60),
        ([ReplyError(503)] * 3, 503, 60),
        ([ReplyError(400)], 400, 0),
        ([ReplyError(500), ReplyError(403)], 403, 30),
    ],
)
def test_a_failed_call_is_retried_unless_it_was_refused(org, call, run_steps, seconds, answers, code, waited):
    mock = org.mock(call, side_effect=answers)

    run = run_steps('"x"', call, variables=RETRIES)

    assert (mock.call_count, seconds(), run.status.succeeded) == (len(answers), waited, code == 200)
    assert run.variables["jitterbit.web_service_call.status_code"] == code


def test_nothing_is_retried_by_default(org, call, run_steps):
    mock = org.mock(call, side_effect=ReplyError(503, "Busy"))

    assert run_steps('"x"', call).error == "The server replied with the status 503. Busy"
    mock.assert_called_once_with("x")


def test_a_query_is_retried_but_not_an_http_activity(org, project, api, run_steps):
    sources = [project.connector("CRM", "salesforce").query("SELECT Id FROM Account"), api.get()]
    mocks = [org.mock(source, side_effect=ReplyError(503)) for source in sources]

    for source in sources:
        run_steps(source, variables=RETRIES)

    assert [mock.call_count for mock in mocks] == [3, 1]


def test_retries_end_with_the_operation(org, call, run_steps):
    mock = org.mock(call, side_effect=ReplyError(503))

    run = run_steps('"x"', call, variables=RETRIES, timeout_seconds=40)

    assert (run.status, mock.call_count) == (Status.CANCELED, 2)


@pytest.mark.jitterbit(max_repeats=5)
def test_endless_retries_stop_the_test(org, call, run_steps):
    org.mock(call, side_effect=ReplyError(503))

    with pytest.raises(SimulationError, match="retried 5 times"):
        run_steps('"x"', call, variables={"jitterbit.web_service_call.number_of_retries": 10**9})


@pytest.mark.parametrize(("code", "kept"), [(500, "<Fault/>"), (404, None)])
def test_the_last_fault_is_kept_only_for_a_5xx(org, call, run_steps, code, kept):
    org.mock(call, side_effect=ReplyError(code, "<Fault/>"))

    variables = run_steps('"x"', call).variables

    assert [variables.get(f"jitterbit.{each}.last_fault") for each in ("web_service", "webservice")] == [
        kept
    ] * 2


@pytest.mark.parametrize("arguments", [(200,), ("503",), (503, b"Busy")])
def test_a_reply_error_needs_a_failing_code_and_text(arguments):
    with pytest.raises(ValueError, match="from 400 to 599"):
        ReplyError(*arguments)


@pytest.mark.parametrize(("limit", "fails"), [(60, True), (90, False), (0, False)])
@pytest.mark.parametrize(
    ("timeout", "code", "success"),
    [
        ("source.http.transfer_timeout", "source.http.status_code", 200),
        ("target.http.transfer_timeout", "target.http.status_code", 200),
        ("source.ftp.transfer_timeout", "source.ftp.return_code", 226),
        ("target.ftp.transfer_timeout", "target.ftp.return_code", 226),
        ("web_service_call.time_out", "web_service_call.status_code", 200),
    ],
)
def test_a_slow_mock_times_out(
    org, project, api, call, run_steps, seconds, timeout, code, success, limit, fails
):
    ftp = project.ftp("Partner")
    activity = {
        "source.http": api.get(),
        "target.http": api.post(),
        "source.ftp": ftp.read("a"),
        "target.ftp": ftp.write("a"),
        "web_service_call": call,
    }[timeout.rpartition(".")[0]]
    mock = org.mock(activity, "answer", duration=90)

    run = run_steps('"x"', activity, variables={f"jitterbit.{timeout}": limit})

    assert ("timed out after 60 seconds" in (run.error or "")) == fails
    assert (seconds(), run.variables[f"jitterbit.{code}"]) == ((60, -1) if fails else (90, success))
    mock.assert_called_once()


def test_a_slow_route_times_out(org, api, run_steps):
    org.http.add_callback("GET", "https://api.test/", lambda request: time.sleep(3601) or (200, {}, ""))

    run = run_steps(api.get())

    assert "timed out after 3,600 seconds" in run.error
    assert run.variables["jitterbit.source.http.status_code"] == -1


@pytest.mark.parametrize(
    ("effect", "code", "response"),
    [(None, 200, None), (OperationError("down"), -1, None), (ReplyError(429, "later"), 429, "later")],
)
def test_a_mocked_request_replaces_the_last_response(org, api, run_steps, effect, code, response):
    org.http.get("https://api.test/", status=404, body="old", headers={"ETag": "1"})
    mocked = api.get()
    org.mock(mocked, side_effect=effect)

    variables = run_steps(api.get(ignore_errors=True), mocked).variables

    names = ("status_code", "response", "response.header.etag")
    assert [variables.get(f"jitterbit.source.http.{name}") for name in names] == [code, response, None]


def test_a_mocked_request_can_ignore_errors(org, project, api, run_steps):
    get = api.get(ignore_errors=True)
    org.mock(get, side_effect=ReplyError(404, "gone"))

    assert run_steps(get, project.variable_endpoint("got").write()).variables["got"] == "gone"


def test_a_mock_can_set_its_own_status(org, api, run_steps):
    org.mock(post := api.post(), sets={"jitterbit.target.http.status_code": 201})

    assert run_steps('"x"', post).variables["jitterbit.target.http.status_code"] == 201


def test_ftp_activities_report_their_codes(project, run_steps):
    ftp = project.ftp("Partner")

    def code(side, *steps):
        return run_steps(*steps).variables[f"jitterbit.{side}.ftp.return_code"]

    assert code("source", ftp.read("a")) == 550
    assert code("target", '"x"', ftp.write("new/a", create_directories=False)) == 550
    assert code("target", '"x"', ftp.write("a")) == 226
    assert code("source", f'ReadFile("{ftp.read("a").tag}")') == 226


def test_each_source_replaces_the_size(org, project, temp, run_steps):
    org.agents.write("a", "12345")
    org.mock(mocked := temp.read("b"), "123")
    note = "$seen += String($jitterbit.source.size) + String($jitterbit.source.sizes)"
    sources = [temp.read("a"), mocked, project.variable_endpoint("text").read()]

    run = run_steps(*(step for each in sources for step in (each, note)), variables={"text": "é", "seen": ""})

    assert run.variables["seen"] == "5{5}3{3}2{3}"


@pytest.mark.parametrize(("script", "count"), [('"x"', 1), ('""', 0)])
def test_a_mocked_file_target_skips_and_counts_files(org, temp, run_steps, script, count):
    mock = org.mock(target := temp.write("a", skip_empty=True))

    assert run_steps(script, target).variables["jitterbit.target.file_count"] == mock.call_count == count
