import json
from unittest.mock import ANY

import pytest
import requests

from pytest_jitterbit import Csv, Harmony

NOTHING = {
    "operations": [],
    "files": {},
    "requests": [],
    "emails": [],
    "calls": [],
    "cache": [],
    "datastore": {},
    "variables": {},
    "hazards": [],
}


def test_what_the_test_sets_up_is_no_effect(jitterbit):
    jitterbit.cache.write("seen", 1)
    jitterbit.project.ftp("Partner")
    jitterbit.remote("Partner").write("in.csv", "a")

    assert jitterbit.effects == NOTHING


@pytest.mark.jitterbit_outcome("Fail", "Error")
def test_operations_variables_and_the_cache(jitterbit):
    project = jitterbit.project
    project.variables["region"] = "EU"
    source = '$Day = Now(); $given = $given; WriteCache("n", {1, "a"}, 60, "env"); WriteToOperationLog("Hi")'
    project.operation("Fail", project.script("Raise", '$raw = HexToBinary("41ff"); x'))
    project.operation("Note", project.script("Set", source), on_success="Fail")

    jitterbit.run("Note", {"given": 1})

    unset = "Local variable 'x' hasn't been initialized."
    assert jitterbit.effects == NOTHING | {
        "operations": [
            {"name": "Note", "status": "Success with Info", "error": None, "log": ["Hi"]},
            {"name": "Fail", "status": "Error", "error": unset, "log": [unset]},
        ],
        "cache": [{"key": "n", "scope": "env", "value": [1, "a"], "expires": "2025-01-06T09:01:00+00:00"}],
        "variables": {"day": "2025-01-06T09:00:00+00:00", "raw": "A\\xff"},
        "hazards": [{"kind": "unseen-failure", "operation": "Fail", "message": ANY}],
    }


def test_files_are_as_the_runs_left_them(jitterbit):
    project = jitterbit.project
    ftp = project.ftp("Partner")
    project.operation("Move", ftp.read("*.csv", delete=True), ftp.write("all.txt", append=True))
    project.operation("Stage", project.script("Text", '"x"'), project.temporary_storage().write("stage"))
    server = jitterbit.remote("Partner")
    server.write("all.txt", "old,")
    for name in "ab":
        server.write(f"{name}.csv", name)
        jitterbit.run("Move")
    jitterbit.run("Stage")
    jitterbit.clock.advance(days=3)

    assert jitterbit.effects["files"] == {
        "Partner": {"a.csv": None, "all.txt": "old,ab", "b.csv": None},
        "Temporary Storage": {"stage": "x"},
    }


def test_agents_are_named_when_each_has_a_copy(jitterbit):
    project = jitterbit.project
    project.operation("Stage", project.script("Text", "$text"), project.temporary_storage().write("stage"))

    for agent in ("agent-1", "agent-2"):
        jitterbit.run("Stage", {"text": agent}, agent)

    assert jitterbit.effects["files"] == {
        "Temporary Storage on agent-1": {"stage": "agent-1"},
        "Temporary Storage on agent-2": {"stage": "agent-2"},
    }


def test_requests_have_no_library_headers_and_no_credentials(jitterbit):
    def fetch(context):
        requests.get(
            "https://erp.example/in?api_key=k-0123456", headers={"Authorization": "Bearer t0ps3cret"}
        )

    project = jitterbit.project
    send = project.http("ERP", "https://erp.example").post("out", headers={"Accept": "text/csv"})
    project.operation("Send", fetch, project.script("Body", '"é"'), send)
    jitterbit.http.get("https://erp.example/in")
    jitterbit.http.post("https://erp.example/out")

    jitterbit.run("Send")

    got, posted = jitterbit.effects["requests"]
    assert got == {
        "method": "GET",
        "url": "https://erp.example/in?api_key={{secret #2ca9}}",
        "headers": {"Authorization": "Bearer {{secret #7241}}"},
        "body": None,
    }
    assert (posted["method"], posted["headers"]["Accept"], posted["body"]) == ("POST", "text/csv", "é")


def test_mocks_report_what_they_were_given(jitterbit):
    project = jitterbit.project
    step = project.transformation("Map", source=Csv("sku"), target="csv", mappings={"sku": "Guess(sku, 2)"})
    fetch = project.ftp("Partner").read("[day].csv", name="Fetch")
    send = project.http("ERP", "https://erp.example").post("days/[day]", name="Post")
    project.operation("Send", fetch, step, send)
    jitterbit.mock("Fetch", "a\n")
    jitterbit.mock("Guess", "b")
    jitterbit.mock("Post", "")

    jitterbit.run("Send", {"day": "monday"})

    assert jitterbit.effects["calls"] == [
        {"name": "Fetch", "path": "monday.csv"},
        {"name": "Guess", "arguments": ["a", 2]},
        {"name": "Post", "method": "POST", "url": "days/monday", "body": "b\n"},
    ]


def test_a_hidden_value_is_masked_everywhere_and_the_rest_is_json():
    with Harmony() as jitterbit:
        project = jitterbit.project
        project.variables["pin"] = "p-4711-secret"
        project.hidden = ("pin",)
        jitterbit.datastore.create_key_storage("Keys").insert("k", "p-4711-secret")
        source = '$copy = $pin; $session_token = "abc-123456"; WriteCache($pin, $pin); $pin'
        project.operation("Leak", project.script("Copy", source), project.temporary_storage().write("[pin]"))
        jitterbit.run("Leak")

        text = json.dumps(jitterbit.effects)

    assert text.count("{{secret ") == 7
    assert "4711" not in text
    assert "123456" not in text


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("id=shop&client_secret=open+sesame&scope=all", "id=shop&client_secret={{secret #64ce}}&scope=all"),
        (
            '{"password": "open \\"it", "token_url": "elsewhere"}',
            '{"password": "{{secret #447b}}", "token_url": "elsewhere"}',
        ),
    ],
)
def test_credentials_in_the_body_of_a_login_are_masked(jitterbit, body, shown):
    project = jitterbit.project
    project.operation("Log in", "$body", project.http("ERP", "https://erp.example").post("login"))
    jitterbit.http.post("https://erp.example/login")

    jitterbit.run("Log in", {"body": body})

    assert jitterbit.effects["requests"][0]["body"] == shown
