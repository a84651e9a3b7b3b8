"""Reads a document as the structure that a transformation expects."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import chain
from typing import Any

from ...engine.api import Host
from ...engine.document import Document, Record
from ...engine.encodings import read_text
from ...errors import OperationError, UnsupportedError
from ...formats.json import read_json
from ...formats.nesting import limited_nesting
from ...formats.paths import PathPart, parse_path
from ...formats.xml import Element, read_xml
from ...formats.xml_names import local_name
from ...model.transformation import QUERY_RESULT, Delimited, Json, Message, SchemaNode, Xml
from ...services.contents import require_contents
from ..mapping.source import Data
from ..paths import CHOICE, holder, record_path, schema_child
from .delimited import Rows
from .markup import from_element

# The bytes of white space and of byte-order marks, in UTF-8 and UTF-16.
_BEFORE_MARKUP = b" \t\r\n\0\xef\xbb\xbf\xfe\xff"

_REQUEST = re.compile(r"\[?(root\$transaction#?\d*\.request|jbroot\$jbrequest)\$")
_RECORDS = re.compile(r"\[?root\$transaction\.request\$body\$(create|update|upsert|delete)\$(\w+)#?\d*\.")


@dataclass
class Reader:
    """`paths` are all the source paths in use. Where there is no schema, they show the source's shape."""

    host: Host
    document: Document
    paths: Sequence[str]
    trim: bool
    keep_elements: bool

    def read(self, structure: Delimited | Xml | Json | Message) -> list[Data]:
        content = self.document.content
        if isinstance(structure, Delimited):
            return [self._delimited(structure)]
        if isinstance(structure, Message):
            return [add_request(self._message(structure), self.document, self.paths)]
        if isinstance(content, list):
            trees = self._trees(structure, _checked(content))
        elif isinstance(structure, Json):
            trees = [{"json": self._json()}]
        else:
            root = self._xml()
            if structure.validate and (violation := structure.validate(root)):
                raise OperationError(f"{self._name} fails validation against its schema: {violation}")
            trees = [{local_name(root.tag): self._tree(root)}]
        as_json = isinstance(structure, Json) and not isinstance(content, list)
        return [Data(tree, holder(structure.root), json=as_json) for tree in trees]

    @property
    def _name(self) -> str:
        return self.document.name or "The source"

    def _delimited(self, layout: Delimited) -> Data:
        schema, names = _schema_of(layout), tuple(field.name for field in layout.fields)
        if isinstance(self.document.content, list):
            return Data({"": _checked(self.document.content)}, schema, names, complete=True)
        return Data({"": Rows(self.host, self.document, layout, self.trim)}, schema, names)

    def _json(self) -> Any:
        return read_json(read_text(self.host, self.document, default="utf-8"), self._name)

    def _xml(self) -> Element:
        content = self.document.content
        if isinstance(content, bytes) and not self.document.stated_encoding:
            return read_xml(require_contents(content), self._name)
        return read_xml(read_text(self.host, self.document), self._name)

    def _tree(self, root: Element) -> Any:
        with limited_nesting(self._name):
            return from_element(root, self.keep_elements)

    def _message(self, message: Message) -> Data:
        schema = holder(message.root)
        content: Any = self.document.content
        if not isinstance(content, list):
            if self.document.data().lstrip(_BEFORE_MARKUP).startswith(b"<"):
                return Data(self._response(message, schema), schema, records=message.records)
            content = self._json()
        records = _checked(content if isinstance(content, list) else [content])
        parts = record_path(message)
        if not parts:
            return flat(records)
        if message.records.startswith(QUERY_RESULT):
            above = parse_path(QUERY_RESULT)
            result = _enveloped(parts[len(above) :], reduce(schema_child, above, schema), records)
            parts, records = above, [result | {"size": len(records), "done": True}]
        return Data(_enveloped(parts, schema, records), schema)

    def _response(self, message: Message, schema: SchemaNode | None) -> Any:
        """A raw response, put where the paths expect an element of its name."""
        root = self._xml()
        if local_name(root.tag) == "Envelope":
            root = next(iter(root.iterfind("{*}Body/*")), root)
        name = local_name(root.tag)
        if name == "Fault":
            raise OperationError(
                f"SOAP fault: {root.findtext('{*}faultstring') or root.findtext('.//{*}Text')}"
            )
        parts: Sequence[PathPart] = [PathPart(name, "$")]
        for path in map(parse_path, [message.records, *self.paths]):
            if name in (names := [part.name for part in path]):
                parts = path[: names.index(name) + 1]
                break
        return _enveloped(parts, schema, [self._tree(root)])

    def _trees(self, structure: Xml | Json, records: list[Record]) -> list[dict[str, Any]]:
        """Records that have the root's children are documents. Others are the first node that repeats."""
        paths = [parts for parts in map(parse_path, self.paths) if len(parts) > 1]
        root = structure.root.name if structure.root else paths[0][0].name if paths else "json"
        outermost = {parts[1].name for parts in paths}
        loops = [parts[: end + 1] for parts in paths for end, part in enumerate(parts) if part.repeats]
        if not loops or (records and all(outermost & record.keys() for record in records)):
            return [{root: record} for record in records]
        return [_enveloped(min(loops, key=len), holder(structure.root), records)]


@lru_cache(maxsize=64)
def _schema_of(layout: Delimited) -> SchemaNode | None:
    fields = [SchemaNode(field.name, attribute=True, type=field.type) for field in layout.fields]
    return holder(SchemaNode("", repeats=True, expand=lambda: fields))


def flat(records: list[Record], complete: bool = False) -> Data:
    names = tuple(dict.fromkeys(chain.from_iterable(records)))
    return Data({"": records}, names=names, complete=complete)


def _checked(records: list[Any]) -> list[Record]:
    return [record if isinstance(record, dict) else _as_dict(record) for record in records]


def _as_dict(record: object) -> Record:
    if not isinstance(record, Mapping):
        raise UnsupportedError(f"Each source record must be a dict, and one is a {type(record).__name__}.")
    return dict(record)


def _enveloped(parts: Sequence[PathPart], schema: SchemaNode | None, instances: list[Any]) -> Any:
    """A tree with these instances at the end of a path, one for each instance of its last repeating node."""
    if not parts:
        if len(instances) > 1:
            raise UnsupportedError(f"The source holds one record, and was given {len(instances)}.")
        return instances[0] if instances else {}
    part, rest, node = parts[0], parts[1:], schema_child(schema, parts[0])
    if part.repeats and not any(later.repeats for later in rest):
        return {part.name: [_enveloped(rest, node, [each]) for each in instances]}
    inner = _enveloped(rest, node, instances)
    return inner if part.name == CHOICE or (node and node.virtual) else {part.name: inner}


def add_request(data: Data, response: Document, paths: Iterable[str]) -> Data:
    """Puts the records of a Salesforce write where the paths look for them."""
    records = response.request and response.request.content
    for path in filter(_REQUEST.match, paths):
        if not (found := _RECORDS.match(path)) or not isinstance(records, list) or "root" not in data.tree:
            raise UnsupportedError(
                f"{path} is in the request that the platform hands back beside a response. Of that, only the "
                "records that the same operation wrote to Salesforce are simulated. Mock "
                "the transformation."
            )
        verb, name = found.groups()
        held = data.tree["root"]["transaction"]
        for transaction in held if isinstance(held, list) else [held]:
            transaction["request"] = {"body": {verb: {name: records}}}
    return data
