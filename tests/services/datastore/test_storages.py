"""Creating, editing and deleting storages, and the limits of each tier."""

import pytest

from pytest_jitterbit.errors import DatastoreError
from pytest_jitterbit.services.access import Gate
from pytest_jitterbit.services.datastore import Datastore, Environment
from pytest_jitterbit.services.datastore.environment import TIERS
from pytest_jitterbit.services.datastore.status_storage import StatusStorage
from pytest_jitterbit.services.datastore.storage import KeyStorage


def test_a_storage_is_found_by_name(datastore):
    keys = datastore.create_key_storage("Countries", description="ISO codes")
    statuses = datastore.create_status_storage("Orders")

    assert isinstance(keys, KeyStorage) and isinstance(statuses, StatusStorage)
    assert datastore["Countries"] is keys
    assert (keys.id, keys.name, keys.description, keys.environment) == (1, "Countries", "ISO codes", "Dev")
    assert (statuses.id, statuses.description, statuses.retries, statuses.retry_minutes) == (2, "", 0, 5)
    assert list(datastore) == ["Countries", "Orders"]
    assert "Orders" in datastore and "orders" not in datastore
    assert repr(keys) == "<KeyStorage 'Countries', items: 0>"
    assert repr(datastore) == "<Datastore of 'Dev': ['Countries', 'Orders']>"


def test_an_unknown_storage_gets_a_hint(datastore):
    with pytest.raises(DatastoreError, match="no storage named 'Orders'. Create it with create_key_storage"):
        datastore["Orders"]
    datastore.create_key_storage("Orders")
    with pytest.raises(DatastoreError, match="Did you mean 'Orders'"):
        datastore.delete_storage("Ordres")
    with pytest.raises(DatastoreError, match="The one in 'Dev' can't be reached from here"):
        datastore.environment("Prod")["Orders"]


def test_a_storage_is_not_its_name(datastore, countries):
    with pytest.raises(TypeError, match="found by its name"):
        assert countries not in datastore


@pytest.mark.parametrize("name", ["", "  ", None, 3])
def test_a_storage_needs_a_name(datastore, name):
    with pytest.raises(DatastoreError, match="needs a name"):
        datastore.create_key_storage(name)


def test_names_are_unique_in_an_environment(datastore, countries):
    countries.insert("US")
    with pytest.raises(DatastoreError, match="already has a storage named 'Countries'"):
        datastore.create_status_storage("Countries")
    assert len(datastore["Countries"]) == 1


def test_environments_share_no_items(datastore, countries):
    production = datastore.environment("Prod")
    theirs = production.create_key_storage("Countries")
    countries.insert("US")

    assert theirs.get("US") is None
    assert (theirs.id, theirs.environment) == (2, "Prod")
    assert datastore.environment("Prod") is production
    assert production.environment("Dev") is datastore


def test_only_an_empty_storage_can_be_deleted(datastore, countries):
    item = countries.insert("US")
    with pytest.raises(DatastoreError) as refusal:
        datastore.delete_storage("Countries")
    assert str(refusal.value) == (
        "Failed to delete storage: Countries - Storage with ID 1 cannot be excluded "
        "because it contains items."
    )

    countries.delete(item.id)
    datastore.delete_storage("Countries")
    assert "Countries" not in datastore


def test_a_deleted_storage_stays_dead_when_its_name_is_reused(datastore, countries):
    datastore.delete_storage("Countries")
    assert datastore.create_key_storage("Countries").id == 2
    with pytest.raises(DatastoreError, match="'Countries' has been deleted"):
        countries.get("US")


def test_an_edit_changes_only_what_it_names(datastore, orders):
    orders.insert("A")
    orders.edit(name="Sales", description="Open orders")
    orders.edit(retries=0)
    orders.edit(name="Sales", environment="Dev")
    assert (orders.name, orders.description) == ("Sales", "Open orders")
    assert (orders.retries, orders.retry_minutes) == (0, 10)
    assert list(datastore) == ["Sales"]
    assert "A" in datastore["Sales"]

    orders.edit(retries=1)
    orders.edit(retry_minutes=20, description="")
    assert (orders.retries, orders.retry_minutes, orders.description) == (1, 20, "")


def test_a_key_storage_is_edited_too(datastore, countries):
    countries.edit(name="Nations", description="All of them")
    assert datastore["Nations"].description == "All of them"
    with pytest.raises(DatastoreError, match="belongs to the environment 'Dev', which can't be changed"):
        countries.edit(environment="Prod")


@pytest.mark.parametrize(
    "bad", [{"name": "Countries"}, {"name": ""}, {"environment": "Prod"}, {"retries": 6}]
)
def test_a_refused_edit_changes_nothing(datastore, countries, orders, bad):
    with pytest.raises(DatastoreError):
        orders.edit(**{"name": "Sales", "description": "New", "retries": 1, **bad})
    assert (orders.name, orders.description, orders.retries) == ("Orders", "", 2)
    assert list(datastore) == ["Countries", "Orders"]


@pytest.mark.parametrize("setting", ["id", "name", "description", "environment", "retries", "retry_minutes"])
def test_settings_change_only_through_edit(orders, setting):
    with pytest.raises(AttributeError):
        setattr(orders, setting, 9)


@pytest.mark.parametrize(("retries", "minutes"), [(0, 5), (5, 180)])
def test_retry_settings_at_their_bounds(datastore, retries, minutes):
    storage = datastore.create_status_storage("Orders", retries, minutes, description="Open")
    assert (storage.retries, storage.retry_minutes, storage.description) == (retries, minutes, "Open")


@pytest.mark.parametrize(
    ("setting", "values", "bounds"),
    [("retries", [-1, 6, 1.5, "2", True], "0 to 5"), ("retry_minutes", [4, 181, None], "5 to 180")],
)
def test_retry_settings_out_of_bounds(datastore, setting, values, bounds):
    for value in values:
        with pytest.raises(DatastoreError, match=f"`{setting}` is a whole number from {bounds}, not"):
            datastore.create_status_storage("Orders", **{setting: value})
    assert datastore.create_status_storage("Orders").id == 1


def test_the_tiers(clock):
    assert TIERS == {
        "beta": (15, 100_000, 20, 25_000),
        "basic": (1, 1_000, 20, 25_000),
        "premium": (10, 100_000, 20, 25_000),
    }
    assert Environment(clock, Gate(), "Dev").tier == "beta"


@pytest.mark.parametrize("tier", TIERS)
def test_the_storage_limit_is_for_the_whole_organization(clock, tier):
    datastore = Datastore(Environment(clock, Gate(), "Dev", tier))
    for number in range(TIERS[tier].storages):
        datastore.create_key_storage(f"Storage {number}")
    with pytest.raises(DatastoreError, match=f"no room for the storage 'More': the {tier} tier"):
        datastore.environment("Prod").create_status_storage("More")

    datastore.delete_storage("Storage 0")
    assert datastore.environment("Prod").create_status_storage("More").name == "More"


def test_the_item_limit_counts_what_is_there_now(clock):
    storage = Datastore(Environment(clock, Gate(), "Dev", "basic")).create_status_storage("Orders")
    first, *_ = storage.insert_many({"key": number} for number in range(1000))
    with pytest.raises(DatastoreError, match="'Orders' is full: the basic tier allows 1,000 items"):
        storage.insert("more")

    storage.update(first.id, status="PROCESSED")
    clock.public.advance(days=60)
    storage.insert("more")
    assert len(storage) == 1000
