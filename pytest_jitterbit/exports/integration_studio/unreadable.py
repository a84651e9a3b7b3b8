"""The shape of a form that can't be read, with none of its values, for a user to send to the maintainers."""

import re
from collections.abc import Iterator, Mapping

from .fields import Field, fields_in, is_blank
from .stored import ABOUT_THE_FORM, BOOKKEEPING, OPERATION, Stored

# The vendor chooses what these hold.
_CODES = ("type", "adapterId", "functionName", "polarity", "outcomeType")
# Any other key may be something that the user typed.
_PLAIN_KEY = re.compile(r"[A-Za-z_][A-Za-z_]{0,39}")
_DEEPEST = 6


def shape_of(by_id: Mapping[str, Stored], *forms: Stored) -> str:
    return "\n".join(line for stored in forms if stored for line in _lines(stored, by_id))


def _lines(stored: Stored, by_id: Mapping[str, Stored]) -> Iterator[str]:
    yield ", ".join(f"{key} {stored[key]}" for key in _CODES if isinstance(stored.get(key), str | int))
    for key, value in stored.items():
        if fields := list(fields_in(value)) if key == "properties" else []:
            yield from (f"  {_field(each, by_id)}" for each in fields if each.label or not each.is_default)
        elif key in ("input", "output") and value:
            yield f"  {key}: a schema"
        elif key not in {*BOOKKEEPING, *ABOUT_THE_FORM, *_CODES} - {"properties"}:
            yield f"  {_key(key)}: {_kind(value, by_id)}"


def _field(field: Field, by_id: Mapping[str, Stored]) -> str:
    label = f" {field.label!r}" if field.label else ""
    if field.is_default:
        return f"{field.name}{label}: its default"
    choices = field.stored.get("enumValues")
    among = f", one of {len(choices)} choices" if isinstance(choices, list) else ""
    return f"{field.name}{label}: {_kind(field.answer, by_id)}{among}"


def _key(key: str) -> str:
    return key if _PLAIN_KEY.fullmatch(key) else "?"


def _kind(value: object, by_id: Mapping[str, Stored], depth: int = 0) -> str:
    if depth > _DEEPEST:
        return "..."
    match value:
        case dict():
            inner = (f"{_key(key)}: {_kind(each, by_id, depth + 1)}" for key, each in value.items())
            return f"{{{', '.join(dict.fromkeys(inner))}}}"
        case list():
            return f"[{', '.join(dict.fromkeys(_kind(each, by_id, depth + 1) for each in value))}]"
        case bool():
            return "a switch"
        case str() if value in by_id:
            code = by_id[value]["type"]
            return "an operation" if code == OPERATION else f"a component of type {code}"
    return "nothing" if is_blank(value) else "text" if isinstance(value, str) else "a number"
