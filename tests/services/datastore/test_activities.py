"""The four activities and the JSON that they exchange."""

import json

import pytest

from pytest_jitterbit.connectors.datastore import run_datastore_activity
from pytest_jitterbit.connectors.datastore.model import DatastoreActivity
from pytest_jitterbit.errors import DatastoreError, SimulationError
from pytest_jitterbit.model.activities import Endpoint


@pytest.fixture
def run(datastore, orders):
    """Runs an activity on Python data, or on text as it is, and gives the response as text."""

    def run(verb, data=None, storage="Orders", **filters):
        activity = DatastoreActivity(
            f"{verb.title()} Items",
            endpoint=Endpoint("Store", "datastore"),
            function=f"{verb}_items",
            action=verb,
            role="call",
            storage=storage,
            filters=filters,
        )
        text = data if data is None or isinstance(data, str) else json.dumps(data)
        return run_datastore_activity(
            datastore, activity, text, lambda text: text.replace("[name]", "Orders")
        )

    return run


def keys(response):
    return [item["key"] for item in json.loads(response)["items"]]


def test_the_response_holds_every_field(run):
    response = run("insert", {"key": "Zoë", "Amount": 1.5, "Due date": "2025-03-01"})
    assert "Zoë" in response
    assert json.loads(response) == {
        "storage_id": 1,
        "items": [
            {
                "id": "1-1",
                "key": "Zoë",
                "alternative_key": None,
                "value": None,
                "created_on": "2025-01-01T00:00:00+00:00",
                "updated_on": "2025-01-01T00:00:00+00:00",
                "status": "PENDING",
                "trying_amount": 0,
                "status_message": None,
                "message_body": None,
                "Amount": 1.5,
                "Due date": "2025-03-01T00:00:00+00:00",
                "Note": None,
            }
        ],
    }


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"key": "A"}, ["A"]),
        ([{"key": "A"}, {"key": "B"}], ["A", "B"]),
        ({"items": [{"key": "A"}, {"key": "B"}]}, ["A", "B"]),
        ({"storageId": "1", "Items": {"key": "A"}}, ["A"]),
        ({"items": []}, []),
    ],
)
def test_the_shapes_of_a_request(run, orders, data, expected):
    assert keys(run("insert", data)) == [item.key for item in orders] == expected


def test_a_custom_field_may_be_named_items(run, orders):
    orders.add_field("items", int)
    run("insert", {"key": "A", "items": 3})
    assert orders.get("A").items == 3


def test_names_in_camel_case_and_snake_case(run, orders):
    run(
        "insert",
        {"Key": "A", "alternativeKey": "a", "message_body": "b", "dueDate": "2025-03-01", "amount": 2},
    )
    item = orders.get("a")
    assert (item.key, item.message_body, item["Due date"].month, item.Amount) == ("A", "b", 3, 2)


def test_a_number_keeps_its_digits_in_a_text_field(run, orders):
    run("insert", '{"key": 1.10}')
    assert orders.get("1.10").key == "1.10"


def test_a_query_fills_in_variables_and_ignores_the_data(run, orders):
    orders.insert_many(
        [{"key": "Orders", "Amount": 1}, {"key": "Orders", "Amount": 2}, {"key": "B", "Amount": 1}]
    )
    assert keys(run("query", "not JSON", storage="[name]", key="[name]", amount=1)) == ["Orders"]
    assert keys(run("query")) == ["Orders", "Orders", "B"]
    assert keys(run("query", status="PROCESSED")) == []


def test_a_query_feeds_an_update_and_a_delete(run, orders, clock):
    before = [
        orders.insert("A", Amount=0.1, **{"Due date": "2025-03-01 01:02:03.456789"}),
        orders.insert("B"),
    ]
    found = run("query")
    assert run("update", found) == found
    assert list(orders) == before

    clock.public.advance(hours=1)
    assert keys(run("update", found.replace("PENDING", "PROCESSED"))) == ["A", "B"]
    assert [(item.status, item.updated_on) for item in orders] == [("PROCESSED", clock.now)] * 2

    assert keys(run("delete", run("query", key="A"))) == ["A"]
    assert [item.key for item in orders] == ["B"]


def test_an_update_clears_a_null_and_keeps_what_is_left_out(run, orders):
    run("update", {"id": orders.insert("A", "kept", Note="old").id, "note": None})
    assert (orders.get("A").value, orders.get("A").Note) == ("kept", None)


@pytest.mark.parametrize(
    ("verb", "data", "message"),
    [
        ("insert", None, "'Insert Items' got no data"),
        ("delete", "", "'Delete Items' got no data"),
        (
            "insert",
            "key,value",
            r"isn't valid JSON: Expecting value: line 1 column 1.* starts with 'key,value'",
        ),
        ("insert", ["B"], "'B' is not an object"),
        ("insert", "null", "'None' is not an object"),
        ("insert", {}, "needs a key"),
        ("insert", {"key": "B", "amuont": 1}, "no field named 'amuont'. Did you mean 'Amount'"),
        ("insert", {"key": "B", "Key": "C"}, "'key' is given twice, the second time as 'Key'"),
        ("insert", {"key": "B", "value": {"a": 1}}, "'value' takes text or a number"),
        ("insert", {"key": "B", "id": "1-7"}, "itself sets the field 'id'"),
        ("insert", {"items": [{"key": "B"}], "status": "PROCESSED"}, "beside its 'items', but not 'status'"),
        ("insert", [{"key": "B"}, {"key": "C", "Amount": "x"}], "item 2 of 2: The field 'Amount' takes"),
        ("update", {"key": "A", "value": "new"}, "by 'id', which is missing"),
        ("update", [{"id": "1-1", "value": "new"}, {"id": "1-2"}], "no item with the id '1-2'"),
        ("delete", [{"id": "1-1"}, {"key": "A"}], "by 'id', which is missing"),
        ("delete", {"id": "1-1", "kye": "A"}, "no field named 'kye'"),
        ("delete", {"storage_id": 2, "items": [{"id": "1-1"}]}, "with ID 2, but 'Orders' has the ID 1"),
    ],
)
def test_a_bad_request_says_why_and_changes_nothing(run, orders, verb, data, message):
    item = orders.insert("A")
    with pytest.raises(DatastoreError, match=message):
        run(verb, data)
    assert list(orders) == [item]


@pytest.mark.parametrize(
    "data", ["[" * 100_000, '{"key": 1e99999999999999999999}'], ids=["depth", "exponent"]
)
def test_json_past_our_limits_stops_the_test(run, orders, data):
    with pytest.raises(SimulationError, match="for the simulator"):
        run("insert", data)


def test_an_unknown_storage_or_filter(run):
    with pytest.raises(DatastoreError, match="Did you mean 'Orders'"):
        run("query", storage="Order")
    with pytest.raises(DatastoreError, match="Did you mean 'status'"):
        run("query", stauts="PENDING")


@pytest.mark.parametrize(
    ("verb", "data", "filters"),
    [("insert", {"key": "B", "amount": None}, {}), ("query", None, {"amount": 7}), ("query", None, {})],
)
def test_a_field_that_an_activity_exchanged_cannot_be_deleted(run, orders, verb, data, filters):
    orders.insert("A", Amount=1)
    run(verb, data, **filters)
    orders.delete_field("Note")
    with pytest.raises(DatastoreError, match="an operation references it"):
        orders.delete_field("Amount")


@pytest.mark.parametrize("verb", ["insert", "update", "query", "delete"])
def test_an_activity_is_one_access(run, orders, gate, verb):
    rows = [{"key": key} if verb == "insert" else {"id": orders.insert(key).id} for key in "AB"]
    gate.accesses.clear()
    run(verb, rows)
    assert len(gate.accesses) == 1


@pytest.mark.parametrize(
    "data", ["x" * 30_000, ["x" * 30_000], {"key": "x" * 30_000}], ids=["text", "row", "key"]
)
def test_a_refusal_quotes_little_of_a_large_request(run, data):
    with pytest.raises(DatastoreError, match="'x{60}'"):
        run("insert", data)
