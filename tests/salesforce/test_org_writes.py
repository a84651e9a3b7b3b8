"""Adding, inserting, updating, upserting and deleting, and the records that are refused."""

from datetime import UTC, datetime

import pytest

from pytest_jitterbit.errors import UnsupportedError
from pytest_jitterbit.services.access import Gate
from pytest_jitterbit.services.salesforce.api import OrgApi
from pytest_jitterbit.services.salesforce.org import Org

NOW = datetime(2025, 5, 14, 10, tzinfo=UTC)
NO_SUCH_ID = "001000000000999AAA"


def codes(results):
    return [result.errors[0].status_code if result.errors else "ok" for result in results]


def column(org, object, field):
    return [record.get(field) for record in org.records(object)]


def test_an_org_shows_only_its_documented_names(org):
    public = [name for name in dir(org) if not name.startswith("_")]
    assert public == ["add", "add_fields", "query", "records", "reject", "run_as"]


def test_records_are_copies_with_an_id_and_times(org):
    given = {"Name": "Fjord"}
    [id] = org.add("account", [given])
    given["Name"] = org.records("Account")[0]["Name"] = "changed"
    times = dict.fromkeys(["CreatedDate", "LastModifiedDate", "SystemModstamp"], NOW)
    assert org.records("ACCOUNT") == [{"Id": id, "Name": "Fjord", **times}]


def test_ids_are_deterministic_and_tell_the_object_and_the_org(clock):
    def ids(name):
        org = Org(OrgApi(clock, Gate(), name))
        return [id for object in ("Account", "Lead", "Depot__c") for id in org.add(object, [{}, {}])]

    assert [id[:3] for id in ids("CRM")[:4]] == ["001", "001", "00Q", "00Q"]
    assert {len(id) for id in ids("CRM")} == {18}
    assert ids("CRM") == ids("CRM")
    assert len({*ids("CRM"), *ids("Sandbox")}) == 12


def test_a_new_id_is_never_one_that_the_test_took(clock, org):
    [taken] = Org(OrgApi(clock, Gate(), "CRM")).add("Account", [{}])
    assert len(set(org.add("Account", [{"Id": taken}, {}]))) == 2


def test_a_test_may_give_times(org):
    org.add("Account", [{"LastModifiedDate": "2024-03-01T08:00:00Z"}])
    [record] = org.records("Account")
    assert record["CreatedDate"] == record["SystemModstamp"] == datetime(2024, 3, 1, 8, tzinfo=UTC)


@pytest.mark.parametrize(
    ("object", "records", "error", "message"),
    [
        ("Account", {"Name": "a"}, TypeError, "takes a list of records"),
        ("Account", ["a"], TypeError, "A record is a dict"),
        ("Account", [{"ParentId": ["1"]}], TypeError, "Account.ParentId holds text"),
        ("Account", [{"Account name": "a"}], ValueError, "by its API name"),
        ("Price book", [], ValueError, "by its API name"),
        ("Account", [{"Id": "1"}, {"Id": "1"}], ValueError, "Record 2 .* another record has the id 1"),
        ("Account", [{"CreatedDate": "soon"}], ValueError, "'soon' isn't a valid datetime"),
        ("Contact", [{"Account": {"Code__c": "A1"}}], ValueError, "no records have the Code__c 'A1'"),
    ],
)
def test_bad_input_to_add(org, object, records, error, message):
    with pytest.raises(error, match=message):
        org.add(object, records)


def test_results_have_salesforces_shape(api, org):
    saved, refused = api.insert("Account", [{"Name": "a"}, {"Id": NO_SUCH_ID}])
    [id] = column(org, "Account", "Id")
    assert saved.as_dict() == {"id": id, "success": True, "created": True, "errors": []}
    error = {
        "statusCode": "INVALID_FIELD_FOR_INSERT_UPDATE",
        "message": "An Id can't be set or changed",
        "fields": ["Id"],
    }
    assert refused.as_dict() == {"id": None, "success": False, "created": False, "errors": [error]}


def test_an_update_keeps_the_rest_and_moves_the_times_in_whole_seconds(api, org, clock):
    [id] = org.add("Account", [{"Name": "a", "Phone": "5"}])
    clock.public.advance(seconds=61.5)
    assert api.update("Account", [{"ID": id[:15], "NAME": "b"}]) == [(id, False, ())]
    later = NOW.replace(minute=1, second=1)
    times = {"CreatedDate": NOW, "LastModifiedDate": later, "SystemModstamp": later}
    assert org.records("Account") == [{"Id": id, "Name": "b", "Phone": "5", **times}]


def test_an_update_needs_the_id_of_a_record(api, org):
    good, gone = org.add("Account", [{}, {}])
    [lead] = org.add("Lead", [{}])
    api.delete("Account", [gone])
    ids = [None, "", "A1", NO_SUCH_ID, lead, gone, good]
    assert codes(api.update("Account", [{"Id": id, "Name": "x"} for id in ids])) == [
        *["MISSING_ARGUMENT"] * 2,
        "MALFORMED_ID",
        *["INVALID_CROSS_REFERENCE_KEY"] * 2,
        "ENTITY_IS_DELETED",
        "ok",
    ]
    assert column(org, "Account", "Name") == ["x"]


@pytest.mark.parametrize(("clear_nulls", "left"), [(True, [None, None, None]), (False, ["1", "2", None])])
def test_clearing_fields(api, org, clear_nulls, left):
    [id] = org.add("Account", [{"Phone": "1", "Fax": "2", "Site": "3"}])
    record = {"Id": id, "Phone": None, "Fax": "", "fieldsToNull": ["site"]}
    api.update("Account", [record], clear_nulls=clear_nulls)
    assert list(org.query("SELECT Phone, Fax, Site FROM Account")[0].values()) == left


def test_an_upsert_matches_whatever_the_case_or_type(api, org):
    first, second = org.add("Account", [{"Code__c": "a1"}, {"Code__c": "7"}])
    results = api.upsert("Account", "code__c", [{"Code__c": "A1"}, {"Code__c": 7.0}, {"Code__c": "B"}])
    assert [result.id for result in results] == [first, second, column(org, "Account", "Id")[2]]
    assert [result.created for result in results] == [False, False, True]


def test_an_upsert_refuses_missing_ambiguous_and_repeated_keys(api, org):
    org.add("Account", [{"Code__c": "two"}, {"Code__c": "two"}])
    keys = [None, "two", "again", "new", "Again"]
    results = api.upsert("Account", "Code__c", [{"Code__c": key} for key in keys])
    assert codes(results) == [
        "MISSING_ARGUMENT",
        "DUPLICATE_EXTERNAL_ID",
        "DUPLICATE_VALUE",
        "ok",
        "DUPLICATE_VALUE",
    ]
    assert column(org, "Account", "Code__c") == ["two", "two", "new"]


def test_an_upsert_by_id_inserts_those_without_one(api, org):
    [id] = org.add("Account", [{}])
    results = api.upsert("Account", "Id", [{"Id": id}, {"Id": ""}, {}])
    assert [(result.success, result.created) for result in results] == [(True, False), *[(True, True)] * 2]


@pytest.mark.parametrize(
    ("record", "code"),
    [
        ({"CreatedDate": NOW}, "INVALID_FIELD_FOR_INSERT_UPDATE"),
        ({"Name": "Night Shift"}, "INVALID_FIELD_FOR_INSERT_UPDATE"),
        ({"Fax": "1", "fieldsToNull": "Phone, Fax"}, "INVALID_FIELD"),
        ({"AccountId": "A1"}, "MALFORMED_ID"),
        ({"AccountId": NO_SUCH_ID}, "INVALID_CROSS_REFERENCE_KEY"),
        ({"Account": {"Code__c": "none"}}, "INVALID_FIELD"),
        ({"Account": {"Code__c": "two"}}, "DUPLICATE_EXTERNAL_ID"),
        ({"Account": {"Code__c": "one", "Name": "a"}}, "INVALID_FIELD"),
        ({"Account.Code__c": "one", "AccountId": NO_SUCH_ID}, "INVALID_FIELD"),
        ({"Depot__r": {"Key__c": "none"}}, "INVALID_FIELD"),
    ],
)
def test_a_refused_record_doesnt_stop_the_others(api, org, record, code):
    org.add("Account", [{"Code__c": key} for key in ("one", "two", "two")])
    assert codes(api.insert("Contact", [record, {"LastName": "b"}])) == [code, "ok"]
    assert column(org, "Contact", "Name") == ["b"]


@pytest.mark.parametrize(
    ("reference", "field"),
    [
        ({"Account": {"Code__c": "a1"}}, "AccountId"),
        ({"Account.Code__c": "A1", "AccountId": None}, "AccountId"),
        ({"Account__r": {"Code__c": "A1"}}, "Account__c"),
        ({"Payer__r": {"Code__c": "A1"}}, "Payer__c"),
        ({"What": {"type": "Account", "Code__c": "A1"}}, "WhatId"),
    ],
)
def test_a_parent_by_external_id(api, org, reference, field):
    [account] = org.add("Account", [{"Code__c": "A1"}])
    api.insert("Task", [reference])
    assert column(org, "Task", field) == [account]


def test_an_empty_reference_leaves_the_parent(api, org):
    [account] = org.add("Account", [{}])
    ids = org.add("Contact", [{"AccountId": account}] * 2)
    api.update("Contact", [{"Id": ids[0], "Account": {"Code__c": ""}}, {"Id": ids[1], "Account": None}])
    assert column(org, "Contact", "AccountId") == [account] * 2


def test_a_parents_object_isnt_guessed(api, org):
    org.add("Account", [{"Code__c": "A1"}])
    org.add("Lead", [{"Code__c": "A1"}])
    with pytest.raises(UnsupportedError, match="records of Account and Lead have the Code__c 'A1'"):
        api.insert("Task", [{"Payer__r": {"Code__c": "A1"}}])


def test_a_parent_must_be_older_than_the_call(api, org):
    records = [{"Code__c": "top"}, {"Code__c": "below", "Parent": {"Code__c": "top"}}]
    assert codes(api.upsert("Account", "Code__c", records)) == ["ok", "INVALID_FIELD"]
    assert codes(api.upsert("Account", "Code__c", records)) == ["ok", "ok"]


def test_an_owner_is_checked_once_the_org_has_users(api, org):
    record = {"OwnerId": "005000000000999"}
    assert codes(api.insert("Account", [record])) == ["ok"]
    owners = [{"OwnerId": id} for object in ("User", "Group") for id in org.add(object, [{}])]
    assert codes(api.insert("Account", [record, *owners])) == ["INVALID_CROSS_REFERENCE_KEY", "ok", "ok"]


def test_writes_are_stamped_with_the_user_who_logged_in(api, org):
    robot, other = org.add("User", [{"Username": "sync@example.com"}, {"Username": "desk@example.com"}])
    [id] = org.add("Account", [{"CreatedById": other, "LastModifiedById": other}])
    api.username = "Sync@example.com"
    api.upsert("Account", "Id", [{"Id": id}, {}])
    assert column(org, "Account", "CreatedById") == [other, robot]
    assert column(org, "Account", "LastModifiedById") == [robot, robot]


def test_a_rule_sees_the_record_as_it_would_be_saved(api, org):
    org.reject("Account", lambda record: None if record.get("NAME") else "REQUIRED_FIELD_MISSING: Name")
    named, nameless = org.add("Account", [{"Name": "a"}, {}])
    assert codes(api.update("Account", [{"Id": named, "Fax": "1"}])) == ["ok"]
    results = api.update("Account", [{"Id": named, "Name": ""}, {"Id": nameless}])
    assert [result.errors for result in results] == [(("REQUIRED_FIELD_MISSING", "Name", ()),)] * 2
    assert column(org, "Account", "Name") == ["a", None]


def test_a_rules_plain_message_is_a_validation_error(api, org):
    org.reject("Account", lambda record: "Note: too small")
    assert api.insert("Account", [{}])[0].errors == (
        ("FIELD_CUSTOM_VALIDATION_EXCEPTION", "Note: too small", ()),
    )


@pytest.mark.parametrize("verdict", [True, False, ""])
def test_a_rule_returns_text_or_none(api, org, verdict):
    org.reject("Account", lambda record: verdict if "bad__c" in record else None)
    with pytest.raises(TypeError, match="A rule returns an error's text, or None"):
        api.insert("Account", [{}, {"Bad__c": 1}])
    assert org.records("Account") == []


def test_all_or_none(api, org):
    [id] = org.add("Account", [{"Code__c": "A", "Name": "old"}])
    before = org.records("Account")
    records = [{"Code__c": "A", "Name": "new"}, {"Code__c": "B"}, {}]
    expected = [*["ALL_OR_NONE_OPERATION_ROLLED_BACK"] * 2, "MISSING_ARGUMENT"]
    assert codes(api.upsert("Account", "Code__c", records, all_or_none=True)) == expected
    assert codes(api.delete("Account", [id, None], all_or_none=True)) == expected[1:]
    assert org.records("Account") == before
    assert codes(api.upsert("Account", "Code__c", records[:2], all_or_none=True)) == ["ok", "ok"]


def test_deleting_takes_dependents_along_and_clears_other_links(api, org):
    gone, kept = org.add("Account", [{}, {}])
    deals = org.add("Opportunity", [{"AccountId": gone}, {"AccountId": kept}])
    org.add("OpportunityLineItem", [{"OpportunityId": id} for id in deals])
    org.add("Lead", [{"AccountId": gone}])
    assert codes(api.delete("Account", [gone[:15], gone])) == ["ok", "ENTITY_IS_DELETED"]
    assert column(org, "Account", "Id") == [kept]
    assert column(org, "OpportunityLineItem", "OpportunityId") == deals[1:]
    assert column(org, "Lead", "AccountId") == [None]
