"""All that is stored about a component, as text that only an edit changes."""

import json
from collections.abc import Mapping
from zlib import crc32

from ...formats.references import GUID
from ...model.components import Encrypted
from ..settings import revealed
from .fields import fields_in, is_blank
from .stored import BOOKKEEPING, Stored

_PASSING_KEYS = BOOKKEEPING - {"id", "type", "name"}
_PASSING_KEYS |= {"pageStatus", "cursor", "debug_mode_until", "selectedIndex"}


def as_stored(by_id: Mapping[str, Stored], *parts: Stored) -> str:
    """The fingerprint of a step, which a test gives to `replace`. It starts with a letter, for YAML."""
    text = json.dumps([lasting(each, by_id) for each in parts], sort_keys=True)
    return f"v{crc32(text.encode()) >> 8:06x}"


def lasting(stored: Stored, by_id: Mapping[str, Stored]) -> object:
    # The transformations beside an activity show its schemas.
    kept = {key: value for key, value in stored.items() if key not in ("input", "output")}
    if fields := list(fields_in(stored.get("properties"))):
        kept["properties"] = [[each.title, each.answer] for each in fields if not is_blank(each.answer)]
    return _value(kept, by_id)


def _value(value: object, by_id: Mapping[str, Stored]) -> object:
    if isinstance(value, dict):
        kept = {key: each for key, each in value.items() if key not in _PASSING_KEYS}
        if str(kept.get("id")) not in by_id:
            kept.pop("id", None)
        return {key: _value(each, by_id) for key, each in kept.items()}
    if isinstance(value, list):
        return [_value(each, by_id) for each in value]
    if not isinstance(value, str):
        return value
    if isinstance(revealed(value), Encrypted):
        return "encrypted"
    if value in by_id:
        return by_id[value]["name"]
    return GUID.sub(lambda found: by_id[found[0]]["name"] if found[0] in by_id else found[0], value)
