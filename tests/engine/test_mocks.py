"""`jitterbit.mock`."""

from datetime import timedelta

import pytest

from pytest_jitterbit import (
    Harmony,
    Invoke,
    OperationError,
    Project,
    Status,
    UnknownNameError,
    UnsupportedError,
)
from pytest_jitterbit.model.components import Operation, Script, Unsupported

FAIL = 'RaiseError("the real one ran");'


def test_a_mocked_operation_succeeds_and_fires_its_actions(org, project):
    project.operation("A", FAIL, on_success=project.operation("Next", "$seen = $id;"))
    mock = org.mock("A", duration=90, sets={"id": 7})

    run = org.run("A")

    mock.assert_called_once_with()
    assert (run.status, run.variables["seen"]) == (Status.SUCCESS, 7)
    assert run["A"].ended - run["A"].started == timedelta(seconds=90)


def test_an_operation_error_is_a_platform_failure(org, project):
    project.operation("A", "1;", on_fail=project.operation("Alert", "1;"))
    org.mock("A", side_effect=[OperationError("down"), None], sets={"id": 7})

    first, second = org.run("A"), org.run("A")

    assert (first.error, first.names, "id" in first.variables) == ("down", ["A", "Alert"], False)
    assert (second.error, second.names, "id" in second.variables) == (None, ["A"], True)


def test_a_slow_mock_times_out(org, project):
    org.mock(project.operation("A", "1;"), duration=7200)

    assert org.run("A").status == Status.CANCELED


def test_a_mocked_script_or_function_gets_plain_arguments(org, project):
    script = org.mock(project.script("Lookup", FAIL).tag, return_value=5)
    known, unknown = org.mock("GUID", "id"), org.mock("VendorHash", side_effect=str.upper)

    value = org.evaluate('RunScript("<TAG>script:Lookup</TAG>", {1, "a"}) + guid() + VendorHash("x")')

    assert value == "5idX"
    script.assert_called_once_with([1, "a"])
    assert (known.call_count, unknown.call_count) == (1, 1)


def test_eval_catches_a_mocks_operation_error_only(org):
    org.mock("GUID", side_effect=[OperationError("down"), ValueError("bug")])

    assert org.evaluate("Eval(GUID(), GetLastError())") == "down"
    with pytest.raises(ValueError, match="bug"):
        org.evaluate("Eval(GUID(), GetLastError())")


def test_a_connector_asks_for_its_mock_and_exchanges_records(org, project):
    crm = project.connector("CRM")
    project.operation("A", crm.query("WHERE id = [id]"), crm.call("Upsert"))
    with pytest.raises(UnsupportedError, match=r"jitterbit.mock\(.Query., kind="):
        org.run("A")

    query, upsert = org.mock("Query", {"Id": 1}), org.mock("Upsert")
    org.run("A", {"id": 1})

    query.assert_called_once_with("WHERE id = 1")
    upsert.assert_called_once_with([{"Id": 1}])


def test_mocked_files_and_transformations_touch_no_disk(org, project, temp):
    upper = project.transformation("Upper", source="json", target="json", mappings={"json$a$": FAIL})
    project.operation("A", temp.read("a"), upper, temp.write("b"))
    org.mock("Read", "rows")
    org.mock("Upper", side_effect=str.upper)
    write = org.mock("Write")

    run = org.run("A")

    write.assert_called_once_with("ROWS")
    assert run.agent.files == {}


@pytest.mark.parametrize("by_name", [True, False])
def test_mocking_an_endpoint_covers_its_activities(org, temp, run_steps, by_name):
    write = temp.write("a")
    mock = org.mock("Temp" if by_name else temp)

    assert run_steps('"x"', write).agent.files == {}
    mock.assert_called_once_with("x")


def test_a_mocked_email_is_not_sent(org, project, run_steps):
    mock = org.mock(project.email("Mail", "ops@example.com"))

    run_steps("1;", on_success="Mail")

    assert (mock.call_count, org.outbox) == (1, [])


@pytest.mark.parametrize("target", ["Child", "Helper", "GUID"])
def test_operation_confines_a_mock(org, project, target):
    project.operation("Child", "1;")
    project.script("Helper", "1;")
    for name in "AB":
        project.operation(name, Invoke("Child"), 'RunScript("<TAG>script:Helper</TAG>"); GUID();')
    only_a, elsewhere = org.mock(target, operation="A"), org.mock(target)

    for name in "ABB":
        org.run(name)

    assert (only_a.call_count, elsewhere.call_count) == (1, 2)


def test_an_ambiguous_name_lists_the_choices_and_can_be_narrowed(org, project):
    project.operation("Load", project.script("Load", FAIL))
    with pytest.raises(UnknownNameError, match=r"(?s)ambiguous.*Scripts/Load.*Operations/Load"):
        org.mock("Load")

    script = org.mock("Load", kind="script")

    assert (org.run("Load").status, script.call_count) == (Status.SUCCESS, 1)


@pytest.mark.parametrize("field", ["on_success", "unknown_actions"])
def test_a_mock_stands_in_for_an_action_that_an_export_lacks(org, project, field):
    action = project.add(Unsupported("Mail", "the export doesn't hold it"))
    project.add(Operation("A", (Script("step", "1;"),), **{field: (action,)}))
    with pytest.raises(UnsupportedError, match="The action 'Mail' of 'A' can't be run"):
        org.run("A")

    mock = org.mock("Mail")

    assert (org.run("A").status, mock.call_count) == (Status.SUCCESS, 1)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"name": "Lood"}, UnknownNameError, "Did you mean 'Load'"),
        ({"name": "Load", "kind": "opration"}, UnknownNameError, "Did you mean 'operation'"),
        ({"name": "GUID", "operation": "Lood"}, UnknownNameError, "Did you mean 'Load'"),
        ({"name": "Load", "return_value": False}, ValueError, "side_effect=OperationError"),
        ({"name": "If"}, ValueError, "control flow"),
        ({"name": Invoke("Load")}, TypeError, "takes a component or its name"),
        ({"name": Project().operation("Load", "1;")}, UnknownNameError, "isn't part of a deployed project"),
    ],
)
def test_a_mock_that_could_have_no_effect_is_refused(org, project, arguments, error, message):
    project.operation("Load", "1;")

    with pytest.raises(error, match=message):
        org.mock(**arguments)


def test_an_unknown_name_that_no_script_calls_fails_the_test():
    with pytest.raises(UnknownNameError, match="named no component"), Harmony() as org:
        org.mock("Zebra")


@pytest.mark.parametrize("value", [Status.ERROR, "Error", OperationError("down"), OperationError])
def test_a_failure_given_as_a_return_value(jitterbit, value):
    jitterbit.project.operation("Child", "1")
    with pytest.raises(ValueError, match="side_effect="):
        jitterbit.mock("Child", value)


def test_a_mock_limited_to_an_operation_that_does_not_use_it():
    with pytest.raises(UnknownNameError, match="limited to 'Main'.*'Child' did"), Harmony() as jitterbit:
        write = jitterbit.project.ftp("F").write("a")
        jitterbit.project.operation("Child", write)
        jitterbit.project.operation("Main", Invoke("Child"))
        jitterbit.mock(write, operation="Main")
        jitterbit.run("Main")


@pytest.mark.parametrize("route", ["step", "mapping", "script"])
def test_a_mock_limited_to_an_operation_that_could_have_used_it(jitterbit, route):
    project = jitterbit.project
    project.script("Notify", "1")
    project.script("Outer", 'RunScript("Outer"); RunScript("Notify")')
    mapper = project.transformation("Shape", target="csv", mappings={"a": 'RunScript("Notify")'})
    project.operation("Main", 'RaiseError("early")', 'RunScript("Outer")' if route == "script" else mapper)
    project.operation("Other", mapper)
    mock = jitterbit.mock("Shape" if route == "step" else "Notify", operation="Main")

    assert [jitterbit.run(name).status for name in ("Main", "Other")] == ["Error", "Success"]
    mock.assert_not_called()


def test_a_misspelt_function_mock():
    with pytest.raises(UnknownNameError, match="Did you mean 'SendEmail'"), Harmony() as jitterbit:
        jitterbit.mock("SendEmial", kind="function")


def test_a_mock_of_a_function_that_only_an_unused_script_calls(jitterbit):
    jitterbit.project.script("Unused", "Newfangled()")
    jitterbit.mock("Newfangled").assert_not_called()


def test_a_mock_finds_its_names_in_the_project_given(jitterbit):
    other = jitterbit.deploy(Project("Other"))
    for project in jitterbit.projects:
        project.operation("A", 'RaiseError("real")')
    jitterbit.mock("A", project="Other", duration=timedelta(minutes=1))
    assert (jitterbit.run("A").status, jitterbit.run("A", project=other).status) == ("Error", "Success")
    assert jitterbit.clock.now.minute == 1


@pytest.mark.parametrize("name", ["If", "SortArray", "set", "AddToDict"])
def test_a_function_that_no_mock_can_reach(jitterbit, name):
    with pytest.raises(ValueError, match="can't be mocked"):
        jitterbit.mock(name)
