"""Operations that are described in Python, run against an org and against mocks."""

from datetime import date

import pytest

from pytest_jitterbit import (
    Chunking,
    Csv,
    OperationError,
    ScriptError,
    Status,
    UnknownNameError,
    UnsupportedError,
    explore,
)


@pytest.fixture
def jitterbit(harmony):
    return harmony()


@pytest.fixture
def crm(jitterbit):
    return jitterbit.project.salesforce("CRM")


@pytest.fixture
def push(jitterbit):
    """Sends CSV rows of the given fields to a write."""

    def run(write, fields, rows, variables=None, **options):
        project, name = jitterbit.project, f"Push {len(jitterbit.runs)}"
        mappings = {field: field for field in fields.split()}
        step = project.transformation(
            f"{name} rows", source=Csv(*mappings), target="records", mappings=mappings
        )
        project.operation(name, project.variable_endpoint("rows").read(), step, write, **options)
        return jitterbit.run(name, {"rows": rows} | (variables or {}))

    return run


@pytest.fixture
def pull(jitterbit):
    """Maps a query's records to CSV."""

    def run(query, *scripts, variables=None):
        project, name = jitterbit.project, f"Pull {len(jitterbit.runs)}"
        mappings = {f"c{number}": script for number, script in enumerate(scripts)}
        step = project.transformation(f"{name} rows", source="records", target="csv", mappings=mappings)
        project.operation(name, query, step, project.variable_endpoint("out").write())
        return jitterbit.run(name, variables)

    return run


def counts(run):
    return [run.variables[f"jitterbit.sfdc.{word}_record_count"] for word in ("success", "failure")]


def test_each_write_changes_the_org(jitterbit, crm, push):
    org = jitterbit.salesforce()

    push(crm.insert("Account"), "Name Code__c", "Fjord,A1\nBay,B2\n")
    push(crm.upsert("Account", "Code__c"), "Name Code__c", "Fjord Ltd,a1\nCove,C3\n")
    fjord, bay, cove = (each["Id"] for each in org.records("Account"))
    push(crm.update("Account"), "Id Name", f"{cove},Cove Ltd\n")
    run = push(crm.delete("Account"), "Id", f"{bay}\nnone\n")

    assert org.query("SELECT Id, Name FROM Account") == [
        {"Id": fjord, "Name": "Fjord Ltd"},
        {"Id": cove, "Name": "Cove Ltd"},
    ]
    assert (run.status, counts(run)) == (Status.SUCCESS, [1, 1])


def test_a_query_gives_what_it_selects(jitterbit, crm, pull):
    org = jitterbit.salesforce(crm)
    [fjord] = org.add("Account", [{"Name": "Fjord"}])
    org.add(
        "Contact",
        [{"LastName": "Berg", "AccountId": fjord, "Birthdate": date(1990, 5, 1)}, {"LastName": "X"}],
    )
    query = crm.query(
        "SELECT lastname, Birthdate, CreatedDate, account.name FROM Contact WHERE LastName = '[who]'"
    )

    run = pull(query, "LastName", "Birthdate", "CreatedDate", "Account$Name$", variables={"who": "berg"})

    assert run.variables["out"] == "Berg,1990-05-01,2025-01-06T09:00:00.000Z,Fjord\n"
    assert (run.variables["jitterbit.sfdc.query.record_count"], run.hazards) == (1, [])


def test_a_count_has_a_size_and_no_records(jitterbit, crm, pull):
    jitterbit.salesforce().add("Lead", [{}, {}])
    run = pull(crm.query("SELECT COUNT() FROM Lead"), "queryResponse$result$size$")
    assert (run.variables["out"], run.hazards) == ("2\n", [])


@pytest.mark.parametrize("mocked", [False, True])
def test_a_field_that_isnt_selected_is_null(jitterbit, crm, pull, mocked):
    query, record = crm.query("SELECT Name, Owner.Alias FROM Account"), {"Name": "Fjord", "Phone": "5"}
    if mocked:
        jitterbit.mock(query, [record | {"Owner": {"Alias": "o", "Email": "o@example.com"}}])
    else:
        [owner] = jitterbit.salesforce().add("User", [{"Alias": "o", "Email": "o@example.com"}])
        jitterbit.salesforce().add("Account", [record | {"OwnerId": owner}])

    run = pull(query, "Name", "Phone", "Owner$Alias$", "Owner$Email$")

    assert run.variables["out"] == "Fjord,,o,\n"
    assert [(each.kind, each.message.split(",")[0]) for each in run.hazards] == [
        ("unselected-field", "A mapping reads Phone"),
        ("unselected-field", "A mapping reads Owner.Email"),
    ]


def test_a_mocks_records_are_trimmed_without_a_transformation(jitterbit, crm):
    query = crm.query("SELECT Name, (SELECT Email FROM Contacts) FROM Account")
    jitterbit.project.operation("Dump", query, jitterbit.project.variable_endpoint("out").write())
    jitterbit.mock(query, [{"name": "Fjord", "Fax": "6", "Contacts": [{"Email": "e", "Phone": "5"}]}])

    assert jitterbit.run("Dump").variables["out"] == '[{"name": "Fjord", "Contacts": [{"Email": "e"}]}]'


def test_a_mocks_field_names_ignore_case(jitterbit, crm, pull):
    query = crm.query("SELECT Name, Owner.Alias FROM Account")
    jitterbit.mock(query, [{"NAME": "a", "owner": {"alias": "x"}}, {"name": "b", "Owner": {"ALIAS": "y"}}])
    assert pull(query, "Name", "Owner$Alias$").variables["out"] == "a,x\nb,y\n"


@pytest.mark.parametrize(("given", "read"), [("Aliass", "Alias"), ("Alias", "Aliass")])
def test_a_slip_in_a_mock_or_a_mapping_still_stops_the_test(jitterbit, crm, pull, given, read):
    query = crm.query("SELECT Owner.Alias FROM Account")
    jitterbit.mock(query, [{"Owner": {given: "x"}}])
    with pytest.raises(ScriptError, match="seems misspelt"):
        pull(query, f"Owner${read}$")


def test_a_mock_wins_and_may_answer_any_query(jitterbit, crm, pull):
    query = crm.query("SELECT Type, COUNT(Id) n FROM Account GROUP BY ROLLUP(Type)")
    jitterbit.salesforce()
    with pytest.raises(UnsupportedError, match="doesn't support ROLLUP"):
        pull(query, "n")
    jitterbit.mock(query, [{"Type": "a", "n": 2}])
    assert pull(query, "n").variables["out"] == "2\n"


def test_an_empty_org_is_never_assumed(jitterbit, crm, pull):
    jitterbit.salesforce(jitterbit.project.salesforce("Other"))
    with pytest.raises(UnsupportedError, match=r"(?s)jitterbit.salesforce\('CRM'\).*jitterbit.mock\(.Query"):
        pull(crm.query("SELECT Id FROM Account"), "Id")


def test_finding_an_org(jitterbit):
    with pytest.raises(UnknownNameError, match="No project has a Salesforce endpoint"):
        jitterbit.salesforce()
    leads = jitterbit.project.salesforce("Old").query("SELECT Id FROM Lead", name="Leads")
    jitterbit.project.salesforce("New")
    jitterbit.salesforce("Old").add("Lead", [{}])

    sizes = [len(jitterbit.salesforce(each).records("Lead")) for each in ("Leads", leads, "New")]

    assert sizes == [1, 1, 0]
    with pytest.raises(
        UnknownNameError, match=r"(?s)several.*'Old' is the org of 'Leads'.*salesforce\('Old'\)"
    ):
        jitterbit.salesforce()
    with pytest.raises(UnknownNameError, match="Did you mean 'Leads'"):
        jitterbit.salesforce("Lead")


@pytest.mark.parametrize("mocked", [False, True])
def test_a_call_takes_200_records(jitterbit, crm, push, mocked):
    insert, org = crm.insert("Lead"), jitterbit.salesforce()
    if mocked:
        jitterbit.mock(insert, side_effect=lambda records: [{"success": True}] * len(records))
    rows = "".join(f"c{number}\n" for number in range(201))

    whole, chunked = push(insert, "Company", rows), push(insert, "Company", rows, chunking=Chunking(200))

    assert "EXCEEDED_ID_LIMIT" in whole.error
    assert counts(chunked) == [201, 0]
    assert [len(call["records"]) for call in jitterbit.effects["calls"]] == [200, 1]
    assert len(org.records("Lead")) == (0 if mocked else 201)


@pytest.mark.parametrize(("all_or_none", "saved"), [(False, 1), (True, 0)])
def test_refused_records(jitterbit, crm, push, all_or_none, saved):
    org = jitterbit.salesforce()
    org.reject("Lead", "REQUIRED_FIELD_MISSING: Company", where="Company = null")

    run = push(crm.insert("Lead", all_or_none=all_or_none), "Company Email", "Fjord,a\n,b\n")

    assert (counts(run), len(org.records("Lead"))) == ([saved, 2 - saved], saved)


@pytest.mark.parametrize("where", ["Name =", "Name = 'a' LIMIT 1"])
def test_a_bad_condition_is_refused_at_once(jitterbit, crm, where):
    with pytest.raises((ScriptError, ValueError), match="isn't valid|takes a condition"):
        jitterbit.salesforce().reject("Lead", "No", where=where)


@pytest.mark.parametrize(
    ("variables", "phone"), [({}, None), ({"jitterbit.sfdc.auto_fieldsToNull": False}, "5")]
)
def test_an_empty_field_is_cleared_by_default(jitterbit, crm, push, variables, phone):
    org = jitterbit.salesforce()
    [id] = org.add("Account", [{"Phone": "5"}])
    push(crm.update("Account"), "Id Phone", f"{id},\n", variables)
    assert org.records("Account")[0]["Phone"] == phone


def test_a_python_step_may_give_the_records(jitterbit, crm):
    org = jitterbit.salesforce()
    jitterbit.project.operation("Good", lambda context: [{"Name": "Fjord"}], crm.insert("Account"))
    jitterbit.project.operation("Bad", '"Fjord"', crm.insert("Account"))

    jitterbit.run("Good")

    assert org.query("SELECT Name FROM Account") == [{"Name": "Fjord"}]
    with pytest.raises(UnsupportedError, match="takes records"):
        jitterbit.run("Bad")


def test_writing_as_a_user(jitterbit, crm, push):
    org = jitterbit.salesforce()
    org.run_as("sync@example.com")
    org.add("Account", [{"Name": "By hand"}])
    push(crm.insert("Account"), "Name", "Synced\n")

    found = org.query("SELECT Name FROM Account WHERE LastModifiedBy.Username = 'sync@example.com'")

    assert found == [{"Name": "Synced"}]
    assert jitterbit.evaluate('SalesforceLogin("CRM"); $Salesforce.UserID') == org.records("User")[0]["Id"]


@pytest.mark.parametrize("mocked", [False, True])
def test_effects_show_each_call(jitterbit, crm, push, pull, mocked):
    jitterbit.mock(crm, []) if mocked else jitterbit.salesforce()

    push(crm.upsert("Account", "Code__c", all_or_none=True), "Code__c", "A1\n")
    pull(crm.query("SELECT Id FROM Account LIMIT [most]"), "Id", variables={"most": 5})

    common = {"endpoint": "CRM", "object": "Account"}
    options = {"external_id": "Code__c", "all_or_none": True, "fields_to_null": True}
    assert jitterbit.effects["calls"] == [
        {"name": "Upsert", "action": "upsert", "records": [{"Code__c": "A1"}]} | common | options,
        {"name": "Query", "action": "query", "query": "SELECT Id FROM Account LIMIT 5"} | common,
    ]


def test_a_connector_that_is_named_salesforce_may_still_reply_with_any_text(jitterbit):
    call = jitterbit.project.connector("Salesforce").call("Ping")
    jitterbit.project.operation("Ping", '"ping"', call, jitterbit.project.variable_endpoint("out").write())
    jitterbit.mock(call, "pong")
    assert jitterbit.run("Ping").variables["out"] == "pong"


def test_the_builder_refuses_bad_names(crm):
    for build in (lambda: crm.query(""), lambda: crm.insert("Price book"), lambda: crm.upsert("Account", "")):
        with pytest.raises(ValueError, match="such as"):
            build()


def test_exploration_finds_two_chains_that_both_insert():
    def scenario(jitterbit):
        project = jitterbit.project
        insert, org = project.salesforce("CRM").insert("Account"), jitterbit.salesforce()
        fjord = project.transformation("Fjord", target="records", mappings={"Name": '"Fjord"'})
        project.operation("Insert", fjord, insert)
        project.operation(
            "Ensure", 'If(IsNull(SfLookup("CRM", "SELECT Id FROM Account")), RunOperation("Insert"))'
        )
        jitterbit.start("Ensure"), jitterbit.start("Ensure")
        jitterbit.settle()
        assert len(org.records("Account")) == 1

    with pytest.raises(AssertionError, match="Account records in the Salesforce org 'CRM'"):
        explore(scenario)


def test_a_retry_after_a_lost_reply_repeats_an_insert_but_not_an_upsert():
    def retried(write):
        def scenario(jitterbit):
            project = jitterbit.project
            step = project.transformation("Fjord", target="records", mappings={"Code__c": '"A1"'})
            project.operation("Save", step, write(project.salesforce()))
            org = jitterbit.salesforce()
            assert jitterbit.run("Save", {"jitterbit.web_service_call.number_of_retries": 1}).error is None
            assert len(org.records("Account")) == 1

        return explore(scenario, faults=["salesforce"])

    assert retried(lambda crm: crm.upsert("Account", "Code__c")).runs >= 3
    with pytest.raises(AssertionError, match="once Salesforce had done the work"):
        retried(lambda crm: crm.insert("Account"))


def test_a_failed_mock_is_retried(jitterbit, crm, push):
    insert = crm.insert("Lead")
    jitterbit.mock(insert, side_effect=[OperationError("Down"), [{"success": True}]])
    assert counts(push(insert, "Company", "a\n", {"jitterbit.web_service_call.number_of_retries": 1})) == [
        1,
        0,
    ]


@pytest.mark.jitterbit_hazard("org-dependent")
def test_an_answer_that_depends_on_the_org_is_a_hazard(jitterbit, crm):
    jitterbit.project.operation("Save", lambda context: {"Code__c": "A1"}, crm.upsert("Account", "Code__c"))
    jitterbit.salesforce().add("Account", [{"Code__c": "a1"}])

    jitterbit.run("Save")
