"""The values in a file of JSON, XML, delimited text or rows, each with a place at which it can be changed."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import partial
from itertools import dropwhile, islice
from typing import Any, NamedTuple

from lxml import etree

from ..errors import OperationError
from .csv import CsvReader, split_lines
from .grouping import by_key
from .json import json_text, read_json
from .wire import wire_text
from .xml import Element, read_xml
from .xml_names import XSI, local_name

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,15})?")
_DELIMITERS = ",;\t|"
_NULLS = ("", "NULL")
_GROUPED = re.compile(r"-?[0-9]+(?:[,.\s][0-9]{3})*(?:[,.][0-9]+)?")
_MOST_TITLES = 20

# Names, and the indexes of what repeats.
Way = tuple[str | int, ...]


class Leaf(NamedTuple):
    way: Way
    value: object
    put: Callable[[object], None]

    @property
    def place(self) -> str:
        """As a case file has it, which counts from 1."""
        return "/".join(each if isinstance(each, str) else str(each + 1) for each in self.way)


class Records:
    """`name` starts any error's message."""

    name: str

    def leaves(self) -> Iterator[Leaf]:
        raise NotImplementedError

    def keep_first(self, count: int) -> bool:
        """Of whatever repeats. Says whether anything went."""
        raise NotImplementedError

    def text(self) -> str:
        raise NotImplementedError

    def change(self, values: Mapping[str, object]) -> None:
        leaves = {each.place: each for each in self.leaves()} if values else {}
        for place, value in values.items():
            if place not in leaves:
                raise ValueError(f"{self.name} has no value at {place!r} to change.")
            leaves[place].put(value)


class JsonRecords(Records):
    def __init__(self, data: Any, name: str) -> None:
        self.data, self.name = data, name

    def leaves(self) -> Iterator[Leaf]:
        for way, holder in self._holders(self.data, ()):
            for key, value in _members(holder):
                if not isinstance(value, dict | list):
                    yield Leaf((*way, key), value, partial(holder.__setitem__, key))

    def _holders(self, data: Any, way: Way) -> Iterator[tuple[Way, Any]]:
        if isinstance(data, dict | list):
            yield way, data
            for key, value in _members(data):
                yield from self._holders(value, (*way, key))

    def keep_first(self, count: int) -> bool:
        is_cut = False
        for _, holder in self._holders(self.data, ()):
            if isinstance(holder, list) and len(holder) > count:
                holder[count:], is_cut = [], True
        return is_cut

    def text(self) -> str:
        return json_text(self.data)


def _members(holder: Any) -> list[tuple[Any, Any]]:
    return list(holder.items() if isinstance(holder, dict) else enumerate(holder))


class XmlRecords(Records):
    """A place leaves out the root, and has `@` before an attribute."""

    def __init__(self, root: Element, name: str) -> None:
        self.root, self.name = root, name

    def leaves(self) -> Iterator[Leaf]:
        return self._leaves(self.root, ())

    def _leaves(self, element: Element, way: Way) -> Iterator[Leaf]:
        for key, value in element.items():
            if XSI not in str(key):
                yield Leaf((*way, f"@{local_name(key)}"), value, partial(_set_attribute, element, str(key)))
        if not len(element):
            yield Leaf(way, element.text or "", lambda value: setattr(element, "text", wire_text(value)))
        for name, group in _groups(element).items():
            for index, child in enumerate(group):
                yield from self._leaves(child, (*way, name, index) if group[1:] else (*way, name))

    def keep_first(self, count: int) -> bool:
        pending, is_cut = [self.root], False
        for element in pending:
            for group in _groups(element).values():
                pending += group[:count]
                for child in group[count:]:
                    element.remove(child)
                    is_cut = True
        return is_cut

    def text(self) -> str:
        return etree.tostring(self.root, encoding="unicode")


def _groups(element: Element) -> dict[str, list[Element]]:
    return by_key((local_name(child.tag), child) for child in element)


def _set_attribute(element: Element, key: str, value: object) -> None:
    if value is None:
        del element.attrib[key]
    else:
        element.set(key, wire_text(value))


class DelimitedRecords(Records):
    """A place is a row of the file and a column. A row that isn't changed keeps its text."""

    def __init__(self, text: str, name: str, delimiter: str, qualifier: str = '"') -> None:
        self.name, self._delimiter, self._qualifier = name, delimiter, qualifier
        lines, start = split_lines(text), 0
        reader = CsvReader(lines, name, delimiter=delimiter, qualifier=qualifier)
        self.rows: list[list[str]] = []
        self._texts: list[str] = []
        for row in reader:
            self.rows.append(row)
            self._texts.append("".join(lines[start : reader.lines_read]))
            start = reader.lines_read

    def leaves(self) -> Iterator[Leaf]:
        for number, row in enumerate(self.rows):
            yield from (
                Leaf((number, at), cell, partial(self._put, number, at)) for at, cell in enumerate(row)
            )

    def _put(self, number: int, column: int, value: object) -> None:
        row, old = self.rows[number], self._texts[number]
        row[column], written = wire_text(value), io.StringIO()
        if self._qualifier:
            csv.writer(written, delimiter=self._delimiter, quotechar=self._qualifier).writerow(row)
        line = written.getvalue()[:-2] if self._qualifier else self._delimiter.join(row)
        self._texts[number] = line + old[len(old.rstrip("\r\n")) :]

    def keep_first(self, count: int) -> bool:
        is_cut = any(self.rows[count:])
        del self.rows[count:], self._texts[count:]
        return is_cut

    def text(self) -> str:
        return "".join(self._texts)


def document_in(text: str, name: str) -> JsonRecords | XmlRecords | None:
    """None if it doesn't start as JSON or XML does."""
    start = text.lstrip()[:1]
    if start in ("{", "["):
        return JsonRecords(read_json(text, name, fraction=Decimal), name)
    return XmlRecords(read_xml(text, name), name) if start == "<" else None


def rows_in(text: str, name: str) -> JsonRecords:
    """What a database or a connector might give, from JSON, XML, or delimited text with a header."""
    document = document_in(text, name)
    if isinstance(document, JsonRecords):
        rows = read_json(text, name)
        if isinstance(rows, dict):
            # As in Salesforce's {"totalSize": 2, "records": [...]}.
            lists = [each for each in rows.values() if isinstance(each, list)]
            rows = lists[0] if len(lists) == 1 else [rows]
        if not all(isinstance(each, dict) for each in rows):
            raise OperationError(f"{name} isn't a list of records.")
        return JsonRecords(rows, name)
    table = _rows_of_xml(document.root) if document else _rows_under_header(text, name)
    columns = {column: None for row in table for column in row}
    numeric = {
        column
        for column in columns
        if all((cell := row.get(column, "")) in _NULLS or _NUMBER.fullmatch(cell) for row in table)
    }
    return JsonRecords([_typed(dict.fromkeys(columns, "") | row, numeric) for row in table], name)


def _rows_of_xml(root: Element) -> list[dict[str, str]]:
    """They are the commonest of the elements that hold only values."""
    flat = [each for each in root.iter() if len(each) and not any(map(len, each))]
    bare = [each for each in root.iter() if not len(each) and each.attrib and not each.text]
    rows = bare if sum(len(each.attrib) for each in bare) > sum(map(len, flat)) - len(bare) else flat
    tags = [tag for tag, _ in Counter(each.tag for each in rows).most_common(1)]
    return [
        {local_name(key): str(value) for key, value in row.items()}
        | {local_name(each.tag): each.text or "" for each in row}
        for row in rows
        if row.tag in tags
    ]


def _rows_under_header(text: str, name: str) -> list[dict[str, str]]:
    lines = split_lines(text)
    delimiter = max(_DELIMITERS, key=lambda each: _steadiness(each, lines[:_MOST_TITLES]))
    reader = CsvReader(lines, name, delimiter=delimiter, trim=True)
    # A title or a line such as `sep=;` may come before the header.
    start = islice(CsvReader(lines, name, delimiter=delimiter, trim=True), _MOST_TITLES)
    widest = max(map(_filled_cells, start), default=0)
    filled = dropwhile(lambda row: _filled_cells(row) <= widest / 2, filter(_filled_cells, reader))
    header, rows = [each.strip() for each in next(filled, [])], []
    for row in filled:
        if len(row) != len(header):
            raise OperationError(f"{reader.place} has {len(row)} fields, and its header has {len(header)}.")
        rows.append({column: cell for column, cell in zip(header, row, strict=True) if column})
    if repeated := [column for column, count in Counter(header).items() if column and count > 1]:
        raise OperationError(f"{name} has the column {repeated[0]!r} twice.")
    for column in filter(None, header):
        cells = [row[column] for row in rows if row[column] not in _NULLS]
        if all(map(_GROUPED.fullmatch, cells)) and (odd := next((each for each in cells if "," in each), "")):
            raise OperationError(
                f"{name} has {odd!r} under {column!r}, which may be a number: write 1234.5, or give JSON."
            )
    return rows


def _steadiness(delimiter: str, lines: list[str]) -> tuple[int, int]:
    """How many lines have it equally often, outside quotes, and how often that is."""
    counts = Counter(re.sub(r'"[^"]*"', "", line).count(delimiter) for line in lines)
    return max(((lines, count) for count, lines in counts.items() if count), default=(0, 0))


def _filled_cells(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _typed(row: dict[str, str], numeric: set[str]) -> dict[str, Any]:
    """A column such as `Owner.Name` is a field of a related record."""
    record: dict[str, Any] = {}
    for column, cell in row.items():
        *way, last = column.split(".") if re.fullmatch(r"\w+(\.\w+)+", column) else [column]
        holder = record
        for part in way:
            holder[part] = holder = holder[part] if isinstance(holder.get(part), dict) else {}
        holder[last] = None if cell in _NULLS else json.loads(cell) if column in numeric else cell
    return record
