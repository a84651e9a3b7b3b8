"""Invoke Operation and e-mail actions, read by their structure."""

import pytest

from pytest_jitterbit import Invoke
from pytest_jitterbit.errors import UnsupportedError
from tests.support.integration_studio import component, load_components, operation
from tests.support.studio_forms import Choice, Odd, Plain

BILL = operation("Bill", ("charge", 400)) | {"id": "op-2"}
CHARGE = component(400, "Charge", scriptBody='<trans>RaiseError("No")</trans>')
OPTIONS = [{}, {"asynchronous": True}, {"raise_error": True}, {"cancel_chain": True}]


def labelled(shape, asynchronous=False, raise_error=False, cancel_chain=False):
    run_types = ["Synchronously", "Asynchronously"]
    answers = {
        "Operation": "op-2",
        "Run type": Choice(run_types.pop(asynchronous), tuple(run_types)),
        "Raise error if operation fails": raise_error,
        "Cancel operation chain if operation fails": cancel_chain,
    }
    return {"properties": shape.form(answers)}


def keyed(asynchronous=False, raise_error=False, cancel_chain=False):
    keys = {"raiseErrorOnFailure": raise_error, "cancel_operation_chain": cancel_chain}
    return {"operationId": "op-2", "operationName": "Bill", "runSynchronously": not asynchronous, **keys}


def nested(asynchronous=False, raise_error=False, cancel_chain=False):
    config = {
        "target": {"id": "op-2", "type": 200, "name": "Bill, as it once was"},
        "runType": "ASYNC" if asynchronous else "SYNC",
        "errorHandling": {"raise": str(raise_error).lower(), "cancelChain": {"enabled": cancel_chain}},
    }
    return {"toolType": "invokeOperation", "config": config, "retries": 0}


def listed(asynchronous=False, raise_error=False, cancel_chain=False):
    handling = ["RAISE_ERROR"] * raise_error + ["CANCEL_CHAIN"] * cancel_chain
    return {
        "options": {"operation": "<TAG>operation:Bill</TAG>", "isAsync": asynchronous, "onError": handling}
    }


SHAPES = [
    lambda **keys: labelled(Plain(), **keys),
    lambda **keys: labelled(Odd(), **keys),
    keyed,
    nested,
    listed,
]


def with_tool(settings, code=1500, **keys):
    return operation("Close", ("call", code), **keys), component(code, "Call", **settings), BILL, CHARGE


def first_step(folder, *components):
    return load_components(folder, *components).operations["Close"].steps[0]


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("stored", SHAPES)
def test_invoke_operation_is_read_from_any_shape(tmp_path, stored, options):
    assert first_step(tmp_path, *with_tool(stored(**options))) == Invoke("Bill", **options)


@pytest.mark.parametrize(
    ("code", "keys"),
    [
        (77, {}),
        (400, {}),
        (500, {"adapterId": "tools", "functionName": "invokeOperation", "polarity": "neutral"}),
    ],
)
def test_its_type_code_does_not_matter(tmp_path, code, keys):
    assert first_step(tmp_path, *with_tool(keyed(True) | keys, code)) == Invoke("Bill", asynchronous=True)


@pytest.mark.parametrize(
    "step", [{"type": 9, "operationId": "op-2"}, {"id": "op-2", "type": 200}, {"id": "call", "type": 9}]
)
def test_its_settings_may_be_in_the_operations_step(tmp_path, step):
    close = component(200, "Close", steps=[step | {"raiseError": True}])
    tool = component(9, "Call", operation={"id": "op-2"})
    assert first_step(tmp_path, close, tool, BILL) == Invoke("Bill", raise_error=True)


def test_the_error_options_of_an_asynchronous_run_are_left_over(tmp_path):
    assert first_step(tmp_path, *with_tool(keyed(True, True, True))) == Invoke("Bill", asynchronous=True)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        *[(stored() | {"repeat": 3}, "nothing explains its setting 'repeat'") for stored in SHAPES],
        ({"operationId": "op-2", "runType": 0}, "'runType'"),
        ({"operationId": "op-2", "executionType": 1}, "'executionType'"),
        ({"operationId": "op-2", "blocking": False}, "'blocking'"),
        (keyed() | {"continueOnError": False}, "'continueOnError'"),
        (keyed() | {"doNotRaiseError": True}, "'doNotRaiseError'"),
        (keyed() | {"async": True}, "'async'"),
        (keyed() | {"toolType": "loop"}, "'toolType'"),
        (keyed() | {"else": "close"}, "several components"),
        ({"branches": [{"field": "total", "operator": ">", "operationId": "op-2"}]}, "'branches.field'"),
        ({"operationId": "gone"}, "its type code, 1500, isn't known"),
    ],
)
def test_a_tool_with_anything_else_stops_the_run(studio, settings, reason):
    with pytest.raises(UnsupportedError, match=reason):
        studio(*with_tool(settings)).run("Close")


@pytest.fixture
def jitterbit_project(tmp_path, options):
    """Close puts a long text in a Variable endpoint and invokes Bill, which reads it and fails."""
    shape = Plain()
    variable = shape.endpoint("Payload", "Variable", {"Variable Name": "payload"})
    following = [{"outcomeType": 100, "operationId": "next"}]
    return load_components(
        tmp_path,
        operation("Close", ("fill", 400), ("put", 500), ("call", 9), outcomes=following),
        operation("Bill", ("get", 500), ("charge", 400)) | {"id": "op-2"},
        operation("Next"),
        component(400, "Fill", scriptBody='<trans>LPad("", 8000)</trans>'),
        component(9, "Call", **nested(**options)),
        shape.activity("Put", variable, "Write", "target"),
        shape.activity("Get", variable, "Read", "source"),
        variable,
        CHARGE,
    )


@pytest.mark.parametrize(
    "options",
    [
        pytest.param({}, marks=pytest.mark.jitterbit_affinity("Close", "Bill")),
        pytest.param({"asynchronous": True}, marks=pytest.mark.jitterbit_truncation("payload", kept=7168)),
        pytest.param(
            {"raise_error": True}, marks=pytest.mark.jitterbit_outcome("Close", "Error", finished=False)
        ),
        pytest.param(
            {"cancel_chain": True},
            marks=pytest.mark.jitterbit_outcome("Close", finished=True, on_success=False),
        ),
    ],
)
@pytest.mark.filterwarnings("ignore::pytest_jitterbit.HazardWarning")
def test_the_three_markers_judge_it_as_in_python(jitterbit):
    jitterbit.run("Close")


def test_it_is_replaced_by_its_name(studio):
    jitterbit = studio(*with_tool(keyed(raise_error=True)))
    jitterbit.project.replace("Call", Invoke("Bill"))
    assert jitterbit.project.operations["Close"].steps == (Invoke("Bill"),)


ALERT = component(1200, "Alert", to="team@example.com", subject="Failed")


@pytest.mark.parametrize(
    ("outcome", "names"),
    [
        ({"outcomeType": 200, "emailId": "alert", "id": "1"}, ["Load"]),
        ({"outcomeType": "ON_FAIL", "actionType": 2, "target": {"id": "alert", "type": 1200}}, ["Load"]),
        ({"outcomeType": 200, "operationId": "next", "notifications": ["alert"]}, ["Load", "Next"]),
    ],
)
def test_an_action_that_refers_to_an_email_sends_it(studio, outcome, names):
    jitterbit = studio(
        operation("Load", ("charge", 400), outcomes=[outcome]), operation("Next"), CHARGE, ALERT
    )

    assert jitterbit.run("Load").names == names
    assert [email.subject for email in jitterbit.outbox] == ["Failed"]


@pytest.mark.parametrize(
    ("outcome", "reason"),
    [
        ({"emailId": "alert", "delay": 5}, "nothing explains its setting 'delay'"),
        ({"emailId": "gone"}, "isn't known what this action runs"),
        ({"operationId": "load", "emailId": "gone"}, "nothing explains its setting 'emailId'"),
        ({"scriptId": "charge"}, "isn't known what this action runs"),
    ],
)
def test_an_action_with_anything_else_stops_the_run(studio, outcome, reason):
    with pytest.raises(UnsupportedError, match=reason):
        studio(operation("Load", outcomes=[{"outcomeType": 100, **outcome}]), CHARGE, ALERT).run("Load")
