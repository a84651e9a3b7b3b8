"""Finds the places where a case file names a component, and what it would have to call it now."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from ..analysis.changes import by_address, kind_and_name
from ..analysis.graph import graph_of
from ..grammar.columns import with_rows
from ..grammar.nodes import Node
from ..model.activities import Activity
from ..model.catalog import is_kind, section_and_name
from ..model.components import Component
from ..model.project import BaseProject
from .text.editing import Editor
from .text.writing import Writer

_KEY = "<key>"
# The ways from a case to a name, without the indexes of lists. Each has the kind of what it names.
_REFERENCES = {
    "run": "operation",
    "run/(operation|start|api|enable_schedules|disable_schedules)": "operation",
    "run/transformation": "transformation",
    f"given/(overrides|mocks|replace|databases|salesforce)/{_KEY}": "",
    f"given/files/{_KEY}": "source",
    "given/mocks/[^/]*/name": "",
    "given/(mocks/[^/]*/operation|replace/[^/]*/invoke)": "operation",
    "given/overrides/[^/]*/on_\\w+": "",
    f"expect/(databases|salesforce)/{_KEY}": "",
    f"expect/(steps|logged)/{_KEY}": "transformation",
    "expect/calls/endpoint": "endpoint",
    "expect/(outcome/operation|affinity|affinity/operations)": "operation",
}
# Effects have a component's own name, even if others share it.
_PLAIN_NAMES = {
    f"expect/(operations|operations/name|hazards/operation|schedules/{_KEY})": "operation",
    "expect/(calls|calls/name)": "",
}
_WAYS = [
    (re.compile(f"(?:run/)?{way}"), kind, way in _PLAIN_NAMES)
    for way, kind in (_REFERENCES | _PLAIN_NAMES).items()
]
_DEEPEST = 5
STEP = re.compile(r", step \d+$")


class Mention(NamedTuple):
    """A name in a case file. `case` is "" for one in the file's own `given`."""

    node: Node
    case: str
    kind: str
    is_plain: bool


def mentions_in(root: Node) -> Iterator[Mention]:
    def within(node: Node, way: tuple[str, ...]) -> Iterator[tuple[Node, str]]:
        if isinstance(node.value, str):
            yield from [] if node.is_alias else [(node, "/".join(way))]
        elif isinstance(node.value, list):
            yield from (found for each in node.value for found in within(each, way))
        elif len(way) < _DEEPEST:
            for name, child in node.value.items():
                yield node.keys[name], "/".join((*way, _KEY))
                yield from within(child, (*way, name.replace("/", " ")))

    file = with_rows(root).value
    holders = [("", file["given"], ("given",))] if "given" in file else []
    for case, holder, start in [*holders, *((name, each, ()) for name, each in file["cases"].value.items())]:
        for node, way in within(holder, start):
            yield from (
                Mention(node, case, kind, is_plain) for known, kind, is_plain in _WAYS if known.fullmatch(way)
            )


def with_names(text: str, names: Mapping[int, tuple[Node, str]]) -> str:
    """`names` has the scalars to replace, by where each starts."""
    editor = Editor(text, Writer())
    for node, name in names.values():
        editor.rename(node, name)
    return editor.result() if names else text


class Renames:
    """`addresses` has each address that a component has had, with the one that it has now."""

    def __init__(self, project: BaseProject, addresses: Mapping[str, str]) -> None:
        self._project = project
        self._catalog = project.components
        self._addresses = addresses

    @cached_property
    def _by_former_name(self) -> dict[str, dict[Component, None]]:
        components = by_address(graph_of(self._project))
        found: dict[str, dict[Component, None]] = {}
        for former, present in self._addresses.items():
            name = kind_and_name(former)[1]
            endings = [name[slash.end() :] for slash in re.finditer("^|/", name)]
            for ending in endings if present in components else ():
                found.setdefault(ending, {})[components[present]] = None
        return found

    def new_name(self, mention: Mention) -> str | None:
        """None if the name still does, or if it isn't known what it has become."""
        step = STEP.search(mention.node.value)
        written, kind = (
            (STEP.sub("", mention.node.value), "operation") if step else (mention.node.value, mention.kind)
        )
        found = self._catalog.matches(written, kind)
        if len(found) == 1 or (found and mention.is_plain):
            return None
        section, name = section_and_name(written)
        named = list(self._by_former_name.get(name, ()))
        if kind == "endpoint":
            # In Design Studio, a source or a target is its own endpoint.
            named = list(
                dict.fromkeys(each.endpoint if isinstance(each, Activity) else each for each in named)
            )
        former = [each for each in named if is_kind(each, kind) and is_kind(each, section)]
        former = [each for each in former if each.kind != "operation"] or former
        if len(former) != 1 or (found and former[0] not in found):
            return None
        [now] = former
        if kind == "endpoint":
            new = now.full_name
        else:
            new = now.name if mention.is_plain else self._catalog.name_of(now, kind or now.kind)
        return None if new == written else new + (step[0] if step else "")
