"""The expectations that say what a trial should have sent."""

from collections.abc import Mapping
from typing import Any

from ..cases.comparing import as_json, writable
from ..grammar.literals import JsonDocument
from ..trials.sends import Send, leaves, sends_of

# The keys that tell one item of a list of effects from the next.
_HEADINGS = ("name", "method", "subject")


def expecting(send: Send, wrong: str = "", right: str = "", field: str = "") -> dict[str, Any]:
    """That it has another text in the place of one, or else is as it was. Its neighbours are only named."""
    key, *way = send.path
    data = _replaced(send.data, wrong, right, field) if wrong else send.data
    if wrong and isinstance(data, dict):
        changed = {name: each for name, each in data.items() if each != send.data[name]}
        if isinstance(records := changed.get("records"), list):
            changed["records"] = [*map(_only_changed, send.data["records"], records)]
        elif field and (old := as_json(send.data.get("body"))):
            changed["body"] = JsonDocument(_only_changed(old.data, _replaced(old.data, wrong, right, field)))
        data = _heading(data) | changed
    if not way:
        return {str(key): writable(data)}
    if way[1:]:
        return {str(key): {way[0]: {way[1]: writable(data), ...: None}, ...: None}}
    return {str(key): [writable(data) if each is send else _heading(each.data) for each in _alike(send)]}


def expecting_none_of(unwanted: list[Send]) -> dict[str, Any]:
    return {
        str(unwanted[0].path[0]): [
            _heading(each.data) for each in _alike(unwanted[0]) if each not in unwanted
        ]
    }


def _alike(send: Send) -> list[Send]:
    """All that are in one list of effects with it."""
    return [each for each in sends_of(send.trial) if each.path[0] == send.path[0]]


def _heading(data: Mapping[str, Any]) -> dict[str, Any]:
    return {key: data[key] for key in _HEADINGS if key in data}


def _only_changed(old: Any, new: Any) -> Any:
    if not (isinstance(new, dict) and len(new) > 1):
        return new
    changed = {name: each for name, each in new.items() if each != old[name]}
    return {**(changed or dict([next(iter(new.items()))])), ...: None}


def _replaced(data: Any, wrong: str, right: str, field: str, name: str = "") -> Any:
    """With a `field`, only the values under that name."""
    if isinstance(data, dict):
        return {key: _replaced(each, wrong, right, field, key) for key, each in data.items()}
    if isinstance(data, list):
        return [_replaced(each, wrong, right, field, name) for each in data]
    if field:
        return right if name == field and list(leaves(data, name)) == [(name, wrong)] else data
    return type(data)(data.replace(wrong, right)) if isinstance(data, str) and wrong in data else data
