"""Turns INSERT, UPDATE and DELETE into the rows that they would put in a table."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .dialects import DIALECTS, agreed
from .expressions import term_of
from .joins import numbers_where
from .nodes import Delete, Insert, Node, Query, Update
from .problems import RefusalError, UndecidedError, differing
from .scopes import Scope, Session, Term, fields_of
from .tables import Positions, Row, Table
from .terms import assignable, attempted, constant
from .types import INTEGER, LITERAL, convert

_DEFAULT = object()

Changed = Callable[[], dict[int, Row | None]]


class Changes:
    """While a case `is_setting_up`, rows say how things stand, and may state or omit their numbers."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.is_setting_up = True

    def plan(self, statement: Insert | Update | Delete) -> tuple[Table, Changed]:
        path = statement.table if isinstance(statement, Insert) else statement.source.table
        assert isinstance(path, tuple)
        table = self._session.catalog.table(path)
        if isinstance(statement, Insert):
            return table, self._insert(table, statement)
        fields = fields_of(table, (statement.source.alias,) if statement.source.alias else path)
        scopes = [Scope(self._session, dialect, fields) for dialect in DIALECTS]
        finders = [numbers_where(table, statement.where, scope) for scope in scopes]

        def found() -> list[int]:
            answers = [find() for find in finders]
            if any(each != answers[0] for each in answers):
                agreed([[(*table.rows.by_number[n], n) for n in numbers] for numbers in answers], "finds")
            return answers[0]

        if isinstance(statement, Delete):
            return table, lambda: dict.fromkeys(found())
        return table, self._update(table, statement, scopes, found)

    def _insert(self, table: Table, insert: Insert) -> Changed:
        # SQL Server's IDENTITY is passed over.
        everything = tuple(at for at, column in enumerate(table.columns) if column.numbered != "identity")
        positions = everything if insert.columns is None else table.positions(insert.columns)
        makers = [_inserted(table, positions, insert, Scope(self._session, dialect)) for dialect in DIALECTS]

        def changed() -> dict[int, Row | None]:
            rows = agreed([make() for make in makers], "writes")
            return {
                table.rows.new_number(): self.new_row(table, dict(zip(positions, row, strict=True)))
                for row in rows
            }

        return changed

    def _update(
        self, table: Table, update: Update, scopes: list[Scope], found: Callable[[], list[int]]
    ) -> Changed:
        positions = table.positions([name for name, _ in update.assignments])
        values = [node for _, node in update.assignments]
        terms = [_assigned(table, positions, _terms(values, scope), scope) for scope in scopes]

        def changed() -> dict[int, Row | None]:
            rows: dict[int, Row | None] = {}
            for number in found():
                row = list(old := table.rows.by_number[number])
                (cells,) = agreed([[[term.of(old) for term in each]] for each in terms], "writes")
                for at, cell in zip(positions, cells, strict=True):
                    row[at] = self._cell(table, at, cell)
                rows[number] = tuple(row)
            if not rows:
                _check_constants(table, positions, terms[0])
            return rows

        return changed

    def new_row(self, table: Table, cells: Mapping[int, Any]) -> Row:
        return tuple([self._cell(table, at, cells.get(at, _DEFAULT)) for at in range(len(table.columns))])

    def _cell(self, table: Table, position: int, value: Any) -> Any:
        column = table.columns[position]
        if value is _DEFAULT:
            value = self._default(table, position)
        elif column.numbered in ("always", "identity") and not self.is_setting_up:
            raise differing(f"a value for {table.name}.{column.name}, which the server numbers")
        try:
            cell = convert(value, column.type)
        except (RefusalError, UndecidedError) as error:
            raise type(error)(f"In {table.name}.{column.name}: {error}") from None
        if self.is_setting_up and isinstance(cell, int):
            column.next_number = max(column.next_number, cell + column.step)
        elif column.required and value == "" and not self.is_setting_up:
            raise differing(f"whether empty text is NULL, which {table.name}.{column.name} doesn't allow")
        return cell

    def _default(self, table: Table, position: int) -> Any:
        column = table.columns[position]
        if column.default:
            scopes = [Scope(self._session, dialect) for dialect in DIALECTS]
            terms = [assignable(term_of(column.default, each), column.type, each.dialect) for each in scopes]
            return agreed([[[term.of(())]] for term in terms], "writes")[0][0]
        is_lone_key = table.primary_key == (position,) and column.type == INTEGER
        if column.numbered or (is_lone_key and self.is_setting_up):
            column.next_number += column.step
            return column.next_number - column.step
        if is_lone_key:
            raise UndecidedError(
                f"{table.name}.{column.name} gets no value. If the server numbers it, declare it as INTEGER "
                "GENERATED BY DEFAULT AS IDENTITY. If not, declare it as INTEGER NOT NULL UNIQUE."
            )
        return None


def _check_constants(table: Table, positions: Positions, terms: list[Term]) -> None:
    """Some servers refuse a bad value even if it is written to no row."""
    for at, term in zip(positions, terms, strict=True):
        if term.is_constant and term.of(()) is not _DEFAULT:
            attempted(term.of(()), table.columns[at].type)


def _terms(nodes: Sequence[Node | None], scope: Scope) -> list[Term]:
    return [term_of(node, scope) if node else constant(_DEFAULT, LITERAL) for node in nodes]


def _assigned(table: Table, positions: Positions, terms: list[Term], scope: Scope) -> list[Term]:
    if len(terms) != len(positions):
        raise UndecidedError(f"It has {len(terms)} values for {len(positions)} columns of {table.name!r}.")
    return [
        assignable(term, table.columns[at].type, scope.dialect)
        for at, term in zip(positions, terms, strict=True)
    ]


def _inserted(
    table: Table, positions: Positions, insert: Insert, scope: Scope
) -> Callable[[], list[list[Any]]]:
    if isinstance(insert.rows, Query):
        plan = scope.session.plan(insert.rows, scope)
        selected = [each.at(at) for at, each in enumerate(plan.fields)]
        terms = _assigned(table, positions, selected, scope)

        def selection() -> list[list[Any]]:
            if not (found := plan.rows(())):
                _check_constants(table, positions, terms)
            return [[term.of(row) for term in terms] for row in found]

        return selection
    rows = [_assigned(table, positions, _terms(row, scope), scope) for row in insert.rows]
    return lambda: [[term.of(()) for term in row] for row in rows]
