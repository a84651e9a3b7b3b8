"""Says where an expectation and what happened differ: by key, by JSON or XML field, and by row and column."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import CaseError, JitterbitError
from ..formats.brief import shared_start
from ..formats.xml_names import local_name
from ..grammar.literals import JsonDocument
from ..grammar.parts import Entries
from .comparing import aligned, as_json, same
from .text.writing import inline

if TYPE_CHECKING:
    from ..formats.xml import Element

_MOST_SHOWN = 10
_LONGEST_SHOWN = 300
_CONTEXT = 30
NOTHING = object()


class Where(NamedTuple):
    """`way` has the keys, and the indexes in what happened, that lead to a value. `text` is for people."""

    line: int = 0
    text: str = ""
    way: tuple[str | int | None, ...] = ()

    def then(self, text: str, step: str | int | None = None, line: int = 0) -> "Where":
        return Where(line or self.line, self.text + text, (*self.way, step))


class Difference(NamedTuple):
    """One value that isn't as expected. Either side may be `NOTHING`."""

    where: Where
    expected: Any
    actual: Any

    @property
    def place(self) -> str:
        return self.where.text

    @property
    def kind_of_place(self) -> str:
        """The same for each record, row and call."""
        return re.sub(r" #\d+|, line \d+|, from character \d+", "", self.place)

    def __str__(self) -> str:
        if self.expected is NOTHING:
            return f"{self.place} wasn't expected: {shown(self.actual)}"
        if self.actual is NOTHING:
            return f"{self.place} is missing. Expected {shown(self.expected)}"
        expected, actual = shown(self.expected), shown(self.actual)
        if isinstance(self.expected, str) != isinstance(self.actual, str):
            expected, actual = _with_type(self.expected), _with_type(self.actual)
        if len(expected) + len(actual) <= 60:
            return f"{self.place}: expected {expected}, got {actual}"
        return f"{self.place} differs.\n    expected: {expected}\n         got: {actual}"


def describe(expected: Entries, actual: dict[str, Any]) -> list[CaseError]:
    """The first few differences. `actual` is restated."""
    first = list(islice(differences(expected, actual, Where(expected.line)), _MOST_SHOWN + 1))
    listed = [CaseError(str(each), each.where.line) for each in first[:_MOST_SHOWN]]
    return listed + [
        CaseError("More differences follow from here.", each.where.line) for each in first[_MOST_SHOWN:]
    ]


def differences(expected: Any, actual: Any, where: Where) -> Iterator[Difference]:
    if same(expected, actual):
        return
    if isinstance(expected, JsonDocument) and isinstance(actual, JsonDocument):
        yield from differences(expected.data, actual.data, where)
    elif isinstance(expected, dict) and isinstance(actual, dict):
        lines = getattr(expected, "lines", {})
        for key in {**expected, **actual}:
            if key is not ...:
                wanted, got = expected.get(key, NOTHING), actual.get(key, NOTHING)
                if not where.way and NOTHING in (wanted, got):
                    # A kind of effect that is left out has no items.
                    wanted, got = (_or_empty(wanted, got), _or_empty(got, wanted))
                inner = where.then(f" > {key}" if where.text else key, key, lines.get(key, 0))
                yield from differences(wanted, got, inner)
    elif isinstance(expected, list) and isinstance(actual, list):
        for number, index, wanted, got in _paired(expected, actual):
            yield from differences(wanted, got, where.then(f" #{number}", index, getattr(wanted, "line", 0)))
    elif isinstance(expected, str) and isinstance(actual, str):
        yield from _texts(expected, actual, where)
    else:
        yield Difference(where, expected, actual)


def _or_empty(value: Any, other: Any) -> Any:
    if value is NOTHING and isinstance(other, list | dict):
        return [] if isinstance(other, list) else {}
    return value


def _texts(expected: str, actual: str, where: Where) -> Iterator[Difference]:
    for read in (as_json, _as_xml):
        wanted, got = read(expected), read(actual)
        if wanted and got and not same(wanted, got):
            yield from differences(wanted, got, where)
            return
    if "\n" in expected or "\n" in actual:
        yield from _rows(expected, actual, where)
    else:
        yield _near_difference(expected, actual, where)


def _paired(expected: list[Any], actual: list[Any]) -> Iterator[tuple[int, int | None, Any, Any]]:
    """Each with its number for people, and its index in `actual`."""
    for old, new in aligned(expected, actual):
        number = (new if old is None else old) or 0
        yield (
            number + 1,
            new,
            NOTHING if old is None else expected[old],
            NOTHING if new is None else actual[new],
        )


def _as_xml(text: str) -> dict[str, Any] | None:
    if not text.lstrip().startswith("<"):
        return None
    from ..formats.xml import read_xml

    try:
        root = read_xml(text, "The text")
        return {local_name(root.tag): _element(root)}
    except (JitterbitError, RecursionError):
        return None


def _element(element: "Element") -> object:
    fields: dict[str, object] = {f"@{local_name(str(name))}": value for name, value in element.items()}
    counts = Counter[str]()
    for child in element:
        name = local_name(child.tag)
        counts[name] += 1
        fields[name if counts[name] == 1 else f"{name} #{counts[name]}"] = _element(child)
    text = element.text or ""
    return fields | ({"text()": text} if text.strip() else {}) if fields else text


def _rows(expected: str, actual: str, where: Where) -> Iterator[Difference]:
    if expected.replace("\r\n", "\n") == actual.replace("\r\n", "\n"):
        yield _near_difference(expected, actual, where.then(" (only its line ends)"))
        return
    wanted_rows, rows = expected.splitlines(keepends=True), actual.splitlines(keepends=True)
    delimiter = max(",;\t|", key=(wanted_rows or rows)[0].count)
    has_header = wanted_rows[:1] == rows[:1]
    header = _cells(rows[0], delimiter) if has_header else []
    for number, index, wanted, got in _paired(wanted_rows, rows):
        here = where.then(f", line {number}", index)
        if NOTHING in (wanted, got):
            yield Difference(here, wanted, got)
        elif wanted != got:
            old, new = _cells(wanted, delimiter), _cells(got, delimiter)
            if min(len(old), len(new)) < 2 or old == new:
                yield _near_difference(wanted, got, here)
                continue
            for column, at, one, other in _paired(old, new):
                name = f" (under {inline(header[column - 1])})" if len(header) == len(old) == len(new) else ""
                if one != other:
                    yield _near_difference(one, other, here.then(f", field {column}{name}", at))


def _cells(row: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([row], delimiter=delimiter))
    except csv.Error:
        return []


def _near_difference(expected: Any, actual: Any, where: Where) -> Difference:
    if NOTHING in (expected, actual):
        return Difference(where, expected, actual)
    start = shared_start(expected, actual) - _CONTEXT
    if start <= _CONTEXT:
        return Difference(where, expected, actual)
    return Difference(
        where._replace(text=f"{where.text}, from character {start + 1}"), expected[start:], actual[start:]
    )


def _with_type(value: object) -> str:
    return f"the text {shown(value)}" if isinstance(value, str) else shown(value)


def shown(value: object, longest: int = _LONGEST_SHOWN) -> str:
    text = inline(value)
    return text if len(text) <= longest else f"{text[:longest]}... ({len(text):,} characters)"
