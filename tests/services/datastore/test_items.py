"""Inserting, finding, updating and deleting items."""

import copy
from datetime import timedelta

import pytest

from pytest_jitterbit.errors import DatastoreError, UnknownNameError


def keys(items):
    return [item.key for item in items]


def test_an_item_is_found_by_either_key(countries, clock):
    inserted = countries.insert("US", "United States", "USA")

    assert countries.get("US") == countries.get("USA") == inserted
    assert inserted.as_dict() == {
        "id": "1-1",
        "key": "US",
        "alternative_key": "USA",
        "value": "United States",
        "created_on": clock.now,
        "updated_on": clock.now,
    }
    assert countries.get("us") is None
    assert "US" in countries and "USA" in countries and "FR" not in countries


def test_a_key_storage_keeps_its_items_for_good(countries, clock):
    item = countries.insert("US")
    clock.public.advance(days=3650)
    assert list(countries) == [item]


def test_a_key_wins_over_an_alternative_key(countries):
    countries.insert("1", alternative_key="2")
    countries.insert("2", alternative_key="1")
    assert countries.get("2").key == "2"


def test_a_number_as_a_key_is_its_text(countries):
    assert countries.insert(0, 1.5).value == "1.5"
    assert countries.get(0).key == "0"
    assert keys(countries.query(key=0)) == ["0"]


@pytest.mark.parametrize("key", ["", None])
def test_an_item_needs_a_key(countries, key):
    item = countries.insert("US")
    with pytest.raises(DatastoreError, match="^An item needs a key"):
        countries.insert(key)
    with pytest.raises(DatastoreError, match="^An item needs a key"):
        countries.update(item.id, key=key)


def test_looking_up_none_is_a_mistake(countries):
    with pytest.raises(DatastoreError, match="needs a key, not None"):
        countries.get(None)


@pytest.mark.parametrize(
    ("clash", "message"),
    [({"key": "US"}, "the key 'US'"), ({"alternative_key": "USA"}, "alternative key 'USA'")],
)
def test_keys_are_unique_in_a_key_storage(countries, clash, message):
    before = [countries.insert("US", alternative_key="USA"), countries.insert("FR")]
    with pytest.raises(DatastoreError, match=message):
        countries.insert(**{"key": "DE", **clash})
    with pytest.raises(DatastoreError, match=message):
        countries.update(before[1].id, **clash)
    assert list(countries) == before


def test_a_blank_alternative_key_is_none(countries):
    assert [countries.insert(key, alternative_key="").alternative_key for key in "AB"] == [None, None]


def test_keys_may_repeat_in_a_status_storage(orders):
    first, second = orders.insert("A"), orders.insert("A")
    assert orders.query(key="A") == [first, second]
    assert "A" in orders
    with pytest.raises(UnknownNameError, match="2 items of the storage 'Orders' answer to 'A'"):
        orders.get("A")


def test_an_update_changes_what_it_names(countries, clock):
    before = countries.insert("UK", "Britain", "GBR")
    clock.public.advance(hours=1)
    after = countries.update(before.id, key="GB", alternative_key=None)

    assert (after.id, after.value, after.alternative_key) == (before.id, "Britain", None)
    assert (after.created_on, after.updated_on) == (clock.now - timedelta(hours=1), clock.now)
    assert countries.get("GB") == after
    assert "UK" not in countries and "GBR" not in countries


@pytest.mark.parametrize("field", ["created_on", "updated_on", "trying_amount"])
def test_the_storage_sets_some_fields_itself(orders, field):
    item = orders.insert("A")
    with pytest.raises(DatastoreError, match=f"itself sets the field '{field}'"):
        orders.update(item.id, **{field: item[field]})


def test_a_deleted_item_frees_its_keys_but_not_its_id(countries):
    item = countries.insert("US", alternative_key="USA")
    assert countries.delete(item.id) == item
    assert len(countries) == 0
    assert countries.insert("US", alternative_key="USA").id == "1-2"


def test_only_its_own_id_reaches_an_item(countries, orders):
    item = countries.insert("US")
    for wrong in ("US", orders.insert("A").id, 1, None, [item.id], item):
        for change in (countries.update, countries.delete):
            with pytest.raises(DatastoreError, match="has no item with the id"):
                change(wrong)


def test_a_query_matches_every_filter_and_keeps_the_order_of_insertion(orders):
    items = [orders.insert(number, Amount=number % 2) for number in range(12)]
    for item in reversed(items):
        orders.update(item.id, status="PROCESSING")
    orders.update(items[3].id, status="PROCESSED", Note="done", alternative_key="three")

    assert keys(orders) == keys(items)
    assert keys(orders.query(status="PROCESSING", Amount="1")) == ["1", "5", "7", "9", "11"]
    assert keys(orders.query(id=items[3].id)) == keys(orders.query(alternative_key="three")) == ["3"]
    assert len(orders.query(Note=None)) == len(orders.query(alternative_key=None)) == 11
    assert orders.query(id=items[3].id, Amount=0) == orders.query(id="9-9") == orders.query(key="three") == []


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"Amuont": 1}, "no field named 'Amuont'. Did you mean 'Amount'"),
        ({"status": "PROCESED"}, "no item status 'PROCESED'. Did you mean 'PROCESSED'"),
        ({"Amount": "ten"}, "takes a number, not 'ten'"),
    ],
)
def test_a_mistaken_filter_is_refused_rather_than_matching_nothing(orders, filters, message):
    with pytest.raises(DatastoreError, match=message):
        orders.query(**filters)


def test_a_key_storage_has_no_statuses(countries):
    with pytest.raises(DatastoreError, match="no field named 'status'"):
        countries.query(status="PENDING")
    assert not hasattr(countries.insert("US"), "status")


@pytest.mark.parametrize("name", ["id", "key", "alternative_key", "status", "Amount"])
def test_a_repeated_query_reads_only_its_matches(orders, name):
    class Unreadable(dict):
        def get(self, *_):
            pytest.fail("The query read another item.")

    other = orders.insert("A")
    wanted = orders.insert("B", alternative_key="b", status="PROCESSING", Amount=2)
    orders.query(**{name: wanted[name]})
    orders._table.records[other.id] = Unreadable()
    assert orders.query(**{name: wanted[name]}) == [wanted]


def test_an_item_is_a_snapshot(orders):
    item = orders.insert("A", Amount=1)
    changed = orders.update(item.id, Amount=2)
    item.fields["Amount"] = item.as_dict()["Amount"] = 3

    assert item.Amount == 1
    assert item != changed and item != "A"
    assert {item, copy.copy(item), copy.deepcopy(item)} == {item}
    with pytest.raises(AttributeError):
        item.value = "new"
    with pytest.raises(TypeError):
        item["value"] = "new"


def test_an_item_shows_the_fields_that_are_set(orders):
    assert repr(orders.insert("A", Amount=1)) == (
        "Item(id='1-1', key='A', created_on='2025-01-01 00:00:00+00:00', "
        "updated_on='2025-01-01 00:00:00+00:00', status='PENDING', trying_amount=0, Amount=1)"
    )


@pytest.mark.parametrize("field", ["value", "alternative_key", "status_message", "message_body", "Note"])
def test_an_item_holds_25000_bytes(orders, field):
    # The key is 2 bytes, and the number and the date are 8 each.
    text = "é" * ((25_000 - 18) // 2)
    item = orders.insert("AB", Amount=1, **{"Due date": "2025-01-01", field: text})
    with pytest.raises(DatastoreError, match="'ABC' takes 25,001 bytes, and the limit is 25,000"):
        orders.update(item.id, key="ABC")
    assert list(orders) == [item]


def test_a_refused_batch_changes_nothing(countries):
    us, fr = countries.insert_many([{"key": "US"}, {"key": "FR"}])
    with pytest.raises(DatastoreError, match="^Nothing was changed, because of item 2 of 2: .* key 'DE'"):
        countries.insert_many([{"key": "DE"}, {"key": "DE"}])
    with pytest.raises(DatastoreError, match="item 3 of 3"):
        countries.update_many([(us.id, {"key": "A"}), (us.id, {"key": "B"}), (fr.id, {"key": "B"})])
    with pytest.raises(DatastoreError, match="item 2 of 2"):
        countries.delete_many([us.id, us.id])
    with pytest.raises(TypeError):
        countries.insert_many([{"key": "DE"}, None])

    assert list(countries) == [us, fr]
    assert [key for key in ("US", "FR", "DE", "A", "B") if key in countries] == ["US", "FR"]
    assert countries.insert("DE").id == "1-3"
