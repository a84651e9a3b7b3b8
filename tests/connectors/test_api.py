import json

import pytest

from pytest_jitterbit import Csv, Harmony, Invoke, ScriptError, UnknownNameError, UnsupportedError

REQUEST, RESPONSE = "$jitterbit.api.request", "$jitterbit.api.response"


@pytest.fixture
def call(org, project):
    """Calls a new operation that has these steps."""

    def call(*steps, method="POST", on_success=None, on_fail=None, **request):
        name = f"Op {len(project.operations)}"
        project.operation(name, *steps, on_success=on_success, on_fail=on_fail)
        return org.call_api(name, method, **request)

    return call


@pytest.fixture
def seen(call):
    return lambda expression, **request: call(f"$seen = {expression}", **request).run.variables["seen"]


def test_a_request_is_transformed_into_the_reply(project, call):
    api, mappings = project.api(), {"json$greeting$": '"Hello, " + json$name$'}
    greet = project.transformation("Greet", source="json", target="json", mappings=mappings)
    reply = call(api.request(), greet, api.response(), json={"name": "Åse"})
    assert (reply.status_code, reply.json(), reply.headers) == (200, {"greeting": "Hello, Åse"}, {})
    assert reply.run.status == "Success"


def test_delimited_text_with_headers(project, call):
    api = project.api()
    step = project.transformation("T", source=Csv("a"), target="csv", mappings={"b": "a"})
    reply = call(api.request(ignore_first=1), step, api.response(write_headers=True), body="a\n1\n")
    assert reply.text == "b\n1\n"


def test_a_body_that_is_not_json_gives_500(project, call):
    step = project.transformation("T", source="json", target="csv", mappings={"a": "json$a$"})
    reply = call(project.api().request(), step, body="{")
    assert (reply.status_code, "500 Internal Server Error" in reply.text) == (500, True)
    with pytest.raises(ValueError, match="<ApiReply 500 .*isn't valid JSON.* isn't JSON"):
        reply.json()


@pytest.mark.parametrize(
    ("request_", "content", "variable"),
    [
        ({"body": b"\xff\x00"}, b"\xff\x00", b"\xff\x00"),
        ({"body": "é", "headers": {"Content-Type": "text/plain; charset=ISO-8859-1"}}, b"\xe9", "é"),
        ({"json": []}, b"[]", "[]"),
        ({}, b"", ""),
    ],
)
def test_a_body_passes_through(project, call, request_, content, variable):
    reply = call(f"$body = {REQUEST}.body", project.api().request(), project.api().response(), **request_)
    assert (reply.content, reply.run.variables["body"]) == (content, variable)


def test_parameters_stay_text(seen):
    params = {"Id": "007", "n": 5, "q": "a&b=[x] é", "tag": ["x", "y"], "none": ""}
    names = "parameters.id parameters.n parameters.q parameters.tag parameters.none mvparameters.tag method"
    values = ", ".join(f"{REQUEST}.{name}" for name in [*names.split(), "headers.fulluri"])
    assert seen(f"{{{values}}}", method="get", params=params) == [
        *("007", "5", "a&b=[x] é", "x", "", ["x", "y"], "GET"),
        "https://api.example.com/Op%200?Id=007&n=5&q=a%26b%3D%5Bx%5D%20%C3%A9&tag=x&tag=y&none=",
    ]


def test_headers_stay_text(seen):
    script = f'{{{REQUEST}.headers.x_id, Get("{REQUEST[1:]}.headers.X-Id"), {REQUEST}.headers.content_type}}'
    assert seen(script, headers={"X-Id": "007"}, json={}) == ["007", "007", "application/json"]


@pytest.mark.parametrize(
    "request_",
    [
        {"form": {"sku": "A 7&"}},
        {"body": "sku=A+7%26", "headers": {"content-type": "application/x-www-form-urlencoded"}},
    ],
)
def test_a_form(seen, request_):
    assert seen(f"{{{REQUEST}.body.sku, {REQUEST}.body}}", **request_) == ["A 7&", "sku=A+7%26"]


def test_other_text_is_no_form(seen):
    assert seen(f"{{{REQUEST}.body.sku, {REQUEST}.enum.body}}", body="sku=A") == [None, []]


@pytest.mark.parametrize(
    ("family", "first"), [("body", "f"), ("headers", "h"), ("parameters", "p"), ("mvparameters", ["p"])]
)
def test_an_enum_holds_names_for_get(seen, family, first):
    request = {"form": {"A": "f"}, "headers": {"A-b": "h"}, "params": {"A": "p"}}
    assert seen(f"Get({REQUEST}.enum.{family}[0])", **request) == first


def test_which_data_is_the_reply(project, temp, call):
    project.operation("Archive", '"archived"', temp.write("a.txt"))
    answer = ('"answered"', project.api().response())
    assert call("1").text == ""
    assert call('"first"', temp.write("b.txt"), on_success="Archive").text == "archived"
    assert call('"first"', temp.write("b.txt"), Invoke("Archive", asynchronous=True)).text == "first"
    assert call(*answer, on_success="Archive").text == "answered"
    assert call(f'{RESPONSE} = "set"', *answer).text == "set"
    assert call(f'{RESPONSE} = ""', *answer).text == ""


def test_a_script_sets_the_status_and_headers(call):
    reply = call(f'{RESPONSE}.status_code = "201"; {RESPONSE}.headers.Retry_After = 30')
    assert (reply.status_code, reply.text, dict(reply.headers)) == (201, "", {"retry-after": "30"})
    assert reply.headers == {"Retry-After": "30"}
    assert reply.headers["RETRY_AFTER"] == "30"


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("0", "<html><body><h1>404 Not Found</h1></body></html>"),
        (f"{RESPONSE}.blank_error_response = true", ""),
        (f'{RESPONSE} = "No such order"', "No such order"),
    ],
)
def test_the_body_of_an_error(call, script, text):
    reply = call(f"{RESPONSE}.status_code = 404", script)
    assert (reply.status_code, reply.text) == (404, text)


def test_which_errors_give_500(project, call):
    project.operation("Fail", 'RaiseError("no")')
    project.operation("Log", "1")
    project.operation("Refuse", f"{RESPONSE}.status_code = 400")
    assert call('RaiseError("no")', on_fail="Log").status_code == 500
    assert call("1", on_success="Fail").status_code == 500
    assert call('RaiseError("no")', on_fail="Refuse").status_code == 400
    assert call(Invoke("Fail"), Invoke("Fail", asynchronous=True)).status_code == 200


@pytest.mark.parametrize("code", ["99", '"OK"', "200.5"])
def test_an_impossible_status_stops_the_test(call, code):
    with pytest.raises(UnsupportedError, match="isn't a status from 200 to 599"):
        call(f"{RESPONSE}.status_code = {code}")


@pytest.mark.parametrize(
    ("seconds", "options", "status"), [(30, {}, 200), (31, {}, 504), (31, {"timeout_seconds": 60}, 200)]
)
def test_a_slow_chain_gives_504_and_goes_on(project, call, seconds, options, status):
    project.operation("Slow", f'Sleep({seconds}); $done = true; {RESPONSE} = "late"')
    reply = call("1", on_success="Slow", **options)
    assert (reply.status_code, reply.text == "late") == (status, status == 200)
    assert reply.run.variables["done"] is True


def test_asynchronous_work_neither_delays_nor_changes_the_reply(project, call):
    project.operation("Slow", f'Sleep(99); {RESPONSE} = "late"; {REQUEST}.body', project.api().response())
    reply = call(Invoke("Slow", asynchronous=True), body="order")
    assert (reply.status_code, reply.text) == (200, "")
    assert reply.run["Slow"].steps[-1].input == "order"


def test_one_call_leaves_nothing_for_the_next(seen):
    assert [seen(f"{REQUEST}.parameters.a", params=params) for params in ({"a": "1"}, {})] == ["1", None]


@pytest.mark.parametrize(
    "assertion",
    [
        "reply",
        "reply != 500",
        "reply != {}",
        "'x' not in reply",
        "reply.status_code",
        "reply.status_code != '500'",
    ],
)
def test_an_assertion_that_cannot_fail_is_refused(call, assertion):
    with pytest.raises(TypeError):
        bool(eval(assertion, {"reply": call("1")}))


def test_a_status_code_is_otherwise_a_number(call):
    code = call("1").status_code
    assert (code in (200, 201), code < 300, json.dumps(code), f"{code}") == (True, True, "200", "200")


@pytest.mark.parametrize(
    ("request_", "error", "message"),
    [
        ({"method": "PSOT"}, UnknownNameError, "Did you mean 'POST'"),
        ({"json": {}, "body": ""}, TypeError, "one body"),
        ({"body": {"a": 1}}, TypeError, "Use json= or form="),
        ({"params": "a=1"}, TypeError, "params is a dict"),
        ({"params": {"a": True}}, TypeError, "'a' is a bool"),
        ({"headers": {"a": "1\r\nb: 2"}}, ValueError, "header 'a' can't be sent"),
        ({"timeout_seconds": 0}, ValueError, "must be positive"),
    ],
)
def test_a_bad_call_starts_nothing(org, call, request_, error, message):
    with pytest.raises(error, match=message):
        call("1", **request_)
    assert org.runs == []


def test_a_request_needs_a_call_or_a_mock(org, project):
    project.operation("Op", project.api().request(), project.api().response())
    with pytest.raises(UnsupportedError, match=r"jitterbit.call_api\('Op'"):
        org.run("Op")
    org.mock("Request", "body")
    assert org.run("Op")["Op"].steps[-1].input == "body"


def test_only_the_first_operation_may_have_a_request(project, call):
    project.operation("Next", project.api().request())
    with pytest.raises(UnsupportedError, match="only in a chain's first operation"):
        call("1", on_success="Next")


def test_a_script_cannot_use_the_activities(project, call):
    with pytest.raises(ScriptError, match="can't use the API activity"):
        call(f'ReadFile("{project.api().request().tag}")')
    with pytest.raises(ScriptError, match="can't use the API activity"):
        call(f'WriteFile("{project.api().response().tag}", "a")')


def test_an_exported_operation_needs_no_api_activity(export, deploy):
    script = export.script("Greet", f'"Hello, " + {REQUEST}.parameters.name')
    export.operation("Op", script, export.target("Out", "GlobalData", locator="out"))
    assert deploy().call_api("Op", params={"name": "Ann"}).text == "Hello, Ann"


@pytest.mark.parametrize(("method", "status"), [("POST", 204), ("GET", 304), ("HEAD", 200)])
def test_a_reply_has_no_body_where_http_allows_none(call, method, status):
    reply = call(f'{RESPONSE} = "done"; {RESPONSE}.status_code = {status}', method=method)
    assert (reply.status_code, reply.content) == (status, b"")


@pytest.mark.parametrize(
    ("settings", "status"),
    [({}, 200), ({"enable_api_timeout": True}, 500), ({"enable_api_timeout": True, "cloud": True}, 200)],
)
def test_an_operations_own_timeout_applies_only_where_the_agent_says_so(settings, status):
    with Harmony(**settings) as org:
        org.project.operation("Quote", "Sleep(20)", timeout_seconds=10)

        assert org.call_api("Quote").status_code == status
        assert org.run("Quote").status == "Canceled"


def test_an_operation_that_it_calls_keeps_its_timeout(jitterbit):
    jitterbit.project.operation("Price", "Sleep(20)", timeout_seconds=10)
    jitterbit.project.operation("Quote", 'RunOperation("Price")')

    assert jitterbit.call_api("Quote").run["Price"].status == "Canceled"
