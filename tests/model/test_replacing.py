"""`project.replace`, and steps named by their place."""

import json

import pytest

from pytest_jitterbit import (
    Harmony,
    Invoke,
    OperationError,
    Project,
    Schedule,
    UnknownNameError,
    UnsupportedError,
    load_project,
)

FORM = [{"name": "url", "value": "https://hush.example.com"}, {"name": "retries", "value": 3}]
FETCH = "<TAG>activity:httpv2/Shop/get/Fetch</TAG>"


@pytest.fixture
def export(tmp_path):
    def activity(id, name, adapter, function, polarity, endpoint, properties):
        kind = {"adapterId": adapter, "functionName": function, "polarity": polarity}
        return {
            "type": 500,
            "id": id,
            "name": name,
            "endpoint": {"id": endpoint},
            "properties": properties,
            **kind,
        }

    def operation(name, *steps):
        return {
            "type": 200,
            "id": name.lower(),
            "name": name,
            "steps": [{"id": id, "type": code} for id, code in steps],
        }

    components = [
        {"type": 600, "id": "shop", "name": "Shop", "adapterId": "httpv2"},
        {"type": 600, "id": "temp", "name": "Temp", "adapterId": "tempstorage"},
        activity("get", "Fetch", "httpv2", "get", "source", "shop", FORM),
        activity(
            "put",
            "Save",
            "tempstorage",
            "tempstorage_write",
            "target",
            "temp",
            [{"name": "file_name", "value": "a.txt"}],
        ),
        {
            "type": 400,
            "id": "peek",
            "name": "Peek",
            "scriptBody": f'<trans>$seen = ReadFile("{FETCH}")</trans>',
        },
        operation("Copy", ("get", 500), ("put", 500)),
        operation("Again", ("peek", 400), ("put", 500)),
    ]
    path = tmp_path / "Shop.json"
    path.write_text(json.dumps({"project": {"name": "Shop", "components": components}}))
    return path


def test_the_stop_has_the_line_to_fill_in_and_the_names_of_the_settings(export):
    with Harmony(project=export) as jitterbit, pytest.raises(UnsupportedError) as stop:
        jitterbit.run("Copy")

    assert """project.replace('Fetch', project.http("Name").get(path="https://..."), as_""" in str(stop.value)
    assert "stored settings: retries" in str(stop.value)
    assert "hush" not in str(stop.value)


@pytest.mark.parametrize("name", ["Fetch", FETCH, "Copy, step 1"])
def test_steps_and_references_reach_the_new_step(export, name):
    with Harmony(project=export) as jitterbit:
        jitterbit.project.replace(name, jitterbit.project.http("Real", "https://shop.test").get("orders"))
        jitterbit.http.get("https://shop.test/orders", body="7 orders")

        assert jitterbit.run("Copy").agent.files == {"a.txt": b"7 orders"}
        assert jitterbit.run("Again").variables["seen"] == "7 orders"


def test_a_replacement_stays_in_its_own_project(export):
    project = load_project(export)
    project.copy().replace("Fetch", '"other"')
    load_project(export).replace("Fetch", '"other"')

    assert project.operations["Copy"].steps[0].name == "Fetch"
    assert project.operations["Copy"].steps[0].kind == "activity"


def test_an_override_by_place_changes_only_that_place(export):
    with Harmony(
        project=load_project(export, overrides={"Again, step 2": {"filename": "b.txt"}}), agents=1
    ) as jitterbit:
        jitterbit.mock("Fetch", "x")
        jitterbit.run("Copy")

        assert list(jitterbit.run("Again").agent.files) == ["a.txt", "b.txt"]


def test_only_an_activity_takes_an_override_by_place(export):
    with pytest.raises(UnknownNameError, match="'Again, step 1' is <script 'Peek'>, and only an activity"):
        load_project(export, overrides={"Again, step 1": {"filename": "b.txt"}})


@pytest.fixture
def jitterbit_project():
    project = Project()
    count = project.script("Count", "$n = $n + 1")
    child = project.operation("Child", count, schedule=Schedule(at="10:00"))
    project.operation(
        "Main", count, Invoke(child), count, Invoke("Child", raise_error=True), on_success=child
    )
    project.email("Alert", "ops@example.com")
    return project


def test_a_place_that_shares_its_step_is_replaced_alone(jitterbit):
    jitterbit.project.replace("Main, step 3", "$n = $n + 100")

    assert jitterbit.run("Main").variables["n"] == 104


def test_what_was_set_up_before_follows_the_replacement(jitterbit):
    child = jitterbit.project.operations["Child"]
    jitterbit.enable_schedules()
    clock = jitterbit.mock("Now", "noon", operation=child)

    jitterbit.project.replace("Count", "$n = $n + 10")
    jitterbit.project.replace("Child, step 1", "$time = Now()")
    jitterbit.clock.advance(hours=2)

    assert jitterbit.runs[0].variables == {"time": "noon"}
    assert jitterbit.run(child)[child].variables == {"time": "noon"}
    assert jitterbit.run("Main").variables == {"n": 20, "time": "noon"}
    assert clock.call_count == 5


def test_a_mock_made_before_the_replacement_still_applies(jitterbit):
    child = jitterbit.mock("Child")
    jitterbit.project.replace("Count", "$n = 1")

    jitterbit.run("Main")

    assert child.call_count == 3


def test_a_mock_by_place_stands_in_only_there(jitterbit):
    third = jitterbit.mock("Main, step 3")

    assert jitterbit.run("Main").variables["n"] == 4
    third.assert_called_once()


def test_the_mock_of_an_invoke_step_keeps_its_options(jitterbit):
    jitterbit.mock("Main, step 4", side_effect=OperationError("Down"))

    run = jitterbit.run("Main")

    assert (run.status, run.variables["n"]) == ("Error", 3)


@pytest.mark.parametrize(
    ("name", "error", "message"),
    [
        ("Main, step 5", UnknownNameError, "(?s)'Main' has no step 5.*Main, step 1: <script 'Count'>"),
        ("Cuont", UnknownNameError, "Did you mean 'Count'"),
        ("Child", TypeError, "'Child' is an operation, and only a step can be replaced"),
        ("Alert", TypeError, "only project.email"),
    ],
)
def test_what_cannot_be_replaced_is_refused(jitterbit, name, error, message):
    with pytest.raises(error, match=message):
        jitterbit.project.replace(name, "1;")
