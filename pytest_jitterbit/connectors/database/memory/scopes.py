"""What the names in an expression can mean, and what an expression is turned into."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from operator import itemgetter
from typing import Any, NamedTuple

from ....errors import suggestion
from .dialects import Dialect
from .nodes import Node, Path, Query
from .problems import UndecidedError
from .tables import Catalog, Row, Table, lowered
from .types import Type


class Term(NamedTuple):
    """An expression that is ready to run, on the row of its scope."""

    of: Callable[[Row], Any]
    type: Type
    is_constant: bool = False


class Field(NamedTuple):
    """A column of a table or of a result. `constant` is its term if that is the same in every row."""

    table: Path
    name: str
    type: Type
    constant: Term | None = None

    def at(self, position: int) -> Term:
        return (
            self.constant._replace(type=self.type) if self.constant else Term(itemgetter(position), self.type)
        )


class Plan(NamedTuple):
    """A query that is ready to run, on the row of the scope around it."""

    fields: list[Field]
    rows: Callable[[Row], list[Row]]


@dataclass
class Session:
    """What every statement shares. `parameters` are those of the one that is running."""

    catalog: Catalog
    now: Callable[[], datetime]
    plan: Callable[[Query, "Scope"], Plan]
    parameters: Sequence[Any] = ()


@dataclass
class Scope:
    """Its row has the cells of each scope around it, and then those of its own `fields`.

    After GROUP BY, a scope has `groups`. Its row is then the first of a group, with the list of them all in
    one more cell. `reads` collects the position of every cell that a statement reads.
    """

    session: Session
    dialect: Dialect
    fields: list[Field] = field(default_factory=list)
    outer: "Scope | None" = None
    groups: list[Node] | None = None
    named: dict[str, Plan] = field(default_factory=dict)
    reads: list[int] = field(default_factory=list)
    aggregates: list[Term] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.outer.width if self.outer else 0

    @property
    def width(self) -> int:
        return self.start + len(self.fields) + (self.groups is not None)

    def inner(self, fields: list[Field]) -> "Scope":
        return Scope(self.session, self.dialect, fields, self, None, self.named, self.reads)

    def matching(self, path: Path) -> list[int]:
        """The positions of its own fields that have this name, or for `*` any name."""
        *table, name = lowered(path)
        return [
            at
            for at, each in enumerate(self.fields, self.start)
            if name in ("*", each.name.lower()) and (not table or list(each.table[-len(table) :]) == table)
        ]

    def resolve(self, path: Path) -> tuple["Scope", int]:
        scope: Scope | None = self
        known: list[str] = []
        while scope and path[-1] != "*":
            if len(found := scope.matching(path)) > 1:
                raise UndecidedError(f"More than one column is named {'.'.join(path)!r}.")
            if found:
                return scope, found[0]
            known += [each.name for each in scope.fields]
            # A table hides one of the same name further out.
            scope = None if path[1:] and scope.matching((*path[:-1], "*")) else scope.outer
        raise UndecidedError(f"The case gives no column {'.'.join(path)!r}.{suggestion(path[-1], known)}")


def fields_of(table: Table, name: Path) -> list[Field]:
    return [Field(lowered(name), column.name, column.type) for column in table.columns]
