"""Writes what a transformation built as text, JSON, XML or a connector's records."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from lxml import etree

from ...errors import OperationError
from ...formats.xml import Element
from ...model.activities import TextOptions
from ...model.transformation import Delimited, Json, Message, Xml
from ...script.values import to_bool, to_string
from ..document import Document, Record
from ..encodings import stated_encoding
from ..execution import Execution
from .delimited import empty_field, write_rows
from .paths import ROW, TEXT, Step, record_path
from .scalars import as_plain, as_text, typed
from .target import UNMAPPED, TargetNode

_XML_GAPS = {"null": None, "empty": ""}


def write(
    host: Execution,
    structure: Delimited | Xml | Json | Message,
    root: TargetNode,
    options: TextOptions,
    instances: Iterable[Any],
) -> Iterator[Document]:
    if isinstance(structure, Delimited):
        if host.system.flag("text.qualifier_required"):
            structure = replace(structure, always_qualify=True)
        yield delimited_document(structure, instances, options)
        return
    for entry in [list(instances)] if root.step.repeats else instances:
        if isinstance(structure, Message):
            yield Document(records(root, entry, record_path(structure)[1:]))
        elif isinstance(structure, Json):
            yield json_document(root, entry)
        else:
            flags = {
                value: host.variables[f"jitterbit.target.xml.include_{word}_xml"]
                for word, value in _XML_GAPS.items()
            }
            omitted = [value for value, flag in flags.items() if flag is not None and not to_bool(flag)]
            yield xml_document(root, entry, stated_encoding(host, options), omitted)


def delimited_document(layout: Delimited, rows: Iterable[list[Any]], options: TextOptions) -> Document:
    line_end = options.line_end or "\n"
    header = [[field.name for field in layout.fields]] if options.write_headers else []
    texts = _texts(layout, rows)
    if any(field.required for field in layout.fields):
        texts = _complete(layout, texts)
    text = write_rows(layout, texts, line_end)
    return Document(text, header=write_rows(layout, header, line_end))


def _texts(layout: Delimited, rows: Iterable[list[Any]]) -> Iterator[list[str]]:
    kinds = [(number, field.type) for number, field in enumerate(layout.fields) if field.type != "string"]
    for row in rows:
        for number, kind in kinds:
            row[number] = typed(row[number], kind)
        try:
            "".join(row)  # By far the quickest way to see that every value is text already.
        except TypeError:
            row = [value if type(value) is str else to_string(value) for value in row]
        yield row


def _complete(layout: Delimited, rows: Iterable[list[str]]) -> Iterator[list[str]]:
    for number, row in enumerate(rows, 1):
        for field, text in zip(layout.fields, row, strict=True):
            if field.required and not text:
                raise empty_field(field, f"The target, row {number}")
        yield row


def _instances(node: TargetNode, entry: Any) -> Sequence[Any]:
    return () if entry is UNMAPPED else entry if node.step.repeats else (entry,)


def json_document(root: TargetNode, instance: Any) -> Document:
    try:
        return Document(json.dumps(_plain(root, instance, True), ensure_ascii=False, allow_nan=False))
    except ValueError as error:
        raise OperationError(f"The target can't be written as JSON: {error}") from None


def records(node: TargetNode, entry: Any, path: Sequence[Step]) -> list[Record]:
    """The instances at the end of `path`, which starts below `node`."""
    instances = _instances(node, entry)
    if not path:
        return [_plain(node, each, False) for each in instances]
    return [
        record
        for each in (instances if node.children else ())
        for child, inner in zip(node.children.values(), each, strict=True)
        if child.step.name == path[0].name
        for record in records(child, inner, path[1:])
    ]


def _plain(node: TargetNode, instance: Any, arrays: bool) -> Any:
    """With `arrays`, a JSON array's node stands for the list of its items."""
    if not node.children:
        return {} if node.step == ROW else as_plain(instance, node.type)
    if arrays and node.is_array:
        pairs = zip(node.children.values(), instance, strict=True)
        return [_plain(child, each, arrays) for child, entry in pairs for each in _instances(child, entry)]
    record: Record = {}
    _fill(record, node, instance, arrays)
    return record[TEXT] if len(record) == 1 and TEXT in record else record


def _fill(record: Record, node: TargetNode, instance: list[Any], arrays: bool) -> None:
    for child, entry in zip(node.children.values(), instance, strict=True):
        if entry is UNMAPPED:
            continue
        if child.virtual:
            for each in _instances(child, entry):
                _fill(record, child, each, arrays)
        elif child.step.repeats:
            record.setdefault(child.name, []).extend([_plain(child, each, arrays) for each in entry])
        else:
            record[child.name] = _plain(child, entry, arrays)


def xml_document(root: TargetNode, instance: Any, encoding: str, omitted: Sequence[str | None]) -> Document:
    """An element whose value is among `omitted` is left out."""

    def fill(element: Element, node: TargetNode, instance: Any) -> None:
        if not node.children:
            element.text = as_text(instance, node.type) or None
            return
        for child, entry in zip(node.children.values(), instance, strict=True):
            for each in _instances(child, entry):
                if child.virtual or child.name == TEXT:
                    fill(element, child, each)
                elif child.is_attribute:
                    if each is not None:
                        element.set(child.tag, as_text(each, child.type))
                elif child.children or each not in omitted:
                    fill(etree.SubElement(element, child.tag), child, each)

    try:
        namespace = root.schema.namespace if root.schema else ""
        element = etree.Element(root.tag, nsmap={"ns": namespace} if namespace else None)
        fill(element, root, instance)
    except ValueError as error:
        raise OperationError(f"The target can't be written as XML: {error}") from None
    declaration = f'<?xml version="1.0" encoding="{encoding or "UTF-8"}"?>\n'
    return Document(declaration + etree.tostring(element, encoding="unicode"))
