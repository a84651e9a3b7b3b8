import pkgutil

import pytest

from pytest_jitterbit.errors import OperationError
from pytest_jitterbit.script.notations.zones import zone


@pytest.mark.parametrize(
    ("code", "time"),
    [
        ("EDT", "08:00"),
        ("AST", "08:00"),
        ("NST", "08:30"),
        ("CEST", "14:00"),
        ("NPT", "17:45"),
        ("PST", "05:00"),
    ],
)
def test_an_abbreviation(run, code, time):
    assert run('ConvertTimeZone("2025-07-01 12:00", "UTC", _1)', code) == f"2025-07-01 {time}:00"


def test_a_name_is_case_sensitive_even_where_the_disk_is_not(monkeypatch):
    read = pkgutil.get_data
    monkeypatch.setattr(
        pkgutil, "get_data", lambda package, path: read(package, path.replace("oslo", "Oslo"))
    )
    with pytest.raises(OperationError, match="case-sensitive"):
        zone("Europe/oslo")
