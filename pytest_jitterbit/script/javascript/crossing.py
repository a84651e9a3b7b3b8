"""Values on their way to and from JavaScript, as JSON. `runtime.js` has the other half.

What JSON lacks is an object whose one key is a NUL, and which holds a kind and the details.
"""

import json
from datetime import tzinfo
from math import isfinite
from typing import Any

from ..running.limits import check_nested_size
from ..values import Date, NamedArray, Value, fit_long, to_string

_TAG = "\0"


def to_json(value: Value) -> str:
    check_nested_size(value)
    return json.dumps(_plain(value))


def _plain(value: Value) -> object:
    if isinstance(value, list):
        items = [_plain(item) for item in value]
        return {_TAG: ["row", items, value.names]} if isinstance(value, NamedArray) and value.names else items
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Date):
        return {_TAG: ["date", value.ms]}
    if isinstance(value, float) and not isfinite(value):
        return {_TAG: ["number", json.dumps(value)]}
    return to_string(value) if isinstance(value, bytes) else value


def from_json(text: str, zone: tzinfo) -> Any:
    def revive(entries: dict[str, Any]) -> Value:
        match entries.get(_TAG):
            case ["date", ms]:
                return Date(ms, zone)
            case ["number", name]:
                return float(name)
        return entries

    return json.loads(text, object_hook=revive, parse_int=lambda digits: fit_long(int(digits)))
