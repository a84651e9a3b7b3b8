"""One walk over the fields of the model's dataclasses, so that a new connector needs no code here."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import MISSING, fields, is_dataclass
from functools import cached_property
from typing import Any

from ...analysis.fields import fields_read
from ...analysis.references import resolve_action
from ...formats.references import PREFIX, without_prefix
from ...model.activities import Activity
from ...model.catalog import noun
from ...model.components import CONDITIONS, Component, Encrypted, Operation, Reading, Script, Unsupported
from ...model.project import BaseProject
from ...model.transformation import Json, Message, Structure, Transformation, Xml
from ...script.syntax.source import Source
from ...secrets.classifying import with_aliases
from ...secrets.masking import fingerprint
from ...transform.paths import record_path
from ..printable import printable
from .schemas import schema_lines

# These say which component it is, or where it came from, or are shown in another way.
_NOT_LISTED = {"name", "folder", "id", "file", "role", "numbers", "root", "tool_name"}
_LONGEST_SETTING = 120
# Design Studio's scripts put a prefix before an id, for the kind of component.
_ID = re.compile(rf"({PREFIX.pattern})?([0-9a-f]{{8}}(?:-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}})")
_MISTAKABLE = re.compile(r"""\W?|yes|no|['"(].*|.*\\.*""")
_ONE_BLOCK = re.compile(r"\s*<trans>((?:(?!</?trans>).)*)</trans>\s*", re.DOTALL)


class Writer:
    """Describes the components of one project. `stored` has the export's fingerprints, by id.

    Components that share a name are told apart by a fingerprint of what the `plain` writer says of each.
    """

    def __init__(
        self, project: BaseProject, stored: Mapping[str, str], plain: "Writer | None" = None
    ) -> None:
        self._project = project
        self._stored = stored
        self._plain = plain
        self._texts: dict[Component, str] = {}

    def heading(self) -> str:
        lines = [f"project {self._project.name}"]
        if self._project.variables:
            lines.append("  variables:")
            for name, value in sorted(self._project.variables.items()):
                lines.append(f"    {_text(name)}: {self._inline(value)}")
        if self._project.hidden:
            lines.append(f"  hidden variables: {', '.join(sorted(self._project.hidden))}")
        if "" in self._stored:
            lines.append(f"  schema files: {self._stored['']}")
        return _joined(lines)

    def text(self, component: Component) -> str:
        if component not in self._texts:
            lines = list(self._fields(component))
            stored = component.id and self._stored.get(without_prefix(component.id))
            if stored and _is_partly_read(component):
                lines.append(f"as stored: {stored}")
            self._texts[component] = _joined([self._reference(component), *_indented(lines)])
        return self._texts[component]

    def _fields(self, owner: Any) -> Iterator[str]:
        for name, value in _settings(owner):
            label = name.replace("_", " ")
            match owner, name:
                case Operation(), "steps":
                    for index, step in enumerate(value):
                        yield from self._entry(f"step {owner.number_of(index)}", step)
                case Operation(), _ if name in CONDITIONS:
                    for action in value:
                        yield from self._entry(label, resolve_action(self._project, action) or action)
                case Script(), "source":
                    yield from self._block(_code(value))
                case Activity(), "endpoint" if value not in self._project.components:
                    yield f"endpoint: {value.adapter}"
                case Activity(), "endpoint":
                    yield f"endpoint: {self._reference(value).removeprefix('endpoint ')}"
                case Transformation(), "source" | "target":
                    yield from self._structure(owner, name, value)
                case Transformation(), "mappings" if _follows_paths(owner.target):
                    yield from self._entries(label, value)
                case _, "reading":
                    yield from self._reading(value)
                case _, "unknown_settings":
                    yield from self._entry(label, ", ".join(sorted(value)))
                case _ if isinstance(value, Mapping):
                    yield from self._entries(label, dict(sorted(value.items())))
                case _:
                    yield from self._entry(label, value)

    def _reading(self, reading: Reading) -> Iterator[str]:
        if reading.by:
            yield from self._entry(
                f"read by {reading.by}", ", ".join(reading.settings) or "all at their defaults"
            )
        if reading.shape:
            yield from ["shape:", *(f"  | {line}" for line in reading.shape.splitlines())]

    def _structure(self, owner: Transformation, side: str, structure: Structure) -> Iterator[str]:
        if isinstance(structure, Unsupported):
            yield from self._entry(side, f"can't be run because {structure.reason}")
            return
        yield f"{side}: {type(structure).__name__.lower()}"
        yield from _indented(self._fields(structure))
        if isinstance(structure, Xml | Json | Message):
            record = record_path(structure) if isinstance(structure, Message) else None
            is_read = side == "source"
            paths = (
                [*fields_read(owner).paths, *owner.loops.values()]
                if is_read
                else [*owner.mappings, *owner.loops]
            )
            yield from _indented(schema_lines(structure.root, paths, record))

    def _entries(self, label: str, values: Mapping[str, object]) -> Iterator[str]:
        yield f"{label}:"
        for key, value in values.items():
            yield from _indented(self._entry(key or "(each row)", value))

    def _entry(self, label: str, value: object) -> Iterator[str]:
        if isinstance(value, Script) and value not in self._project.components:
            if "\n" not in (value := _code(value.source)).strip():
                yield f"{label}: {_ID.sub(self._named, value if value.isprintable() else repr(value))}"
                return
        elif isinstance(value, str) and len(value) > _LONGEST_SETTING:
            # A query's fields get a line each, so that a diff shows which one changed.
            value = value.replace(", ", ",\n ")
        if isinstance(value, str) and "\n" in value.strip():
            yield f"{label}:"
            yield from _indented(self._block(value))
        elif isinstance(value, tuple | list) and any(map(is_dataclass, value)):
            for each in value:
                yield from self._entry(label.removesuffix("s"), each)
        elif _is_group(value) and any(_needs_lines(each) for _, each in _settings(value)):
            yield f"{label}: {''.join(map(_text, _name_of(value)))}".rstrip()
            yield from _indented(self._fields(value))
        else:
            yield f"{label}: {self._inline(value)}"

    def _inline(self, value: object) -> str:
        match value:
            case Unsupported() if value not in self._project.components:
                return self._inline(f"can't be run because {value.reason}")
            case Component():
                return self._reference(value)
            case Encrypted():
                return "(encrypted)"
            case str():
                return _text(_ID.sub(self._named, value))
            case tuple() | list():
                return f"({', '.join(map(self._item, value))})"
            case bool():
                return "yes" if value else "no"
            case _ if is_dataclass(value):
                words = (f"{name.replace('_', ' ')} {self._item(each)}" for name, each in _settings(value))
                return ", ".join([*map(self._item, _name_of(value)), *words])
        return "yes" if callable(value) else str(value)

    def _item(self, value: object) -> str:
        """One of several on a line."""
        return repr(value) if isinstance(value, str) and ", " in value else self._inline(value)

    def _block(self, text: str) -> Iterator[str]:
        for line in _ID.sub(self._named, Source(text, "").text).split("\n"):
            yield f"| {line}" if line else "|"

    def _named(self, found: re.Match[str]) -> str:
        """An id that names nothing is data, unless it has the prefix of a reference."""
        if component := self._by_id.get(found[2]):
            return f"<{self._label(component)}>"
        return f"{found[1]}<missing>" if found[1] else found[0]

    @cached_property
    def _by_id(self) -> dict[str, Component]:
        return {without_prefix(each.id): each for each in self._project.components}

    def _reference(self, component: Component) -> str:
        return " ".join(self._label(component).split("\n"))

    def _label(self, component: Component) -> str:
        label, plain = f"{noun(component)} {component.full_name}", self._plain
        named = self._project.components.under(component.full_name)
        namesakes = [each for each in named if noun(each) == noun(component)]
        if plain and namesakes[1:] and len(set(map(plain.text, namesakes))) > 1:
            return f"{label} {fingerprint(plain.text(component))}"
        return label


def _settings(owner: Any) -> Iterator[tuple[str, Any]]:
    """The fields that hold something other than their defaults."""
    for each in fields(owner):
        value = getattr(owner, each.name)
        default = each.default if each.default_factory is MISSING else each.default_factory()
        if value not in (default, None, {}) and each.name not in _NOT_LISTED:
            yield each.name, value


def _name_of(value: object) -> list[str]:
    return [value.name] if hasattr(value, "name") else []


def _is_group(value: object) -> bool:
    return is_dataclass(value) and not isinstance(value, Component)


def _needs_lines(value: object) -> bool:
    if isinstance(value, tuple):
        return any(map(_is_group, value))
    return isinstance(value, Mapping | Reading) or (
        isinstance(value, str) and ("\n" in value.strip() or len(value) > _LONGEST_SETTING)
    )


def _is_partly_read(component: Component) -> bool:
    """Whether the export may hold more about it than the model does."""
    if component.unknown_settings or not isinstance(component, Operation | Transformation | Script):
        return True
    values = [value for _, value in _settings(component)]
    values += [each for value in values if isinstance(value, tuple) for each in value]
    return any(isinstance(each, Unsupported) and not each.id for each in values)


def _follows_paths(target: Structure) -> bool:
    """With no schema, the order of the mappings is the order of the output."""
    return isinstance(target, Xml | Json | Message) and target.root is None


def _code(source: str) -> str:
    block = _ONE_BLOCK.fullmatch(source)
    return block[1].strip() if block else source


def _text(text: str) -> str:
    """In quotes, unless it can't be taken for any other value."""
    is_plain = text.isprintable() and text == text.strip() and not _MISTAKABLE.fullmatch(text)
    return text if is_plain else repr(text)


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


def _joined(lines: Iterable[str]) -> str:
    """A name may hold an address too."""
    return with_aliases("".join(f"{printable(line)}\n" for line in lines))
