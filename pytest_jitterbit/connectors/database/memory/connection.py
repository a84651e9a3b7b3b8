"""The database as a DB-API connection, and as a case file gives it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from operator import itemgetter
from typing import Any, TypeVar

from ....errors import CaseError, UnsupportedError
from ....formats.sql import normalized
from ....grammar.parts import Fields
from ..drivers import Result
from .database import MemoryDatabase, written
from .nodes import Column, CreateTable, Path
from .problems import RefusalError, UndecidedError
from .tables import Table
from .types import INTEGER, TEXT, UNKNOWN, guess

paramstyle = "qmark"

_T = TypeVar("_T")


class MemoryConnection:
    Error = RefusalError

    def __init__(self, name: str, now: Callable[[], datetime]) -> None:
        self._name = name
        self._database = MemoryDatabase(now)
        self._has_stopped = False

    def cursor(self) -> "Cursor":
        return Cursor(self)

    def run(self, sql: str, parameters: Sequence[Any] | None = None) -> Result:
        return self._or_stop(sql, partial(self._database.run, sql, parameters))

    def commit(self) -> None:
        self._or_stop("COMMIT", self._database.commit)

    def rollback(self) -> None:
        # The test is ending, and should say why.
        if not self._has_stopped:
            self._or_stop("ROLLBACK", self._database.rollback)

    def required_columns(self, table: Path) -> list[str]:
        found = self._or_stop(".".join(table), partial(self._database.catalog.table, table))
        return [column.name for column in found.columns if column.required]

    def _or_stop(self, sql: str, work: Callable[[], _T]) -> _T:
        try:
            return work()
        except (UndecidedError, RecursionError) as error:
            self._has_stopped = True
            reason = "It is nested too deeply." if isinstance(error, RecursionError) else error
            raise UnsupportedError(
                f"The database {self._name!r} can't say what a real one would do with:\n"
                f"    {normalized(sql):.500}\n{reason}\n"
                "If the case's tables and the SQL are right, give the database a real `server`, or mock it."
            ) from None

    def fill(self, given: Fields) -> None:
        database, tables = self._database, given.get("tables", {})
        lines: list[int] = []
        if "sql" in given:
            with _blaming(given.lines["sql"]):
                database.set_up(given["sql"])
            lines += [given.lines["sql"]] * len(database.journal.changes)
        declared = set(database.catalog)
        for name, described in tables.items():
            with _blaming(tables.lines[name]):
                table = self._table(name, described, declared)
            for row in described.get("rows", ()):
                with _blaming(row.line):
                    self._insert(table, row)
                lines.append(row.line)
        # A child may be listed before its parent.
        for at, line in enumerate(lines):
            with _blaming(line):
                database.journal.check_links(at, at + 1)
        database.finish_setting_up()

    def _table(self, name: str, described: Fields, declared: set[Path]) -> Table:
        path, rows, catalog = tuple(name.rsplit(".", 1)), described.get("rows", ()), self._database.catalog
        if catalog.key_of(path) in declared:
            if "columns" in described:
                raise CaseError(
                    f"`sql` has made {name!r}, so leave out its columns.", described.lines["columns"]
                )
            return catalog.table(path)
        names = described.get("columns") or list({column: None for row in rows for column in row})
        if not names:
            raise UndecidedError(f"The table {name!r} needs rows, or else `columns`.")
        by_name = [{column.lower(): cell for column, cell in row.items()} for row in rows]
        columns = [Column(each, guess(row.get(each.lower()) for row in by_name)) for each in names]
        self._database.define(CreateTable(path, columns, []))
        return catalog.table(path)

    def _insert(self, table: Table, row: Mapping[str, Any]) -> None:
        cells = dict(zip(table.positions(list(row)), row.values(), strict=True))
        for at, cell in cells.items():
            column = table.columns[at]
            if cell == "" and column.type.kind not in (TEXT.kind, UNKNOWN.kind):
                cells[at] = None
        self._database.journal.apply(
            table, {table.rows.new_number(): self._database.changes.new_row(table, cells)}
        )

    def rows_of(self, name: str) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
        try:
            table = self._database.catalog.table(tuple(name.rsplit(".", 1)))
        except UndecidedError as error:
            raise ValueError(str(error)) from None
        rows = [written(row, table.columns) for row in table.rows.by_number.values()]
        if len(key := table.primary_key) == 1 and table.columns[key[0]].type == INTEGER:
            rows.sort(key=itemgetter(*key))
        return [column.name for column in table.columns], rows


class Cursor:
    def __init__(self, connection: MemoryConnection) -> None:
        self._connection = connection
        self.required_columns = connection.required_columns
        self.description: list[tuple[str]] | None = None
        self.rowcount = 0
        self._rows: Sequence[Any] = ()

    def execute(self, sql: str, parameters: Sequence[Any] | None = None) -> None:
        columns, self._rows, self.rowcount = self._connection.run(sql, parameters)
        self.description = [(name,) for name in columns] or None

    def fetchall(self) -> Sequence[Any]:
        return self._rows

    def fetchmany(self, size: int) -> Sequence[Any]:
        return self._rows[:size]

    def close(self) -> None:
        pass


@contextmanager
def _blaming(line: int) -> Iterator[None]:
    try:
        yield
    except (RefusalError, UndecidedError) as error:
        message = str(error).removesuffix(".")
        raise CaseError(f"{message[0].upper()}{message[1:]}{'.' * (message[-1] != '?')}", line) from None
