"""Moves a case file that release 0.2.0 wrote, with an export's ids in it, to today's form."""

import re
from ast import literal_eval
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from ..formats.references import GUID, REFERENCE, tag_for
from ..grammar.nodes import Node, parse
from ..grammar.parts import Entries, Fields
from ..model.components import Component
from ..model.project import BaseProject
from .behaviour import NOTHING_ELSE
from .renaming import STEP, mentions_in, with_names
from .text.editing import Editor
from .text.heading import OLD_HEADING, with_todays_heading
from .text.reading import BOM
from .text.spelling import spelling_of
from .text.writing import Keys, Writer

_RECORDED = {"status", "operations", "requests", "emails", "calls", "cache", "datastore", "hazards"}
_SECOND_RUN = {"status", "files", "hazards"}
# It wrote this above each id.
_EXPLAINED_ID = re.compile(rf"""# This is (['"].*['"])\.\s+"?([\w.]*{GUID.pattern})""")
_EXPLANATION = re.compile(r"""(?m)^ *# This is ['"].*['"]\.\r?\n""")
_SESSION = re.compile(rf"__salesforce\.\w+\.{GUID.pattern}", re.IGNORECASE)


def holds_ids(text: str) -> bool:
    return "-" in text and bool(REFERENCE.search(text) or _EXPLAINED_ID.search(text))


def without_ids(text: str, project: BaseProject) -> str:
    """The text with names in their place. Every line keeps its number."""
    if not holds_ids(text):
        return text
    mark, text = BOM * text.startswith(BOM), text.removeprefix(BOM)
    catalog, root = project.components, parse(text, Path())
    explained = {found[2]: literal_eval(found[1]) for found in _EXPLAINED_ID.finditer(text)}

    def component(id: str) -> Component | None:
        """An id from an earlier export is known by its comment."""
        prefix = REFERENCE.fullmatch(id)
        by_name = explained.get(id, "")
        found = catalog.matches(id) or catalog.matches(
            tag_for(prefix["prefix"], by_name) if prefix else by_name
        )
        return found[0] if len(found) == 1 else None

    names = {}
    for node, _, kind, _ in mentions_in(root):
        id = STEP.sub("", node.value)
        if GUID.fullmatch(id.rpartition(".")[2]) and (named := component(id)):
            name = named.full_name if kind == "endpoint" else catalog.name_of(named)
            names[node.start] = node, name + node.value[len(id) :]

    def tag(found: re.Match[str]) -> str:
        named = component(found[0])
        return tag_for(found["prefix"], named.full_name) if named else found[0]

    for node in _scalars_in(root):
        if (
            node.start not in names
            and node.style != "block"
            and (new := REFERENCE.sub(tag, node.value)) != node.value
        ):
            names[node.start] = node, new
    return mark + with_names(text, names)


def is_old_suite(text: str) -> bool:
    return bool(OLD_HEADING.search(text))


def migrated(text: str) -> str:
    """A generated file that has no ids left, as an update is to find it: what only served them goes.

    Its credentials become invented ones, since its cases are about to say more than they did.
    """
    mark, text = BOM * text.startswith(BOM), text.removeprefix(BOM)
    text = with_todays_heading(_EXPLANATION.sub("", text))
    root = parse(text, Path())
    old, new = spelling_of(root), spelling_of(root)
    new.setdefault("given", {})
    new["cases"] = new.pop("cases")
    for holder in (new, *new["cases"].values()):
        given = holder.get("given", {}) if isinstance(holder, dict) else {}
        if isinstance(given, dict) and isinstance(variables := given.get("variables"), dict):
            given["variables"] = {
                name: each for name, each in variables.items() if not _SESSION.fullmatch(name)
            }
    new["given"] = {"credentials": "invented", **new["given"]}
    editor = Editor(text, Writer())
    return mark + (editor.result() if editor.edit_inside(root, old, new) else text)


def is_recorded(expected: Fields) -> bool:
    """Whether it has the keys that release 0.2.0 generated."""
    return expected.keys() >= _RECORDED or expected.keys() == _SECOND_RUN


def as_whole(expected: Fields) -> Fields:
    """What the generator recorded, logs and all, becomes an expectation of behaviour."""
    if not is_recorded(expected):
        return expected
    whole = Fields(expected.line)
    for key, value in (*expected.items(), (NOTHING_ELSE, True)):
        if value or key == "result":
            whole.put(key, _closed(value), expected.lines.get(key, expected.line))
    return whole


def _closed(expected: Any) -> Any:
    """It wrote `...` for what an earlier case had stated, and deleting that case lost it."""
    if not isinstance(expected, Entries):
        return expected
    closed = type(expected)(expected.line)
    for key in (each for each in expected if each is not ...):
        closed.put(key, _closed(expected[key]), expected.lines[key])
    return closed


def without_entries(text: str, places: Collection[Keys]) -> str:
    """Less those that release 0.2.0 generated in vain, as it couldn't yet tell."""
    mark, text = BOM * text.startswith(BOM), text.removeprefix(BOM)
    root, editor = parse(text, Path()), Editor(text, Writer())
    new = spelling_of(root)
    # The last first, so that the places in a list stay right.
    for *way, last in sorted(places, reverse=True):
        with suppress(LookupError, TypeError):
            del reduce(getitem, way, new)[last]
    return mark + (editor.result() if editor.edit_inside(root, spelling_of(root), new) else text)


def _scalars_in(node: Node) -> Iterator[Node]:
    if isinstance(node.value, str):
        yield from [] if node.is_alias else [node]
    elif not node.is_alias:
        for child in (
            node.value if isinstance(node.value, list) else [*node.keys.values(), *node.value.values()]
        ):
            yield from _scalars_in(child)
