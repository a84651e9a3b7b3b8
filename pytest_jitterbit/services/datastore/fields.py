"""The types of fields, and the values that each accepts."""

import math
import re
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple, TypeVar

from ...errors import DatastoreError, suggestion
from ...safeguards.assertions import StrictEnum
from ..clock import SimulatedClock

_Member = TypeVar("_Member", bound=StrEnum)


class ItemStatus(StrictEnum):
    """How far an item of a status storage has got."""

    PENDING = "PENDING"
    PROCESSING = "PROCESSING"
    PROCESSED = "PROCESSED"
    TEMPORARY_ERROR = "TEMPORARY_ERROR"
    PERMANENT_ERROR = "PERMANENT_ERROR"
    ABORTED = "ABORTED"


class FieldType(StrEnum):
    TEXT = "Text"
    BIG_TEXT = "Big Text"
    NUMBER = "Number"
    DATE = "Date"


class Field(NamedTuple):
    """A custom field. As on the platform, `required` is kept and has no effect."""

    type: str | type
    required: bool = False


FieldSpec = Field | str | type


def plain(name: str) -> str:
    """What `alternative_key`, `alternativeKey` and `Alternative key` have in common."""
    return name.casefold().replace("_", "").replace(" ", "")


def to_field(spec: FieldSpec) -> Field:
    kind, required = spec if isinstance(spec, Field) else Field(spec)
    if kind is str:
        kind = FieldType.TEXT
    elif kind in (int, float):
        kind = FieldType.NUMBER
    elif isinstance(kind, type) and issubclass(kind, date):
        kind = FieldType.DATE
    return Field(_member(FieldType, "field type", kind), required)


def to_status(value: object) -> ItemStatus:
    return value if isinstance(value, ItemStatus) else _member(ItemStatus, "item status", value)


def _member(members: type[_Member], what: str, spelling: object) -> _Member:
    wanted = plain(str(spelling))
    for member in members:
        if plain(member) == wanted:
            return member
    hint = suggestion(str(spelling), map(str, members))
    raise DatastoreError(f"There is no {what} {spelling!r}.{hint}")


def to_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if _is_number(value):
        return str(value)
    raise ValueError("text or a number")


def to_number(value: object) -> int | float:
    if isinstance(value, str) and re.fullmatch(r"[-+]?\d+(\.\d+)?([eE][-+]?\d{1,3})?", value):
        value = Decimal(value)
    if not _is_number(value):
        raise ValueError("a number")
    number = Decimal(str(value))
    return int(number) if number.as_tuple().exponent == 0 else float(number)


def _is_number(value: object) -> bool:
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return False
    # Through `Decimal`, an integer too large for a float is infinite instead of an overflow.
    return math.isfinite(Decimal(value))


def to_instant(clock: SimulatedClock, value: object) -> int:
    try:
        if isinstance(value, date | str):
            micros = clock.to_micros(str(value))
            clock.to_datetime(micros)  # At the calendar's ends, a date may be impossible to read back.
            return micros
    except (ValueError, OverflowError):
        pass
    raise ValueError("a date, or ISO text such as '2025-01-31 09:30:00'")
