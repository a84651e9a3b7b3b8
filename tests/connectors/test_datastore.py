"""The datastore inside running operations."""

import json

import pytest

from pytest_jitterbit import Harmony
from pytest_jitterbit.errors import DatastoreError


@pytest.fixture
def harmony():
    with Harmony() as harmony:
        yield harmony


@pytest.fixture
def orders(harmony):
    return harmony.datastore.create_status_storage("Orders", retries=1, fields={"Amount": int, "Note": str})


@pytest.fixture
def endpoint(harmony):
    return harmony.project.datastore("Orders")


@pytest.fixture
def payload(harmony):
    return harmony.project.variable_endpoint("payload")


def test_one_chain_inserts_and_another_queries(harmony, orders, endpoint, payload):
    harmony.project.operation("Receive", payload.read(), endpoint.insert())
    harmony.project.operation("Find", endpoint.query(key="[wanted]"), payload.write())

    harmony.run("Receive", variables={"payload": '[{"key": "A", "amount": 1}, {"key": "B", "amount": 2}]'})
    run = harmony.run("Find", variables={"wanted": "B"})

    assert [item["Amount"] for item in json.loads(run.variables["payload"])["items"]] == [2]


def test_a_failed_item_is_retried_as_the_clock_moves(harmony, orders, endpoint, payload):
    harmony.project.operation(
        "Process",
        endpoint.query(status="PENDING"),
        payload.write(),
        '$payload = Replace($payload, "PENDING", "TEMPORARY_ERROR");',
        payload.read(),
        endpoint.update(),
    )
    orders.insert("A")
    seen = []
    for _ in range(3):
        assert harmony.run("Process").status == "Success"
        seen.append(orders.get("A").status)
        harmony.clock.advance(minutes=4)

    assert seen == ["TEMPORARY_ERROR", "TEMPORARY_ERROR", "PERMANENT_ERROR"]


def test_a_query_feeds_a_delete(harmony, orders, endpoint):
    orders.insert_many([{"key": "A", "status": "PROCESSED"}, {"key": "B"}])
    harmony.project.operation("Clear", endpoint.query(status="PROCESSED"), endpoint.delete())
    harmony.run("Clear")
    assert [item.key for item in orders] == ["B"]


def test_a_refusal_fails_the_operation(harmony, orders, endpoint, payload):
    harmony.project.operation("Alert", 'WriteToOperationLog("alert");')
    harmony.project.operation("Receive", payload.read(), endpoint.insert(), on_fail="Alert")

    run = harmony.run("Receive", variables={"payload": '[{"key": "A"}, {"key": "B", "Amount": "two"}]'})

    assert (run.status, run.names, len(orders)) == ("Error", ["Receive", "Alert"], 0)
    assert "'Amount' takes a number" in run.error


def test_an_insert_with_nothing_before_it_fails(harmony, orders, endpoint):
    harmony.project.operation("Receive", endpoint.insert())
    assert "got no data" in harmony.run("Receive").error


def test_a_python_step_shares_the_tests_datastore(harmony, orders):
    harmony.project.operation("Probe", lambda context: context.datastore["Orders"].insert("A"))
    harmony.run("Probe")
    assert orders.get("A").created_on == harmony.clock.now


def test_a_field_in_a_deployed_filter_cannot_be_deleted(harmony, orders, endpoint):
    harmony.project.operation("Find", endpoint.query(amount=1))
    orders.delete_field("Note")
    with pytest.raises(DatastoreError, match="an operation references it"):
        orders.delete_field("Amount")


def test_the_tier_is_a_setting():
    with Harmony(datastore_tier="basic") as harmony:
        harmony.datastore.create_key_storage("First")
        with pytest.raises(DatastoreError, match="the basic tier allows"):
            harmony.datastore.create_key_storage("Second")
