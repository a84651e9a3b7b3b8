"""Transformations, and the structures that they read and write.

Paths are in Jitterbit's notation (`orders$order.sku$`). The one node of a flat structure is "".
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from ..formats.grouping import by_key
from ..formats.paths import path_name
from .components import Component, Script, Unsupported
from .on_demand import OnDemand

ValueType = Literal["string", "integer", "double", "boolean", "date"]
# The node of a Salesforce query's response that holds `records`, `size` and `done`.
QUERY_RESULT = "root$transaction.response$body$queryResponse$result$"


@dataclass(frozen=True, eq=False, repr=False)
class SchemaNode:
    """An element or attribute. Children are made on demand, because schemas can be recursive and huge.

    A `virtual` node is in paths but not in documents: a choice ("1"), or a derived type ("ID$typID$").
    In JSON, an `array` node has one repeating child, whose name isn't in documents either.

    The rest is for writing XML. `xsd_type` is the built-in type of the value, where that is known. A
    `derived` type is one that its element must name. Elements of one `sequence` repeat in turn.
    """

    name: str
    repeats: bool = False
    attribute: bool = False
    virtual: bool = False
    array: bool = False
    type: ValueType = "string"
    namespace: str = ""
    expand: Callable[[], Sequence["SchemaNode"]] = tuple
    xsd_type: str = ""
    derived: bool = False
    sequence: object = None
    # For sample data: whether a valid document must have it, and the only values that it may take.
    required: bool = False
    choices: tuple[str, ...] = ()
    # Another name that paths may give it.
    alias: str = ""

    @cached_property
    def children(self) -> Sequence["SchemaNode"]:
        return self.expand()

    @cached_property
    def by_path_name(self) -> Mapping[str, Sequence["SchemaNode"]]:
        """Its children, by the names that paths give them. A record may have hundreds."""
        named = by_key((path_name(child.name), child) for child in self.children)
        return {child.alias: [child] for child in self.children if child.alias} | named


@dataclass(frozen=True)
class Field:
    """A column of delimited text."""

    name: str
    type: ValueType = "string"
    default: str = ""
    required: bool = False


@dataclass(frozen=True)
class Delimited:
    """Text with one kind of record, such as CSV. The delimiter is one character, as is any qualifier."""

    fields: tuple[Field, ...]
    delimiter: str = ","
    qualifier: str = '"'
    always_qualify: bool = False
    escape_sequences: bool = False


@dataclass(frozen=True)
class Xml:
    """An XML document. With no `root`, the export has no schema, and the mappings' paths stand for it.

    `validate` takes an lxml element, and gives the first way in which it breaks the schema, or "".
    """

    root: SchemaNode | None = None
    validate: Callable[[Any], str] | None = None


@dataclass(frozen=True)
class Json:
    """A JSON document, whose `root` is as in `Xml`."""

    root: SchemaNode | None = None


@dataclass(frozen=True)
class Message:
    """A connector's request or response. `records` is the path of the node that repeats once per record.

    With `rows`, the records are those of one database table.
    """

    root: SchemaNode | None = None
    records: str = ""
    rows: bool = False


@dataclass(frozen=True)
class Table:
    """A table of a database source: its `name` in SQL, its `node` in paths, and any stored SELECT."""

    name: str
    node: str
    sql: str = ""
    filters: tuple[tuple[str, str], ...] = ()
    order_by: tuple[tuple[str, bool], ...] = ()


@dataclass(frozen=True)
class Relation:
    """Joins two tables, given by `node`, on pairs of parent and child columns."""

    parent: str
    child: str
    columns: tuple[tuple[str, str], ...]
    outer: bool = False
    one_to_one: bool = False


@dataclass(frozen=True)
class Tables:
    """A database source. `filters` are (column, condition) and `order_by` (column, ascending)."""

    tables: tuple[Table, ...]
    relations: tuple[Relation, ...] = ()
    quotes: tuple[str, str] = ('"', '"')


Structure = Delimited | Xml | Json | Message | Tables | Unsupported


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Transformation(Component):
    """A step that builds one structure from another.

    Each mapping is keyed by its target path. `loops` gives the source node that drives a target node.
    """

    kind = "transformation"

    # An export's schemas take far longer to read than all the rest of it.
    source: OnDemand[Structure | None] = OnDemand()  # noqa: RUF009
    target: OnDemand[Structure] = OnDemand()  # noqa: RUF009
    mappings: Mapping[str, Script]
    loops: Mapping[str, str] = field(default_factory=dict)
    conditions: Mapping[str, Script] = field(default_factory=dict)
    prescripts: Mapping[str, Script] = field(default_factory=dict)

    @property
    def scripts(self) -> list[Script]:
        return [*self.prescripts.values(), *self.conditions.values(), *self.mappings.values()]

    parts = scripts
