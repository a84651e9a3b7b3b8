"""Operations that Design Studio's Salesforce wizards make, run with mocks."""

import pytest

from pytest_jitterbit import Status
from pytest_jitterbit.analysis.references import reached
from pytest_jitterbit.errors import UnsupportedError
from tests.support.design_studio import long_text, step

BUILT_IN = step("TRANSFORMATION", "735d2200-fbcd-4502-8cb6-981ecc50cb0f")
UPSERT = "root$transaction.body$upsert$Account."
RESULT = "root$transaction.response$body$upsertResponse$result."
TAKEN = {"id": "001", "success": True}
REFUSED = {"success": False, "errors": [{"statusCode": "DUPLICATE_VALUE", "message": "Code is taken"}]}


def add_upsert(export, *after, source=None, name="Push", wizard=None, **options):
    save = export.entity("SalesforceUpsert", f"Save for {name}", **wizard or {})
    rules = {f"[{UPSERT}]": "[]", f"{UPSERT}Code__c$": "code"}
    request = export.transformation(
        f"{name} request", rules, source=export.document("code"), target_type_id=12
    )
    source = source or export.source("Rows", "GlobalData", locator="rows")
    call = step("WEBSERVICECALL", "shared")
    export.operation(name, source, request, call, *after, salesforce_wizard_guid=save, **options)


def add_response(export, text):
    field = '<Field name="outcome" type="String" required="1"/>'
    layout = export.document(field, '<Field name="unused" required="1"/>', salesforce_wizard_object=1)
    rules = {"[]": f"[{RESULT}]", "outcome": text}
    return export.transformation("Outcome", rules, target=layout, source_type_id=14)


def counts(run):
    return [run.variables[f"jitterbit.sfdc.{word}_record_count"] for word in ("success", "failure")]


@pytest.mark.parametrize("response", [BUILT_IN, '<TRANSFORMATION contentId="other" readOnly="true"/>'])
def test_the_built_in_response_logs_refused_records(export, deploy, response):
    add_upsert(export, response, "<TARGET/>")
    jitterbit = deploy()
    jitterbit.mock("Save for Push", side_effect=[[TAKEN, TAKEN], [TAKEN, REFUSED]])

    good, bad = (jitterbit.run("Push", {"rows": "a\nb\n"}) for _ in range(2))

    assert (good.status, counts(good)) == (Status.SUCCESS, [2, 0])
    assert (bad.status, counts(bad)) == (Status.SUCCESS_WITH_WARNING, [1, 1])
    assert bad.log == ["Salesforce refused record 2: DUPLICATE_VALUE: Code is taken"]


def test_a_raw_reply_is_counted_too(export, deploy):
    add_upsert(export, BUILT_IN)
    jitterbit = deploy()
    refused = "<result><errors><message>Locked</message></errors><success>false</success></result>"
    taken = "<result><success>true</success></result>"
    jitterbit.mock("Save for Push", f"<upsertResponse>{refused}{taken}</upsertResponse>")

    run = jitterbit.run("Push", {"rows": "a\nb\n"})

    assert (counts(run), run.log) == ([1, 1], ["Salesforce refused record 1: Locked"])


def test_what_the_built_in_response_writes_is_not_guessed(export, deploy):
    add_upsert(export, BUILT_IN, export.target("Out", file_name="out.txt"))
    jitterbit = deploy()
    jitterbit.mock("Save for Push", [TAKEN])
    with pytest.raises(UnsupportedError, match="'Push, step 4' can't be run because .* built into"):
        jitterbit.run("Push", {"rows": "a\n"})


def test_each_chunk_has_its_own_request_beside_its_response(export, deploy):
    code = "FindByPos(SourceInstanceCount(), root$transaction.request$body$upsert$Account#.Code__c$)"
    response = add_response(export, f'If({RESULT}success$, "", {code})')
    add_upsert(export, response, export.target("Out", "GlobalData", locator="out"), chunk_size=2)
    jitterbit = deploy()
    jitterbit.mock("Save for Push", side_effect=[[TAKEN, REFUSED], [REFUSED]])

    run = jitterbit.run("Push", {"rows": "a\nb\nc\n"})

    assert (run.variables["out"], counts(run)) == (",\nb,\nc,\n", [1, 2])


def test_the_rest_of_the_request_is_not_guessed(export, deploy):
    add_upsert(export, add_response(export, "root$transaction.request$body$upsert$externalIDFieldName$"))
    jitterbit = deploy()
    jitterbit.mock("Save for Push", [TAKEN])
    with pytest.raises(UnsupportedError, match="externalIDFieldName.* is in the request"):
        jitterbit.run("Push", {"rows": "a\n"})


def test_refused_records_send_the_failure_email(export, deploy):
    alert = export.entity("EmailMessage", "Alert", send_to="a@example.com", subject="Refused: [note]")
    add_upsert(
        export, BUILT_IN, export.script("Note", '$note = "late"'), **{"target_records_email.failure": alert}
    )
    jitterbit = deploy()
    jitterbit.mock("Save for Push", side_effect=[[TAKEN], [TAKEN, REFUSED]])

    jitterbit.run("Push", {"rows": "a\n"})
    assert not jitterbit.outbox
    jitterbit.run("Push", {"rows": "a\nb\n"})
    [sent] = jitterbit.outbox
    assert sent.subject == "Refused: late"
    assert sent.attachments == {"failure.csv": b'"Code__c","Error"\n"b","DUPLICATE_VALUE: Code is taken"\n'}


def test_a_failure_email_that_was_left_out_can_be_dropped(export, deploy):
    add_upsert(export, BUILT_IN, **{"target_records_email.failure": "gone"})
    bare, dropped = deploy(), deploy(overrides={"Save for Push": {"failure_email": ""}})
    for jitterbit in (bare, dropped):
        jitterbit.mock("Save for Push", [REFUSED])

    with pytest.raises(UnsupportedError, match='"Save for Push": {"failure_email": ""}'):
        bare.run("Push", {"rows": "a\n"})
    assert dropped.run("Push", {"rows": "a\n"}).status == Status.SUCCESS_WITH_WARNING


def test_each_wizard_says_where_the_records_of_a_shared_file_start(export, deploy):
    source = export.source("Rows", file_name="rows.csv")
    add_upsert(export, source=source, name="All")
    add_upsert(export, source=source, name="Later", wizard={"source_file_has_header": 1, "start_at_row": 2})
    jitterbit = deploy()
    jitterbit.agents.write("rows.csv", "code\na\nb\n")

    for name, codes in (("Later", ["b"]), ("All", ["code", "a", "b"])):
        save = jitterbit.mock(f"Save for {name}", [])
        jitterbit.run(name)
        save.assert_called_once_with([{"Code__c": code} for code in codes])


def test_a_query_counts_its_records(export, deploy):
    query = export.entity("SalesforceQuery", "Accounts", long_text("query_string", "SELECT Id FROM Account"))
    export.operation("Pull", step("WEBSERVICECALL", "shared"), salesforce_wizard_guid=query)
    jitterbit = deploy()
    jitterbit.mock("Accounts", [{"Id": "1"}, {"Id": "2"}])

    assert jitterbit.run("Pull").variables["jitterbit.sfdc.query.record_count"] == 2


def test_a_bulk_query_writes_the_selected_fields_as_csv(export, deploy):
    soql = "SELECT Id, name,\nAccount.Name, Active__c FROM Contact"
    query = export.entity(
        "SalesforceBulkLoad", "Contacts", action="QUERY", file_encoding="UTF-8", query_string=soql
    )
    target = export.target("Out", file_name="out.csv")
    export.operation("Extract", step("BULK_LOAD", query), target, salesforce_wizard_guid=query)
    jitterbit = deploy()
    first = {"Id": "1", "Name": 'Å "B"', "Account": {"Name": "Fjord"}, "Active__c": True, "Phone": "5"}
    mock = jitterbit.mock("Contacts", [first, {"Id": "2", "Account": None}])

    run = jitterbit.run("Extract")

    mock.assert_called_once_with(soql)
    assert run.agent.files["out.csv"].decode().splitlines() == [
        '"Id","name","Account.Name","Active__c"',
        '"1","Å ""B""","Fjord","true"',
        '"2","","",""',
    ]
    assert run.variables["jitterbit.sfdc.query.record_count"] == 2


def add_bulk_load(export, positions="2,0"):
    fields = "Name&STRING&STRING&0|Old_Id__c&STRING&STRING&0"
    columns = {"source_column_indices": positions, "target_fields": fields, "start_at_row": 1}
    load = export.entity("SalesforceBulkLoad", "Accounts", action="UPSERT", **columns)
    source = export.source("Rows", "GlobalData", locator="rows")
    export.operation("Load", source, step("BULK_LOAD", load), salesforce_wizard_guid=load)


def test_a_bulk_load_sends_its_columns_as_fields(export, deploy):
    add_bulk_load(export)
    jitterbit = deploy()
    mock = jitterbit.mock("Accounts", [TAKEN, REFUSED])

    run = jitterbit.run("Load", {"rows": 'Id,City,Name\n1,Oslo,"Fjord, Ltd"\n2,,Bay\n'})

    mock.assert_called_once_with(
        [{"Name": "Fjord, Ltd", "Old_Id__c": "1"}, {"Name": "Bay", "Old_Id__c": "2"}]
    )
    assert (run.status, counts(run)) == (Status.SUCCESS_WITH_WARNING, [1, 1])


@pytest.mark.parametrize(
    ("positions", "cause"), [("5,0", "reads column 6 .* has only 3"), ("0", "don't match their fields")]
)
def test_a_bulk_load_whose_columns_do_not_fit(export, deploy, positions, cause):
    add_bulk_load(export, positions)
    jitterbit = deploy()
    jitterbit.mock("Accounts", [])
    with pytest.raises(UnsupportedError, match=cause):
        jitterbit.run("Load", {"rows": "Id,City,Name\n1,Oslo,Fjord\n"})


def test_the_failure_email_is_a_part_of_its_operation(export, deploy):
    alert = export.entity("EmailMessage", "Alert", send_to="a@example.com")
    add_upsert(export, BUILT_IN, **{"target_records_email.failure": alert})
    project = deploy().project
    assert project.components.find("Alert") in reached(project, project.operations["Push"].steps)
