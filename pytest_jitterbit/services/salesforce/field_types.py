"""The types of fields: how a value is converted to one, and how it is compared as one."""

import re
from base64 import b64encode
from datetime import UTC, date, datetime, time, tzinfo
from decimal import Decimal
from enum import StrEnum
from typing import Any, TypeAlias

from .ids import id_key, long_id

Value: TypeAlias = str | bool | int | float | Decimal | date | bytes | None

_NUMBER = re.compile(r"\s*[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d{1,3})?\s*", re.ASCII)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d\S*)?", re.ASCII)
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


class FieldType(StrEnum):
    TEXT = "text"
    ID = "id"
    BOOLEAN = "boolean"
    INTEGER = "integer"
    NUMBER = "number"
    DATE = "date"
    DATETIME = "datetime"

    @classmethod
    def named(cls, name: str) -> "FieldType | None":
        """The type for Salesforce's or XML Schema's name of it. Those of compound fields have none."""
        return _TYPE_NAMES.get(name.lower())


_TYPE_NAMES = {
    **{member.value: member for member in FieldType},
    **dict.fromkeys(("string", "textarea", "picklist", "multipicklist", "combobox"), FieldType.TEXT),
    **dict.fromkeys(("phone", "email", "url", "encryptedstring"), FieldType.TEXT),
    **dict.fromkeys(("double", "decimal", "currency", "percent"), FieldType.NUMBER),
    **dict.fromkeys(("int", "long"), FieldType.INTEGER),
    "reference": FieldType.ID,
}


def type_of(value: object) -> FieldType:
    if isinstance(value, bool):
        return FieldType.BOOLEAN
    if isinstance(value, int | float | Decimal):
        return FieldType.NUMBER
    if isinstance(value, date):
        return FieldType.DATETIME if isinstance(value, datetime) else FieldType.DATE
    return FieldType.TEXT


def shape_of(value: Value) -> FieldType | None:
    """The type that a value in a field with no schema points to. Dates often travel as text."""
    if isinstance(value, str):
        if value[4:5] != "-" or not (moment := _MOMENT.fullmatch(value)):
            return None
        return FieldType.DATETIME if moment[1] else FieldType.DATE
    return type_of(value) if isinstance(value, bool | date) else None


def is_storable(day: date | str) -> bool:
    """Salesforce has no date outside these years."""
    return "1700-01-01" <= str(day)[:10] <= "4000-12-31"


def to_text(value: Value) -> str:
    """A value as Salesforce writes it, such as true or 2025-01-06T09:00:00.000Z."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "" if value is None else str(value)


def convert(value: Value, kind: FieldType, zone: tzinfo) -> Value:
    """What a field of this type keeps of a value that isn't null. Raises `ValueError` if it can't."""
    if kind == "text":
        return to_text(value)
    if kind == "id":
        return long_id(to_text(value))
    if kind == "number":
        return float(_to_number(value))
    if kind == "integer":
        number = _to_number(value)
        if number != int(number):
            raise ValueError(value)
        return int(number)
    if kind == "datetime":
        try:
            return _to_moment(value, zone).astimezone(UTC).replace(microsecond=0)
        except OverflowError:
            raise ValueError(value) from None
    return _to_boolean(value) if kind == "boolean" else _to_moment(value, zone).date()


def comparable(value: Value, kind: FieldType, zone: tzinfo) -> Any:
    """What equal values of this type have in common. Raises `ValueError` for another type."""
    if value is None or value == "":
        # A checkbox is never null.
        return False if kind == "boolean" else None
    if kind == "text":
        return to_text(value).lower()
    if kind == "id":
        return id_key(to_text(value))
    if kind in ("number", "integer"):
        return _to_number(value)
    return _to_moment(value, zone).timestamp() if kind == "datetime" else convert(value, kind, zone)


def ordinal(value: Value, kind: FieldType, zone: tzinfo) -> Any:
    """As `comparable`, for putting values in order: text goes by its upper case, and ids by their own."""
    if value is None or value == "" or kind not in ("text", "id"):
        return comparable(value, kind, zone)
    return to_text(value).upper() if kind == "text" else long_id(to_text(value))


def _to_boolean(value: Value) -> bool:
    if (boolean := _BOOLEANS.get(to_text(value).lower())) is None:
        raise ValueError(value)
    return boolean


def _to_number(value: Value) -> Decimal:
    # Through its text, the float 0.1 equals the literal 0.1.
    if not _NUMBER.fullmatch(text := str(value)):
        raise ValueError(value)
    return Decimal(text)


def _to_moment(value: Value, zone: tzinfo) -> datetime:
    if isinstance(value, str) and _DAY.match(value):
        value = datetime.fromisoformat(value)
    if not isinstance(value, date):
        raise ValueError(value)
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)
