"""The schema on each side of a transformation: where the export keeps it, and the structure it describes."""

import re
import zlib
from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple

from ...errors import ExportError
from ...model.components import Unsupported
from ...model.transformation import Field, SchemaNode, Structure, Xml
from ..files import MAX_ENTRY_BYTES, ExportFiles
from ..messages import message
from ..operations import missing_part
from ..structures import Side, delimited, value_type, with_children, within
from ..xsd import SchemaFiles
from .reader import FormReader
from .stored import SCHEMA, Export, Stored, other_keys, settings_of, text

_DECLARATION = re.compile(r"\ufeff?\s*<\?xml\s[^>]*>")

_DIRECTIONS = {"source": "output", "target": "input"}
_OPTIONS = {
    *("customSchemaIsFlat", "customSchemaIsXml", "contentType", "isFixedSchema", "customSchemaIsFlatComplex"),
    *("delimiter", "text_qualifier", "qualifier_mode", "use_end_of_line", "escape_sequences"),
    # These say where the tree came from.
    *("isCustomSchema", "requestStructureFilePath", "requestRootName"),
    *("responseStructureFilePath", "responseRootName"),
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

    def root_name(self, schema: Stored) -> str:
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
    """A stored `document`, or else the component of an `upload`. `adapter` is the connector that it is of."""

    document: Stored
    adapter: str = ""
    upload: Stored | None = None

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
        self._payloads = {adapter: reader.payload for reader in readers for adapter in reader.endpoints}
        self._components = [each for each in export.by_id.values() if each["type"] == SCHEMA]
        self._by_name = defaultdict(list)
        for each in self._components:
            self._by_name[each["name"]].append(each)

    def find(self, transformation: Stored, side: Side, neighbour: Stored) -> Schema | Unsupported | None:
        """The schema that the transformation states, or else that of the activity on that side of it."""
        inherited = Schema(neighbour.get(_DIRECTIONS[side]) or {}, self._adapter(neighbour))
        if not (stated := transformation.get(side)):
            return inherited if inherited.document else None
        component = self._component(stated)
        origin = stated.get("origin") or component.get("origin") or {}
        maker = self._by_id.get(origin.get("id", ""), {})
        document = stated.get("document") or maker.get(origin.get("direction", ""))
        if document := document or component.get("schemaTypeDocument"):
            # A copy of a connector's schema, beside that connector, still describes its messages.
            copied = inherited.document and inherited.document["root"]["N"] == document["root"]["N"]
            return Schema(document, inherited.adapter if copied else self._adapter(origin))
        if component.get("filename"):
            return Schema({}, upload=component)
        what = f"schema {stated.get('name')!r}"
        return missing_part(transformation["name"], what, dangling=not (maker or component))

    def _adapter(self, activity: Stored) -> str:
        """It is "" for one that holds documents, where the others exchange messages."""
        adapter = text(activity.get("adapterId", ""))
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
        if schema.upload:
            return self._from_upload(name, side, schema.upload)
        return _from_document(name, schema, self._payloads.get(schema.adapter) == "batches")

    @cached_property
    def _uploads(self) -> tuple[Uploads, SchemaFiles]:
        uploads = Uploads(self._path, self._assets, self._components)
        return uploads, SchemaFiles(uploads)

    def _from_upload(self, name: str, side: Side, schema: Stored) -> Structure:
        uploads, files = self._uploads
        if schema.get("format") not in ("xsd", "xml"):
            return Unsupported(name, f"its schema {schema['name']!r} is a file that is neither XSD nor XML")
        try:
            root = files.root(schema["filename"], uploads.root_name(schema), wildcards=side == "target")
        except ExportError as error:
            return Unsupported(name, f"its schema {schema['name']!r} is damaged ({error})")
        missing = f"the export doesn't hold the root element of its schema {schema['name']!r}"
        return Xml(root) if root else Unsupported(name, missing)


def _from_document(name: str, schema: Schema, batched: bool) -> Structure:
    settings, root = settings_of(schema.document.get("O") or {}), schema.document["root"]
    if settings.flag("isfixedschema", "customschemaisflatcomplex"):
        return Unsupported(name, "only delimited text with one kind of record is simulated")
    if settings.flag("customschemaisflat"):
        fields = [
            Field(text(each["N"]), value_type(each.get("T") or ""), each.get("DV") or "", each.get("MN") == 1)
            for each in root["C"]
        ]
        return delimited(name, settings, settings.text("delimiter"), fields)
    prefix = (root.get("O") or {}).get("prefixPath", "")
    # The root tells JSON, since a stored format and a content type can contradict each other.
    is_xml = root["N"] != "json" and (
        settings.flag("customschemaisxml") or settings.text("contenttype") == "xml"
    )
    if prefix or batched or (is_xml and schema.adapter):
        return message(within(prefix, _node(root)), batched or not schema.adapter)
    unknown = "only its flat and XML schemas are in a known form"
    return Xml(_node(root)) if is_xml else Unsupported(name, unknown)


def _node(stored: Stored) -> SchemaNode:
    children = stored.get("C") or ()
    # Studio shows an element's text as a child, where paths end at the element.
    own_text = next((each for each in children if each["N"] == "#text"), stored)
    kind = own_text.get("T") or ""
    node = SchemaNode(
        text(stored["N"]),
        repeats=stored.get("MX", 1) not in (0, 1, "1"),
        attribute=bool(stored.get("ATR")),
        virtual=bool((stored.get("O") or {}).get("xmlChoice")),
        type=value_type(kind),
        # Studio calls a decimal a double too.
        xsd_type="" if kind == "double" else kind,
        namespace=stored.get("NS") or "",
    )
    return with_children(node, [_node(each) for each in children if each is not own_text])
