"""An API that books a shipment, in an invented Integration Studio export that is read by its labels."""

import json
from pathlib import Path

import pytest

from pytest_jitterbit import load_project

SHIPMENTS = "https://carrier.example.com/v1/shipments"
ORDER = {
    "order-id": "A-7",
    "country": "se",
    "lines": [{"sku": "PEN", "quantity": 2}, {"sku": "INK", "quantity": 0}],
}


@pytest.fixture
def jitterbit_project():
    return load_project(Path(__file__).parent / "Dispatch.json", variables={"carrier_token": "test-token"})


@pytest.fixture
def bookings(cloud_datastore):
    return cloud_datastore.create_key_storage("Bookings", fields={"Price": "Number"})


def test_an_order_is_booked_and_remembered(jitterbit, bookings):
    jitterbit.http.add("POST", SHIPMENTS, json={"tracking": "T-42", "price": 12.5})

    reply = jitterbit.call_api("Take order", "POST", json=ORDER)

    [call] = jitterbit.http.calls
    assert call.request.url == f"{SHIPMENTS}?service=express"
    assert call.request.headers["Authorization"] == "Bearer test-token"
    assert json.loads(call.request.body) == {
        "reference": "A-7",
        "international": True,
        "parcels": [{"article": "PEN", "count": 2}],
    }
    assert bookings.get("A-7").value == "T-42"
    assert reply.json() == {"order": "A-7", "tracking": "T-42", "price": 12.5}


def test_a_refused_booking_is_reported(jitterbit, bookings):
    jitterbit.http.add("POST", SHIPMENTS, status=503)

    reply = jitterbit.call_api("Take order", "POST", json=ORDER)

    assert reply.status_code == 500
    assert [email.subject for email in jitterbit.outbox] == ["Order A-7 wasn't booked"]
    assert len(bookings) == 0
