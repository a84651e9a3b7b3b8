"""Builds an XML target, as the `$jitterbit.target.xml.*` variables ask."""

from collections.abc import Callable
from typing import Any

from lxml import etree

from ...errors import UnsupportedError
from ...formats.xml import Element
from ...formats.xml_names import NIL, RESERVED_PREFIXES, XSI
from ...model.transformation import SchemaNode
from ...script.system_variables import SystemVariables
from ...script.values import Value
from ..mapping.target import UNMAPPED, TargetNode
from ..paths import TEXT
from .scalars import as_xml

# Puts one instance of a node in an element.
Filler = Callable[[Element, Any], None]

_TYPE = f"{{{XSI}}}type"


class XmlWriter:
    """Turns an instance of a target's root into elements. What to do at each node is decided once."""

    def __init__(self, root: TargetNode, system: SystemVariables) -> None:
        self._root = root
        self._keeps_empty = system.flag("target.xml.include_empty_xml")
        self._keeps_null = system.flag("target.xml.include_null_xml")
        self._marks_nil = system.flag("target.xml.include_nil_attribute")
        self._words = ("0", "1") if system.flag("target.xml.num_for_bool") else ("false", "true")
        self._indents = system.flag("target.xml.prettify")
        used = dict.fromkeys(node.schema.namespace for node in [root, *root.descendants()] if node.schema)
        namespaces = [each for each in used if each and each not in RESERVED_PREFIXES.values()]
        prefix = system.text("target.xml.nsprefix")
        self._prefixes = {each: f"{prefix}{number or ''}" for number, each in enumerate(namespaces)}

    def element(self, instance: Any) -> Element:
        declared = {prefix: namespace for namespace, prefix in self._prefixes.items()}
        try:
            root = etree.Element(_tag(self._root), nsmap=declared | {"xsi": XSI})
            self._content(self._root)(root, instance)
        except ValueError as error:
            raise UnsupportedError(
                f"The target can't be written as XML: {error}. It isn't known what the platform writes. "
                "Correct the name or the value, or mock the transformation."
            ) from None
        _settle(root)
        if not self._marks_nil:
            etree.strip_attributes(root, NIL)
        etree.cleanup_namespaces(root, keep_ns_prefixes=list(declared))
        if self._indents:
            etree.indent(root, "\t")
        return root

    def _text(self, value: Value, schema: SchemaNode | None) -> str | None:
        """None stands for nil. Of the empty values, only a boolean's is nil."""
        if value is None or (value == "" and schema and schema.type == "boolean"):
            return None
        return as_xml(value, schema, self._words)

    def _filler(self, node: TargetNode, parent: TargetNode) -> Filler:
        if node.name == TEXT:
            return self._own_text(parent.schema)
        if node.virtual:
            return (
                self._derived(node, node.schema)
                if node.schema and node.schema.derived
                else self._content(node)
            )
        if node.is_attribute:
            return self._attribute(node)
        return self._branch(node) if node.children else self._leaf(node)

    def _content(self, node: TargetNode) -> Filler:
        if not node.children:
            return self._own_text(node.schema)
        children = list(node.children.values())
        fillers = [(self._filler(child, node), child.part.repeats) for child in children]
        sequences = [child.schema and child.schema.sequence for child in children]
        if any(each is not None for each in sequences):
            return _in_turn(fillers, sequences)

        def fill(element: Element, instance: list[Any]) -> None:
            for (add, repeats), entry in zip(fillers, instance, strict=True):
                if entry is not UNMAPPED:
                    for each in entry if repeats else (entry,):
                        add(element, each)

        return fill

    def _leaf(self, node: TargetNode) -> Filler:
        tag, schema = _tag(node), node.schema
        is_text = node.type in (None, "string")

        def add(parent: Element, value: Value) -> None:
            text = value if is_text and type(value) is str else self._text(value, schema)
            if text is None:
                if self._keeps_null:
                    etree.SubElement(parent, tag, {NIL: "true"})
            elif text or self._keeps_empty:
                etree.SubElement(parent, tag).text = text or None

        return add

    def _attribute(self, node: TargetNode) -> Filler:
        tag = _tag(node)

        def add(element: Element, value: Value) -> None:
            text = self._text(value, node.schema)
            if text or (text == "" and self._keeps_empty):
                element.set(tag, text)

        return add

    def _own_text(self, schema: SchemaNode | None) -> Filler:
        def add(element: Element, value: Value) -> None:
            text = self._text(value, schema)
            if text is None:
                if self._keeps_null:
                    element.set(NIL, "true")
            elif text or (self._keeps_empty and element.text is None):
                element.text = text

        return add

    def _branch(self, node: TargetNode) -> Filler:
        tag, fill = _tag(node), self._content(node)
        if not _has_text(node):
            return lambda parent, instance: fill(etree.SubElement(parent, tag), instance)

        def add(parent: Element, instance: list[Any]) -> None:
            element = etree.SubElement(parent, tag)
            fill(element, instance)
            if element.text is None and not (len(element) or element.attrib):
                parent.remove(element)
            _settle(element)

        return add

    def _derived(self, node: TargetNode, schema: SchemaNode) -> Filler:
        """Of the types that an element may have, it names the one whose mappings wrote something."""
        fill = self._content(node)
        name = f"{self._prefixes[schema.namespace]}:{schema.name}" if schema.namespace else schema.name

        def add(element: Element, instance: list[Any]) -> None:
            before = _extent(element)
            fill(element, instance)
            if _extent(element) == before:
                return
            if (other := element.get(_TYPE, name)) != name:
                raise ValueError(f"{element.tag} is mapped both as the type {other} and as {name}")
            element.set(_TYPE, name)

        return add


def _tag(node: TargetNode) -> str:
    prefix, _, name = node.name.rpartition(":")
    if prefix in RESERVED_PREFIXES:
        return f"{{{RESERVED_PREFIXES[prefix]}}}{name}"
    return f"{{{node.schema.namespace}}}{node.name}" if node.schema and node.schema.namespace else node.name


def _has_text(node: TargetNode) -> bool:
    return any(child.name == TEXT or (child.virtual and _has_text(child)) for child in node.children.values())


def _extent(element: Element) -> tuple[int, str, int]:
    return len(element), element.text or "", len(element.attrib) - (NIL in element.attrib)


def _settle(element: Element) -> None:
    """Finishes an element that has text of its own. With any content, it can't be nil."""
    element.text = element.text or None
    if (element.text or len(element)) and NIL in element.attrib:
        del element.attrib[NIL]


def _in_turn(fillers: list[tuple[Filler, bool]], sequences: list[object]) -> Filler:
    """Children that share a repeating sequence are written a, b, a, b, and not a, a, b, b."""
    places = [number if each is None else sequences.index(each) for number, each in enumerate(sequences)]

    def fill(element: Element, instance: list[Any]) -> None:
        turns = [
            ((place, turn), add, each)
            for place, (add, repeats), entry in zip(places, fillers, instance, strict=True)
            if entry is not UNMAPPED
            for turn, each in enumerate(entry if repeats else (entry,))
        ]
        for _, add, each in sorted(turns, key=lambda entry: entry[0]):
            add(element, each)

    return fill
