"""A Design Studio project that posts the orders on an FTP server to a warehouse."""

import json
from pathlib import Path

import pytest

from pytest_jitterbit import Status, load_project

URL = "https://warehouse.example.com/orders"


@pytest.fixture
def jitterbit_project():
    return load_project(
        Path(__file__).parent / "orders",  # or a .jpk
        variables={"region": "EU"},
        overrides={"Inbox": {"server": "partner"}, "Warehouse": {"url": URL}},
    )


def test_orders_reach_the_warehouse(jitterbit):
    jitterbit.remote("partner").write("in/monday.csv", "sku,quantity\na-1,2\nb-2,0\n")
    jitterbit.http.post(URL)

    run = jitterbit.run("Send orders")

    assert run.status == Status.SUCCESS
    sent = json.loads(jitterbit.http.calls[0].request.body)
    assert sent == {"region": "EU", "lines": [{"sku": "A-1", "quantity": 2}]}
    assert not jitterbit.remote("partner").files


def test_a_refused_order_sends_the_alert(jitterbit):
    jitterbit.remote("partner").write("in/monday.csv", "sku,quantity\na-1,2\n")
    jitterbit.http.post(URL, status=503)

    run = jitterbit.run("Send orders")

    assert run.status == Status.ERROR
    assert [mail.subject for mail in jitterbit.outbox] == ["Orders for EU were not sent"]
