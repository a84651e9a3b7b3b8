"""Which lines of a script were edited, and how an edit is shown."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ..analysis.contents import Part, UsedSchema, script_in
from ..errors import ScriptError
from ..formats.brief import shared_start
from ..formats.sql import normalized
from ..model.catalog import noun
from ..model.components import Component, Invoke, Script
from ..model.transformation import Delimited, Tables
from ..script.syntax.lexer import tokenize
from ..script.syntax.source import Source
from .versions import Edit

_CONTEXT, _LONGEST_LINE = 40, 150
_MARKS = ("open", "close", "end")


class _Line(NamedTuple):
    """`words` are its tokens, which start at `columns`. `text` is without comments."""

    number: int
    words: tuple[str, ...]
    columns: tuple[int, ...]
    text: str


@lru_cache(maxsize=1024)
def _code(script: Script | None) -> list[_Line]:
    """Each line that has any."""
    source = Source(script.source if script else "", "")
    try:
        tokens = [each for each in tokenize(source) if each.kind not in _MARKS and each.text.strip()]
    except ScriptError:
        tokens = None
    if tokens is None or any(each.kind == "text" for each in tokens):
        plain = (re.sub("(?i)</?(?:trans|javascript)>", "", line).strip() for line in source.lines)
        return [_Line(at, ("".join(line.split()),), (0,), line) for at, line in enumerate(plain, 1) if line]
    found = []
    for number, group in groupby(tokens, lambda each: each.line):
        words, columns = zip(*((each.text, each.column) for each in group), strict=True)
        text = source.lines[number - 1][columns[0] - 1 : columns[-1] - 1 + len(words[-1])]
        found.append(_Line(number, words, columns, text))
    return found


def _unshared(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[slice, slice]]:
    opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(slice(a, b), slice(c, d)) for tag, a, b, c, d in opcodes if tag != "equal"]


@lru_cache(maxsize=1024)
def _hunks(old: Script | None, new: Script | None) -> list[tuple[list[_Line], list[_Line]]]:
    before, after = _code(old), _code(new)
    spans = _unshared([each.words for each in before], [each.words for each in after])
    return [(before[gone], after[come]) for gone, come in spans]


def edited_lines(script: Script, other: Script | None) -> set[int]:
    """The numbers of those that the other version lacks."""
    return {line.number for own, _ in _hunks(script, other) for line in own}


def edited_places(script: Script, other: Script | None) -> Iterator[tuple[int, int]]:
    """The line and column of each word that the other version lacks, apart from punctuation."""
    for own, others in _hunks(script, other):
        words = [word for line in own for word in line.words]
        places = [(line.number, column) for line in own for column in line.columns]
        for span, _ in _unshared(words, [word for line in others for word in line.words]):
            yield from (
                at for word, at in zip(words[span], places[span], strict=True) if word.strip("();,{}")
            )


def text_at(script: Script, line: int) -> str:
    return next((each.text for each in _code(script) if each.number == line), "")


def edit_lines(edit: Edit) -> list[str]:
    """As in a diff, with the name of the part before each text."""
    lines = []
    for name, (old, new) in edit.parts.items():
        label = "" if name == "script" else f"{name if ' ' in name else name.replace('_', ' ')}: "
        for gone, come in _changes(name, old, new):
            lines += [
                f"{sign} {label}{_cut(each)}" for sign, side in (("-", gone), ("+", come)) for each in side
            ]
    return lines


def _changes(name: str, old: Part | None, new: Part | None) -> Iterator[tuple[list[str], list[str]]]:
    before, after = script_in(old), script_in(new)
    if before or after:
        for gone, come in _hunks(before, after):
            yield _around_change([each.text for each in gone], [each.text for each in come])
        return
    gone_items, come_items = _without_shared(_settings(old), _settings(new))
    if not name.endswith(" format"):
        yield _around_change(gone_items, come_items)
        return
    # A format has many fields, and the name of one that comes or goes says enough.
    names = [[each.partition(", ")[0] for each in side] for side in (gone_items, come_items)]
    gone_line, come_line = (
        "; ".join(item if first in other else first for item, first in zip(side, own, strict=True))
        for side, own, other in zip((gone_items, come_items), names, names[::-1], strict=True)
    )
    yield [*filter(None, [gone_line])], [*filter(None, [come_line])]


def _settings(part: Part | None) -> list[str]:
    """A line for each of its items."""
    match value := part.value if part else ():
        case UsedSchema():
            nodes = (", ".join([path.rpartition("/")[2], *facts]) for path, facts in value.nodes)
            return [f"{'validated ' * value.is_validated}{value.format}", *nodes]
        case Delimited():
            rest = (f"{key} {each!r}" for key, each in vars(value).items() if key != "fields")
            return [*(_setting(each).removeprefix("name ") for each in value.fields), *rest]
        case Tables():
            return [*map(_setting, (*value.tables, *value.relations))]
        case Mapping():
            return [f"{key} {_setting(each)}" for key, each in value.items()]
    return [*map(_setting, value if isinstance(value, tuple) else [value])]


def _setting(value: object) -> str:
    if isinstance(value, Component):
        return f"{noun(value)} {value.name!r}"
    if isinstance(value, Invoke):
        options = [name for name, each in vars(value).items() if each is True]
        return ", ".join(["Invoke", *options])
    if isinstance(value, str):
        return (
            normalized(value) if value.lstrip()[:6].lower() == "select" else " ".join(value.split()) or '""'
        )
    if is_dataclass(value) and type(value).__str__ is object.__str__:
        shown = (
            f"{each.name} {_setting(getattr(value, each.name))}"
            for each in fields(value)
            if getattr(value, each.name) != each.default
        )
        return ", ".join(shown) or "(encrypted)"
    return str(value)


def _without_shared(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    spans = _unshared(old, new)
    return [each for gone, _ in spans for each in old[gone]], [
        each for _, come in spans for each in new[come]
    ]


def _around_change(gone: list[str], come: list[str]) -> tuple[list[str], list[str]]:
    """One long line starts shortly before its change."""
    shared = shared_start(gone[0], come[0]) if len(gone) == len(come) == 1 else 0
    start = gone[0].rfind(" ", 0, shared - _CONTEXT) if shared > 2 * _CONTEXT else -1
    return ([f"...{gone[0][start:]}"], [f"...{come[0][start:]}"]) if start > 0 else (gone, come)


def _cut(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}..."
