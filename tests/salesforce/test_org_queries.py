"""What queries find in an org that has no schema."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from pytest_jitterbit.errors import ScriptError, SimulationError, UnknownNameError, UnsupportedError
from pytest_jitterbit.services.access import Gate
from pytest_jitterbit.services.clock import SimulatedClock
from pytest_jitterbit.services.salesforce.api import OrgApi
from pytest_jitterbit.services.salesforce.org import Org


def add_values(org, *values):
    """Accounts named a, b, c and so on, with these values of V__c."""
    return org.add("Account", [{"Name": chr(97 + n), "V__c": value} for n, value in enumerate(values)])


def test_only_selected_fields_arrive_and_one_never_set_is_null(org):
    org.add("Account", [{"Name": "Fjord", "Phone": "555"}])
    assert org.query("select name, Fax, isdeleted from ACCOUNT") == [
        {"Name": "Fjord", "Fax": None, "IsDeleted": False}
    ]


@pytest.mark.parametrize(
    ("values", "condition", "found"),
    [
        (["Fjord", "FJORD", "x", None], "= 'fjord'", "a b"),
        (["Fjord", "x", None], "!= 'fjord'", "b c"),
        (["x", "", None], "= ''", "b c"),
        (["x", "", None], "<> null", "a"),
        (["a", "B", "c", None], "<= 'b'", "a b"),
        (["x", "y", None], "IN ('X', null)", "a c"),
        (["x", "y", None], "NOT IN ('X')", "b c"),
        ([5, "5", "5.00", 5.0, 6], "= 5", "a b c d"),
        (["10", "9", None], "> 9", "a"),
        ([0.1, 0.2], "= 0.1", "a"),
        ([5, 5.0, "05"], "= '5'", "a b"),
        ([0, "0", None], "= 0", "a b"),
        ([True, "true", "1", 1, "false", None], "= true", "a b c d"),
        ([True, "False", "0", None], "= false", "b c d"),
        ([True, False, None, 0], "= null", "b c"),
        (["2025-01-06", date(2025, 1, 6), datetime(2025, 1, 6, 9), "2025-01-07"], "= 2025-01-06", "a b c"),
        (["2025-01-06T09:00:00Z", "2025-01-06 09:00:00", "2025-01-06"], "= 2025-01-06T10:00:00+01:00", "a b"),
        (["2025-01-06T09:00:00.000+0000", "2025-01-06T09:00:01Z"], "> 2025-01-06T09:00:00Z", "b"),
        (["Fjord", "fj", "a.fj", None], "LIKE 'FJ%'", "a b"),
        (["abc", "ac", "abbc"], "LIKE 'a_c'", "a"),
        (["50%", "500", "5_0"], r"LIKE '%\%'", "a"),
        (["a.c", "abc"], "LIKE 'a.c'", "a"),
        (["a" * 500], "LIKE '" + "%a" * 30 + "%b'", ""),
    ],
)
def test_comparisons(org, names, values, condition, found):
    add_values(org, *values)
    assert names(f"WHERE V__c {condition}") == found


@pytest.mark.parametrize("condition", ["= 5", "> 5", "= true", "= TODAY"])
def test_a_value_of_another_type_stops_the_test(org, names, condition):
    add_values(org, "many")
    with pytest.raises(SimulationError, match="'v__c' for a .* field, but for the Account .* holds 'many'"):
        names(f"WHERE V__c {condition}")


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("LastModifiedDate > '2025-01-06T09:00:00Z'", "datetime field 'lastmodifieddate' can't be compared"),
        ("CreatedDate > 2025-01-06", "can't be compared with 2025-01-06"),
        ("Id = 5", "can't be compared with 5"),
        ("Id LIKE '001%'", "can't be compared"),
        ("ParentId = 'A1'", "'A1' isn't an id"),
    ],
)
def test_a_literal_must_suit_a_standard_field(names, condition, message):
    with pytest.raises(ScriptError, match=message):
        names(f"WHERE {condition}")


def test_an_order_against_null_stops_the_test(names):
    with pytest.raises(UnsupportedError, match="> with null"):
        names("WHERE V__c > null")


@pytest.mark.parametrize(
    ("literal", "first", "last"),
    [
        ("TODAY", "2025-05-14", "2025-05-14"),
        ("yesterday", "2025-05-13", "2025-05-13"),
        ("TOMORROW", "2025-05-15", "2025-05-15"),
        ("LAST_N_DAYS:1", "2025-05-13", "2025-05-14"),
        ("NEXT_N_DAYS:3", "2025-05-15", "2025-05-17"),
        ("N_DAYS_AGO:14", "2025-04-30", "2025-04-30"),
        ("LAST_90_DAYS", "2025-02-13", "2025-05-14"),
        ("THIS_WEEK", "2025-05-11", "2025-05-17"),
        ("LAST_N_WEEKS:2", "2025-04-27", "2025-05-10"),
        ("LAST_MONTH", "2025-04-01", "2025-04-30"),
        ("NEXT_N_MONTHS:8", "2025-06-01", "2026-01-31"),
        ("THIS_QUARTER", "2025-04-01", "2025-06-30"),
        ("LAST_YEAR", "2024-01-01", "2024-12-31"),
    ],
)
def test_relative_dates(org, names, literal, first, last):
    start, stop = datetime.fromisoformat(first), datetime.fromisoformat(last) + timedelta(days=1)
    second = timedelta(seconds=1)
    add_values(org, start - second, start, stop - second, stop, None)
    found = {symbol: names(f"WHERE V__c {symbol} {literal}") for symbol in ("=", "!=", "<", "<=", ">", ">=")}
    assert found == {"=": "b c", "!=": "a d e", "<": "a", "<=": "a b c", ">": "d", ">=": "b c d"}


def test_a_period_may_reach_past_the_calendar(org, names):
    add_values(org, "2025-01-01")
    assert names("WHERE V__c = LAST_N_DAYS:999999999 AND V__c < NEXT_N_YEARS:99999") == "a"


def test_days_begin_in_the_orgs_zone(clock):
    org = Org(OrgApi(SimulatedClock(clock.now, ZoneInfo("America/New_York")), Gate(), "CRM"))
    add_values(org, "2025-05-14T03:59:59Z", "2025-05-14T04:00:00Z", date(2025, 5, 14))
    assert org.query("SELECT Name FROM Account WHERE V__c = TODAY") == [{"Name": "b"}, {"Name": "c"}]


@pytest.mark.parametrize(
    ("values", "clauses", "found"),
    [
        (["b", None, "A", "C"], "V__c", "b c a d"),
        (["b", None, "A", "C"], "V__c DESC", "b d a c"),
        (["b", None, "A", "C"], "V__c DESC NULLS LAST LIMIT 2 OFFSET 2", "c b"),
        (["10", 9, 1.5], "V__c", "c b a"),
        (["10", "9"], "V__c", "a b"),
        ([datetime(2025, 1, 2, tzinfo=UTC), "2025-01-02T00:30:00+01:00"], "V__c", "b a"),
        ([1, 0, 1], "V__c, Name DESC", "b c a"),
        ([1], "V__c LIMIT 0", ""),
    ],
)
def test_ordering(org, names, values, clauses, found):
    add_values(org, *values)
    assert names(f"ORDER BY {clauses}") == found


def test_counting(org, api):
    add_values(org, 1, 2, 3)
    assert org.query("SELECT COUNT() FROM Account WHERE V__c > 1") == 2
    assert api.query("SELECT count() FROM Account LIMIT 1") == ([], 1)


def test_an_id_has_two_forms_and_case_matters(org, names):
    org.add("Account", [{"Id": "001A0000006Vm9r", "Name": "a"}, {"Id": "001A0000006VM9r", "Name": "b"}])
    org.add("Depot__c", [{"Name": "c", "Account__c": "001A0000006Vm9rIAC"}])
    assert names("WHERE Id = '001A0000006Vm9r'") == names("WHERE Id = '001A0000006Vm9rIAC'") == "a"
    assert names("WHERE Account__c = '001A0000006Vm9r'", "Depot__c") == "c"


def test_parents(org, names):
    [user] = org.add("User", [{"FirstName": "Night", "LastName": "Shift"}])
    [account] = org.add("Account", [{"Name": "Fjord", "OwnerId": user}])
    org.add("Depot__c", [{"Name": "a", "Keeper__c": account}, {"Name": "b"}])
    assert org.query("SELECT Keeper__r.Name, keeper__r.Owner.Name, Keeper__r.Parent.Id FROM Depot__c") == [
        {"Keeper__r": {"Name": "Fjord", "Owner": {"Name": "Night Shift"}, "Parent": None}},
        {"Keeper__r": None},
    ]
    assert names("WHERE Keeper__r.Owner.LastName = 'shift'", "Depot__c") == "a"
    assert names("WHERE Keeper__r.Name != 'Fjord'", "Depot__c") == "b"
    assert names("WHERE Keeper__r.Name = null", "Depot__c") == "b"
    assert names("WHERE Keeper__r.Active__c = false", "Depot__c") == "a b"


@pytest.mark.parametrize(
    ("parent", "relationship", "child", "link"),
    [
        ("Account", "Contacts", "Contact", "AccountId"),
        ("Account", "Opportunities", "Opportunity", "AccountId"),
        ("Account", "Cases", "Case", "AccountId"),
        ("Account", "Tasks", "Task", "WhatId"),
        ("Account", "ChildAccounts", "Account", "ParentId"),
        ("Opportunity", "OpportunityLineItems", "OpportunityLineItem", "OpportunityId"),
        ("Pricebook2", "PricebookEntries", "PricebookEntry", "Pricebook2Id"),
        ("Account", "Boxes__r", "Box__c", "Keeper__c"),
        ("Depot__c", "Contacts__r", "Contact", "Depot__c"),
    ],
)
def test_children(org, parent, relationship, child, link):
    first, _ = org.add(parent, [{"Top__c": True}, {"Top__c": True}])
    org.add(child, [{link: first, "N__c": number} for number in range(4)] + [{"N__c": 9}])
    children = f"SELECT N__c FROM {relationship} WHERE N__c != 3 ORDER BY N__c DESC LIMIT 2"
    assert org.query(f"SELECT ({children}) FROM {parent} WHERE Top__c = true") == [
        {relationship: [{"N__c": 2}, {"N__c": 1}]},
        {relationship: []},
    ]


def test_children_are_not_guessed(org):
    [account] = add_values(org, 1)
    soql = "SELECT (SELECT Id FROM Deals__r) FROM Account"
    with pytest.raises(UnsupportedError, match="which object the relationship Deals__r of Account"):
        org.query(soql)
    org.add("Deal__c", [])
    assert org.query(soql) == [{"Deals__r": []}]
    org.add("Deal__c", [{"Buyer__c": account, "Seller__c": account}])
    with pytest.raises(UnsupportedError, match="by Buyer__c and Seller__c"):
        org.query(soql)


def test_subqueries(org, names):
    first, second, _ = add_values(org, 1, 2, 3)
    org.add("Case", [{"AccountId": first, "Status": "New"}, {"AccountId": second}, {"Status": "New"}])
    assert names("WHERE Id IN (SELECT AccountId FROM Case WHERE Status = 'new')") == "a"
    assert names("WHERE Id NOT IN (SELECT AccountId FROM Case)") == "c"


def test_an_address_is_made_of_its_parts(org):
    org.add("Account", [{"BillingCity": "Oslo"}])
    [record] = org.query("SELECT BillingAddress, ShippingAddress FROM Account")
    assert (record["BillingAddress"]["city"], record["ShippingAddress"]) == ("Oslo", None)


@pytest.mark.parametrize(
    "use",
    [
        lambda org: org.records("Acount"),
        lambda org: org.query("SELECT Id FROM Accounts"),
        lambda org: org.reject("Acount", lambda record: None),
    ],
)
def test_a_misspelt_object_isnt_empty(org, use):
    with pytest.raises(UnknownNameError, match="Did you mean 'Account'"):
        use(org)


def test_any_other_object_is_empty(org):
    assert org.records("Depot__c") == org.query("SELECT Id FROM Account__c") == []
    org.add("Depots__c", [])
    assert org.records("Depots__c") == []


@pytest.mark.parametrize(
    ("value", "condition"),
    [(True, "= 'true'"), (date(2025, 1, 6), "= '2025-01-06'"), (datetime(2025, 1, 6, 9), "> '2025-01-01'")],
)
def test_a_date_or_a_boolean_in_quotes_stops_the_test(org, names, value, condition):
    add_values(org, value)
    with pytest.raises(SimulationError, match="for a text field"):
        names(f"WHERE V__c {condition}")


@pytest.mark.parametrize("object", ["Contact", "Line__c"])
def test_a_child_query_names_a_relationship_and_not_its_object(org, object):
    org.add(object, [])
    with pytest.raises(UnknownNameError, match=f"{object} is an object"):
        org.query(f"SELECT (SELECT Id FROM {object}) FROM Account")
