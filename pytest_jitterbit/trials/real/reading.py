"""Reads a file as one step's data, and judges how well it fits."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from ...errors import JitterbitError
from ...formats.paths import path_name
from ...formats.records import DelimitedRecords, JsonRecords, Leaf, Records, XmlRecords
from ...formats.xml_names import local_name
from ...grammar.files import AS_ROWS, DELIMITER, QUALIFIER, encoding_of, records_of
from ...model.transformation import Delimited, Json, Message, Tables, Xml
from ...secrets.finding import without_credentials
from ..samples.shapes import Reader, Shape, shape_of
from ..supplying import first_sentence
from .data import MOST_RECORDS, Reading, Value

_FORMATS = {Json: (JsonRecords, "JSON"), Xml: (XmlRecords, "XML")}
# Delimited text with no header can show only that it is as wide as it should be.
ALL, AS_WIDE = 1.0, 0.7


def reading_of(path: Path, reader: Reader | None, gives_rows: bool) -> Reading:
    """With no `reader`, nothing is known of what the step's data is like."""
    structure = reader.structure if reader else None
    form: dict[str, Any] = {"file": path.resolve().as_posix()}
    usual = _usual_encoding(path, reader)
    if not (encoding := encoding_of(path, usual)).startswith("utf-8"):
        form["encoding"] = encoding
    is_xml = path.read_bytes()[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
    if isinstance(structure, Delimited):
        form |= {DELIMITER: structure.delimiter}
        form |= {QUALIFIER: structure.qualifier} if structure.qualifier != '"' else {}
    elif gives_rows or isinstance(structure, Tables) or (isinstance(structure, Message) and not is_xml):
        form[AS_ROWS] = True
    try:
        records = records_of(form)
        kind, word = _FORMATS.get(type(structure), (Records, ""))
        if not (AS_ROWS in form or isinstance(records, kind)):
            raise ValueError(f"It isn't {word}.")
        if isinstance(records, DelimitedRecords):
            assert reader
            return _delimited(form, records, reader)
        return _document(form, records, shape_of([reader]) if reader else None)
    except (JitterbitError, ValueError, TypeError) as error:
        if reader is None and not gives_rows:
            return Reading(form)
        return Reading(form, problem=first_sentence(error).removeprefix("ValueError: "))


def _usual_encoding(path: Path, reader: Reader | None) -> str:
    """Text that is UTF-8 stays so when a case changes it, whatever its source makes of that."""
    if not (reader and isinstance(reader.structure, Delimited | Xml)):
        return "utf-8"
    try:
        path.read_bytes().decode()
    except UnicodeDecodeError:
        default = "latin-1" if isinstance(reader.structure, Xml) else reader.options.default_encoding
        return reader.options.encoding or default
    return "utf-8"


def _delimited(form: dict[str, Any], records: DelimitedRecords, reader: Reader) -> Reading:
    assert isinstance(reader.structure, Delimited)
    names = [each.name for each in reader.structure.fields]
    header, footer = reader.options.ignore_first, reader.options.ignore_last
    rows = [row for row in records.rows if "".join(row).strip()]
    body = rows[header : len(rows) - footer]
    has_names = any([*map(_key, row)] == [*map(_key, names)] for row in rows[: header + 1])
    if odd := next((row for row in body if len(row) == 1 < len(names) or "".join(row[len(names) :])), None):
        delimiter = reader.structure.delimiter
        raise ValueError(
            f"It is read as {len(names)} fields separated by {delimiter!r}, and a row has {len(odd)}."
        )
    is_as_wide = len(names) > 1 and body and all(len(row) == len(names) for row in body)
    last = len(records.rows) - footer

    def values() -> Iterator[Value]:
        for leaf in records.leaves():
            row, column = map(int, leaf.way)
            if header <= row < last and column < len(names):
                yield Value(leaf.place, (names[column],), (row - header,), leaf.value)

    whole, is_long, first = list(values()), records.keep_first(header + MOST_RECORDS), tuple(values())
    likeness = ALL if has_names else AS_WIDE if is_as_wide else 0
    return Reading(form, first, header, is_long, likeness, credentials=_credentials(whole, first))


def _document(form: dict[str, Any], records: Records, shape: Shape | None) -> Reading:
    def values() -> Iterator[Value]:
        for leaf in records.leaves():
            if field := _field(leaf, has_items=isinstance(records, JsonRecords) and AS_ROWS not in form):
                instance = tuple(each for each in leaf.way if isinstance(each, int))
                yield Value(leaf.place, field, instance, plain(leaf.value))

    whole, is_long, first = list(values()), records.keep_first(MOST_RECORDS), list(values())
    wanted = {_key(name): name for name in _fields(shape)} if shape else {}
    held = set(map(_key, {each.field[-1] for each in whole}))
    lacking = tuple(name for key, name in wanted.items() if key not in held and name != "item")
    likeness = 1 - len(lacking) / len(wanted) if wanted else 0
    if isinstance(records, XmlRecords) and shape and shape.schema and not shape.repeats:
        likeness *= local_name(records.root.tag) in (shape.name.rpartition(":")[2], "Envelope")
    in_use = tuple(each for each in first if not wanted or _key(each.field[-1]) in wanted)
    return Reading(form, in_use, 0, is_long, likeness, lacking, credentials=_credentials(whole, first))


def _credentials(whole: Iterable[Value], first: Iterable[Value]) -> tuple[tuple[Value, bool], ...]:
    early = {each.place for each in first}
    return tuple(
        (each._replace(value=hidden), each.place in early)
        for each in whole
        if isinstance(each.value, str)
        and (hidden := without_credentials(each.field[-1], each.value)) != each.value
    )


def _fields(shape: Shape) -> Iterator[str]:
    for child in shape.ordered:
        yield from _fields(child) if child.children else [child.name]


def _field(leaf: Leaf, has_items: bool) -> tuple[str, ...]:
    """As invented data names it. In JSON's paths, a member of an array is `item`."""
    names = (each.removeprefix("@") if isinstance(each, str) else "item" * has_items for each in leaf.way)
    return tuple(filter(None, names))


def _key(name: str) -> str:
    return path_name(name.strip().rpartition(":")[2]).lower()


def plain(value: object) -> object:
    return float(value) if isinstance(value, Decimal) else value
