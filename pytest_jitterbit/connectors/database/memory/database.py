"""Runs statements, in transactions."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from ....formats.sql import Token, split, tokenize
from ..drivers import Result, of_batch
from . import nodes
from .changes import Changed, Changes
from .constraints import Journal, check_row, links_to
from .dialects import DIALECTS, agreed
from .expressions import test_of
from .parser import parse
from .problems import RefusalError, UndecidedError, differing
from .queries import plan_of
from .scopes import Field, Scope, Session, fields_of
from .tables import Catalog, Row, Table, lowered
from .types import as_written

# What a schema's file may have, and makes no difference here.
_PASSED_OVER = (["BEGIN"], ["PRAGMA"], ["ATTACH"], ["CREATE", "SCHEMA"])


class MemoryDatabase:
    def __init__(self, now: Callable[[], datetime]) -> None:
        self.catalog = Catalog()
        self._session = Session(self.catalog, now, plan_of)
        self.changes = Changes(self._session)
        self.journal = Journal(self.catalog)
        self._prepared: dict[str, Callable[[], Result]] = {}
        self._was_refused = self._has_defined = False

    def set_up(self, sql: str) -> None:
        """Foreign keys are left unchecked, since the parents may be yet to come."""
        for tokens in split(tokenize(sql), ";"):
            keys = [token.key for token in tokens[:2]]
            if keys[:1] not in _PASSED_OVER and keys not in _PASSED_OVER and keys[0] != "COMMIT":
                self._prepare(sql, tokens)()

    def finish_setting_up(self) -> None:
        self.commit()
        self.changes.is_setting_up = False

    def run(self, sql: str, parameters: Sequence[Any] | None = None) -> Result:
        self._session.parameters = parameters or ()
        if parameters is None:
            statements = split(tokenize(sql), ";")
            return of_batch([self._checked(partial(self._prepare, sql, each)) for each in statements])
        # Only a target's statements have parameters. They come again for every record.
        if sql not in self._prepared:
            self._prepared[sql] = self._prepare(sql, tokenize(sql), has_parameters=True)
        return self._checked(lambda: self._prepared[sql])

    def _checked(self, prepare: Callable[[], Callable[[], Result]]) -> Result:
        start = len(self.journal.changes)
        try:
            answer = prepare()()
            self.journal.check_links(start)
        except RefusalError:
            self.journal.undo(start)
            self._was_refused = True
            raise
        if self._was_refused:
            raise differing("whether a transaction goes on after one of its statements was refused")
        return answer

    def commit(self) -> None:
        if self._was_refused and self.journal.changes:
            raise differing("what a transaction keeps after one of its statements was refused")
        self.journal.changes.clear()
        self._was_refused = self._has_defined = False

    def rollback(self) -> None:
        if self._has_defined:
            raise differing("whether CREATE, ALTER, DROP and TRUNCATE can be rolled back")
        self.journal.undo()
        self._was_refused = False

    def _prepare(
        self, sql: str, tokens: Sequence[Token], has_parameters: bool = False
    ) -> Callable[[], Result]:
        match statement := parse(sql, tokens, has_parameters):
            case nodes.Query():
                return self._query(statement)
            case nodes.Delete(truncates=True):
                return partial(self._truncate, *self.changes.plan(statement))
            case nodes.Insert() | nodes.Update() | nodes.Delete():
                return partial(self._change, *self.changes.plan(statement))
            case nodes.EndTransaction():
                return partial(self._end, statement.commits)
        return partial(self.define, statement)

    def _query(self, query: nodes.Query) -> Callable[[], Result]:
        plans = [plan_of(query, Scope(self._session, dialect)) for dialect in DIALECTS]
        fields = plans[0].fields
        names = [field.name for field in fields]
        return lambda: Result(
            names, [written(row, fields) for row in agreed([plan.rows(()) for plan in plans])]
        )

    def _change(self, table: Table, changed: Changed) -> Result:
        self.journal.apply(table, rows := changed())
        return Result(affected=len(rows))

    def _truncate(self, table: Table, changed: Changed) -> Result:
        if links_to(table, self.catalog) or any(column.numbered for column in table.columns):
            raise differing("TRUNCATE of a table that numbers its rows, or that a foreign key refers to")
        self._has_defined = True
        return self._change(table, changed)._replace(affected=0)

    def _end(self, commits: bool) -> Result:
        (self.commit if commits else self.rollback)()
        return Result()

    def define(self, definition: nodes.Definition) -> Result:
        self._has_defined = True
        self._prepared.clear()
        match definition:
            case nodes.CreateTable(if_absent=True) if self.catalog.key_of(definition.table):
                pass
            case nodes.CreateTable():
                self._add(definition.table, table := Table(definition.table, definition.columns))
                self._constrain(table, definition.constraints)
            case nodes.CreateView():
                self._add(definition.view, definition.query)
            case nodes.Constrain():
                self._constrain(self.catalog.table(definition.table), definition.constraints)
            case nodes.DropTable() if self.catalog.key_of(definition.table) or not definition.if_present:
                table = self.catalog.table(definition.table)
                if any(link.child is not table for link in links_to(table, self.catalog)):
                    raise UndecidedError(f"A foreign key refers to {table.name!r}, so it can't be dropped.")
                del self.catalog[lowered(table.path)]
        return Result()

    def _add(self, path: nodes.Path, content: Table | nodes.Query) -> None:
        if lowered(path) in self.catalog:
            raise UndecidedError(f"There is a table {'.'.join(path)!r} already.")
        self.catalog[lowered(path)] = content

    def _constrain(self, table: Table, constraints: list[nodes.Constraint]) -> None:
        if constraints and table.rows.by_number and not self.changes.is_setting_up:
            raise UndecidedError("A new constraint on a table that has rows isn't simulated.")
        for each in constraints:
            if isinstance(each, nodes.Check):
                scopes = [Scope(self._session, dialect, fields_of(table, table.path)) for dialect in DIALECTS]
                table.checks.append((each, [test_of(each.condition, scope) for scope in scopes]))
            elif isinstance(each, nodes.ForeignKey):
                table.foreign_keys.append(each)
            elif (positions := table.positions(each.columns)) not in table.keys or each.is_primary:
                table.keys[positions] = each
        for at, column in enumerate(table.columns):
            column.required |= bool(column.numbered) or at in table.primary_key
        for number, row in table.rows.by_number.items():
            check_row(table, number, row)


def written(row: Row, columns: Sequence[Field | nodes.Column]) -> Row:
    """A guess mustn't change what a script sees of a cell."""
    return tuple(
        [as_written(cell) if each.type.guessed else cell for cell, each in zip(row, columns, strict=True)]
    )
