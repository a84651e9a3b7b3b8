"""The stored tree of a schema, which is alike for every format, and where an activity keeps one."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Literal

from ...formats.grouping import by_key
from ...formats.paths import parse_path
from ...model.transformation import SchemaNode, ValueType
from ..structures import value_type, with_children
from .fields import Field, fields_in, words_in
from .stored import SCHEMA, Stored, text

Direction = Literal["input", "output"]

JSON_ROOT, ITEM = "json", "item"
_IN_LABELS = {"input": "request", "output": "response"}
_JSON_TYPES: dict[type, ValueType] = {bool: "boolean", int: "integer", float: "double"}


def attached_schema(activity: Stored, direction: Direction, by_id: Mapping[str, Stored]) -> Stored:
    """The schema component that the user attached to it on that side, or {}."""
    named = (by_id.get(each, {}) for slot in _slots(activity, direction) for each in _texts(slot.answer))
    return next((each for each in named if each.get("type") == SCHEMA), {})


def has_attachment(activity: Stored, direction: Direction) -> bool:
    """A slot may hold a file type even with no file."""
    answers = (slot.answer for slot in _slots(activity, direction))
    return any(
        isinstance(each, dict) and any(each[key] for key in each.keys() - {"fileType"}) for each in answers
    )


def _slots(activity: Stored, direction: Direction) -> Iterator[Field]:
    for field in fields_in(activity.get("properties")):
        stated = (field.stored.get("use") or {}).get("orientation")
        if field.is_schema_slot and (
            stated == direction if stated else _IN_LABELS[direction] in words_in(field.label)
        ):
            yield field


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from (inner for each in value.values() for inner in _texts(each))
    elif isinstance(value, str):
        yield value


def whole(root: Stored) -> Stored:
    """A stored tree may start below `json`, and say how its paths begin."""
    prefix = (root.get("O") or {}).get("prefixPath", "")
    for part in reversed(parse_path(prefix)) if prefix.startswith(f"{JSON_ROOT}$") else ():
        root = {"N": part.name, "MX": "unbounded" if part.repeats else 1, "C": [root]}
    return root


def own_tree(root: Stored) -> SchemaNode:
    root = whole(root)
    return json_tree(root) if root["N"] == JSON_ROOT else xml_tree(root)


def xml_tree(stored: Stored) -> SchemaNode:
    children = stored.get("C") or ()
    # Studio shows an element's text as a child, where paths end at the element.
    own_text = next((each for each in children if each["N"] == "#text"), stored)
    kind = own_text.get("T") or ""
    node = SchemaNode(
        text(stored["N"]),
        repeats=_repeats(stored),
        attribute=bool(stored.get("ATR")),
        virtual=bool((stored.get("O") or {}).get("xmlChoice")),
        type=value_type(kind),
        # Studio calls a decimal a double too.
        xsd_type="" if kind == "double" else kind,
        namespace=stored.get("NS") or "",
    )
    return with_children(node, [xml_tree(each) for each in children if each is not own_text])


def _repeats(stored: Stored) -> bool:
    return stored.get("MX", 1) not in (0, 1, "1", None)


def json_tree(stored: Stored, sample: SchemaNode | None = None) -> SchemaNode:
    """The tree has `_` for each space or special character in a name, so only a `sample` has the real one."""
    listed = stored.get("C") or ()
    own_text = next((each for each in listed if each["N"] == "#text"), stored)
    # As in Design Studio, these attributes only mark what a node is.
    inner = [each for each in listed if each is not own_text and not _is_mark(each)]
    children = [json_tree(each, _namesake(sample, each["N"])) for each in inner]
    kind, name = str(own_text.get("T") or "").lower(), text(stored["N"])
    node = SchemaNode(
        sample.name if sample else name,
        alias=_in_tree(name),
        repeats=_repeats(stored) or (name == ITEM and bool((stored.get("O") or {}).get("isArray"))),
        array=[(each.name, each.repeats) for each in children] == [(ITEM, True)],
        type="double" if kind == "number" else value_type(kind),
    )
    return with_children(node, children)


def _is_mark(stored: Stored) -> bool:
    return bool(stored.get("ATR")) and stored["N"] in ("array", "object")


def _namesake(parent: SchemaNode | None, name: str) -> SchemaNode | None:
    alike = [each for each in (parent.children if parent else ()) if name in (each.name, each.alias)]
    return min(alike, key=lambda each: each.name != name, default=None)


def _in_tree(name: str) -> str:
    return re.sub(r"\W", "_", name)


def sample_tree(values: list[object], name: str = JSON_ROOT) -> SchemaNode:
    """The tree that fits all the values which a JSON sample has in one place."""
    node = SchemaNode(name, alias=_in_tree(name))
    if lists := [each for each in values if isinstance(each, list)]:
        item = replace(sample_tree([inner for each in lists for inner in each], ITEM), repeats=True)
        return with_children(replace(node, array=True), [item])
    members = by_key(pair for each in values if isinstance(each, dict) for pair in each.items())
    kinds = {_JSON_TYPES.get(type(each), "string") for each in values if each is not None}
    kind = "double" if kinds == {"integer", "double"} else kinds.pop() if len(kinds) == 1 else "string"
    return with_children(replace(node, type=kind), [sample_tree(each, key) for key, each in members.items()])
