"""Statuses, retries and retention."""

import pytest

from pytest_jitterbit.errors import DatastoreError
from pytest_jitterbit.services.datastore import ItemStatus


@pytest.fixture
def id(orders):
    return orders.insert("A").id


def state(orders):
    item = orders.get("A")
    return item and (item.status, item.trying_amount)


@pytest.fixture
def changes_after(clock, orders):
    """Checks that the item stays as it is until the last microsecond of a wait, and gives its state then."""

    def wait(**duration):
        before = state(orders)
        clock.public.advance(**duration, microseconds=-1)
        assert state(orders) == before
        clock.public.advance(microseconds=1)
        assert state(orders) != before
        return state(orders)

    return wait


def test_a_new_item_is_pending(orders):
    item = orders.insert("A", status_message="queued", message_body="{}")
    assert item.status is ItemStatus.PENDING
    assert (item.trying_amount, item.status_message, item.message_body) == (0, "queued", "{}")


@pytest.mark.parametrize("spelling", [ItemStatus.PERMANENT_ERROR, "PERMANENT_ERROR", "Permanent error"])
def test_the_spellings_of_a_status(orders, spelling):
    assert orders.insert("A", status=spelling).status is ItemStatus.PERMANENT_ERROR


def test_a_status_equals_its_name():
    assert all(status == status.name for status in ItemStatus)


def test_a_status_cannot_be_cleared(orders, id):
    with pytest.raises(DatastoreError, match="status can't be cleared"):
        orders.update(id, status=None)


def test_an_item_is_retried_until_its_retries_are_used_up(orders, id, changes_after):
    for attempt in (1, 2):
        assert orders.update(id, status="TEMPORARY_ERROR").status == "TEMPORARY_ERROR"
        assert changes_after(minutes=10) == ("PENDING", attempt)
    assert orders.update(id, status="TEMPORARY_ERROR").status == "PERMANENT_ERROR"
    assert state(orders) == ("PERMANENT_ERROR", 2)
    assert changes_after(days=90, minutes=-20) is None


def test_without_retries_the_first_error_is_permanent(datastore):
    storage = datastore.create_status_storage("Once")
    assert storage.insert("A", status="TEMPORARY_ERROR").status == "PERMANENT_ERROR"


def test_a_retry_keeps_the_message_and_the_update_time(orders, id, clock):
    failed = orders.update(id, status="TEMPORARY_ERROR", status_message="timeout")
    clock.public.advance(days=1)
    assert orders.query(status="PENDING")[0].as_dict() == {
        **failed.as_dict(),
        "status": "PENDING",
        "trying_amount": 1,
    }


@pytest.mark.parametrize(
    ("status", "rest", "then"),
    [("TEMPORARY_ERROR", {"minutes": 6}, ("PENDING", 1)), ("PROCESSED", {"days": 60, "minutes": -4}, None)],
)
def test_repeating_a_status_does_not_restart_its_wait(orders, id, clock, changes_after, status, rest, then):
    orders.update(id, status=status)
    clock.public.advance(minutes=4)
    orders.update(id, status=status, value="again")
    assert changes_after(**rest) == then


@pytest.mark.parametrize(
    ("status", "wait", "then"),
    [("TEMPORARY_ERROR", {"minutes": 10}, ("PENDING", 1)), ("PROCESSED", {"days": 60}, None)],
)
def test_returning_to_a_status_restarts_its_wait(orders, id, clock, changes_after, status, wait, then):
    orders.update(id, status=status)
    clock.public.advance(minutes=4)
    orders.update(id, status="PROCESSING")
    orders.update(id, status=status)
    assert changes_after(**wait) == then


def test_a_waiting_item_keeps_its_turn_when_the_settings_change(orders, id, changes_after):
    orders.update(id, status="TEMPORARY_ERROR")
    orders.edit(retry_minutes=5)
    assert changes_after(minutes=10) == ("PENDING", 1)
    orders.update(id, status="TEMPORARY_ERROR")
    assert changes_after(minutes=5) == ("PENDING", 2)


@pytest.mark.parametrize("status", [status for status in ItemStatus if status != "ABORTED"])
def test_an_item_is_aborted_from_any_other_status(orders, clock, changes_after, status):
    item = orders.insert("A", status=status)
    clock.public.advance(minutes=1)
    aborted = orders.abort(item.id)

    assert (aborted.status, aborted.updated_on) == ("ABORTED", item.updated_on)
    with pytest.raises(DatastoreError, match="'A' is already aborted"):
        orders.abort(item.id)
    assert changes_after(days=90, minutes=-1) is None


@pytest.mark.parametrize(("processed_on_day", "days_left"), [(0, 60), (29, 60), (30, 60), (31, 59), (89, 1)])
def test_a_processed_item_goes_at_the_earlier_limit(
    orders, id, clock, changes_after, processed_on_day, days_left
):
    clock.public.advance(days=processed_on_day)
    orders.update(id, status="PROCESSED")
    assert changes_after(days=days_left) is None


def test_retention_wins_over_a_retry_at_the_same_instant(orders, id, clock, changes_after):
    clock.public.advance(days=90, minutes=-10)
    orders.update(id, status="TEMPORARY_ERROR")
    assert changes_after(minutes=10) is None


def test_an_undone_batch_leaves_no_wait_behind(orders, id, changes_after):
    with pytest.raises(DatastoreError):
        orders.update_many([(id, {"status": "PROCESSED"}), ("missing", {})])
    assert changes_after(days=90) is None


def test_each_item_expires_at_its_own_instant(orders, clock):
    for key in "ABC":
        orders.insert(key)
        clock.public.advance(days=1)
    seen = []
    for day in (90, 91, 92):
        instant = clock.micros + (day - 3) * 86_400_000_000 + 1
        clock.call_at(instant, lambda: seen.append([item.key for item in orders]))
    clock.public.advance(days=365)
    assert seen == [["B", "C"], ["C"], []]


def test_a_storage_emptied_by_retention_can_be_deleted(datastore, id, clock):
    clock.public.advance(days=90)
    datastore.delete_storage("Orders")
    assert "Orders" not in datastore


def test_items_that_wait_equally_long_share_a_timer(orders, clock, monkeypatch):
    timers = []
    monkeypatch.setattr(clock, "call_at", lambda instant, callback: timers.append(instant))
    for key in "ABC":
        orders.insert(key)
        clock.public.advance(seconds=1)
    assert len(timers) == 1


def test_expired_items_leave_nothing_in_the_indexes(orders, clock):
    orders.insert("A", alternative_key="a")
    clock.public.advance(days=90)
    assert not any(orders._table._indexes.values())
