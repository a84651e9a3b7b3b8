"""A statement as a tree. Names keep their spelling, and a dotted name is the tuple of its parts."""

from dataclasses import dataclass, field
from typing import Any

from .types import UNKNOWN, Type

Path = tuple[str, ...]


@dataclass(frozen=True)
class Constant:
    value: Any
    type: Type


@dataclass(frozen=True)
class Parameter:
    number: int


@dataclass(frozen=True)
class Name:
    """A column. In a select list, the last part may be `*`."""

    path: Path


@dataclass(frozen=True)
class Call:
    """A function or an operator. CASE has pairs of a condition and its value, and then the value of ELSE."""

    name: str
    arguments: tuple["Node", ...] = ()
    distinct: bool = False


@dataclass(frozen=True)
class Cast:
    operand: "Node"
    type: Type


@dataclass(frozen=True)
class Subquery:
    """`use` is "value", "exists", or "in" with an `operand`."""

    use: str
    query: "Query"
    operand: "Node | None" = None


Node = Constant | Parameter | Name | Call | Cast | Subquery


@dataclass
class Source:
    """`join` is "INNER", "LEFT", "RIGHT" or "FULL", or "," for the first and any after a comma."""

    table: "Path | Query"
    alias: str = ""
    join: str = ","
    on: Node | None = None


@dataclass
class Select:
    items: list[tuple[Node, str]]
    distinct: bool = False
    sources: list[Source] = field(default_factory=list)
    where: Node | None = None
    groups: list[Node] = field(default_factory=list)
    having: Node | None = None


@dataclass
class Ordering:
    key: Node
    descending: bool
    nulls_first: bool | None


@dataclass
class Query:
    """Each of `others` comes with its operator, such as "UNION ALL". `named` are the queries of WITH."""

    named: dict[str, "Query"]
    first: Select
    others: list[tuple[str, Select]] = field(default_factory=list)
    order: list[Ordering] = field(default_factory=list)
    offset: int = 0
    limit: int | None = None


@dataclass
class Insert:
    """With no `columns`, it fills them all. Among the values of a row, None stands for DEFAULT."""

    table: Path
    columns: list[str] | None
    rows: Query | list[list[Node | None]]


@dataclass
class Update:
    source: Source
    assignments: list[tuple[str, Node | None]]
    where: Node | None


@dataclass
class Delete:
    source: Source
    where: Node | None
    truncates: bool = False


@dataclass
class Column:
    """`numbered` is "", or says how the server numbers the column: "always", "by default" or "identity"."""

    name: str
    type: Type = UNKNOWN
    required: bool = False
    default: Node | None = None
    numbered: str = ""
    next_number: int = 1
    step: int = 1


@dataclass
class Key:
    columns: list[str]
    is_primary: bool = False


@dataclass
class ForeignKey:
    """With no `parent_columns`, it refers to the primary key. An action is "", "CASCADE" or "SET NULL"."""

    columns: list[str]
    parent: Path
    parent_columns: list[str]
    on_delete: str = ""
    on_update: str = ""


@dataclass
class Check:
    condition: Node
    text: str


Constraint = Key | ForeignKey | Check


@dataclass
class CreateTable:
    table: Path
    columns: list[Column]
    constraints: list[Constraint]
    if_absent: bool = False


@dataclass
class CreateView:
    view: Path
    query: Query


@dataclass
class Constrain:
    """ALTER TABLE that adds a constraint, or CREATE INDEX, which has one only if it is unique."""

    table: Path
    constraints: list[Constraint]


@dataclass
class DropTable:
    table: Path
    if_present: bool


@dataclass
class EndTransaction:
    commits: bool


Definition = CreateTable | CreateView | Constrain | DropTable
Statement = Query | Insert | Update | Delete | Definition | EndTransaction
