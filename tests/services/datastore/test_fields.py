"""Custom fields and their types."""

from datetime import UTC, date, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import freezegun
import pytest

from pytest_jitterbit.errors import DatastoreError, UnknownNameError
from pytest_jitterbit.services.access import Gate
from pytest_jitterbit.services.clock import SimulatedClock
from pytest_jitterbit.services.datastore import Datastore, Environment, Field

MIDNIGHT = datetime(2025, 3, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("spellings", "expected"),
    [
        (["Text", "text", str], "Text"),
        (["Big Text", "big_text"], "Big Text"),
        (["Number", int, float], "Number"),
        (["Date", date, datetime], "Date"),
    ],
)
def test_the_spellings_of_a_type(datastore, spellings, expected):
    fields = {f"F{number}": spelling for number, spelling in enumerate(spellings)}
    assert set(datastore.create_key_storage("S", fields).fields.values()) == {(expected, False)}


@pytest.mark.parametrize(
    ("kind", "hint"), [("Numbr", "Did you mean 'Number'"), (bool, "The choices are 'Text'"), ("Status", "")]
)
def test_an_unknown_type(datastore, kind, hint):
    with pytest.raises(DatastoreError, match=f"no field type .*{hint}"):
        datastore.create_key_storage("S", {"F": kind})
    assert "S" not in datastore


def test_fields_need_their_types(datastore):
    with pytest.raises(TypeError, match="maps names to types"):
        datastore.create_key_storage("S", ["Amount"])


@pytest.mark.parametrize(
    ("kind", "given", "stored"),
    [
        ("Text", "", ""),
        ("Text", "\ud800", "\ud800"),
        ("Text", 12, "12"),
        ("Big Text", Decimal("1.10"), "1.10"),
        ("Number", 2**70 + 1, 2**70 + 1),
        ("Number", 2.0, 2.0),
        ("Number", "-012", -12),
        ("Number", "1.5e3", 1500.0),
        ("Number", Decimal("0.1"), 0.1),
        ("Date", MIDNIGHT, MIDNIGHT),
        ("Date", date(2025, 3, 1), MIDNIGHT),
        ("Date", "2025-03-01T01:00:00+01:00", MIDNIGHT),
    ],
)
def test_a_value_takes_the_type_of_its_field(datastore, kind, given, stored):
    storage = datastore.create_key_storage("S", {"F": kind})
    item = storage.insert("A", F=given)
    assert repr(item.F) == repr(stored)
    assert storage.query(F=stored) == [item]


@pytest.mark.parametrize(
    ("kind", "values", "wanted"),
    [
        ("Text", [True, {"a": 1}, ["a"], b"a", MIDNIGHT], "text or a number"),
        ("Number", ["", "1,5", "1_000", "1e999", True, float("nan"), float("inf"), 10**400], "a number"),
        ("Date", ["", "03/01/2025", "2025-02-30", 20250301, "9999-12-31T23:00:00-05:00"], "a date"),
    ],
)
def test_a_value_of_the_wrong_type_is_refused(datastore, kind, values, wanted):
    storage = datastore.create_key_storage("S", {"F": kind})
    for value in values:
        with pytest.raises(DatastoreError, match=f"The field 'F' takes {wanted}"):
            storage.insert("A", F=value)
    assert len(storage) == 0


def test_dates_are_in_the_clocks_zone():
    clock = SimulatedClock("2025-01-01", ZoneInfo("Asia/Tokyo"))
    item = (
        Datastore(Environment(clock, Gate(), "Dev"))
        .create_key_storage("S", {"F": date})
        .insert("A", F="2025-03-01")
    )
    assert (str(item.F), str(item.created_on)) == ("2025-03-01 00:00:00+09:00", "2025-01-01 00:00:00+09:00")


def test_dates_work_under_freezegun(datastore):
    real_classes = {"Day": date, "Moment": datetime}
    with freezegun.freeze_time("2025-03-01"):
        storage = datastore.create_key_storage("S", {**real_classes, "Frozen": datetime})
        item = storage.insert("A", Day=date.today(), Moment=MIDNIGHT, Frozen=datetime.now())
    assert item.fields == {"Day": MIDNIGHT, "Moment": MIDNIGHT, "Frozen": MIDNIGHT}


def test_a_field_is_read_in_three_ways(orders):
    item = orders.insert("A", Amount=3)
    assert item.Amount == item["Amount"] == 3
    assert item.fields == {"Amount": 3, "Due date": None, "Note": None}
    with pytest.raises(UnknownNameError, match="Did you mean 'Amount'"):
        item["amount"]
    with pytest.raises(AttributeError, match="Did you mean 'Amount'"):
        _ = item.amount


def test_required_has_no_effect(datastore):
    storage = datastore.create_key_storage("S", {"A": Field("Text", required=True)})
    storage.add_field("B", int, required=True)
    storage.add_field("C", int)
    assert storage.fields == {"A": ("Text", True), "B": ("Number", True), "C": ("Number", False)}
    assert storage.insert("key").fields == {"A": None, "B": None, "C": None}


def test_fields_change_only_through_the_storage(orders):
    with pytest.raises(TypeError):
        orders.fields["New"] = Field("Text")


def test_a_storage_has_twenty_custom_fields_at_most(datastore):
    storage = datastore.create_key_storage("S", {f"F{number}": str for number in range(20)})
    with pytest.raises(DatastoreError, match="at most 20 custom fields"):
        storage.add_field("More", str)


@pytest.mark.parametrize("name", ["Amount", "dueDate", "Alternative key", "Status", "ID"])
def test_a_field_cannot_be_named_like_another(orders, name):
    with pytest.raises(DatastoreError, match="because there is already"):
        orders.add_field(name, str)


@pytest.mark.parametrize("name", ["", "_", " Amount", 3])
def test_a_field_needs_a_name(countries, name):
    with pytest.raises(DatastoreError, match="needs a name"):
        countries.add_field(name, str)


def test_a_key_storage_may_use_the_names_of_a_status_storage(datastore):
    storage = datastore.create_key_storage("S", {"status": str, "trying_amount": int, "self": str})
    item = storage.insert("A", status="open", trying_amount=2, self="me")
    assert (item.status, item.trying_amount, item.self) == ("open", 2, "me")


def test_a_deleted_field_takes_its_values_along(orders):
    before = orders.insert("A", Amount=1, Note="kept")
    orders.delete_field("Amount")
    assert list(orders.fields) == ["Due date", "Note"]

    orders.add_field("Amount", str)
    assert orders.get("A").fields == {"Due date": None, "Note": "kept", "Amount": None}
    assert before.Amount == 1


@pytest.mark.parametrize(("name", "message"), [("value", "is built in"), ("Notes", "Did you mean 'Note'")])
def test_only_a_custom_field_can_be_deleted(orders, name, message):
    with pytest.raises(DatastoreError, match=message):
        orders.delete_field(name)


def test_a_field_that_an_operation_names_cannot_be_deleted(clock):
    datastore = Datastore(Environment(clock, Gate(), "Dev", referenced=lambda *names: {"due_date"}))
    orders = datastore.create_status_storage("Orders", fields={"Due date": "Date", "Note": "Text"})
    with pytest.raises(
        DatastoreError, match="'Due date' can't be deleted, because an operation references it"
    ):
        orders.delete_field("Due date")
    orders.delete_field("Note")
    assert list(orders.fields) == ["Due date"]
