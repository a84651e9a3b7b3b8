"""Transformations: their mappings, and the structure on each side."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial

from lxml import etree

from ...model.components import Unsupported
from ...model.transformation import Json, Message, SchemaNode, Structure, Transformation, Xml
from ..files import Element, ExportFiles
from ..messages import message, message_without_schema
from ..operations import missing_part
from ..structures import Side, from_rules, within
from ..xsd import IncompleteSchemaError, SchemaFiles
from .entities import Entities, Entity, long_texts
from .jtr import CachedStructures
from .no_effect import unknown_settings
from .reader import EntityReader
from .structures import read_columns, read_document, read_tables

_TEXT, _DATABASE, _XML, _NO_SOURCE, _JSON = "1", "3", "4", "13", "17"
# The requests and responses of web services, and then of connectors.
_MESSAGES = ("12", "14", "101", "102")
_DIRECTIONS: dict[Side, str] = {"source": "input", "target": "output"}

_NODE = re.compile(r"\[[^\[\]]*\]")
_PLACE = re.compile(r"[^<\n]+")


class TransformationReader:
    """Reads a project's transformations."""

    def __init__(self, files: ExportFiles, entities: Entities, readers: Sequence[EntityReader]) -> None:
        self._files = files
        self._entities = entities
        self._schemas = SchemaFiles(files)
        self._cached = CachedStructures(files)
        self._text_format = cache(read_document)
        self._readers = readers

    def read(self, entity: Entity) -> Transformation:
        settings = entity.settings
        rules = self._rules(entity)
        looping = [left for left in filter(_NODE.fullmatch, rules) if _NODE.fullmatch(rules[left].strip())]
        loops = {left[1:-1]: rules.pop(left).strip()[1:-1] for left in looping}
        source = None
        if settings.text("source_type_id") != _NO_SOURCE:
            source = self._structure(entity, "source", [*loops.values(), *rules.values()])
        if settings.text("target_type_id") == _DATABASE:
            target = _ready(read_columns(entity, rules, loops))
            loops = {"": next(iter(loops.values()))} if loops else {}
        else:
            target = self._structure(entity, "target", [*loops, *rules])
        if entity.element.find("RenamedNodes/*") is not None:
            settings.refuse("renamed nodes are in an unknown form")
        if node := next(filter(_NODE.fullmatch, rules), None):
            settings.refuse(f"the loop of {node} is in an unknown form")
        if settings.number("sourcebatchsize"):
            settings.refuse("reading the source in batches isn't simulated")

        def checked_target() -> Structure:
            """The two sides share the settings, whose first problem is told once."""
            is_told = source and isinstance(source(), Unsupported)
            return target() if is_told else settings.checked(entity.name, target())

        documents = filter(None, (self._document(entity, side) for side in _DIRECTIONS))
        unknown = dict.fromkeys(key for each in documents for key in unknown_settings(each, self._readers))
        return from_rules(entity.identity, source, checked_target, loops, rules.items(), tuple(unknown))

    def _rules(self, entity: Entity) -> dict[str, str]:
        """The right side of each mapping, by its left side."""
        rules: dict[str, str] = {}
        for mapping in entity.element.iterfind("Mappings/Mapping"):
            first, *others = long_texts(mapping, "expr") or [""]
            left, tab, right = first.lstrip("\n ").partition("\t")
            right = self._entities.with_tags(right)
            left = left.rstrip()
            if not tab or not _PLACE.fullmatch(left) or others:
                cause = (
                    "that isn't a target, a tab and a script. An editor may have turned the tab into spaces."
                )
                raise self._files.error(entity.entry, f"has a mapping, on line {mapping.sourceline}, {cause}")
            if rules.setdefault(left, right) != right:
                cause = f"for {left}, which an earlier one maps differently. Keep the right one."
                raise self._files.error(entity.entry, f"has a mapping, on line {mapping.sourceline}, {cause}")
        return rules

    def _document(self, entity: Entity, side: Side) -> Entity | None:
        if entity.settings.text(f"{side}_type_id") != _TEXT:
            return None
        document_id = entity.settings.text(f"{side}_text_doc") or _stored(entity, side).get("docId", "")
        return self._entities.of_type("Document", document_id)

    def _structure(self, entity: Entity, side: Side, paths: Iterable[str]) -> Callable[[], Structure]:
        """`paths` are the texts in which the mappings spell out this side's paths."""
        code = entity.settings.text(f"{side}_type_id")
        if code == _TEXT:
            document = self._document(entity, side)
            return _ready(
                self._text_format(document) if document else missing_part(entity.name, f"{side} text format")
            )
        if code == _DATABASE:
            return _ready(read_tables(entity, _stored(entity, side), self._entities))
        return cache(partial(self._tree, entity, side, code, paths))

    def _tree(self, entity: Entity, side: Side, code: str, paths: Iterable[str]) -> Structure:
        settings = entity.settings
        try:
            if code in (_XML, _JSON):
                # They keep a mapping to an undeclared node from being dropped as stale.
                wildcards = code == _XML and side == "target"
                root = self._from_schema(entity, side, wildcards) or self._from_cache(entity, side)
                validates = settings.flag(f"do{side}xmlvalidation")
                if code == _JSON and validates and side == "source":
                    return Unsupported(entity.name, "the validation of a JSON source isn't simulated")
                if code == _JSON:
                    return Json(root and _as_json(root))
                return Xml(root, self._schemas.validator(settings.text(f"{side}_xml")) if validates else None)
            if code in _MESSAGES:
                return self._message(entity, side, _stored(entity, side), paths)
        except IncompleteSchemaError as error:
            return Unsupported(entity.name, error.reason)
        return Unsupported(entity.name, f"its {side} is of a type that isn't simulated (code {code})")

    def _message(self, entity: Entity, side: Side, stored: Element, paths: Iterable[str]) -> Message:
        # The cache comes first here: only it has the envelope, and a WSDL is rarely in the export.
        root = self._from_cache(entity, side)
        if root is None and (root := self._from_schema(entity, side)) and side == "source":
            root = within("jbroot$jbresponse$", root)
        call = self._entities.get(stored.get("callId") or stored.get("wsCallId", ""))
        batched = any(
            reader.exchanges_batches(each) for reader in self._readers for each in (entity, call or entity)
        )
        return message(root, batched) if root else message_without_schema(paths, batched)

    def _from_schema(self, entity: Entity, side: Side, wildcards: bool = False) -> SchemaNode | None:
        settings = entity.settings
        return self._schemas.root(settings.text(f"{side}_xml"), settings.text(f"{side}dtd_root"), wildcards)

    def _from_cache(self, entity: Entity, side: Side) -> SchemaNode | None:
        return self._cached.root(f"cache/TransformationStructures/{entity.id}_{_DIRECTIONS[side]}.gz")


def _ready(structure: Structure) -> Callable[[], Structure]:
    return lambda: structure


def _stored(entity: Entity, side: Side) -> Element:
    stored = entity.element.find(f"{_DIRECTIONS[side].title()}Structure")
    return etree.Element("Structure") if stored is None else stored


def _as_json(node: SchemaNode) -> SchemaNode:
    """JSON is described as XML, in which attributes only mark objects and arrays."""
    return replace(
        node,
        array=any(child.attribute and child.name == "array" for child in node.children),
        namespace="",
        expand=lambda: [_as_json(child) for child in node.children if not child.attribute],
    )
