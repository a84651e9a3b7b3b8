"""Hides the ways in which Python's database drivers differ from an agent's."""

import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from ...errors import OperationError, UnsupportedError

_QUOTED_OR_SEMICOLON = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--[^\n]*|/\*.*?\*/|;""", re.DOTALL)
_BEGIN = re.compile(r"\s*(?:BEGIN(?:\s+\w+)??(?:\s+TRANSACTION)?|START\s+TRANSACTION)[\s;]*", re.IGNORECASE)
_SQLITE_LIMIT = re.compile(
    "too many |Expression tree is too large|parser stack overflow|Recursion limit|string or blob too big"
    "|LIKE or GLOB pattern too complex|Could not decode to UTF-8"
)


class Result(NamedTuple):
    """`columns` is empty when a mock answered with sequences."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    affected: int = 0


class Transaction:
    """Work on a DB-API connection, from now until `end`. Unless it is `lasting`, it is one call's."""

    def __init__(self, name: str, connection: Any, lasting: bool) -> None:
        self._name = name
        self._connection = connection
        self._lasting = lasting
        self._is_sqlite = isinstance(connection, sqlite3.Connection)
        self._suspends_autocommit = lasting and getattr(connection, "autocommit", None) is True
        # What the test inserted and didn't commit must outlast a rollback.
        connection.commit()
        if self._suspends_autocommit:
            connection.autocommit = False

    def execute(self, sql: str, limit: int | None) -> Result:
        """A batch gives its first set of rows, and the count of all the rows that it changed."""
        if not self._lasting and _BEGIN.fullmatch(sql):
            raise UnsupportedError(
                f"{sql!r:.80} on {self._name!r} would be committed at once, since a transaction that SQL "
                "opens isn't kept from one call to the next. Set $jitterbit.scripting.db.auto_commit to "
                "false for the run, or mock the database."
            )
        with self._driver_errors(sql), closing(self._connection.cursor()) as cursor:
            if not self._is_sqlite:
                return _fetch(cursor, sql, limit)
            statements = _statements(sql)
            # By itself sqlite3 begins a transaction only before INSERT, UPDATE, DELETE and REPLACE.
            is_held = self._lasting or len(statements) > 1
            results = [self._on_sqlite(cursor, statement, limit, is_held) for statement in statements]
        first = next((result for result in results if result.columns), results[0])
        return first._replace(affected=sum(result.affected for result in results))

    def _on_sqlite(self, cursor: Any, statement: str, limit: int | None, is_held: bool) -> Result:
        connection = self._connection
        if is_held and not connection.in_transaction and getattr(connection, "autocommit", None) is not True:
            cursor.execute("BEGIN")
        if connection.in_transaction and _BEGIN.fullmatch(statement):
            return Result((), ())
        before = connection.total_changes
        result = _fetch(cursor, statement, limit)
        # Nor does it count the rows of other statements, such as one that starts with WITH.
        return result if cursor.rowcount >= 0 else result._replace(affected=connection.total_changes - before)

    def end(self, commit: bool) -> None:
        committed = False
        try:
            if commit:
                with self._driver_errors("COMMIT"):
                    self._connection.commit()
                committed = True
        finally:
            if not committed:
                with self._driver_errors("ROLLBACK"):
                    self._connection.rollback()
            if self._suspends_autocommit:
                self._connection.autocommit = True

    @contextmanager
    def _driver_errors(self, sql: str) -> Iterator[None]:
        try:
            yield
        except getattr(self._connection, "Error", Exception) as error:
            if isinstance(error, sqlite3.ProgrammingError) or (
                self._is_sqlite and _SQLITE_LIMIT.match(str(error))
            ):
                raise UnsupportedError(
                    f"SQLite, which stands in for {self._name!r}, can't run {sql!r:.200} ({error}). Connect "
                    f'another kind of database, or answer the SQL with jitterbit.mock("{self._name}", ...).'
                ) from None
            raise OperationError(f"The database {self._name!r} refused {sql!r:.500}: {error}") from None


def _statements(sql: str) -> list[str]:
    """The statements of a batch, which sqlite3 takes only one at a time. A trigger's body stays whole."""
    statements, start = [], 0
    for piece in _QUOTED_OR_SEMICOLON.finditer(sql) if ";" in sql and "\0" not in sql else ():
        if piece[0] == ";" and sqlite3.complete_statement(statement := sql[start : piece.end()]):
            statements.append(statement)
            start = piece.end()
    return [*statements, sql[start:]] if sql[start:].strip() or not statements else statements


def _fetch(cursor: Any, sql: str, limit: int | None) -> Result:
    cursor.execute(sql)
    if cursor.description is None:
        return Result((), (), max(cursor.rowcount, 0))
    columns = [column[0] for column in cursor.description]
    rows = cursor.fetchall() if limit is None else cursor.fetchmany(limit)
    if rows and isinstance(rows[0], Mapping):
        rows = [list(row.values()) for row in rows]
    return Result(columns, rows, max(cursor.rowcount, 0))
