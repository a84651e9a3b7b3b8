"""What an object's schema adds: checked names, converted values and exact relationships."""

from datetime import UTC, date, datetime

import pytest

from pytest_jitterbit.errors import ScriptError, UnknownNameError
from pytest_jitterbit.services.access import Gate
from pytest_jitterbit.services.salesforce.api import OrgApi
from pytest_jitterbit.services.salesforce.field_types import FieldType, to_text
from pytest_jitterbit.services.salesforce.schema import FieldSchema, ObjectSchema

TYPES = {
    "Size__c": "currency",
    "Staff__c": "INT",
    "Open__c": "boolean",
    "Due__c": "date",
    "Seen__c": "dateTime",
}
ACCOUNT = ObjectSchema(
    "Account",
    [
        FieldSchema("Name", FieldType.TEXT, identifies=False),
        FieldSchema("Code__c", FieldType.TEXT),
        FieldSchema("Score__c", FieldType.NUMBER, creatable=False, updatable=False),
        *(FieldSchema(name, FieldType.named(kind)) for name, kind in TYPES.items()),
    ],
    children={"Purchases__r": "Deal__c"},
)
DEAL = ObjectSchema("Deal__c", [FieldSchema("Buyer__c", FieldType.ID, "Buyer__r", "Account")])
LEAD = ObjectSchema(
    "Lead", [FieldSchema("Size__c", FieldType.NUMBER), FieldSchema("OwnerId", FieldType.TEXT)], complete=False
)


@pytest.fixture
def api(clock):
    return OrgApi(clock, Gate(), "CRM", [ACCOUNT, DEAL, LEAD])


@pytest.mark.parametrize(
    ("soql", "nearest"),
    [
        ("SELECT Nmae FROM Account", "Name"),
        ("SELECT Id FROM Account WHERE Cod__c = 'a'", "Code__c"),
        ("SELECT Id FROM Account ORDER BY Sizes__c", "Size__c"),
        ("SELECT Buyer__r.Nmae FROM Deal__c", "Name"),
        ("SELECT Buyers__r.Name FROM Deal__c", "Buyer__r"),
        ("SELECT (SELECT Id FROM Purchase__r) FROM Account", "Purchases__r"),
        ("SELECT (SELECT Buyr__c FROM Purchases__r) FROM Account", "Buyer__c"),
    ],
)
def test_an_unknown_name_in_a_query_is_refused_even_without_records(org, soql, nearest):
    with pytest.raises(UnknownNameError, match=f"Did you mean '{nearest}'"):
        org.query(soql)


def test_an_unknown_field_in_a_write_is_refused(api, org):
    with pytest.raises(UnknownNameError, match="Account has no field named 'Nmae'. Did you mean 'Name'"):
        org.add("Account", [{"Nmae": "a"}])
    with pytest.raises(UnknownNameError, match="Did you mean 'Code__c'"):
        api.upsert("Account", "Cod__c", [])
    with pytest.raises(UnknownNameError, match="no external id named 'Name'"):
        api.upsert("Account", "Name", [])


def test_values_are_converted_and_names_spelled_as_the_schema_says(api, org):
    given = {"code__c": 7, "Size__c": "1.50", "Staff__c": "3.0", "Open__c": "1"}
    api.insert(
        "Account", [{**given, "Due__c": "2025-01-06T23:00:00-05:00", "Seen__c": "2025-01-06 09:00:00"}]
    )
    [record] = org.query(f"SELECT CODE__C, {', '.join(TYPES)} FROM Account")
    assert list(record) == ["Code__c", *TYPES]
    assert list(record.values()) == ["7", 1.5, 3, True, date(2025, 1, 6), datetime(2025, 1, 6, 9, tzinfo=UTC)]
    texts = ["7", "1.5", "3", "true", "2025-01-06", "2025-01-06T09:00:00.000Z"]
    assert list(map(to_text, record.values())) == texts


@pytest.mark.parametrize(
    ("field", "value", "code"),
    [
        ("Size__c", "1,50", "INVALID_TYPE_ON_FIELD_IN_RECORD"),
        ("Staff__c", 1.5, "INVALID_TYPE_ON_FIELD_IN_RECORD"),
        ("Open__c", "maybe", "INVALID_TYPE_ON_FIELD_IN_RECORD"),
        ("Due__c", "01/06/2025", "INVALID_TYPE_ON_FIELD_IN_RECORD"),
        ("Score__c", 1, "INVALID_FIELD_FOR_INSERT_UPDATE"),
    ],
)
def test_a_value_that_the_field_cant_take_refuses_its_record(api, field, value, code):
    [error] = api.insert("Account", [{field: value}])[0].errors
    assert (error.status_code, error.fields) == (code, (field,))


@pytest.mark.parametrize("condition", ["Size__c = '5'", "Code__c = 5", "Open__c = 1", "Name = TODAY"])
def test_a_literal_must_suit_its_field(names, condition):
    with pytest.raises(ScriptError, match="can't be compared with"):
        names(f"WHERE {condition}")


def test_types_decide_order_and_periods(org, names):
    org.add(
        "Account", [{"Name": "a", "Size__c": "10", "Due__c": "2025-05-14"}, {"Name": "b", "Size__c": "9"}]
    )
    assert names("ORDER BY Size__c") == "b a"
    assert names("WHERE Due__c = TODAY") == "a"


def test_relationships_need_no_convention(api, org):
    org.add("Account", [{"Code__c": "A1"}])
    org.add("Lead", [{"Code__c": "A1"}])
    [deal] = api.insert("Deal__c", [{"Buyer__r": {"Code__c": "A1"}}])
    assert org.query("SELECT (SELECT Id FROM purchases__r) FROM Account") == [
        {"Purchases__r": [{"Id": deal.id}]}
    ]


def test_an_incomplete_schema_allows_other_fields(org):
    org.add("Lead", [{"Size__c": "5", "Other__c": "5"}])
    assert org.query("SELECT Size__c, Other__c FROM Lead") == [{"Size__c": 5, "Other__c": "5"}]


def test_a_standard_link_holds_ids_though_its_schema_says_text(api):
    assert api.insert("Lead", [{"OwnerId": "nobody"}])[0].errors[0].status_code == "MALFORMED_ID"


def test_a_text_field_is_no_relationship(org):
    with pytest.raises(UnknownNameError, match="no parent relationship named 'Code__r'"):
        org.query("SELECT Code__r.Name FROM Account")
