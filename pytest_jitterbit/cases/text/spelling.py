"""A case file's data as it is spelt, with no meaning given to it, for the tools that edit the file."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from typing import Any

from ...grammar.columns import BY_COLUMN, Column, as_columns
from ...grammar.literals import JsonDocument
from ...grammar.nodes import Node
from .writing import Keys, Verbatim, inline

SHARED = "shared"
# Their items differ in kind, so they aren't rows.
_NO_TABLES = ("operations", "hazards", "http", "answers", "run")


@dataclass(frozen=True)
class Alias(Verbatim):
    """Stands for the value that has this anchor."""


def spelling_of(node: Node, follow_aliases: bool = False) -> Any:
    """Text is a `str`, and any other scalar is `Verbatim`."""
    if node.is_alias and not follow_aliases:
        return Alias(f"*{node.anchor}")
    if isinstance(node.value, list):
        return [spelling_of(each, follow_aliases) for each in node.value]
    if isinstance(node.value, dict):
        return {key: spelling_of(each, follow_aliases) for key, each in node.value.items()}
    return node.value if node.style != "plain" or inline(node.value) == node.value else Verbatim(node.value)


def spelt(data: Any, has_tables: bool = True) -> Any:
    """Data as it will be spelt, with rows by column wherever they allow it."""
    data = data.data if isinstance(data, JsonDocument) else data
    if isinstance(data, Mapping):
        return {
            "..." if key is ... else key: Verbatim("") if key is ... else spelt(each, key not in _NO_TABLES)
            for key, each in data.items()
        }
    if isinstance(data, list | tuple):
        table = has_tables and as_columns([_scalars(each) for each in data])
        return {BY_COLUMN: table} if table else [spelt(each) for each in data]
    return _scalars(data)


def _scalars(data: Any) -> Any:
    if isinstance(data, JsonDocument):
        return _scalars(data.data)
    if isinstance(data, Mapping):
        return {key: _scalars(each) for key, each in data.items()}
    if isinstance(data, list | tuple):
        return [_scalars(each) for each in data]
    return (
        str(data) if isinstance(data, str) else data if isinstance(data, Verbatim) else Verbatim(inline(data))
    )


def delete_at(data: Any, places: Iterable[Keys]) -> None:
    """The last must come first, so that the places in a list stay right. One that has gone is passed over."""
    for *way, last in places:
        with suppress(LookupError, TypeError):
            del reduce(getitem, way, data)[last]


def shared_values(root: Node) -> dict[str, Any]:
    """The values under `shared`, by their anchors."""
    items = root.value[SHARED].value if SHARED in root.keys else []
    anchored = (each for each in items if each.anchor) if isinstance(items, list) else ()
    return {each.anchor: spelling_of(each, follow_aliases=True) for each in anchored}


class Aliases:
    """Puts an alias in the place of each value that a file shares."""

    def __init__(self, shared: Mapping[str, Any]) -> None:
        self._anchors = {repr(value): anchor for anchor, value in reversed(list(shared.items()))}

    def anchor_of(self, data: Any) -> str | None:
        return self._anchors.get(repr(data))

    def within(self, data: Any) -> Any:
        if not self._anchors or isinstance(data, Column):
            return data
        if anchor := self.anchor_of(data):
            return Alias(f"*{anchor}")
        if isinstance(data, dict):
            return {key: self.within(each) for key, each in data.items()}
        return [self.within(each) for each in data] if isinstance(data, list) else data
