"""Moves a case file that release 0.2.0 wrote, with an export's ids in it, to today's form."""

import re
from ast import literal_eval
from collections.abc import Collection
from pathlib import Path
from typing import Any

from ..formats.references import GUID, REFERENCE, tag_for
from ..grammar.nodes import parse
from ..grammar.parts import Entries, Fields
from ..model.catalog import Catalog
from ..model.components import Component
from ..model.project import BaseProject
from .behaviour import NOTHING_ELSE
from .renaming import STEP, Mention, mentions_in, with_names
from .text.editing import Editor
from .text.heading import OLD_HEADING, with_todays_heading
from .text.spelling import delete_at, spelling_of
from .text.writing import Keys, Writer

_RECORDED = {"status", "operations", "requests", "emails", "calls", "cache", "datastore", "hazards"}
_SECOND_RUN = {"status", "files", "hazards"}
# It wrote this above each id.
_EXPLAINED_ID = re.compile(rf"""# This is (['"].*['"])\.\s+"?([\w.]*{GUID.pattern})""")
_EXPLANATION = re.compile(r"""(?m)^ *# This is ['"].*['"]\.\r?\n""")
_ID = re.compile(rf"(?:\b(?P<prefix>[a-z]+)\.)?{GUID.pattern}")
_FAILING = re.compile(r"(?:^|, (?:and )?)([^,]+?) fails")
_SESSION = re.compile(rf"__salesforce\.\w+\.{GUID.pattern}", re.IGNORECASE)


def holds_ids(text: str) -> bool:
    return "-" in text and bool(REFERENCE.search(text) or _EXPLAINED_ID.search(text))


def without_ids(text: str, project: BaseProject) -> str:
    """The text with names in their place. Every line keeps its number."""
    if not holds_ids(text):
        return text
    catalog, root = project.components, parse(text, Path())
    mentions = [each for each in mentions_in(root) if _ID.fullmatch(STEP.sub("", each.node.value))]
    known = _components(text, mentions, catalog)
    names = {}
    for node, _, kind, _ in mentions:
        if named := known.get(id := STEP.sub("", node.value)):
            name = named.full_name if kind == "endpoint" else catalog.name_of(named)
            names[node.start] = node, name + node.value[len(id) :]

    def shown(found: re.Match[str]) -> str:
        """As a tag, unless it is in the label of a mock."""
        if not (named := known.get(found[0]) or _only(catalog.matches(found[0]))):
            return found[0]
        if found.string.startswith(f"{found[0]} in "):
            return catalog.name_of(named)
        return tag_for(found["prefix"], named.full_name) if found["prefix"] else found[0]

    for node in root.scalars():
        if node.style != "block" and (new := _ID.sub(shown, node.value)) != node.value:
            names.setdefault(node.start, (node, new))
    return with_names(text, names)


def _components(text: str, mentions: list[Mention], catalog: Catalog) -> dict[str, Component]:
    """An id from an earlier export is known by its comment, or else by the case in which its mock fails."""
    explained = {found[2]: [literal_eval(found[1])] for found in _EXPLAINED_ID.finditer(text)}
    known: dict[str, Component] = {}
    for each in mentions:
        id = STEP.sub("", each.node.value)
        # A case that follows from another is named after its own change last.
        names = explained.get(id) or (_FAILING.findall(each.case)[-1:] if each.kind != "endpoint" else [])
        named = (one for name in names for one in catalog.matches(name))
        alike = [one for one in named if one.id.rpartition(".")[0] == id.rpartition(".")[0]]
        if component := _only(catalog.matches(id) or alike):
            known.setdefault(id, component)
    return known


def _only(components: list[Component]) -> Component | None:
    return components[0] if len(components) == 1 else None


def is_old_suite(text: str) -> bool:
    return bool(OLD_HEADING.search(text))


def migrated(text: str) -> str:
    """A generated file that has no ids left, as an update is to find it: what only served them goes.

    Its credentials become invented ones, since its cases are about to say more than they did.
    """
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
    return editor.result() if editor.edit_inside(root, old, new) else text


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
    root, editor = parse(text, Path()), Editor(text, Writer())
    new = spelling_of(root)
    delete_at(new, sorted(places, reverse=True))
    return editor.result() if editor.edit_inside(root, spelling_of(root), new) else text
