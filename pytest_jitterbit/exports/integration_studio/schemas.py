"""The schema on each side of a transformation: where the export keeps it, and the structure it describes."""

import json
import re
import zlib
from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple

from ...errors import ExportError
from ...model.components import Unsupported
from ...model.transformation import Delimited, Field, Json, Message, SchemaNode, Structure, Xml
from ..files import MAX_ENTRY_BYTES, ExportFiles
from ..messages import message
from ..operations import missing_part
from ..structures import Side, delimited, value_type, within
from ..xsd import SchemaFiles
from .reader import FormReader, adapter_of
from .stored import SCHEMA, Export, Stored, other_keys, settings_of, text
from .trees import JSON_ROOT, Direction, attached_schema, json_tree, sample_tree, whole, xml_tree

_DECLARATION = re.compile(r"\ufeff?\s*<\?xml\s[^>]*>")

_DIRECTIONS: dict[Side, Direction] = {"source": "output", "target": "input"}
_OPTIONS = {
    *("customSchemaIsFlat", "customSchemaIsXml", "contentType", "isFixedSchema", "customSchemaIsFlatComplex"),
    *("delimiter", "text_qualifier", "qualifier_mode", "use_end_of_line", "escape_sequences"),
    # These say where the tree came from.
    *("isCustomSchema", "requestStructureFilePath", "requestRootName"),
    *("responseStructureFilePath", "responseRootName", "customSchemaIsJson"),
}
# After the four that are read come the field's place in the designer, and the bounds of a fixed width.
_FIELD_KEYS = {"N", "T", "DV", "MN", "MX", "NIL", "DT", "I", "L", "BG", "EN"}


class Uploads(ExportFiles):
    """The export's assets, and the XSDs that schema components hold as text."""

    entries: Mapping[str, Stored]

    def __init__(self, path: Path, assets: Iterable[Stored], schemas: Iterable[Stored]) -> None:
        super().__init__(path)
        held = [each for each in schemas if each.get("format") == "xsd" and each.get("originalContent")]
        self.entries = {f"files/{each.get('filename')}": each for each in held}
        self.entries |= {f"files/{each['path']}": each for each in assets}
        self._schemas = SchemaFiles(self)

    def sample(self, schema: Stored) -> SchemaNode | None:
        """The tree of a JSON file, if it can be read."""
        entry = f"files/{schema.get('filename')}"
        try:
            content = schema.get("originalContent") or (self.read(entry) if entry in self.entries else "")
            data = json.loads(content.removeprefix("\ufeff") if isinstance(content, str) else content)
        except (ValueError, ExportError):
            return None
        return sample_tree([data])

    def xml_structure(self, name: str, side: Side, schema: Stored) -> Structure:
        """`name` is the transformation's."""
        if schema.get("format") not in ("xsd", "xml"):
            return Unsupported(name, f"its schema {schema['name']!r} is a file that isn't XSD, XML or JSON")
        try:
            root = self._schemas.root(schema["filename"], self._root_name(schema), wildcards=side == "target")
        except ExportError as error:
            return Unsupported(name, f"its schema {schema['name']!r} is damaged ({error})")
        missing = f"the export doesn't hold the root element of its schema {schema['name']!r}"
        return Xml(root) if root else Unsupported(name, missing)

    def _root_name(self, schema: Stored) -> str:
        """The element that was chosen, or else the file's only one. It is "" if neither is known."""
        if chosen := (schema.get("otherProperties") or {}).get("rootNode"):
            return str(chosen)
        asset = self.entries.get(f"files/{schema.get('filename')}", {})
        properties = {each["key"]: each["value"] for each in asset.get("properties") or ()}
        return str(properties.get("PossibleRootNodes", ""))

    def _open(self, name: str) -> IO[bytes]:
        entry = self.entries[name]
        if "originalContent" in entry:
            # It is text by now, so the encoding that it declares no longer applies.
            return BytesIO(_DECLARATION.sub("", entry["originalContent"], count=1).encode())
        packed = b64decode(entry["compressedContent"])
        return BytesIO(zlib.decompressobj().decompress(packed, MAX_ENTRY_BYTES + 1))


class Schema(NamedTuple):
    """A stored `document`, the component of an `upload`, or both. `adapter` is its connector."""

    document: Stored
    adapter: str = ""
    upload: Stored | None = None

    @property
    def is_json(self) -> bool:
        """The root tells, since a stored format and a content type can contradict each other."""
        if self.document:
            return bool(whole(self.document["root"])["N"] == JSON_ROOT)
        upload = self.upload or {}
        return "json" in str(upload.get("format") or Path(upload.get("filename", "")).suffix).lower()

    @property
    def unknown_settings(self) -> tuple[str, ...]:
        options = self.document.get("O") or {}
        fields = self.document["root"].get("C", ()) if options.get("customSchemaIsFlat") else ()
        return (*other_keys(options, _OPTIONS), *(key for f in fields for key in other_keys(f, _FIELD_KEYS)))


class Schemas:
    """Finds an export's schemas, and reads them."""

    def __init__(self, path: Path, export: Export, readers: Sequence[FormReader]) -> None:
        self._path = path
        self._assets = export.assets
        self._by_id = export.by_id
        self._readers = readers
        self._payloads = {adapter: reader.payload for reader in readers for adapter in reader.endpoints}
        self._components = [each for each in export.by_id.values() if each["type"] == SCHEMA]
        self._by_name = defaultdict(list)
        for each in self._components:
            self._by_name[each["name"]].append(each)

    def find(self, transformation: Stored, side: Side, neighbour: Stored) -> Schema | Unsupported | None:
        """The schema that the transformation states, or else that of the activity on that side of it."""
        inherited = self._of_activity(neighbour, _DIRECTIONS[side])
        adapter = self._adapter(neighbour)
        is_table = self._payloads.get(adapter) == "rows"
        if not (stated := transformation.get(side)):
            return inherited or (Schema({}, adapter) if is_table else None)
        component = self._component(stated)
        origin = stated.get("origin") or component.get("origin") or {}
        maker = self._by_id.get(origin.get("id", ""), {})
        made = self._of_activity(maker, origin.get("direction", _DIRECTIONS[side])) or Schema({})
        upload = component if _is_upload(component) else made.upload
        if document := stated.get("document") or made.document or component.get("schemaTypeDocument"):
            # A copy of a connector's schema, beside that connector, still describes its messages.
            root = inherited and inherited.document.get("root")
            copied = is_table or (root and root["N"] == document["root"]["N"])
            return Schema(document, adapter if copied else self._adapter(maker or origin), upload)
        if upload:
            return Schema({}, upload=upload)
        what = f"schema {stated.get('name')!r}"
        return missing_part(transformation["name"], what, dangling=not (maker or component))

    def _of_activity(self, activity: Stored, direction: Direction) -> Schema | None:
        held = activity.get(direction) or {}
        component = attached_schema(activity, direction, self._by_id) or self._component(held)
        document = held if "root" in held else held.get("document") or component.get("schemaTypeDocument")
        upload = component if _is_upload(component) else None
        return Schema(document or {}, self._adapter(activity), upload) if document or upload else None

    def _adapter(self, activity: Stored) -> str:
        """It is "" for one that holds documents, where the others exchange messages."""
        adapter = adapter_of(activity, self._readers)
        return "" if self._payloads.get(adapter) == "documents" else adapter

    def _component(self, stated: Stored) -> Stored:
        if "id" in stated:
            return self._by_id.get(stated["id"], {})
        namesakes = self._by_name.get(stated.get("name"), [])
        return namesakes[0] if len(namesakes) == 1 else {}

    def structure(self, name: str, side: Side, schema: Schema | Unsupported) -> Structure:
        """`name` is the transformation's."""
        if isinstance(schema, Unsupported):
            return schema
        payload = self._payloads.get(schema.adapter)
        if payload == "rows" and not schema.upload:
            return _of_table(side, schema.document)
        if schema.is_json:
            return self._from_json(name, schema)
        if schema.upload and not schema.document:
            return self._uploads.xml_structure(name, side, schema.upload)
        return _from_document(name, schema, payload == "batches")

    def _from_json(self, name: str, schema: Schema) -> Structure:
        sample = self._uploads.sample(schema.upload) if schema.upload else None
        root = json_tree(whole(schema.document["root"]), sample) if schema.document else sample
        return Json(root) if root else Unsupported(name, "its JSON schema has no tree and no readable sample")

    @cached_property
    def _uploads(self) -> Uploads:
        return Uploads(self._path, self._assets, self._components)


def _is_upload(component: Stored) -> bool:
    """A schema that an activity made has a file name too, beside its tree."""
    has_file = component.get("filename") and not component.get("schemaTypeDocument")
    return bool(has_file or component.get("originalContent"))


def _fields(root: Stored) -> list[Field]:
    return [
        Field(text(each["N"]), value_type(each.get("T") or ""), each.get("DV") or "", each.get("MN") == 1)
        for each in root["C"]
    ]


def _of_table(side: Side, document: Stored) -> Structure:
    """A database exchanges rows, whether its schema is flat or has a node for the table."""
    if not document or document["root"]["N"] == "__flat__":
        is_read = document and side == "source"
        return Delimited(tuple(_fields(document["root"]))) if is_read else Message(rows=side == "target")
    prefix = (document["root"].get("O") or {}).get("prefixPath", "")
    return replace(message(within(prefix, xml_tree(document["root"])), False), rows=side == "target")


def _from_document(name: str, schema: Schema, batched: bool) -> Structure:
    settings, root = settings_of(schema.document.get("O") or {}), schema.document["root"]
    if settings.flag("isfixedschema", "customschemaisflatcomplex"):
        return Unsupported(name, "only delimited text with one kind of record is simulated")
    if settings.flag("customschemaisflat"):
        return delimited(name, settings, settings.text("delimiter"), _fields(root))
    prefix = (root.get("O") or {}).get("prefixPath", "")
    is_xml = settings.flag("customschemaisxml") or settings.text("contenttype") == "xml"
    if prefix or batched or (is_xml and schema.adapter):
        return message(within(prefix, xml_tree(root)), batched or not schema.adapter)
    unknown = "a schema of it isn't flat or XML, and doesn't start at `json`"
    return Xml(xml_tree(root)) if is_xml else Unsupported(name, unknown)
