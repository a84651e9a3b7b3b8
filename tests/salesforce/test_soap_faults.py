"""The status SOAP Fault, and the action On SOAP Fault."""

import pytest
import yaml  # noqa: F401  (its C parser breaks if pytester unloads it after an inner run)

from pytest_jitterbit import OperationError, ReplyError, SoapFault, Status

from .test_exports import add_upsert, connector  # noqa: F401

SOAP_11 = """<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body><s:Fault>
<faultcode>sf:LOCKED</faultcode><faultstring>A &amp; B</faultstring></s:Fault></s:Body></s:Envelope>"""
SOAP_12 = """<Fault xmlns="http://www.w3.org/2003/05/soap-envelope">
<Code><Value>sf:LOCKED</Value></Code><Reason><Text>A &amp; B</Text></Reason></Fault>"""


@pytest.fixture
def project(jitterbit):
    project = jitterbit.project
    project.operation("Handle", "$fault = $jitterbit.web_service.last_fault")
    project.operation("Alert", "$alerted = true")
    return project


@pytest.fixture(params=["web service", "Salesforce"])
def save(request, project):
    if request.param == "Salesforce":
        return project.salesforce("CRM").query("SELECT Id FROM Lead", name="Save")
    return project.connector("ERP").call("Save")


@pytest.mark.parametrize(
    "answer",
    [
        {"side_effect": SoapFault("sf:LOCKED", "A & B")},
        {"side_effect": ReplyError(500, SOAP_11)},
        {"return_value": SOAP_11},
        {"return_value": SOAP_12.encode()},
    ],
)
@pytest.mark.jitterbit_outcome("Send", "SOAP Fault", on_soap_fault=True, on_fail=False)
def test_a_fault_has_its_own_status_and_action(jitterbit, project, save, answer):
    project.operation("Send", '"<order/>"', save, on_fail="Alert", on_soap_fault="Handle")
    jitterbit.mock("Save", **answer)

    run = jitterbit.run("Send")

    assert (run.status, run.error) == (Status.SOAP_FAULT, "sf:LOCKED: A & B")
    assert run.variables["jitterbit.web_service_call.status_code"] == 500
    fault = run.variables["fault"]
    assert fault.startswith("<root><transaction><") and "A &amp; B" in fault and "Envelope" not in fault


@pytest.mark.parametrize("error", [OperationError("Down"), ReplyError(503, "<p>Fault in the proxy</p>")])
@pytest.mark.jitterbit_outcome("Send", "Error", on_soap_fault=False, on_fail=True)
def test_any_other_failure_is_an_error(jitterbit, project, save, error):
    project.operation("Send", '"<order/>"', save, on_fail="Alert", on_soap_fault="Handle")
    jitterbit.mock("Save", side_effect=error)

    jitterbit.run("Send")


def test_only_a_5xx_is_kept(jitterbit, project, save):
    project.operation("Send", '"<order/>"', save, on_soap_fault="Handle")
    jitterbit.mock("Save", side_effect=ReplyError(400, SOAP_12))

    run = jitterbit.run("Send")

    assert (run.status, run.variables["fault"]) == ("SOAP Fault", None)


@pytest.mark.jitterbit_outcome("Send", "SOAP Fault", on_fail=True)
def test_a_fault_counts_as_a_failure(jitterbit, project, save):
    project.operation("Send", '"<order/>"', save, on_fail="Alert")
    project.operation("Main", '$ok = RunOperation("<TAG>operation:Send</TAG>"); $why = GetLastError()')
    jitterbit.mock("Save", side_effect=SoapFault("Server"))

    run = jitterbit.run("Main")

    assert (run.variables["ok"], run.variables["why"]) == (False, "Server")


def test_too_many_records_are_a_fault(jitterbit, project):
    insert = project.salesforce("CRM").insert("Lead")
    project.operation("Send", lambda context: [{"Company": "A"}] * 201, insert, on_soap_fault="Handle")
    jitterbit.salesforce()

    run = jitterbit.run("Send")

    assert run.status == "SOAP Fault"
    assert "<faultcode>EXCEEDED_ID_LIMIT</faultcode>" in run.variables["fault"]


def test_in_a_case_file_for_an_export(export, connector, pytester):  # noqa: F811
    add_upsert(export, connector, {})
    export.operation("Handle", export.script("Note", "$handled = true"))
    (pytester.path / "test_push.jitterbit.yaml").write_text("""
given: {overrides: {Push: {on_soap_fault: Handle}}}
cases:
  a session that has expired:
    given:
      variables: {rows: "a,"}
      mocks: {Save: {soap_fault: INVALID_SESSION_ID}}
    run: Push
    expect:
      status: SOAP Fault
      outcome: {operation: Push, on_soap_fault: true, error: INVALID_SESSION_ID}
""")

    pytester.runpytest(f"--jitterbit-project={export.save()}").assert_outcomes(passed=1)
