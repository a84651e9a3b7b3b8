"""The values that database drivers give, as a script function or a transformation sees them, and back."""

import json
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta, tzinfo
from decimal import Decimal
from numbers import Number

from ...script.values import LONG_LIMIT, FixedPoint, from_python, to_string

_PLAIN = frozenset((str, int, bool, bytes, type(None)))


def as_text(cell: object, zone: tzinfo) -> str | None:
    """What a database function gives. A moment that has a zone is shown in the agents' `zone`."""
    if cell is None or type(cell) is str:
        return cell
    if isinstance(cell, bytes | bytearray | memoryview):
        return cell.hex()
    if isinstance(cell, Decimal):
        return format(cell, "f")
    if isinstance(cell, float):
        return str(FixedPoint(cell))
    if isinstance(cell, bool | datetime | str):
        return to_string(from_python(cell, zone))
    if isinstance(cell, Mapping | list):
        return json.dumps(cell, ensure_ascii=False, default=lambda inner: as_text(inner, zone))
    return _duration(cell) if isinstance(cell, timedelta) else str(cell)


def as_field(cell: object, zone: tzinfo) -> object:
    """What a source's record holds. Numbers, dates and binaries keep their type, and the rest is text."""
    if type(cell) in _PLAIN:
        return cell
    if isinstance(cell, bytearray | memoryview):
        return bytes(cell)
    if isinstance(cell, Decimal) and cell == cell.to_integral_value():
        # A double would lose the last digits of a long key.
        return int(cell) if -LONG_LIMIT <= cell < LONG_LIMIT else as_text(cell, zone)
    if isinstance(cell, float | Decimal) and "e" in to_string(float(cell)):
        return FixedPoint(cell)
    return cell if isinstance(cell, Number | date) else as_text(cell, zone)


def as_parameter(value: object, keeps_numbers: bool) -> object:
    """An agent converts a value to its column's type. Other databases than SQLite do that only to text."""
    if value is None or isinstance(value, str | bytes):
        return value
    if keeps_numbers and isinstance(value, int | float):
        return value if isinstance(value, float) or -LONG_LIMIT <= value < LONG_LIMIT else str(value)
    if isinstance(value, float):
        return format(Decimal(repr(value)), "f").removesuffix(".0")
    return as_text(value, UTC)


def _duration(span: timedelta) -> str:
    """MySQL's drivers give a TIME column as a span, which Python would print with days."""
    hours, rest = divmod(abs(span), timedelta(hours=1))
    return f"{'-' if span < timedelta() else ''}{hours:02}:{str(rest).partition(':')[2]}"
