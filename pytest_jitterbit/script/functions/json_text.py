"""JSON functions."""

import json
import math
import re
from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any

from ...errors import OperationError
from ...formats.json import read_json
from ..registry import Trait, builtin, unsupported
from ..running.documents import keeping_recent
from ..running.limits import check_nested_size, check_pieces, check_text_length
from ..values import Value, join, to_number, to_string

_POSITION = re.compile(r"\[([0-9]{1,18})\]")
_quoted = json.JSONEncoder(ensure_ascii=False).encode


class _Verbatim(str):
    """A number, as the document spells it."""


class _NoMatchError(OperationError):
    pass


@keeping_recent
def _document(text: str) -> Any:
    return _read(text, _Verbatim)


def _read(text: str, number: Callable[[str], object]) -> Any:
    check_pieces(text, ",[{")
    return read_json(text, "The text", number, number)


def _dump(value: Any, scalar: Callable[[Any], str], keys: Callable[[Any], Iterable[str]]) -> str:
    if isinstance(value, list):
        return "[" + join(",", map(_dump, value, repeat(scalar), repeat(keys))) + "]"
    if isinstance(value, dict):
        return (
            "{"
            + join(",", (f"{_quoted(key)}:{_dump(value[key], scalar, keys)}" for key in keys(value)))
            + "}"
        )
    return scalar(value)


@builtin("JSONParser", assumed="Numbers, bools and null keep their types. Bad JSON is an error.")
def json_parser(text: str) -> Value:
    """The JSON as dictionaries and arrays."""
    value: Value = _read(text, to_number)
    return value


@builtin(
    "JSONStringify",
    Trait.ESCAPES_JSON,
    assumed="Keys are sorted and there is no white space. A date is a string.",
)
def json_stringify(value: Value) -> str:
    """The value as JSON. A bool is written as 1 or 0."""
    check_nested_size(value)
    text = _dump(value, _script_scalar, sorted)
    check_text_length(len(text))
    return text


def _script_scalar(value: Value) -> str:
    if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return to_string(value)
    return "null" if value is None else _quoted(to_string(value))


@builtin("GetJSONString", assumed="Numbers, `true`, `false` and `null` come back as they are written.")
def get_json_string(text: str, path: str) -> str:
    """The text at a path such as `/orders/[0]/id`. A path that leads nowhere is an error."""
    value = _document(text)
    for step in filter(None, path.split("/")):
        if isinstance(value, list) and (position := _POSITION.fullmatch(step)):
            if int(position[1]) >= len(value):
                raise _NoMatchError(f"{position[1]} is out of range")
            value = value[int(position[1])]
        elif isinstance(value, dict) and step in value:
            value = value[step]
        else:
            raise _NoMatchError(f"{step} is not a valid path")
    if isinstance(value, str):
        return str(value)
    return _dump(value, lambda scalar: scalar if isinstance(scalar, _Verbatim) else _quoted(scalar), iter)


_OMITTED: Any = object()


@builtin("GetJSONStringEx")
def get_json_string_or(text: str, path: str, value_if_no_match: Value = _OMITTED) -> Value:
    """`GetJSONString`, with a value for a path that leads nowhere. Without one, that needs a mock."""
    try:
        return get_json_string(text, path)
    except _NoMatchError:
        if value_if_no_match is _OMITTED:
            raise unsupported(
                "GetJSONStringEx", "has no known default for a path that leads nowhere"
            ) from None
        return value_if_no_match
