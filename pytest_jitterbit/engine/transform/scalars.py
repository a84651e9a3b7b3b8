"""Converts values to the type that a structure declares."""

from collections.abc import Callable
from typing import Any

from ...model.transformation import ValueType
from ...script.values import Date, Value, to_bool, to_float, to_int, to_string

# Dates are absent: structures don't say which layout they have, so their text is left as it is.
_CONVERSIONS: dict[ValueType | None, Callable[[Value], Value]] = {
    "integer": to_int,
    "double": to_float,
    "boolean": to_bool,
}


def typed(value: Value, kind: ValueType | None) -> Value:
    if kind not in _CONVERSIONS:
        return value
    return None if value is None or value == "" else _CONVERSIONS[kind](value)


def as_text(value: Value, kind: ValueType | None) -> str:
    """A value as XML holds it."""
    value = typed(value, kind)
    if kind == "boolean" and value is not None:
        return "true" if value else "false"
    if kind == "date" and isinstance(value, Date):
        precision = "milliseconds" if value.ms % 1000 else "seconds"
        return value.to_datetime().isoformat("T", precision).replace("+00:00", "Z")
    return to_string(value)


def as_plain(value: Value, kind: ValueType | None) -> Any:
    """A value as JSON or a record holds it. With no `kind`, it keeps its own."""
    value = typed(value, kind)
    if value is None or type(value) is str:
        return value
    if kind in ("string", "date") or isinstance(value, Date | bytes):
        return as_text(value, kind)
    if isinstance(value, list):
        return [as_plain(each, None) for each in value]
    if isinstance(value, dict):
        return {key: as_plain(value[key], None) for key in sorted(value)}
    if isinstance(value, float):
        rounded = float(to_string(value))
        return int(rounded) if rounded.is_integer() else rounded
    return value
