"""The values of Jitterbit Script, and the conversions between them."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta, tzinfo
from decimal import Decimal
from math import isfinite
from numbers import Number
from typing import Any, TypeAlias

from ..errors import OperationError, SimulationError
from .running.limits import check_nested_size, check_text_length, max_text_length

LONG_LIMIT = 2**63

_LONG_DIGITS = len(str(LONG_LIMIT))
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_NUMBER = re.compile(r"\s*([-+]?(?:\d+(\.\d*)?|(\.\d+))([eE][-+]?\d+)?)\s*", re.ASCII)


@dataclass(slots=True, unsafe_hash=True)
class Date:
    """An instant, in milliseconds since 1970, and the zone that shows it."""

    ms: int
    zone: tzinfo = field(compare=False)
    shows_ms: bool = field(default=False, compare=False)

    @classmethod
    def from_datetime(cls, moment: datetime, zone: tzinfo) -> "Date":
        """A `moment` without a zone is taken to be in `zone`."""
        return cls((moment.replace(tzinfo=moment.tzinfo or zone) - _EPOCH) // _MILLISECOND, zone)

    def to_datetime(self) -> datetime:
        try:
            return (_EPOCH + self.ms * _MILLISECOND).astimezone(self.zone)
        except OverflowError:
            raise SimulationError("The date is outside the simulator's years, 1 to 9999.") from None

    def __str__(self) -> str:
        text = self.to_datetime().isoformat(" ", "milliseconds")
        return text[:23] if self.shows_ms or self.ms % 1000 else text[:19]

    def __repr__(self) -> str:
        return f"Date({self.ms}, {self.zone})"


Value: TypeAlias = bool | int | float | str | bytes | Date | list[Any] | dict[str, Any] | None


class FixedPoint(float):
    """A number that is written without an exponent, as a database's is. Arithmetic gives a plain double."""

    __slots__ = ()

    def __str__(self) -> str:
        return format(Decimal(f"{self:.15g}"), "f") if isfinite(self) else to_string(float(self))


class NamedArray(list[Any]):
    """An array whose elements can also be read by name, in any letter case."""

    __slots__ = ("names",)

    def __init__(self, items: Iterable[tuple[str, Value]] = ()) -> None:
        pairs = list(items)
        super().__init__(value for _, value in pairs)
        self.names = tuple(name for name, _ in pairs)


# Collections are copied on write. Only the two types below are ever changed in place, and only by their
# `owner`: a variable, or the collection whose `token` that is. `share` leaves one without an owner.


class OwnedArray(NamedArray):
    """An array that its `owner` may change in place."""

    __slots__ = ("owner", "token")
    owner: object
    token: object


class OwnedDictionary(dict[str, Any]):
    """A dictionary that its `owner` may change in place."""

    __slots__ = ("owner", "token")
    owner: object
    token: object


def share(value: Value) -> Value:
    """The same value, safe to keep: a script that goes on to change it will change a copy."""
    if type(value) is OwnedArray or type(value) is OwnedDictionary:
        value.owner = None
    return value


_TYPE_NAMES = {
    type(None): "null",
    bool: "bool",
    int: "int",
    float: "double",
    str: "string",
    bytes: "binary",
    Date: "date",
    list: "array",
    dict: "dictionary",
}


def type_name(value: Value) -> str:
    return next(_TYPE_NAMES[base] for base in type(value).__mro__ if base in _TYPE_NAMES)


def conversion_error(value: Value, target: str) -> OperationError:
    shown = f" {value!r:.80}" if isinstance(value, str | float) else ""
    return OperationError(
        f"Transform Error: DE_TYPE_CONVERT_FAILED. Can't convert the {type_name(value)}{shown} to {target}."
    )


def to_string(value: Value) -> str:
    if type(value) is str:
        return value
    if type(value) is int:
        return str(value)
    if type(value) is float:
        return f"{value:.15g}" if value == value else "-nan"
    if value is None:
        return ""
    if isinstance(value, bool):
        return "1" if value else "0"
    if isinstance(value, bytes):
        return value.hex() if 0 in value else _decoded(value)
    if isinstance(value, list | dict):
        check_nested_size(value)
        return _nested_text(value)
    return str(value)


def _nested_text(value: Value) -> str:
    if isinstance(value, list):
        return "{" + join(",", map(_element_text, value)) + "}"
    if isinstance(value, dict):
        return "[" + join(",", (f'{key}=>"{_nested_text(value[key])}"' for key in sorted(value))) + "]"
    return to_string(value)


def _element_text(value: Value) -> str:
    text = value if type(value) is str else _nested_text(value)
    return csv_quote(text) if not isinstance(value, list) and ("," in text or '"' in text) else text


def map_elements(convert: Callable[[Value], Value], array: list[Any]) -> list[Value]:
    """An array of the same shape, with its innermost elements converted."""

    def converted(items: list[Any]) -> list[Value]:
        return [converted(item) if isinstance(item, list) else convert(item) for item in items]

    check_nested_size(array)
    return converted(array)


def csv_quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def join(separator: str, texts: Iterable[str]) -> str:
    """`str.join` that stops at the size limit: a small array can hold one huge string many times."""
    pieces = []
    length, limit = 0, max_text_length.get()
    for text in texts:
        length += len(text) + len(separator)
        if length > limit:
            check_text_length(length)
        pieces.append(text)
    return separator.join(pieces)


def _decoded(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1")  # One character for each byte, so that none is lost.


def to_bytes(value: Value) -> bytes:
    """A binary as it is, or the UTF-8 text of anything else."""
    return value if isinstance(value, bytes) else to_string(value).encode(errors="replace")


def to_number(value: Value) -> int | float:
    """A string gives its longest numeric prefix, and a date its seconds since 1970."""
    if type(value) is int:
        return value
    if isinstance(value, str):
        if value.isdigit() and value.isascii() and len(value) < _LONG_DIGITS:
            return int(value)
        match = _NUMBER.match(value)
        if match is None:
            return 0
        if match.group(2, 3, 4) == (None, None, None) and len(match[1]) <= 20:
            return fit_long(int(match[1]))
        return float(match[1])
    if isinstance(value, float):
        return value
    if value is None or isinstance(value, int):
        return int(value or 0)
    if isinstance(value, Date):
        return value.ms / 1000 if value.ms % 1000 else value.ms // 1000
    raise conversion_error(value, "a number")


def fit_long(number: int) -> int | float:
    """An integer stays one only within 64 bits."""
    if -LONG_LIMIT <= number < LONG_LIMIT:
        return number
    return float(number) if number.bit_length() < 1024 else float("inf" if number > 0 else "-inf")


def is_numeric(text: str) -> bool:
    """Whether the whole text is a number."""
    return _NUMBER.fullmatch(text) is not None


def to_float(value: Value) -> float:
    return value if isinstance(value, float) else float(to_number(value))


def to_int(value: Value) -> int:
    if type(value) is int:
        return value
    number = to_number(value)
    if not -LONG_LIMIT <= number < LONG_LIMIT:
        raise conversion_error(value, "a 64-bit integer")
    return int(number)


def to_bool(value: Value) -> bool:
    if value is True or value is False:
        return value
    if isinstance(value, str):
        return value.lower() in ("true", "t") or (is_numeric(value) and to_number(value) != 0)
    return isinstance(value, int | float) and value != 0


def to_result(value: Value) -> Value:
    """What `Eval` and `RunScript` give back: a scalar as text, and null or a collection as it is."""
    return value if value is None or isinstance(value, list | dict) else to_string(value)


def from_python(obj: object, zone: tzinfo) -> Value:
    """A deep copy of a Python object, as a script value. Dates without a zone are in `zone`."""
    try:
        return _from_python(obj, zone)
    except RecursionError:
        raise TypeError("A script can't take a value that contains itself or is nested so deeply.") from None


def _from_python(obj: object, zone: tzinfo) -> Value:
    if obj is None or isinstance(obj, bool | Date | FixedPoint):
        return obj
    if isinstance(obj, str):
        return str.__str__(obj)  # Of an enum, this gives the value where str() may give the name.
    if isinstance(obj, int):
        return fit_long(int(obj))
    if isinstance(obj, Number) and hasattr(obj, "__float__"):
        return float(obj)
    if isinstance(obj, bytes | bytearray | memoryview):
        return bytes(obj)
    if isinstance(obj, datetime):
        return Date.from_datetime(obj, zone)
    if isinstance(obj, date):
        return Date.from_datetime(datetime(obj.year, obj.month, obj.day), zone)
    if isinstance(obj, list | tuple):
        return [_from_python(item, zone) for item in obj]
    if isinstance(obj, Mapping):
        if None in obj:
            raise TypeError("A script can't take a dictionary with the key None.")
        return {to_string(_from_python(key, zone)): _from_python(item, zone) for key, item in obj.items()}
    raise TypeError(
        f"A script can't take a value of type {type(obj).__name__}. Use None, a bool, number, string, bytes, "
        "date or datetime, or a list or dict of those."
    )


def to_python(value: Value) -> Any:
    """A deep copy made of plain Python types. A date becomes an aware `datetime`."""
    try:
        check_nested_size(value)
        return _to_python(value)
    except RecursionError:
        raise SimulationError("A value is nested too deeply for the simulator.") from None


def _to_python(value: Value) -> Any:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, list):
        return [_to_python(item) for item in value]
    if isinstance(value, dict):
        return {key: _to_python(value[key]) for key in sorted(value)}
    if isinstance(value, float):
        return float(value)
    return value.to_datetime() if isinstance(value, Date) else value
