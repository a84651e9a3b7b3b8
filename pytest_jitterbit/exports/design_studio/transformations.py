"""Transformations: their mappings, and the structure on each side."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from lxml import etree

from ...model.components import Unsupported
from ...model.transformation import Json, Message, SchemaNode, Structure, Transformation, Xml
from ..files import Element, Files
from ..mappings import build_transformation
from ..messages import message, message_without_schema
from ..structures import within
from .connectors import adapter_of
from .documents import read_document
from .entities import Entities, Entity, long_text
from .jtr import read_jtr
from .tables import read_tables
from .xsd import IncompleteSchemaError, SchemaFiles

Side = Literal["source", "target"]

_TEXT, _DATABASE, _XML, _NO_SOURCE, _JSON = "1", "3", "4", "13", "17"
# The requests and responses of web services, and then of connectors.
_MESSAGES = ("12", "14", "101", "102")
_DIRECTIONS = {"source": "input", "target": "output"}

_LOOP = re.compile(r"\[(.*)\]\t\[(.*)\]\s*")


class TransformationReader:
    def __init__(self, files: Files, entities: Entities) -> None:
        self._files = files
        self._entities = entities
        self._schemas = SchemaFiles(files)
        self._salesforce_steps = {
            step.get("contentId")
            for entity in entities.values()
            if entity.type == "Operation" and entity.settings().text("salesforce_wizard_guid")
            for step in entity.element.iterfind("Pipeline/Activities/*")
        }

    def read(self, entity: Entity) -> Transformation:
        loops: dict[str, str] = {}
        rules: dict[str, str] = {}
        for mapping in entity.element.iterfind("Mappings/Mapping"):
            expression = long_text(mapping, "expr")
            if loop := _LOOP.fullmatch(expression):
                loops[loop[1]] = loop[2]
            else:
                place, _, script = expression.partition("\t")
                rules[place] = script
        source = None
        if entity.settings().text("source_type_id") != _NO_SOURCE:
            source = self._structure(entity, "source", [*loops.values(), *rules.values()])
        target = self._structure(entity, "target", [*loops, *rules])
        if entity.element.find("RenamedNodes/*") is not None:
            target = Unsupported(entity.name, "renamed nodes are in an unknown form")
        return build_transformation(entity.identity, source, target, loops, rules.items())

    def _structure(self, entity: Entity, side: Side, paths: Iterable[str]) -> Structure:
        """`paths` are the texts in which the mappings spell out this side's paths."""
        settings = entity.settings()
        code = settings.text(f"{side}_type_id")
        stored = entity.element.find(f"{_DIRECTIONS[side].title()}Structure")
        if stored is None:
            stored = etree.Element("Structure")
        if code == _TEXT:
            document_id = settings.text(f"{side}_text_doc") or stored.get("docId", "")
            if document := self._entities.of_type("Document", document_id):
                return read_document(document)
            return Unsupported(entity.name, f"the export doesn't hold its {side} text format", dangling=True)
        if code == _DATABASE and side == "source":
            return read_tables(entity, stored, self._entities)
        try:
            if code in (_XML, _JSON):
                # They keep a mapping to an undeclared node from being dropped as stale.
                wildcards = code == _XML and side == "target"
                root = self._from_schema(entity, side, wildcards) or self._from_cache(entity, side)
                if code == _JSON:
                    return Json(root and _as_json(root))
                validates = side == "source" and settings.flag("dosourcexmlvalidation")
                return Xml(root, self._schemas.validator(settings.text("source_xml")) if validates else None)
            if code in _MESSAGES:
                return self._message(entity, side, stored, paths)
        except IncompleteSchemaError as error:
            return Unsupported(entity.name, error.reason)
        return Unsupported(entity.name, f"its {side} is of a type that isn't simulated (code {code})")

    def _message(self, entity: Entity, side: Side, stored: Element, paths: Iterable[str]) -> Message:
        # The cache comes first here: only it has the envelope, and a WSDL is rarely in the export.
        root = self._from_cache(entity, side)
        if root is None and (root := self._from_schema(entity, side)) and side == "source":
            root = within("jbroot$jbresponse$", root)
        call = self._entities.get(stored.get("callId") or stored.get("wsCallId", ""))
        adapter = "salesforce" if entity.id in self._salesforce_steps else adapter_of(call) if call else ""
        return message(root, adapter) if root else message_without_schema(paths, adapter)

    def _from_schema(self, entity: Entity, side: Side, wildcards: bool = False) -> SchemaNode | None:
        settings = entity.settings()
        return self._schemas.root(settings.text(f"{side}_xml"), settings.text(f"{side}dtd_root"), wildcards)

    def _from_cache(self, entity: Entity, side: Side) -> SchemaNode | None:
        entry = f"cache/TransformationStructures/{entity.id}_{_DIRECTIONS[side]}.gz"
        return read_jtr(self._files, entry) if entry in self._files.entries else None


def _as_json(node: SchemaNode) -> SchemaNode:
    """JSON is described as XML, in which attributes only mark objects and arrays."""
    return replace(
        node,
        array=any(child.attribute and child.name == "array" for child in node.children),
        namespace="",
        expand=lambda: [_as_json(child) for child in node.children if not child.attribute],
    )
