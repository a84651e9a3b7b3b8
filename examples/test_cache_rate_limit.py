"""The whole organization gets 100 cache calls a minute, so a call per record soon runs out."""

import pytest

PER_RECORD = 'i = 0; While(i < 150, $total += ReadCache("rate", -1); i++);'
ONCE = 'rate = ReadCache("rate", -1); i = 0; While(i < 150, $total += rate; i++);'


@pytest.mark.jitterbit_outcome("Convert", "Error", error="rate limit")
def test_a_read_per_record_fails(jitterbit, cloud_cache):
    cloud_cache.write("rate", 2)
    jitterbit.project.operation("Convert", PER_RECORD)

    jitterbit.run("Convert", variables={"total": 0})


def test_one_read_serves_every_record(jitterbit, cloud_cache):
    cloud_cache.write("rate", 2)
    jitterbit.project.operation("Convert", ONCE)

    assert jitterbit.run("Convert", variables={"total": 0}).variables["total"] == 300
