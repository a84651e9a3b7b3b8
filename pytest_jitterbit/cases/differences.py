"""Says where an expectation and what happened differ: by key, by JSON or XML field, and by row and column."""

import csv
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile
from operator import eq
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import CaseError, JitterbitError
from ..grammar.literals import JsonDocument
from ..grammar.parts import Entries
from .comparing import aligned, as_json, same
from .text.writing import inline

if TYPE_CHECKING:
    from ..formats.xml import Element

_MOST_SHOWN = 10
_LONGEST_SHOWN = 300
_CONTEXT = 30
_NOTHING = object()


class Difference(NamedTuple):
    """One value that isn't as expected. `place` leads to it from `expect`."""

    line: int
    place: str
    expected: Any
    actual: Any

    def __str__(self) -> str:
        if self.expected is _NOTHING:
            return f"{self.place} wasn't expected: {_shown(self.actual)}"
        if self.actual is _NOTHING:
            return f"{self.place} is missing. Expected {_shown(self.expected)}"
        expected, actual = _shown(self.expected), _shown(self.actual)
        if _is_text(self.expected) != _is_text(self.actual):
            expected, actual = _with_type(self.expected), _with_type(self.actual)
        if len(expected) + len(actual) <= 60:
            return f"{self.place}: expected {expected}, got {actual}"
        return f"{self.place} differs.\n    expected: {expected}\n         got: {actual}"


def describe(expected: Entries, actual: dict[str, Any]) -> list[CaseError]:
    """The first few differences. `actual` is restated."""
    first = list(islice(_differences(expected, actual, "", expected.line), _MOST_SHOWN + 1))
    shown = [CaseError(str(each), each.line) for each in first[:_MOST_SHOWN]]
    return shown + [
        CaseError("More differences follow from here.", each.line) for each in first[_MOST_SHOWN:]
    ]


def _differences(expected: Any, actual: Any, place: str, line: int) -> Iterator[Difference]:
    if same(expected, actual):
        return
    if isinstance(expected, JsonDocument) and isinstance(actual, JsonDocument):
        yield from _differences(expected.data, actual.data, place, line)
    elif isinstance(expected, dict) and isinstance(actual, dict):
        lines = getattr(expected, "lines", {})
        for key in {**expected, **actual}:
            if key is not ...:
                wanted, got = expected.get(key, _NOTHING), actual.get(key, _NOTHING)
                yield from _differences(
                    wanted, got, f"{place} > {key}" if place else key, lines.get(key, line)
                )
    elif isinstance(expected, list) and isinstance(actual, list):
        for number, wanted, got in _paired(expected, actual):
            yield from _differences(wanted, got, f"{place} #{number}", getattr(wanted, "line", line))
    elif isinstance(expected, str) and isinstance(actual, str):
        yield from _texts(expected, actual, place, line)
    else:
        yield Difference(line, place, expected, actual)


def _texts(expected: str, actual: str, place: str, line: int) -> Iterator[Difference]:
    for read in (as_json, _as_xml):
        wanted, got = read(expected), read(actual)
        if wanted and got and not same(wanted, got):
            yield from _differences(wanted, got, place, line)
            return
    if "\n" in expected or "\n" in actual:
        yield from _rows(expected, actual, place, line)
    else:
        yield _near_difference(expected, actual, place, line)


def _paired(expected: list[Any], actual: list[Any]) -> Iterator[tuple[int, Any, Any]]:
    for old, new in aligned(expected, actual):
        number = (new if old is None else old) or 0
        yield number + 1, _NOTHING if old is None else expected[old], _NOTHING if new is None else actual[new]


def _as_xml(text: str) -> dict[str, Any] | None:
    if not text.lstrip().startswith("<"):
        return None
    from ..formats.xml import read_xml

    try:
        root = read_xml(text, "The text")
        return {_local(root.tag): _element(root)}
    except (JitterbitError, RecursionError):
        return None


def _element(element: "Element") -> object:
    fields: dict[str, object] = {f"@{_local(str(name))}": value for name, value in element.items()}
    counts = Counter[str]()
    for child in element:
        name = _local(child.tag)
        counts[name] += 1
        fields[name if counts[name] == 1 else f"{name} #{counts[name]}"] = _element(child)
    text = element.text or ""
    return fields | ({"text()": text} if text.strip() else {}) if fields else text


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _rows(expected: str, actual: str, place: str, line: int) -> Iterator[Difference]:
    if expected.replace("\r\n", "\n") == actual.replace("\r\n", "\n"):
        yield _near_difference(expected, actual, f"{place} (only its line ends)", line)
        return
    wanted_rows, rows = expected.splitlines(keepends=True), actual.splitlines(keepends=True)
    delimiter = max(",;\t|", key=(wanted_rows or rows)[0].count)
    has_header = wanted_rows[:1] == rows[:1]
    header = _cells(rows[0], delimiter) if has_header else []
    for number, wanted, got in _paired(wanted_rows, rows):
        here = f"{place}, line {number}"
        if _NOTHING in (wanted, got):
            yield Difference(line, here, wanted, got)
        elif wanted != got:
            old, new = _cells(wanted, delimiter), _cells(got, delimiter)
            if not (1 < len(old) == len(new) and old != new):
                yield _near_difference(wanted, got, here, line)
                continue
            for column, (one, other) in enumerate(zip(old, new, strict=True)):
                name = f" (under {inline(header[column])})" if len(header) == len(old) else ""
                if one != other:
                    yield _near_difference(one, other, f"{here}, field {column + 1}{name}", line)


def _cells(row: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([row], delimiter=delimiter))
    except csv.Error:
        return []


def _near_difference(expected: str, actual: str, place: str, line: int) -> Difference:
    start = sum(1 for _ in takewhile(bool, map(eq, expected, actual))) - _CONTEXT
    if start <= _CONTEXT:
        return Difference(line, place, expected, actual)
    return Difference(line, f"{place}, from character {start + 1}", expected[start:], actual[start:])


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _with_type(value: object) -> str:
    return f"the text {_shown(value)}" if _is_text(value) else _shown(value)


def _shown(value: object) -> str:
    text = inline(value)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}... ({len(text):,} characters)"
