"""Where Salesforce doesn't do the obvious thing, and where what it does depends on the org."""

from datetime import UTC, date, datetime

import pytest

from pytest_jitterbit import ScriptError, UnknownNameError
from pytest_jitterbit.services.salesforce.field_types import FieldType
from pytest_jitterbit.services.salesforce.schema import FieldSchema, ObjectSchema

from .test_org_writes import codes, column

TEXT = FieldType.TEXT


@pytest.fixture
def describe(api):
    return lambda *fields, **facts: api.store.table("Account").describe(
        ObjectSchema("Account", fields, **facts)
    )


@pytest.fixture
def doubts(api):
    return lambda: " ".join(api.store.doubts)


def test_text_is_trimmed_except_in_bulk(api, org):
    org.add("Account", [{"Code__c": "A1", "Phone": "5"}])
    api.upsert("Account", "Code__c", [{"Code__c": "A1 ", "Name": "\t Fjord\n", "Phone": " "}])
    api.insert("Contact", [{"Account": {"Code__c": " A1"}}])
    api.insert("Lead", [{"Company": " Bay "}], trims=False)
    assert org.query("SELECT Name, Phone FROM Account") == [{"Name": "Fjord", "Phone": None}]
    assert column(org, "Contact", "AccountId") == column(org, "Account", "Id")
    assert column(org, "Lead", "Company") == [" Bay "]


def test_a_checkbox_is_never_null(api, org, describe):
    describe(FieldSchema("OnHold__c", FieldType.BOOLEAN), complete=False)
    unset, cleared = org.add("Account", [{}, {"OnHold__c": True, "Seen__c": True}])
    org.add("Contact", [{"AccountId": unset}])
    api.update("Account", [{"Id": cleared, "OnHold__c": None, "Seen__c": None}])
    unticked = {"OnHold__c": False, "Seen__c": False, "IsPartner": False}
    assert org.query("SELECT OnHold__c, Seen__c, IsPartner FROM Account") == [unticked] * 2
    assert org.query("SELECT Account.OnHold__c FROM Contact") == [{"Account": {"OnHold__c": False}}]
    assert column(org, "Account", "OnHold__c") == [False, False]


@pytest.mark.parametrize(
    ("values", "found"),
    [
        (["100.00", "8.00", "-20"], "c b a"),
        (["BOLT_M4", "bolts"], "b a"),
        (["007.0", "06.0"], "a b"),
        (["2025-01-02T00:00:00Z", "2025-01-02T00:30:00+01:00"], "b a"),
    ],
)
def test_the_order_of_text(org, names, doubts, values, found):
    org.add("Account", [{"Name": name, "V__c": each} for name, each in zip("abc", values, strict=False)])
    assert (names("ORDER BY V__c"), doubts()) == (found, "")


def test_digits_may_be_text_or_numbers(org, names, doubts):
    org.add("Account", [{"Name": "9"}, {"Name": "10"}])
    assert names("ORDER BY Name") == "10 9"
    assert "were sorted as text" in doubts()


@pytest.mark.parametrize("link", ["ParentId", "Depot__c"])
def test_the_nulls_of_a_lookup_stay_first(org, names, link):
    [top] = org.add("Account", [{"Name": "top"}])
    org.add("Account", [{"Name": "below", link: top}])
    assert names(f"ORDER BY {link} NULLS LAST") == "top below"


def test_a_picklist_has_an_order_of_its_own(api, org, names, describe, doubts):
    rating = FieldSchema("Rating", TEXT, domain="picklist", choices=("Hot", "Warm", "Cold"))
    describe(FieldSchema("Name"), rating, FieldSchema("Type", TEXT, domain="picklist"))
    api.insert("Account", [{"Name": each, "Rating": each, "Type": each} for each in ("Cold", "Odd", "Hot")])
    assert "Rating took a value that isn't on its list" in doubts()
    assert (names("ORDER BY Rating"), doubts()) == ("Hot Cold Odd", "")
    assert org.query("SELECT MIN(Rating) FROM Account") == [{"expr0": "Hot"}]
    assert names("ORDER BY Type") == "Cold Hot Odd"
    assert "Type was sorted as text" in doubts()


@pytest.mark.parametrize(
    "clauses",
    [
        "WHERE Notes__c != null",
        "WHERE Parent.Notes__c LIKE 'a%'",
        "WHERE Description = 'a'",
        "WHERE BillingAddress != null",
        "WHERE Tags__c LIKE 'a%'",
        "WHERE IsDeleted > false",
        "ORDER BY Notes__c",
        "ORDER BY Tags__c",
        "WHERE Synced__c = 2025-01-01",
        "WHERE Synced__c > 2025-01-01",
        "WHERE Due__c < 2025-01-01T00:00:00Z",
        "WHERE Due__c < 9999-12-31",
        "WHERE CreatedDate > 0001-01-01T00:00:00Z",
        f"WHERE Name LIKE '{'n' * 4001}'",
        "WHERE Owner.Type = 'User'",
        "WHERE Id IN (SELECT WhatId FROM Task)",
        "WHERE Id IN (SELECT ContactId FROM Case)",
    ],
    ids=lambda clauses: clauses[:40],
)
def test_filters_and_orders_that_salesforce_refuses(org, names, describe, clauses):
    notes, tags = (
        FieldSchema("Notes__c", TEXT, filterable=False),
        FieldSchema("Tags__c", domain="multipicklist"),
    )
    describe(notes, tags, complete=False)
    org.add("Account", [{"Synced__c": "2025-01-03T08:30:00Z", "Due__c": date(2025, 1, 3)}])
    with pytest.raises(ScriptError, match="SOQL isn't valid"):
        names(clauses)


@pytest.mark.parametrize(
    "selected",
    [
        "(SELECT Id FROM Contacts LIMIT 1 OFFSET 1)",
        "(SELECT Id FROM Contacts WHERE Id IN (SELECT ContactId FROM Case))",
        ", ".join(f"(SELECT Id FROM Lines{number}__r)" for number in range(21)),
        ", ".join(f"Depot{number}__r.Name" for number in range(56)),
    ],
    ids=lambda selected: selected[:40],
)
def test_selections_that_salesforce_refuses(org, selected):
    with pytest.raises(ScriptError, match="SOQL isn't valid"):
        org.query(f"SELECT {selected} FROM Account")


def test_values_that_salesforce_refuses(api, org, describe, doubts):
    describe(
        FieldSchema("Due__c", FieldType.DATE), FieldSchema("Mail__c", TEXT, domain="email"), complete=False
    )
    records = [{"Due__c": "4001-01-01"}, {"Seen__c": datetime(1699, 1, 1, tzinfo=UTC)}, {"Mail__c": "none"}]
    results = api.insert("Account", [*records, {"Mail__c": "A@Example.com", "Until__c": "9999-12-31"}])
    assert codes(results) == [*["FIELD_INTEGRITY_EXCEPTION"] * 2, "INVALID_EMAIL_ADDRESS", "ok"]
    assert "Until__c took a date outside" in doubts()
    assert column(org, "Account", "Mail__c") == ["a@example.com"]


def test_an_object_may_forbid_a_write(api, org, describe):
    describe(forbidden=frozenset({"insert"}))
    results = api.insert("Account", [{}]) + api.delete("User", org.add("User", [{}]))
    assert codes(results) == ["INVALID_TYPE_FOR_OPERATION"] * 2


def test_an_id_whose_case_was_changed_is_refused(api, org):
    [id] = org.add("Account", [{"Id": "001A0000006Vm9r"}])
    results = api.update("Account", [{"Id": id.lower()}]) + api.delete("Account", [id.upper()])
    results += api.insert("Contact", [{"AccountId": id.lower()}, {"RecordTypeId": "012a0000006vm9riac"}])
    assert codes(results) == ["MALFORMED_ID"] * 4


def test_an_update_takes_an_id_twelve_times(api, org):
    [id] = org.add("Account", [{}])
    results = api.update("Account", [{"Id": id, "Phone": "5"}, *({"Id": id, "Name": n} for n in range(12))])
    assert codes(results) == ["ok"] * 12 + ["DUPLICATE_VALUE"]
    assert org.query("SELECT Phone, Name FROM Account") == [{"Phone": "5", "Name": 10}]


def test_the_case_of_an_external_id_depends_on_the_org(api, org, doubts):
    org.add("Account", [{"Code__c": "a1"}, {"Code__c": "b1"}, {"Code__c": "B1"}])
    assert codes(api.upsert("Account", "Code__c", [{"Code__c": "a1"}, {"Code__c": "B1"}])) == ["ok", "ok"]
    assert not doubts()
    for call in (
        lambda: api.insert("Contact", [{"Account": {"Code__c": "A1"}}]),
        lambda: api.query("SELECT Id FROM Account WHERE Code__c IN ('A1')"),
        lambda: api.upsert("Account", "Code__c", [{"Code__c": "c"}, {"Code__c": "C"}]),
        lambda: api.upsert("Account", "Code__c", [{"Code__c": "A1"}]),
    ):
        call()
        assert "differ only by case" in doubts()


def test_the_start_of_a_week_depends_on_the_org(org, names, doubts):
    org.add("Account", [{"Name": "Monday", "Due__c": date(2025, 5, 12)}])
    assert (names("WHERE Due__c = THIS_WEEK"), doubts()) == ("Monday", "")
    org.add("Account", [{"Name": "Sunday", "Due__c": date(2025, 5, 11)}])
    assert names("WHERE Due__c = THIS_WEEK") == "Monday Sunday"
    assert "THIS_WEEK took a week to start on Sunday" in doubts()


def test_deleting(api, org, doubts):
    [account] = org.add("Account", [{}])
    [case] = org.add("Case", [{"AccountId": account}])
    org.add("CaseComment", [{"ParentId": case}])
    org.add("Task", [{"WhatId": account}])
    org.add("Depot__c", [{"Account__c": account}])
    assert codes(api.delete("Account", [account])) == ["DELETE_FAILED"]
    assert codes(api.delete("Contact", [case, account])) == ["ok", "ok"]
    assert "cleared Depot__c.Account__c" in doubts()
    assert org.records("Account") == org.records("CaseComment") == org.records("Task") == []


def test_only_query_all_finds_deleted_records(api, org, names, clock):
    records = [{"Name": "given", "IsDeleted": True}, {"Name": "soft"}, {"Name": "hard"}, {"Name": "kept"}]
    _, soft, hard, _ = org.add("Account", records)
    api.delete("Account", [soft])
    api.delete("Account", [hard], hard=True)
    assert names("") == "kept"
    found = api.query("SELECT Name, IsDeleted FROM Account", include_deleted=True).records
    assert [tuple(each.values()) for each in found] == [("given", True), ("soft", True), ("kept", False)]


def test_type_is_the_object_of_a_polymorphic_parent(org):
    [account] = org.add("Account", [{"Type": "Reseller"}])
    [queue] = org.add("Group", [{}])
    org.add("Task", [{"WhatId": account, "OwnerId": "005000000000001"}, {"OwnerId": queue}])
    assert org.query("SELECT What.Type FROM Task WHERE What.Type IN ('Account', 'Case')") == [
        {"What": {"Type": "Account"}}
    ]
    assert org.query("SELECT Owner.Type FROM Task GROUP BY Owner.Type") == [
        {"Type": "User"},
        {"Type": "Queue"},
    ]
    with pytest.raises(ScriptError, match="What may lead to several objects, so it has no Industry"):
        org.query("SELECT What.Industry FROM Task")


@pytest.mark.parametrize(
    "soql",
    [
        "SELECT Id FROM Contact WHERE MailingContry = 'Norway'",
        "SELECT MailingCountri FROM Contact",
        "SELECT Id FROM Contact ORDER BY Region",
        "SELECT Acount.Name FROM Contact",
        "SELECT Id FROM Contact WHERE LastModifedDate > TODAY",
    ],
)
def test_a_field_that_is_nearly_a_known_one_is_refused(org, soql):
    org.add("Contact", [{"MailingCountry": "Norway", "Region__c": "N", "AccountId": None}])
    with pytest.raises(UnknownNameError, match="Correct the misspelt one"):
        org.query(soql)


def test_a_field_that_is_only_similar_is_null(org):
    org.add("Case", [{"Line1__c": "a", "ContactId": None, "Status": "New", "Region__c": "N"}])
    org.add_fields("Case", "Regions__c")
    fields = "Line2__c, ContractId, CreatedDate__c, Regions__c, Status__c, Status"
    assert list(org.query(f"SELECT {fields} FROM Case")[0].values()) == [None] * 5 + ["New"]


@pytest.mark.parametrize(
    ("object", "rule", "where"),
    [
        ("Contcat", "No", ""),
        ("Invoce__c", "No", ""),
        ("Invoice__c", "No", "Emial__c != null"),
        ("Invoice__c", lambda record: record.get("Emial__c"), ""),
    ],
)
def test_a_misspelt_rule_is_refused(api, org, object, rule, where):
    with pytest.raises(UnknownNameError):
        org.reject(object, rule, where=where)
        api.insert("Invoice__c", [{"Email__c": "a@example.com"}])
