"""What Design Studio's wizards write into the transformations that they make."""

import pytest
import yaml  # noqa: F401  (its C parser breaks if pytester unloads it after an inner run)

from .test_exports import UPSERT, add_upsert, connector  # noqa: F401

ORG_ID = "0a1b2c3d-1111-4222-8333-444455556666"
HEADER = "root$transaction.header$"
SESSION = f"{HEADER}SessionHeader$sessionId$"
RESULT = "root$transaction.response$body$upsertResponse$result."
RETRIES = """$jitterbit.web_service_call.number_of_retries = 3;
$jitterbit.web_service_call.retry_wait_seconds = 30;
true"""
LOG = f"""If({RESULT}success$ == false,
    WriteToOperationLog(SumString({RESULT}errors#.message$, ". ", false)))"""


def signed(code):
    return f"\n// This mapping is part of a Salesforce wizard.\n// Leave it alone.\n{code}\n"


@pytest.fixture
def push(export, connector):  # noqa: F811
    add_upsert(export, connector, {SESSION: signed(f'Get("__Salesforce.SessionID.{ORG_ID}")')})


@pytest.mark.parametrize("is_mocked", [False, True])
def test_no_test_supplies_the_session_or_sees_its_id(push, deploy, is_mocked):
    jitterbit = deploy()
    if is_mocked:
        jitterbit.mock("Save", [{"success": True}])
    else:
        jitterbit.salesforce()

    run = jitterbit.run("Push", {"rows": "a,\n"})

    assert run.status == "Success"
    assert "__salesforce" not in f"{jitterbit.effects} {list(run.variables)}".lower()
    assert not [each for each in jitterbit.project.components.all_scripts() if ORG_ID in each.source]


def test_the_generator_supplies_no_session(push, export, pytester):
    pytester.runpytest(f"--jitterbit-project={export.save()}", "--jitterbit-generate=suite")

    [written] = pytester.path.glob("suite/test_*.yaml")
    assert "Push" in written.read_text()
    assert "__salesforce" not in written.read_text().lower()


def test_a_case_that_gives_the_session_still_passes(push, export, pytester):
    variables = f'{{rows: "a,", __salesforce.sessionid.{ORG_ID}: s}}'
    given = f"{{variables: {variables}, salesforce: {{records: {{}}}}}}"
    case = f"{{given: {given}, run: Push, expect: {{status: Success}}}}"
    (pytester.path / "test_push.jitterbit.yaml").write_text(f"cases: {{push: {case}}}")

    pytester.runpytest(f"--jitterbit-project={export.save()}").assert_outcomes(passed=1)


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        (SESSION, signed(f'Get("__Salesforce.SessionID.{ORG_ID}")'), True),
        (f"{HEADER}MruHeader$updateMru$", signed("false"), True),
        ("root$transaction./PRECONDITION/", signed(RETRIES), True),
        ("response", signed(LOG), True),
        (f"{HEADER}MruHeader$updateMru$", "false", False),
        (f"{HEADER}AllOrNoneHeader$allOrNone$", signed("true"), False),
        ("root$transaction./PRECONDITION/", signed(RETRIES.replace("3;", "5;")), False),
        ("response", signed(f"$failed++; {LOG}"), False),
        (f"{UPSERT}externalIDFieldName$", signed('"Id"'), False),
        (f"{UPSERT}Account.OnHold__c$", signed("false"), False),
    ],
)
def test_only_what_the_user_left_alone_is_boilerplate(export, path, code, expected):
    export.transformation("Request", {path: code}, target_type_id=12)

    [script] = export.load().components.find("Request").scripts

    assert script.is_boilerplate is expected
