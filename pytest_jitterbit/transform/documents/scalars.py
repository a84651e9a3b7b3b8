"""Converts values to the type that a structure declares."""

import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from ...model.transformation import SchemaNode, ValueType
from ...script.running.limits import check_nested_size
from ...script.values import Date, Value, to_bool, to_float, to_int, to_string

# A double shows 15 digits. Written as an integer, a larger one would get digits that it never had.
_EXACT_INTEGERS = 1e15
# Dates are absent: structures don't say which layout they have, so their text is left as it is.
CONVERSIONS: dict[ValueType | None, Callable[[Value], Value]] = {
    "integer": to_int,
    "double": to_float,
    "boolean": to_bool,
}


def typed(value: Value, kind: ValueType | None) -> Value:
    if kind not in CONVERSIONS:
        return value
    return None if value is None or value == "" else CONVERSIONS[kind](value)


def as_xml(value: Value, schema: SchemaNode | None, words: tuple[str, str]) -> str:
    """A value as XML holds it. `words` are those for false and true."""
    kind, xsd_type = (schema.type, schema.xsd_type) if schema else (None, "")
    value = typed(value, kind)
    if isinstance(value, bool) and kind in (None, "boolean"):
        return words[value]
    if isinstance(value, float) and kind == "double":
        text = to_string(value)
        if not math.isfinite(value):
            return "NaN" if math.isnan(value) else text.upper()
        # Any other number may be an xs:decimal, which has no exponent.
        return text if xsd_type in ("double", "float") else f"{Decimal(text):f}"
    if isinstance(value, Date) and (kind == "date" or xsd_type == "time"):
        day, _, time = (text := _iso(value)).partition("T")
        return day if xsd_type == "date" else time if xsd_type == "time" else text
    return to_string(value)


def _iso(value: Date) -> str:
    precision = "milliseconds" if value.ms % 1000 else "seconds"
    return value.to_datetime().isoformat("T", precision).replace("+00:00", "Z")


def as_plain(value: Value, kind: ValueType | None) -> Any:
    """A value as JSON or a record holds it. With no `kind`, it keeps its own."""
    value = typed(value, kind)
    if value is None or type(value) is str:
        return value
    if kind in ("string", "date"):
        return _iso(value) if kind == "date" and isinstance(value, Date) else to_string(value)
    if isinstance(value, list | dict):
        check_nested_size(value)
    return _plain(value)


def _plain(value: Value) -> Any:
    if isinstance(value, Date | bytes):
        return to_string(value)
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, dict):
        return {key: _plain(value[key]) for key in sorted(value)}
    if isinstance(value, float):
        rounded = float(to_string(value))
        return int(rounded) if rounded.is_integer() and abs(rounded) < _EXACT_INTEGERS else rounded
    return value
