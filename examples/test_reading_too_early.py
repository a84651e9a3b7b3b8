"""Nothing says that an asynchronous child has finished when its caller's chain wants its output."""

import pytest

from pytest_jitterbit import Invoke, explore

WAIT = 'WaitForOperation("<TAG>operation:Fetch rate</TAG>");'


def price_an_order(jitterbit, *before_reading):
    project = jitterbit.project
    project.operation("Fetch rate", 'WriteCache("rate", 3);')
    project.operation("Price", *before_reading, '$price = 10 * Int(ReadCache("rate", -1));')
    project.operation("Order", Invoke("Fetch rate", asynchronous=True), Invoke("Price", asynchronous=True))
    assert jitterbit.run("Order")["Price"].variables["price"] == 30


def test_starting_first_is_not_finishing_first():
    with pytest.raises(AssertionError, match="Price read the cache entry 'rate' before Fetch rate wrote it"):
        explore(price_an_order)


@pytest.mark.jitterbit_explore
def test_waiting_for_the_child_is_safe(jitterbit):
    price_an_order(jitterbit, WAIT)
