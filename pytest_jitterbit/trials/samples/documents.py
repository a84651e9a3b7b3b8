"""Fills a shape with values, and writes it as records, delimited text, JSON or XML."""

from collections.abc import Hashable
from functools import partial
from typing import Any, NamedTuple

from lxml import etree

from ...formats.wire import wire_text
from ...formats.xml import Element
from ...formats.xml_names import XSI
from ...model.transformation import Delimited, Json, Xml
from ...transform.documents.given_rows import Layout
from ...transform.paths import TEXT
from ..scenario import Input, Scenario, Slot
from .inventing import BOOLEAN, Flag, Serials, flag, guess_kind, sample
from .shapes import Shape

# One more than it takes to tell instances apart, so that a case can alter one and keep two.
RECORDS = 3
_INNER_INSTANCES = 2
_DEEPEST_REPEATED = 3
_LABELS = {"file": "Contents", "route": "Reply", "mock": "Reply"}


class Sample(NamedTuple):
    """What one input is given, and each value in it. Delimited text also has its `rows`."""

    content: Any
    slots: dict[Slot, object]
    rows: list[dict[str, object]]
    flags: dict[Slot, Flag]


class Samples:
    """The data of one file's scenarios. A value is the same in all of them, unless one edits it."""

    def __init__(self, serials: Serials | None = None) -> None:
        self._serials = serials or Serials()
        self._made: dict[Hashable, Sample] = {}

    def of(self, given: Input, scenario: Scenario, count: int) -> Sample:
        """`count` is the number of instances of the outermost repeating node."""
        own = scenario.choices.get(given.door.name, ())
        key = (given.door, given.shape, count, scenario.combination, *own)
        if key not in self._made:
            filler = _Filler(scenario, self._serials, given.seed or given.door.name.lower())
            self._made[key] = Sample(filler.content(given, count), filler.slots, filler.rows, filler.flags)
        return self._made[key]


class _Filler:
    """Makes one sample."""

    def __init__(self, scenario: Scenario, serials: Serials, seed: str) -> None:
        self._scenario = scenario
        self._serials = serials
        self._seed = seed
        self.rows: list[dict[str, object]] = []
        self.slots: dict[Slot, object] = {}
        self.flags: dict[Slot, Flag] = {}

    def content(self, given: Input, count: int) -> Any:
        door, shape = given.door, given.shape
        if shape is None:
            label = _LABELS.get(door.by, door.name)
            return self.value(Slot(door), Shape(label), 1) if count else None
        structure = given.readers[0].structure if given.readers and door.by != "query" else None
        if isinstance(structure, Xml):
            return _xml(shape, self._tree(Slot(door), shape, count))
        if isinstance(structure, Json):
            return self._tree(Slot(door), shape, count)
        records = self._instances(Slot(door), shape, count if shape.repeats else min(count, 1))
        if not isinstance(structure, Delimited):
            return records
        self.rows = records
        return Layout(structure, given.readers[0].options).text_of(records)

    def value(self, slot: Slot, shape: Shape, instances: int) -> object:
        if shape.shared:
            slot = Slot(slot.door._replace(detail=""), tuple(shape.shared.split(" ", 1)), slot.instance)
        schema = shape.schema
        declared = schema.type if schema else None
        # Columns that are joined may differ in name, but not in value.
        name = slot.name if shape.shared else shape.name
        kind = self._scenario.kinds.get(slot.column) or guess_kind(
            name, declared, schema.xsd_type if schema else ""
        )
        *outer, row = slot.instance or (0,)
        address = f"{self._seed}/{'/'.join(slot.field)}"
        if slot in self._scenario.edits:
            value = self._scenario.edits[slot]
        elif kind == BOOLEAN:
            self.flags[slot] = partial(flag, address, row, instances)
            value = self.flags[slot](self._scenario.combination)
        else:
            serial = (
                self._serials.of(slot._replace(instance=(*outer, row // 10)), f"{address}{outer}") + row % 10
            )
            choices = schema.choices if schema else ()
            value = choices[serial % len(choices)] if choices else sample(kind, name, serial)
        self.slots[slot] = wire_text(value) if declared == "string" and value is not None else value
        return self.slots[slot]

    def _instances(self, at: Slot, shape: Shape, count: int) -> list[Any]:
        places = (at._replace(instance=(*at.instance, index)) for index in range(count))
        inner = _INNER_INSTANCES if len(at.instance) + 1 < _DEEPEST_REPEATED else 1
        return [
            self._tree(place, shape, inner, count)
            if shape.children or not at.field
            else self.value(place, shape, count)
            for place in places
        ]

    def _tree(self, at: Slot, shape: Shape, count: int, siblings: int = 1) -> Any:
        """One instance. It is one of `siblings`, and has `count` of whatever repeats in it."""
        tree: dict[str, Any] = {}
        for child in shape.ordered:
            place = at._replace(field=(*at.field, child.name))
            key = (
                f"@{child.name}" if child.attribute and (child.name, False) in shape.children else child.name
            )
            if child.repeats:
                tree[key] = self._instances(place, child, count and max(count, child.least))
            elif child.children:
                tree[key] = self._tree(place, child, count, siblings)
            else:
                tree[key] = self.value(place, child, siblings) if count else None
        if shape.has_value and at.field:
            tree[TEXT] = self.value(at, shape, siblings)
        return next(iter(tree.values()), []) if shape.is_array else tree


def _xml(shape: Shape, tree: Any) -> str:
    namespace = shape.schema and shape.schema.namespace
    root = etree.Element(_tag(shape), nsmap={None: namespace} if namespace and _is_uniform(shape) else None)  # type: ignore[dict-item]
    _fill(root, shape, tree)
    return etree.tostring(root, encoding="unicode", pretty_print=True)


def _is_uniform(shape: Shape) -> bool:
    """Whether every element has a namespace, so that a default one does no harm."""
    elements = (child for child in shape.children.values() if not child.attribute)
    return bool(shape.schema and shape.schema.namespace) and all(map(_is_uniform, elements))


def _tag(shape: Shape) -> str:
    name = shape.name.rpartition(":")[2]
    return f"{{{shape.schema.namespace}}}{name}" if shape.schema and shape.schema.namespace else name


def _fill(element: Element, shape: Shape, tree: Any) -> None:
    if not isinstance(tree, dict):
        tree = {shape.ordered[0].name: tree} if isinstance(tree, list) else {TEXT: tree}
    element.text = wire_text(tree.get(TEXT)) or None
    for child in shape.ordered:
        held = tree.get(f"@{child.name}" if child.attribute and f"@{child.name}" in tree else child.name)
        for each in held if child.repeats and held is not None else [held]:
            if each is None:
                continue
            if child.attribute:
                element.set(_tag(child), wire_text(each))
            else:
                _fill(_add_element(element, child), child, each)


def _add_element(parent: Element, shape: Shape) -> Element:
    if not (derived := shape.derived):
        return etree.SubElement(parent, _tag(shape))
    prefixes = {"xsi": XSI, "type": derived.namespace} if derived.namespace else {"xsi": XSI}
    name = f"type:{derived.name}" if derived.namespace else derived.name
    return etree.SubElement(parent, _tag(shape), {f"{{{XSI}}}type": name}, prefixes)
