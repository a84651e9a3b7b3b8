"""Both export formats, run against an org."""

from datetime import UTC, date, datetime

import pytest

from pytest_jitterbit import ScriptError, Status, UnknownNameError, UnsupportedError
from tests.support import integration_studio as studio
from tests.support.design_studio import long_text, step

LOGIN = "kari@example.com"
ACCOUNT = "{urn:sobject.partner.soap.sforce.com}Account"
UPSERT = "root$transaction.body$upsert$"
RECORD = "root$transaction.response$body$queryResponse$result$records."
CALL = step("WEBSERVICECALL", "shared")
BUILT_IN = step("TRANSFORMATION", "735d2200-fbcd-4502-8cb6-981ecc50cb0f")


@pytest.fixture
def connector(export):
    return export.entity("SalesforceConnector", LOGIN)


def add_upsert(export, connector, rules):
    settings = {"connector_id": connector, "salesforce_object": ACCOUNT, "external_id_field": "Id"}
    save = export.entity("SalesforceUpsert", "Save", **settings)
    rules = {f"[{UPSERT}Account.]": "[]", f"{UPSERT}Account.Code__c$": "code"} | rules
    request = export.transformation(
        "Request", rules, source=export.document("code", "parent"), target_type_id=12
    )
    source = export.source("Rows", "GlobalData", locator="rows")
    export.operation("Push", source, request, CALL, BUILT_IN, salesforce_wizard_guid=save)
    return request


def add_query(export, connector, soql, *fields, **settings):
    query = export.entity(
        "SalesforceQuery", "Accounts", long_text("query_string", soql), connector_id=connector, **settings
    )
    rules = {"[]": f"[{RECORD}]"} | {name: f"{RECORD}Account${name}$" for name in fields}
    response = export.transformation("Response", rules, target=export.document(*fields), source_type_id=14)
    target = export.target("Out", "GlobalData", locator="out")
    export.operation("Pull", CALL, response, target, salesforce_wizard_guid=query)


def cache_request(export, transformation):
    """The tree that Design Studio stores for an upsert of accounts, with one lookup."""
    types = ["string", "double", "dateTime", "Account"]

    def node(name, type="", *children, repeats=False):
        typed = f'<Xml Type="{types.index(type)}"/>' if type else ""
        return f'<CROM Name="{name}" Type="{"0x9" if repeats else "0x1"}">{typed}{"".join(children)}</CROM>'

    fields = {"Id": "string", "Code__c": "string", "ParentId": "string", "Size__c": "double"}
    fields = [node(*each) for each in (fields | {"SystemModstamp": "dateTime"}).items()]
    account = node(
        "Account", "Account", node("Parent", "Account", node("Code__c", "string")), *fields, repeats=True
    )
    upsert = node("upsert", "", node("externalIDFieldName", "string"), account)
    strings = "".join(f'<String idx="{number}" val="{name}"/>' for number, name in enumerate(types))
    tree = node("root", "", node("transaction", "", node("body", "", upsert), repeats=True))
    export.cache(transformation, "output", f"<Strings>{strings}</Strings>{tree}")


def test_what_a_wizard_maps_is_what_it_sends(export, deploy, connector):
    header = "root$transaction.header$"
    rules = {
        f"{UPSERT}externalIDFieldName$": '"Code__c"',
        f"{header}AllOrNoneHeader$allOrNone$": "true",
        f"{header}EmailHeader$triggerUserEmail$": "true",
        f"{header}MruHeader$updateMru$": "false",
        f"{header}SessionHeader$sessionId$": '"secret"',
    }
    add_upsert(export, connector, rules)
    jitterbit = deploy()
    org = jitterbit.salesforce()
    org.add("Account", [{"Code__c": "a"}])
    org.reject("Account", "No", where="Code__c = 'bad'")

    good, bad = (jitterbit.run("Push", {"rows": rows}) for rows in ("a,\nb,\n", "c,\nbad,\n"))

    assert [each["Code__c"] for each in org.records("Account")] == ["a", "b"]
    assert (good.status, bad.status) == (Status.SUCCESS, Status.SUCCESS_WITH_WARNING)
    assert jitterbit.effects["calls"][0] == {
        "name": "Save",
        "endpoint": "org-1b9d9c9f",
        "action": "upsert",
        "object": "Account",
        "external_id": "Code__c",
        "stored_external_id": "Id",
        "all_or_none": True,
        "fields_to_null": True,
        "headers": {"triggerUserEmail": True},
        "records": [{"Code__c": "a"}, {"Code__c": "b"}],
    }


def test_an_override_that_a_mapping_would_undo_is_refused(export, connector):
    add_upsert(export, connector, {})
    with pytest.raises(UnknownNameError, match="external_id"):
        export.load(overrides={"Save": {"external_id": "Code__c"}})


def test_a_wizards_only_lookup_names_a_parent(export, deploy, connector):
    rules = {f"[{UPSERT}Account.Parent.]": "[]", f"{UPSERT}Account.Parent.Code__c$": "parent"}
    cache_request(export, add_upsert(export, connector, rules))
    jitterbit = deploy()
    org = jitterbit.salesforce()
    [top] = org.add("Account", [{"Code__c": "top"}])

    jitterbit.run("Push", {"rows": "a,top\nb,\n"})

    assert org.query("SELECT Code__c, ParentId FROM Account OFFSET 1") == [
        {"Code__c": "a", "ParentId": top},
        {"Code__c": "b", "ParentId": None},
    ]


def test_a_wizards_tree_is_the_objects_schema(export, deploy, connector):
    cache_request(export, add_upsert(export, connector, {}))
    add_query(export, connector, "SELECT Sise__c FROM Account", "Sise__c")
    jitterbit = deploy()
    org = jitterbit.salesforce()
    org.add("Account", [{"size__c": "5"}])

    assert org.records("Account")[0]["Size__c"] == 5.0
    with pytest.raises(UnknownNameError, match="no field named 'Sise__c'. Did you mean 'Size__c'"):
        jitterbit.run("Pull")
    org.add_fields("Account", "Sise__c")
    assert jitterbit.run("Pull").error is None


@pytest.mark.jitterbit_hazard("unselected-field")
def test_a_wizards_query(export, deploy, connector):
    add_query(export, connector, "SELECT name FROM account WHERE Phone != null", "Name", "Phone")
    jitterbit = deploy()
    jitterbit.salesforce("Accounts").add("Account", [{"NAME": "Fjord", "Phone": "5"}, {"Name": "Bay"}])

    run = jitterbit.run("Pull")

    assert run.variables["out"] == "Fjord,\n"
    assert [hazard.kind for hazard in run.hazards] == ["unselected-field"]


def test_a_login_is_never_shown(export, deploy, connector):
    export.entity("SalesforceConnector", f"{LOGIN}.sandbox")
    add_query(export, connector, "SELECT Id FROM Account", "Id")
    jitterbit = deploy()
    with pytest.raises(UnsupportedError, match=r"jitterbit.salesforce\('org-1b9d9c9f'\)") as stop:
        jitterbit.run("Pull")
    with pytest.raises(UnknownNameError, match="several") as choice:
        jitterbit.salesforce()

    jitterbit.salesforce(LOGIN).add("Account", [{}])
    org = jitterbit.salesforce("org-1b9d9c9f")
    jitterbit.run("Pull")

    assert len(org.records("Account")) == 1
    assert LOGIN not in f"{stop.value} {choice.value} {org} {jitterbit.effects}"


def test_deleted_records_are_not_left_out_of_query_all(export, deploy, connector):
    add_query(export, connector, "SELECT Id FROM Account", "Id", query_all=1)
    add_bulk_load(export, connector, "DELETE", "Id&ID&ID")
    jitterbit = deploy()
    [id] = jitterbit.salesforce().add("Account", [{}])

    assert jitterbit.run("Pull").variables["out"] == f"{id}\n"
    jitterbit.run("Load", {"rows": f"Id\n{id}\n"})
    assert jitterbit.salesforce().records("Account") == []
    assert jitterbit.run("Pull").variables["out"] == f"{id}\n"


def add_bulk_load(export, connector, action, fields, **settings):
    positions = ",".join(map(str, range(fields.count("|") + 1)))
    settings |= {"source_column_indices": positions, "target_fields": fields, "all_target_fields": fields}
    load = export.entity(
        "SalesforceBulkLoad",
        "Rows to load",
        action=action,
        connector_id=connector,
        salesforce_object="Account",
        **settings,
    )
    source = export.source("Rows", "GlobalData", locator="rows")
    export.operation("Load", source, step("BULK_LOAD", load), salesforce_wizard_guid=load)


@pytest.mark.parametrize(("insert_null_values", "kept"), [(0, "5"), (1, None)])
def test_a_bulk_load_clears_only_what_it_is_told_to(export, deploy, connector, insert_null_values, kept):
    fields = "Code__c&STRING&STRING|Phone&PHONE&STRING"
    add_bulk_load(
        export, connector, "UPSERT", fields, external_id="Code__c", insert_null_values=insert_null_values
    )
    jitterbit = deploy()
    org = jitterbit.salesforce()
    org.add("Account", [{"Code__c": code, "Phone": "5"} for code in "ab"])

    jitterbit.run("Load", {"rows": "Code,Phone\na,\nb,#N/A\n" + "".join(f"{n},7\n" for n in range(300))})

    assert [each["Phone"] for each in org.records("Account")] == [kept, None] + ["7"] * 300


def test_a_bulk_load_reads_dates_in_its_own_format(export, deploy, connector):
    formats = {"date_fmt": "MM/dd/yyyy", "datetime_fmt": "dd.MM.yyyy 'at' HH:mm", "timezone": "Europe/Oslo"}
    add_bulk_load(export, connector, "CREATE", "Due__c&DATE&DATE|Seen__c&DATETIME&DATETIME", **formats)
    jitterbit = deploy()
    org = jitterbit.salesforce()

    run = jitterbit.run("Load", {"rows": "a,b\n02/01/2025,02.01.2025 at 00:30\n2025-03-04,\n31/01/2025,\n"})

    assert org.query("SELECT Due__c, Seen__c FROM Account") == [
        {"Due__c": date(2025, 2, 1), "Seen__c": datetime(2025, 1, 1, 23, 30, tzinfo=UTC)},
        {"Due__c": date(2025, 3, 4), "Seen__c": None},
    ]
    assert "refused record 3: INVALID_TYPE" in run.log[0]


@pytest.mark.parametrize(
    ("settings", "phones"),
    [
        ({}, ["2"]),
        ({"recs_per_batch": 2, "serial_mode": 1}, ["3", "2"]),
        ({"chars_per_batch": 9, "serial_mode": 1}, ["3", "2"]),
        pytest.param({"recs_per_batch": 2}, ["3", "2"], marks=pytest.mark.jitterbit_hazard("org-dependent")),
    ],
)
def test_a_key_may_recur_in_another_batch(export, deploy, connector, settings, phones):
    fields = "Code__c&STRING&STRING|Phone&PHONE&STRING"
    add_bulk_load(export, connector, "UPSERT", fields, external_id="Code__c", **settings)
    jitterbit = deploy()
    org = jitterbit.salesforce()

    jitterbit.run("Load", {"rows": "Code,Phone\na,1\nb,2\na,3\n"})

    assert [each["Phone"] for each in org.records("Account")] == phones


def test_a_bulk_load_stores_the_traits_of_its_fields_and_trims_nothing(export, deploy, connector):
    fields = "Notes__c&TEXTAREA&STRING&0&0&0&1&1|Score__c&STRING&STRING&0&0&1&0&0"
    add_bulk_load(export, connector, "CREATE", fields)
    jitterbit = deploy()
    org = jitterbit.salesforce()

    run = jitterbit.run("Load", {"rows": "Notes,Score\n a ,\nb,9\n"})

    assert org.query("SELECT Notes__c FROM Account") == [{"Notes__c": " a "}]
    assert "Score__c can't be set" in run.log[0]
    with pytest.raises(ScriptError, match="a filter can't use the field Notes__c"):
        org.query("SELECT Id FROM Account WHERE Notes__c = null")


@pytest.mark.parametrize(
    "soql",
    [
        "SELECT BillingAddress FROM Account",
        "SELECT Id FROM Account OFFSET 1",
        "SELECT MAX(Name) FROM Account",
    ],
)
def test_what_a_bulk_query_cannot_give(export, deploy, connector, soql):
    query = export.entity(
        "SalesforceBulkLoad", "All", action="QUERY", query_string=soql, connector_id=connector
    )
    export.operation("Extract", step("BULK_LOAD", query), salesforce_wizard_guid=query)
    jitterbit = deploy()
    jitterbit.salesforce()

    with pytest.raises(UnsupportedError, match="is a bulk query, which can't give"):
        jitterbit.run("Extract")


def test_a_wizards_aggregate_query(export, deploy, connector):
    add_query(export, connector, "SELECT Type, COUNT(Id) FROM Account GROUP BY Type", "Type", "expr0")
    jitterbit = deploy()
    jitterbit.salesforce().add("Account", [{"Type": "Shop"}, {"Type": "Shop"}])

    assert jitterbit.run("Pull").variables["out"] == "Shop,2\n"


def test_a_bulk_query(export, deploy, connector):
    soql = "SELECT a.Name, Parent.Name, CreatedDate FROM Account a WHERE ParentId != null"
    query = export.entity(
        "SalesforceBulkLoad", "All", action="QUERY", query_string=soql, connector_id=connector
    )
    target = export.target("Out", "GlobalData", locator="out")
    export.operation("Extract", step("BULK_LOAD", query), target, salesforce_wizard_guid=query)
    jitterbit = deploy()
    [top] = jitterbit.salesforce().add("Account", [{"Name": "Top"}])
    jitterbit.salesforce().add("Account", [{"Name": "Bay", "ParentId": top}])

    assert jitterbit.run("Extract").variables["out"].splitlines() == [
        '"Name","Parent.Name","CreatedDate"',
        '"Bay","Top","2025-01-06T09:00:00.000Z"',
    ]


def test_a_studio_upsert_obeys_its_stored_schema(tmp_path, harmony):
    def field(name, **facts):
        return {"N": name, "T": "string", "O": {"soapType": "STRING", "idLookup": False} | facts}

    fields = [field("Code__c", externalId=True), field("Name"), field("Score__c", createable=False)]
    fields.append(field("Notes__c", filterable=False))
    fields.append(field("Rating", domainType="PICKLIST") | {"EV": [{"value": "Hot"}, {"value": "Cold"}]})
    about = {"expandedName": {"localName": "Account"}, "prefixPath": UPSERT}
    root = {"N": "Account", "MX": "unbounded", "O": about, "C": [*fields, field("SystemModstamp")]}
    answers = {"object": {"value": "Account"}, "external_id": {"value": {"field": "Code__c"}}}
    rules = [studio.rule(f"{UPSERT}Account.{name}$", f"${name}") for name in ("Code__c", "Score__c")]
    components = [
        studio.endpoint("Scratch", "salesforce"),
        studio.activity("Save", "salesforce", "target", answers, functionName="upsert", input={"root": root}),
        studio.transformation(None, None, rules),
        studio.operation("Push", ("map", 700), ("save", 500)),
    ]
    jitterbit = harmony(project=studio.load_components(tmp_path, *components))
    org = jitterbit.salesforce()

    jitterbit.run("Push", {"Code__c": "a"})
    refused = jitterbit.run("Push", {"Code__c": "b", "Score__c": "9"})

    assert org.query("SELECT Code__c FROM Account") == [{"Code__c": "a"}]
    assert refused.variables["jitterbit.sfdc.failure_record_count"] == 1
    with pytest.raises(UnknownNameError, match="Did you mean 'Name'"):
        org.add("Account", [{"Nmae": "Fjord"}])
    with pytest.raises(ScriptError, match="a filter can't use"):
        org.query("SELECT Id FROM Account WHERE Notes__c = null")
    org.add("Account", [{"Rating": "Cold"}, {"Rating": "Hot"}])
    assert org.query("SELECT MAX(Rating) FROM Account") == [{"expr0": "Cold"}]
    rekeyed = harmony(
        project=studio.load_components(tmp_path, *components, overrides={"Save": {"external_id": "Name"}})
    )
    rekeyed.salesforce()
    with pytest.raises(UnknownNameError, match="no external id named 'Name'"):
        rekeyed.run("Push", {"Code__c": "a"})


def test_the_check_offers_an_org_where_one_will_do(export, connector, pytester):
    add_query(export, connector, "SELECT Id FROM Account", "Id")
    export.operation("Look", export.script("Find", f'SfLookup("so.{connector}", "SELECT Id FROM Lead")'))
    soql = long_text("query_string", "SELECT Type FROM Account GROUP BY ROLLUP(Type)")
    export.operation("Sum", CALL, salesforce_wizard_guid=export.entity("SalesforceQuery", "Totals", soql))

    result = pytester.runpytest_inprocess(f"--jitterbit-check={export.pack()}")

    result.stdout.fnmatch_lines(["  2 because Salesforce needs an org or a mock: *"])
    result.stdout.no_fnmatch_line(f"*{LOGIN}*")
