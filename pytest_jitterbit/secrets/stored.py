"""What a project stores that is private, and the copy of it in which all of that is invented."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import fields, is_dataclass
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

from ..formats.placeholders import PLACEHOLDER
from ..model.catalog import Catalog
from ..model.components import Component, Script
from ..model.project import BaseProject
from ..model.transformation import Delimited, Tables, Transformation
from .classifying import Kind, alias_of, invented, looks_like_a_key, with_aliases
from .finding import Found, in_mapping, in_value, read_code, texts_in
from .masking import is_telling

_P = TypeVar("_P", bound=BaseProject)
_NOT_SETTINGS = ("name", "folder", "twin", "id", "file", "function", "adapter", "loops", "unknown_settings")
_TAG = re.compile(r"<TAG>.*?</TAG>")


class Text(NamedTuple):
    """One stored text. `owner` and `name` are its place."""

    owner: str
    name: str
    text: str
    is_code: bool = False


class Stored:
    """The private values of one project. Each gets its stand-in from the first place that holds it."""

    def __init__(self, catalog: Catalog, variables: Mapping[str, str], hidden: frozenset[str]) -> None:
        self._catalog, self._hidden = catalog, hidden
        # By each value as it is stored.
        self.stand_ins: dict[str, str] = {}
        self.credentials: dict[str, Found] = {}
        self._counts = Counter[tuple[str, str]]()
        self._made: dict[Component, Any] = {}
        texts = [Text("", name, value) for name, value in variables.items()]
        note = partial(_rewritten, change=lambda each: texts.append(each) or each.text, made={})  # type: ignore[func-returns-value]
        for component in catalog:
            note(component)
        self._carriers = {name for each in texts for name in self._carried_by(each)}
        for each in sorted(texts, key=lambda each: each[:2]):
            for found in self._find(each):
                self._stand_in(each, found)
        telling = [value for value in self.stand_ins if is_telling(value, value in self.credentials)]
        self._spellings = {each: value for value in telling for each in _spellings(value)}
        self._elsewhere = _any_of(self._spellings)

    def _carried_by(self, text: Text) -> Iterable[str]:
        """A variable with an innocent name holds a credential if it is used as one."""
        if text.is_code:
            return read_code(text.text, self._hidden).carriers
        names = (found[1] for found in PLACEHOLDER.finditer(text.text))
        probes = ((name, text.text.replace(f"[{name}]", "Probe1234")) for name in names)
        return [
            name.lower()
            for name, probe in probes
            for each in in_value(text.name, probe)
            if each.kind is Kind.CREDENTIAL and probe[each.start : each.end] == "Probe1234"
        ]

    def _find(self, text: Text) -> list[Found]:
        owner, name, value, is_code = text
        if is_code:
            return in_mapping(name, value, self._hidden)
        if not owner and name.lower() in self._carriers and looks_like_a_key(value) and "://" not in value:
            return in_value(name, value, name.lower() in self._hidden) or [
                Found(0, len(value), name, Kind.DOUBTFUL)
            ]
        return in_value(name, value, is_hidden=not owner and name.lower() in self._hidden)

    def _stand_in(self, text: Text, found: Found) -> str:
        value = text.text[found.start : found.end]
        value = re.sub(r"""\\([\\"'])""", r"\1", value) if text.is_code else value
        if value not in self.stand_ins:
            if found.kind is Kind.PERSON:
                self.stand_ins[value] = alias_of(value) if found.name != "url login" else alias_of(value)[:13]
            else:
                place = text.owner, f"{text.name} {found.name}".lower()
                self._counts[place] += found.kind is Kind.CREDENTIAL
                seed = ascii((place, self._counts[place])) if found.kind is Kind.CREDENTIAL else value
                self.stand_ins[value] = _in_form_of(value, invented(found.name, seed))
                self.credentials[value] = found
        return self.stand_ins[value]

    def changes(self, text: Text) -> Iterator[tuple[int, int, str]]:
        """Where each private value stands in a text, with its stand-in."""
        spans = [(each.start, each.end, self._stand_in(text, each)) for each in self._find(text)]
        if self._elsewhere and self._elsewhere.search(text.text):
            for start, end in texts_in(text.text) if text.is_code else [(0, len(text.text))]:
                found = self._elsewhere.finditer(text.text, start, end)
                spans += [(*each.span(), self.stand_ins[self._spellings[each[0]]]) for each in found]
        if spans:
            spans += [(*tag.span(), self._without_login(tag[0])) for tag in _TAG.finditer(text.text)]
        position = 0
        for start, end, stand_in in sorted(spans, key=lambda each: (each[0], -each[1])):
            if start >= position:
                position = end
                yield start, end, stand_in

    def _without_login(self, tag: str) -> str:
        """A tag must go on naming its component."""
        if with_aliases(tag) == tag:
            return tag
        named = self._catalog.matches(tag)
        return f"<TAG>{self._catalog.name_of(named[0])}</TAG>" if len(named) == 1 else with_aliases(tag)

    def invent(self, text: Text) -> str:
        pieces: list[str] = []
        position = 0
        for start, end, stand_in in self.changes(text):
            pieces += text.text[position:start], stand_in
            position = end
        return "".join([*pieces, text.text[position:]]) if pieces else text.text

    @cached_property
    def _invented(self) -> Catalog:
        return self._catalog.mapped(partial(_rewritten, change=self.invent, made=self._made))

    def invented_catalog(self, catalog: Catalog) -> Catalog:
        """For a catalog that is built on this one's, which all its copies share."""
        shared = {self._catalog: self._invented}
        return catalog.mapped(partial(_rewritten, change=self.invent, made=dict(self._made)), shared)


def stored_in(project: BaseProject) -> Stored:
    """That of an export is worked out once."""
    variables = tuple((name, value) for name, value in project.variables.items() if isinstance(value, str))
    hidden = frozenset(name.lstrip("$").lower() for name in project.hidden)
    if (export := project.components.export) is None:
        return Stored(project.components, dict(variables), hidden)
    return _of_export(export, variables, hidden)


@lru_cache(maxsize=16)
def _of_export(export: Catalog, variables: tuple[tuple[str, str], ...], hidden: frozenset[str]) -> Stored:
    return Stored(export, dict(variables), hidden)


def invent_credentials(project: _P) -> _P:
    """A copy in which each stored credential is invented, and each address or login is an alias.

    Nothing is masked in what it does, since it has nothing to give away.
    """
    if project._is_invented:
        return project.copy()
    stored, other = stored_in(project), project.copy()
    other._is_invented = True
    other.components = Catalog(stored.invented_catalog(project.components))
    other.variables = {
        name: stored.invent(Text("", name, value)) if isinstance(value, str) else value
        for name, value in other.variables.items()
    }
    return other


def _rewritten(
    value: Any, change: Callable[[Text], str], made: dict[Component, Any], owner: str = "", name: str = ""
) -> Any:
    """With each of its texts changed. What has no change is the same object. `made` keeps the components."""
    if isinstance(value, str):
        return change(Text(owner, name, value)) if value else value
    if isinstance(value, tuple):
        items = tuple(_rewritten(each, change, made, owner, name) for each in value)
        return value if items == value else items
    if isinstance(value, Mapping):
        prefix = "header " if name == "headers" else ""
        entries = {key: _rewritten(each, change, made, owner, prefix + key) for key, each in value.items()}
        return value if entries == value else entries
    if isinstance(value, Component):
        if value not in made:
            made[value] = _component(value, change, made, owner, name)
        return made[value]
    if is_dataclass(value) and not isinstance(value, type):
        held = {each.name: getattr(value, each.name) for each in fields(value)}
        return _with(value, {key: _rewritten(each, change, made, owner, key) for key, each in held.items()})
    return value


def _component(
    old: Component, change: Callable[[Text], str], made: dict[Component, Any], owner: str, path: str
) -> Component:
    is_mapping = owner.startswith("transformation ")
    owner = owner if is_mapping else f"{old.kind} {old.full_name}"
    new: dict[str, object] = {}
    for name, value in vars(old).items():
        if isinstance(old, Script) and name == "source":
            new[name] = change(Text(owner, path if is_mapping else "", value, is_code=True))
        elif isinstance(old, Transformation) and name in ("source", "target"):
            new[name] = partial(_structure, old, name, change, owner)
        elif name not in _NOT_SETTINGS:
            new[name] = _rewritten(value, change, made, owner, name)
    return _with(old, new)  # type: ignore[no-any-return]


def _structure(old: Transformation, side: str, change: Callable[[Text], str], owner: str) -> object:
    """It is read only when it is needed. Queries and defaults hold text, and schemas hold none."""
    structure = getattr(old, side)
    return (
        _rewritten(structure, change, {}, owner) if isinstance(structure, Tables | Delimited) else structure
    )


def _with(old: Any, values: Mapping[str, object]) -> Any:
    if all(value is vars(old)[name] or value == vars(old)[name] for name, value in values.items()):
        return old
    new = copy(old)
    vars(new).update(values)
    return new


def _in_form_of(value: str, stand_in: str) -> str:
    """A hidden variable may hold a URL, and a request to it must still be possible."""
    scheme = re.match(r"https?://", value)
    return f"{scheme[0]}{stand_in}.example.com" if scheme else stand_in


def _spellings(value: str) -> set[str]:
    escaped = value.replace("\\", "\\\\")
    return {
        value,
        escaped.replace('"', '\\"'),
        escaped.replace("'", "\\'"),
        quote(value, "", errors="replace"),
    }


def _any_of(texts: Iterable[str]) -> re.Pattern[str] | None:
    """One that could be part of another word must stand alone."""
    patterns = [
        re.escape(each) if looks_like_a_key(each) else rf"(?<![^\W_]){re.escape(each)}(?![^\W_])"
        for each in sorted(texts, key=len, reverse=True)
    ]
    return re.compile("|".join(patterns)) if patterns else None
