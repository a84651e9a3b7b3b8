"""JTR, the form in which Design Studio caches the tree of a structure."""

import re
from copy import deepcopy
from dataclasses import replace
from functools import cache, partial
from hashlib import sha256

from lxml import etree

from ...model.transformation import SchemaNode
from ..files import Element, ExportFiles
from ..structures import value_type

# The bits of a node's Type.
_KIND = 0x7
_TYPE_DEFINITION, _TEXT, _ATTRIBUTE = 0, 2, 4
_REPEATS = 0x8 | 0x40


class CachedStructures:
    """A project's JTR files. Many are large and alike, so each different one is parsed once."""

    def __init__(self, files: ExportFiles) -> None:
        self._files = files
        self._roots: dict[bytes, SchemaNode | None] = {}

    def root(self, entry: str) -> SchemaNode | None:
        if entry not in self._files.entries:
            return None
        data = self._files.read(entry)
        if (digest := sha256(data).digest()) not in self._roots:
            self._roots[digest] = _root_of(self._files, entry, data)
        return self._roots[digest]


def _root_of(files: ExportFiles, entry: str, data: bytes) -> SchemaNode | None:
    document = files.xml(entry, data)
    types = {node.get("Type", "") for node in document.iter("CROM")}
    if not all(re.fullmatch("0x[0-9a-fA-F]+", each) for each in types):
        raise files.error(entry, "isn't a cached structure: a node has no hexadecimal Type.")
    root = document.find("CROM")
    return (
        _Tree(document).node(deepcopy(root)) if root is not None and document.get("Type") == "Xml" else None
    )


def _bits(node: Element) -> int:
    return int(node.get("Type", ""), 16)


class _Tree:
    """Makes the nodes of one cached structure, on demand.

    It keeps no hold on the document, whose tree takes fifteen times the memory of its text.
    """

    def __init__(self, document: Element) -> None:
        self._strings = {each.get("idx"): each.get("val", "") for each in document.iterfind("Strings/String")}
        self._types = {
            self._strings.get(each.get("Name"), ""): etree.tostring(definition, with_tail=False)
            for each in document.iterfind("ElementTypes/ElementType")
            for definition in each.iterfind("CROM")
        }
        self._parsed = cache(etree.fromstring)
        self._elements = {self._name(each): deepcopy(each) for each in document.iterfind("Elements/CROM")}

    def node(self, stored: Element) -> SchemaNode:
        kind = _bits(stored) & _KIND
        values = [stored, *(part for part in self._parts(stored) if _bits(part) & _KIND == _TEXT)]
        return SchemaNode(
            stored.get("Name", ""),
            repeats=bool(_bits(stored) & _REPEATS),
            attribute=kind == _ATTRIBUTE,
            # Choices have no kind either.
            virtual=kind == _TYPE_DEFINITION,
            type=value_type(
                self._string(values[-1], "Attr", "ValType") or self._string(stored, "Xml", "Type")
            ),
            namespace=self._string(stored, "Xml", "NS"),
            expand=partial(self._children, stored),
            xsd_type=self._string(stored, "Xml", "Type"),
        )

    def _children(self, stored: Element) -> list[SchemaNode]:
        parts = (each for each in self._parts(stored) if _bits(each) & _KIND != _TEXT)
        types = [] if _bits(stored) & _KIND == _TYPE_DEFINITION else self._derived_types(stored)
        by_name: dict[tuple[str, bool], SchemaNode] = {}
        for node in (*(self.node(each) for each in parts if each.get("Name") != "xsi:nil"), *types):
            by_name.setdefault((node.name, node.attribute), node)
        return list(by_name.values())

    def _derived(self, listed: str) -> SchemaNode:
        """Of the many types that a node may have, few are ever looked into."""
        return replace(
            self.node(etree.fromstring(self._types[listed])),
            derived=True,
            # Only the name that a type is listed under always has its namespace.
            namespace=listed.removeprefix("{").rpartition("}")[0],
            expand=lambda: self._children(self._parsed(self._types[listed])),
        )

    def _parts(self, stored: Element) -> list[Element]:
        """Its own children, those of the global element that it refers to, and those of its type."""
        owners = [stored]
        if not self._string(stored, "Xml", "Type"):
            owners.append(self._elements.get(self._name(stored), stored))
        owners.append(self._type(owners[-1]))
        return [part for owner in dict.fromkeys(owners) for part in owner.iterfind("CROM")]

    def _listed_type(self, stored: Element) -> str | None:
        name = self._string(stored, "Xml", "Type")
        qualified = f"{{{self._string(stored, 'Xml', 'TypeNS')}}}{name}"
        return next((each for each in (qualified, name) if each and each in self._types), None)

    def _type(self, stored: Element) -> Element:
        """The definition of its type, or the node itself if there is none."""
        return self._parsed(self._types[listed]) if (listed := self._listed_type(stored)) else stored

    def _derived_types(self, stored: Element) -> list[SchemaNode]:
        definition = self._type(stored)
        derived = [
            name
            for extensions in definition.iterfind("Xml/Extensions")
            for index in re.findall(r"\d+", extensions.get("Types", ""))
            if (name := self._strings.get(index, "")) in self._types
        ]
        if not derived or definition is stored:
            return []
        own = [] if self._listed_type(stored) in derived else [self.node(definition)]
        return [*own, *map(self._derived, derived)]

    def _name(self, stored: Element) -> tuple[str, str]:
        return self._string(stored, "Xml", "NS"), stored.get("Name", "")

    def _string(self, stored: Element, child: str, key: str) -> str:
        holder = stored.find(child)
        return "" if holder is None else self._strings.get(holder.get(key), "")
