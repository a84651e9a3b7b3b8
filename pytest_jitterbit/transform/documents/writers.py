"""Writes what a transformation built as text, JSON, XML or a connector's records."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from lxml import etree

from ...engine.api import Host
from ...engine.document import Document, Record
from ...engine.encodings import stated_encoding
from ...errors import OperationError, UnsupportedError
from ...formats.nesting import limited_nesting
from ...formats.paths import ROW, PathPart
from ...formats.xml import Element
from ...model.activities import TextOptions
from ...model.transformation import Delimited, Json, Message, Xml
from ...script.values import to_string
from ..mapping.progress import ForcedRecord, Progress
from ..mapping.target import UNMAPPED, TargetNode
from ..paths import TEXT, record_path
from .delimited import empty_field, write_rows
from .scalars import as_plain, typed
from .xml_writer import XmlWriter

# Python's names for encodings, where XML parsers know another.
_XML_ENCODINGS = {"latin-1": "ISO-8859-1", "iso8859-1": "ISO-8859-1", "utf-8-sig": "UTF-8"}


def write(
    host: Host,
    structure: Delimited | Xml | Json | Message,
    root: TargetNode,
    options: TextOptions,
    instances: Iterable[Any],
) -> Iterator[Document]:
    with limited_nesting("The target"):
        if isinstance(structure, Delimited):
            if host.system.flag("text.qualifier_required"):
                structure = replace(structure, always_qualify=True)
            yield _delimited_document(structure, instances, options)
            return
        for entry in [list(instances)] if root.part.repeats else instances:
            yield _tree_document(host, structure, root, options, entry)


def table_rows(root: TargetNode, instances: Iterable[Any], progress: Progress) -> Iterator[Record]:
    """The records of one database table. Unlike a message's, their binaries stay binary."""
    names = [child.name for child in root.children.values()]
    for instance in instances:
        record = dict(zip(names, instance))  # noqa: B905  (the keyword slows this line by a fifth)
        if not _is_text(instance):
            record = {
                name: value if type(value) is str or isinstance(value, bytes) else as_plain(value, None)
                for name, value in record.items()
                if value is not UNMAPPED
            }
        yield ForcedRecord(record, progress.loop.forced) if progress.loop.forced else record


def _tree_document(
    host: Host, structure: Xml | Json | Message, root: TargetNode, options: TextOptions, entry: Any
) -> Document:
    if isinstance(structure, Message):
        path = record_path(structure)[1:]
        return Document(_records(root, entry, path), beside=dict(_beside(root, entry, path) if path else ()))
    encoding = stated_encoding(host, options) or "UTF-8"
    if isinstance(structure, Xml):
        return _xml_document(structure, XmlWriter(root, host.system).element(entry), encoding)
    if host.system.flag("transformation.chunking"):
        host.system.refuse("target.json.array_to_object")
    return _json_document(root, entry, encoding)


def _delimited_document(layout: Delimited, rows: Iterable[list[Any]], options: TextOptions) -> Document:
    line_end = options.line_end or "\n"
    header = [[field.name for field in layout.fields]] if options.write_headers else []
    text = write_rows(layout, _texts(layout, rows), line_end)
    return Document(text, header=write_rows(layout, header, line_end))


def _texts(layout: Delimited, rows: Iterable[list[Any]]) -> Iterator[list[str]]:
    kinds = [(column, field.type) for column, field in enumerate(layout.fields) if field.type != "string"]
    required = [(column, field) for column, field in enumerate(layout.fields) if field.required]
    for number, row in enumerate(rows, 1):
        for column, kind in kinds:
            row[column] = typed(row[column], kind)
        texts = row if _is_text(row) else [value if type(value) is str else to_string(value) for value in row]
        for column, field in required:
            if not texts[column]:
                raise empty_field(field, f"The target, row {number}")
        yield texts


def _is_text(values: list[Any]) -> bool:
    try:
        "".join(values)  # By far the quickest way to tell.
    except TypeError:
        return False
    return True


def _json_document(root: TargetNode, instance: Any, encoding: str) -> Document:
    try:
        text = json.dumps(_plain(root, instance, True), ensure_ascii=False, allow_nan=False)
    except ValueError as error:
        raise UnsupportedError(
            f"The target can't be written as JSON: {error}. It isn't known what the platform writes. "
            "Correct the value, or mock the transformation."
        ) from None
    return Document(text, encoding=encoding)


def _records(node: TargetNode, entry: Any, path: Sequence[PathPart]) -> list[Record]:
    """The instances at the end of `path`, which starts below `node`."""
    instances = node.instances_in(entry)
    if not path:
        return [_plain(node, each, False) for each in instances]
    return [
        record
        for each in (instances if node.children else ())
        for child, inner in zip(node.children.values(), each, strict=True)
        if child.part.name == path[0].name
        for record in _records(child, inner, path[1:])
    ]


def _beside(node: TargetNode, entry: Any, path: Sequence[PathPart] | None) -> Iterator[tuple[str, Any]]:
    """The fields that aren't in the records at the end of `path`. Off the way to them, it is None."""
    for each in node.instances_in(entry):
        if not node.children:
            yield node.name, as_plain(each, node.type)
            continue
        for child, inner in zip(node.children.values(), each, strict=True):
            below = path[1:] if path and child.part.name == path[0].name else None
            if below is None or below:
                yield from _beside(child, inner, below)


def _plain(node: TargetNode, instance: Any, arrays: bool) -> Any:
    """With `arrays`, a JSON array's node stands for the list of its items."""
    if node.text_fields and not node.is_array and _is_text(instance):
        return dict(zip(node.text_fields, instance))  # noqa: B905
    if not node.children:
        return {} if node.part == ROW else as_plain(instance, node.type)
    if arrays and node.is_array:
        pairs = zip(node.children.values(), instance, strict=True)
        return [_plain(child, each, arrays) for child, entry in pairs for each in child.instances_in(entry)]
    record: Record = {}
    _fill(record, node, instance, arrays)
    return record[TEXT] if len(record) == 1 and TEXT in record else record


def _fill(record: Record, node: TargetNode, instance: list[Any], arrays: bool) -> None:
    for child, entry in zip(node.children.values(), instance, strict=True):
        if entry is None or (type(entry) is str and child.keeps_text):
            record[child.name] = entry
        elif entry is UNMAPPED:
            continue
        elif child.virtual:
            for each in child.instances_in(entry):
                _fill(record, child, each, arrays)
        elif child.part.repeats:
            record.setdefault(child.name, []).extend([_plain(child, each, arrays) for each in entry])
        else:
            record[child.name] = _plain(child, entry, arrays)


def _xml_document(structure: Xml, root: Element, encoding: str) -> Document:
    if structure.validate and (violation := structure.validate(root)):
        raise OperationError(f"The target fails validation against its schema: {violation}")
    name = _XML_ENCODINGS.get(encoding.lower().replace("_", "-"), encoding)
    declaration = f'<?xml version="1.0" encoding="{name}"?>\n'
    return Document(declaration + etree.tostring(root, encoding="unicode"), encoding=encoding)
