"""Two chains that read a cached counter and write it back can both read the same value."""

import pytest

from pytest_jitterbit import explore

COUNT = 'WriteCache("orders", Int(ReadCache("orders", -1)) + 1);'
COUNT_APART = 'WriteCache("orders " + $shop, Int(ReadCache("orders " + $shop, -1)) + 1);'


def take_two_orders(jitterbit, script):
    jitterbit.project.operation("Count", script)
    jitterbit.start("Count", variables={"shop": "north"})
    jitterbit.start("Count", variables={"shop": "south"})
    jitterbit.settle()


def test_a_shared_counter_loses_an_update():
    def scenario(jitterbit):
        take_two_orders(jitterbit, COUNT)
        assert jitterbit.cache.peek("orders") == 2

    with pytest.raises(AssertionError, match="read the cache entry 'orders' before Count .* wrote it"):
        explore(scenario)


@pytest.mark.jitterbit_explore
def test_a_counter_per_writer_loses_none(jitterbit, cloud_cache):
    take_two_orders(jitterbit, COUNT_APART)

    assert cloud_cache.peek("orders north") + cloud_cache.peek("orders south") == 2
