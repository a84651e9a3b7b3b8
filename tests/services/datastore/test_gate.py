"""What the datastore announces, so that operations can be interleaved around it."""

import pytest

from pytest_jitterbit.errors import DatastoreError
from pytest_jitterbit.services.access import Mode

ORDERS = ("datastore", "Dev", "Orders")
ALL_STORAGES = ("datastore",)


@pytest.mark.parametrize(
    ("use", "mode", "verb"),
    [
        (len, Mode.READ, "counted"),
        (iter, Mode.READ, "queried"),
        (lambda orders: "A" in orders, Mode.READ, "read"),
        (lambda orders: orders.get("A"), Mode.READ, "read"),
        (lambda orders: orders.query(key="A"), Mode.READ, "queried"),
        (lambda orders: orders.insert("B"), Mode.WRITE, "inserted into"),
        (lambda orders: orders.insert_many([{"key": "B"}] * 2), Mode.WRITE, "inserted into"),
        (lambda orders: orders.update("1-1", value="new"), Mode.WRITE, "updated"),
        (lambda orders: orders.delete("1-1"), Mode.WRITE, "deleted from"),
        (lambda orders: orders.abort("1-1"), Mode.WRITE, "aborted an item of"),
        (lambda orders: orders.edit(retries=1), Mode.WRITE, "edited"),
        (lambda orders: orders.add_field("New", str), Mode.WRITE, "added a field to"),
        (lambda orders: orders.delete_field("Note"), Mode.WRITE, "deleted a field of"),
    ],
)
def test_each_use_is_announced_once(orders, gate, use, mode, verb):
    orders.insert("A")
    gate.accesses.clear()
    use(orders)
    assert gate.accesses == [(ORDERS, mode, verb, "the storage 'Orders'")]


def test_creating_and_deleting_affect_the_organization(datastore, gate):
    for change, verb in ((datastore.create_key_storage, "created"), (datastore.delete_storage, "deleted")):
        gate.accesses.clear()
        gate.touches.clear()
        change("Orders")
        assert gate.accesses == [(ORDERS, Mode.WRITE, verb, "the storage 'Orders'")]
        assert (ALL_STORAGES, Mode.WRITE) in gate.touches


def test_a_rename_affects_both_names(countries, gate):
    countries.edit(name="Orders")
    assert gate.accesses[-1][:3] == (("datastore", "Dev", "Countries"), Mode.WRITE, "edited")
    assert (ORDERS, Mode.WRITE) in gate.touches


def test_looking_for_storages_is_a_read(datastore, gate):
    assert "Orders" not in datastore
    assert list(datastore) == []
    assert gate.touches == [(ORDERS, Mode.READ)]
    assert gate.accesses == [(ALL_STORAGES, Mode.READ, "listed", "the storages")]


def test_timers_announce_nothing(orders, gate, clock):
    orders.insert("A", status="TEMPORARY_ERROR")
    before = len(gate.accesses), len(gate.touches)
    clock.public.advance(days=90)
    assert (len(gate.accesses), len(gate.touches)) == before


def test_a_use_sees_what_happened_while_it_waited(datastore, countries, orders, gate):
    gate.meanwhile.append(lambda: countries.insert("US"))
    with pytest.raises(DatastoreError, match="already has an item"):
        countries.insert("US")

    gate.meanwhile.append(lambda: datastore.delete_storage("Orders"))
    with pytest.raises(DatastoreError, match="has been deleted"):
        orders.insert("A")
