"""The fields that sample data needs: those that are read, and those that a schema requires."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...analysis.fields import fields_read
from ...formats.paths import PathPart, parse_path, path_name
from ...model.activities import TextOptions
from ...model.transformation import (
    Delimited,
    Json,
    Message,
    SchemaNode,
    Structure,
    Tables,
    Transformation,
    Xml,
)
from ...transform.paths import CHOICE, holder, is_derived_type, record_path, schema_child

# Of a node that is read as a whole.
_MOST_FIELDS = 12
_DEEPEST_REQUIRED = 12


class Reader(NamedTuple):
    """One use of some data: as which structure, by which paths and names, and with which lines skipped."""

    structure: Structure
    paths: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    options: TextOptions = TextOptions()


@dataclass(eq=False)
class Shape:
    """A node of sample data. One with no children is a value, and so is one that `has_value`.

    Fields with the same `shared` name hold the same values, as the columns that join two tables do.
    """

    name: str
    schema: SchemaNode | None = None
    repeats: bool = False
    attribute: bool = False
    has_value: bool = False
    least: int = 0
    derived: SchemaNode | None = None
    shared: str = ""
    order: tuple[int, ...] = ()
    children: dict[tuple[str, bool], "Shape"] = field(default_factory=dict)

    @property
    def ordered(self) -> list["Shape"]:
        return sorted(self.children.values(), key=lambda child: child.order)

    @property
    def is_array(self) -> bool:
        """In JSON, its one child's name is only in paths."""
        if self.schema:
            return self.schema.array
        return [(child.name, child.repeats) for child in self.children.values()] == [("item", True)]

    def add(self, child: "Shape") -> "Shape":
        return self.children.setdefault((path_name(child.name), child.attribute), child)


def reader_of(transformation: Transformation) -> Reader:
    structure, read = transformation.source, fields_read(transformation)
    assert structure is not None
    # A table's loop names no column.
    loops = () if isinstance(structure, Tables) else filter(None, transformation.loops.values())
    return Reader(structure, tuple(dict.fromkeys([*loops, *read.paths])), read.names)


def plain_name(name: str) -> str:
    """A name that paths would write as this one. Which punctuation a `?` stands for isn't known."""
    return name.replace("?", "-")


def record_shape(names: Iterable[str]) -> Shape:
    record = Shape("", repeats=True)
    for name in names:
        if all(path_name(name).lower() != known.lower() for known, _ in record.children):
            record.add(Shape(name))
    return record


def shape_of(readers: Sequence[Reader]) -> Shape:
    """One record of flat data or of a message, or else the root of a document."""
    structure = readers[0].structure
    if isinstance(structure, Delimited):
        record = Shape("", repeats=True)
        for number, column in enumerate(structure.fields):
            record.children[str(number), True] = Shape(column.name, SchemaNode(column.name, type=column.type))
        return record
    paths = [path for reader in readers for path in reader.paths]
    if isinstance(structure, Tables) or (isinstance(structure, Message) and not record_path(structure)):
        record = record_shape(plain_name(name) for reader in readers for name in reader.names)
        for path in paths:
            _descend(record, parse_path(path), None)
        return record
    assert isinstance(structure, Xml | Json | Message)
    schema = holder(structure.root)
    document = Shape("", schema)
    for path in paths:
        _read(_descend(document, parse_path(path), schema), whole=path.startswith("["))
    if isinstance(structure, Message):
        way = record_path(structure)
        found = _descend(document, way, schema)
        found.repeats = any(part.repeats for part in way)
    elif structure.root:
        found = _descend(document, [PathPart(structure.root.name, "$")], schema)
    else:
        found = next(
            iter(document.children.values()), Shape("json" if isinstance(structure, Json) else "data")
        )
    _complete(found, _DEEPEST_REQUIRED if isinstance(structure, Xml) and structure.validate else 0)
    return found


def _descend(shape: Shape, parts: Sequence[PathPart], schema: SchemaNode | None) -> Shape:
    """Add the nodes on a path, less those that are only in paths and not in documents."""
    order: tuple[int, ...] = ()
    for part, following in zip(parts, [*parts[1:], None], strict=False):
        node = schema_child(schema, part)
        if node is None and (part.name == CHOICE or is_derived_type(schema, part, following)):
            continue
        if node and schema:
            order += (schema.children.index(node),)
        schema = node
        if node and node.virtual:
            shape.derived = node if node.derived else shape.derived
            continue
        name = node.name if node else plain_name(part.name)
        shape = shape.add(Shape(name, node, part.repeats, attribute=not part.mark, order=order))
        shape.least = max(shape.least, int(part.pick or 0))
        order = ()
    return shape


def _read(shape: Shape, whole: bool) -> None:
    if not shape.repeats and not _elements(shape):
        shape.has_value = True
    elif whole:
        _add_fields(shape)


def _elements(shape: Shape) -> list[SchemaNode]:
    inner = shape.schema.children if shape.schema else ()
    return [each for each in inner if not (each.attribute or each.virtual)]


def _add_fields(shape: Shape) -> None:
    inner = _elements(shape)
    for node in inner[:1] if shape.is_array else [each for each in inner if not each.children][:_MOST_FIELDS]:
        _add_node(shape, node)


def _add_node(shape: Shape, node: SchemaNode, choice: SchemaNode | None = None) -> None:
    """An alternative stands where its `choice` does."""
    assert shape.schema is not None
    order = (shape.schema.children.index(choice or node),)
    shape.add(Shape(node.name, node, node.repeats, node.attribute, order=order))


def _choose(shape: Shape, choice: SchemaNode) -> None:
    """The first alternative, unless one is there already."""
    options = [each for each in choice.children if not each.virtual]
    if options and not any(child.schema in options for child in shape.children.values()):
        _add_node(shape, options[0], choice)


def _complete(shape: Shape, required_levels: int) -> None:
    """Give fields to each node of which none is read, and add what validation would ask for."""
    for node in shape.schema.children if shape.schema and required_levels > 0 else ():
        if node.required and not node.virtual:
            _add_node(shape, node)
        elif node.virtual and node.name.isdigit():
            _choose(shape, node)
    if not shape.children:
        _add_fields(shape)
    for child in shape.children.values():
        _complete(child, required_levels - 1)
