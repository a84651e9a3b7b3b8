from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from enum import Enum
from types import MappingProxyType

import pytest
from freezegun import freeze_time
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_jitterbit.errors import OperationError
from pytest_jitterbit.script.notations.dates import NAMED_FORMATS, read_date, read_formatted, write_date
from pytest_jitterbit.script.notations.zones import zone
from pytest_jitterbit.script.values import Date, from_python, to_float, to_int, to_python, to_string

SEEDED = settings(derandomize=True, deadline=None)
DATES = st.integers(0, 3_000_000_000_000).map(lambda ms: Date(ms, UTC))


class Colour(str, Enum):  # noqa: UP042  (its str() isn't its value)
    RED = "red"


def test_python_values_become_plain_script_values():
    given = MappingProxyType(
        {1: (Decimal("1.5"), Colour.RED, bytearray(b"x"), 2**70), "on": date(2024, 1, 2)}
    )
    result = to_python(from_python(given, zone("+02:00")))
    assert result == {"1": [1.5, "red", b"x", 2.0**70], "on": datetime(2024, 1, 1, 22, tzinfo=UTC)}
    assert list(map(type, result["1"])) == [float, str, bytes, float]


def test_other_python_values_are_refused():
    loop = []
    loop.append(loop)
    for value, message in [
        ({1}, "type set"),
        ([1j], "type complex"),
        ({None: 1}, "key None"),
        (loop, "itself"),
    ]:
        with pytest.raises(TypeError, match=message):
            from_python(value, UTC)


def test_dates_work_under_freezegun(run):
    real = datetime(2024, 1, 2, 3, 4, 5)
    with freeze_time("2001-01-01"):
        assert (
            to_string(from_python([real, datetime.now()], UTC)) == "{2024-01-02 03:04:05,2001-01-01 00:00:00}"
        )
        assert run('DateAdd("mm", 1, "2024-01-31")') == "2024-02-29 00:00:00"


@SEEDED
@given(st.integers(-(2**63), 2**63 - 1), st.sampled_from(["", "kg", " 1", "e", ",5"]))
def test_an_integer_survives_being_text(number, suffix):
    assert to_int(to_string(number) + suffix) == number


@SEEDED
@given(st.floats(-1e300, 1e300, allow_subnormal=False))
def test_a_double_keeps_fifteen_digits_as_text(number):
    assert to_float(to_string(number)) == pytest.approx(number, rel=1e-14, abs=0)


@SEEDED
@given(st.recursive(st.none() | st.booleans() | st.text() | st.binary(), st.lists, max_leaves=8))
def test_plain_data_survives_the_trip(data):
    assert to_python(from_python({"k": data}, UTC)) == {"k": data}


@SEEDED
@given(DATES, st.sampled_from(["UTC", "UTC-8:00", "+05:30"]))
def test_a_date_survives_being_text(moment, name):
    assert read_date(to_string(Date(moment.ms, zone(name))), zone(name)) == moment


@SEEDED
@given(
    DATES,
    st.tuples(
        st.sampled_from(["yyyy", "yy"]),
        st.sampled_from(["mm dd", "m/d", "d Mon", "Month dd", "DOY"]),
        st.sampled_from(["HH:MM", "hh:MM AP", "HHMM"]),
        st.just("SS.zzz"),
    ).flatmap(st.permutations),
)
def test_a_date_survives_any_complete_format(moment, codes):
    layout = " ".join(codes)
    assert read_formatted(write_date(moment, layout), layout, UTC) == moment


@SEEDED
@given(DATES, st.sampled_from([name for name in NAMED_FORMATS if name.endswith("Date")]))
def test_date_reads_what_the_named_formats_write(moment, name):
    text = write_date(moment, name)
    assert write_date(read_date(text, UTC), name) == text


@pytest.mark.parametrize(
    ("name", "hours"),
    [("UTC", 0), ("Asia/Kolkata", 5.5), ("PST", -7), ("EST", -5), ("UTC-3:30", -3.5), ("CET", 2)],
)
def test_zones_load_while_the_disk_is_fake(fs, name, hours):
    zone.cache_clear()
    assert datetime(2024, 7, 1, tzinfo=zone(name)).utcoffset() == timedelta(hours=hours)


@pytest.mark.parametrize("name", ["", "utc", "America", "America/../UTC", "Mars/Olympus", "UTC+24"])
def test_an_unknown_zone_is_a_platform_failure(name):
    with pytest.raises(OperationError, match="no time zone"):
        zone(name)


def test_binary_that_is_not_utf_8_loses_no_byte_as_text(run):
    assert run('String(HexToBinary("636166c3a9")) + String(HexToBinary("20e9ff"))') == "café éÿ"
