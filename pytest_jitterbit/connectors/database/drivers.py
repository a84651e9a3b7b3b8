"""Hides the ways in which Python's database drivers differ from an agent's."""

import re
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from typing import Any, NamedTuple, Self

from ...errors import JitterbitError, OperationError, UnsupportedError, mock_of
from ...formats.sql import split, tokenize
from .conversions import as_parameter
from .laxness import refuse_names_as_text
from .servers import ServerConnection

_MARKERS = {"qmark": "?", "numeric": ":{}", "named": ":p{}", "format": "%s", "pyformat": "%(p{})s"}
_SQLITE_LIMIT = re.compile(
    "too many |Expression tree is too large|parser stack overflow|Recursion limit|string or blob too big"
    "|LIKE or GLOB pattern too complex|Could not decode to UTF-8"
)


class Result(NamedTuple):
    """`columns` is empty when a mock answered with sequences."""

    columns: Sequence[str] = ()
    rows: Sequence[Sequence[Any]] = ()
    affected: int = 0


def of_batch(results: Sequence[Result]) -> Result:
    """A batch gives its first set of rows, and the count of all the rows that it changed."""
    first = next((each for each in results if each.columns), Result())
    return first._replace(affected=sum(each.affected for each in results))


class Statements:
    """Runs SQL in which `{}` marks each parameter, in the driver's own style. `latest` is the last sent."""

    def __init__(self, name: str, cursor: Any) -> None:
        self._cursor = cursor
        self._style = _parameter_style(name, type(cursor))
        self._is_in_memory = hasattr(cursor, "required_columns")
        self._keeps_numbers = self._is_in_memory or isinstance(cursor, sqlite3.Cursor)
        self.latest = ""

    def run(self, template: str, values: Iterable[object]) -> bool:
        """Whether it found a row."""
        parameters: Any = [
            value if type(value) is str else as_parameter(value, self._keeps_numbers) for value in values
        ]
        self.latest = _with_markers(template, len(parameters), self._style)
        if self._style in ("named", "pyformat"):
            parameters = {f"p{number}": value for number, value in enumerate(parameters, 1)}
        self._cursor.execute(self.latest, parameters)
        return self._cursor.description is not None and bool(self._cursor.fetchall())

    def required_columns(self, table: str) -> list[str]:
        """Those that don't allow NULL. DB-API has a place for this, which not every driver fills."""
        cursor, path = self._cursor, tuple(token.value for token in tokenize(table) if token.is_name)
        if self._is_in_memory:
            return list(cursor.required_columns(path))
        if isinstance(cursor, sqlite3.Cursor):
            *schema, name = path
            self.latest = f"SELECT name FROM pragma_table_info(?{', ?' * len(schema)}) WHERE [notnull]"
            cursor.execute(self.latest, [name, *schema])
        elif type(cursor).__module__.startswith(("psycopg", "pg8000")):
            self.latest = "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(%s) AND attnotnull"
            cursor.execute(self.latest, [table])
        else:
            self.latest = f"SELECT * FROM {table} WHERE 1 = 0"
            cursor.execute(self.latest)
            described = cursor.description
            cursor.fetchall()
            return [column[0] for column in described if column[6] == 0]
        return [row[0] for row in _as_sequences(cursor.fetchall())]


@lru_cache(maxsize=256)
def _with_markers(template: str, count: int, style: str) -> str:
    if style.endswith("format"):
        template = template.replace("%", "%%")
    return template.format(*map(_MARKERS[style].format, range(1, count + 1)))


def _parameter_style(name: str, cursor: type) -> str:
    """DB-API has the driver's module state it. A pool may wrap the connection, so the cursor leads there."""
    for kind in cursor.__mro__:
        module = kind.__module__
        while module:
            if (style := getattr(sys.modules.get(module), "paramstyle", "")) in _MARKERS:
                return style
            module = module.rpartition(".")[0]
    raise UnsupportedError(
        f"The driver of {name!r} ({cursor.__module__}) states no DB-API paramstyle, so values can't be sent "
        "to it. Connect with the driver's own connection, or mock the database."
    )


class Transaction:
    """Work on a DB-API connection, from now until `end`. Unless it is `lasting`, it is one call's."""

    def __init__(self, name: str, connection: Any, lasting: bool) -> None:
        self._name = name
        self._connection = connection
        self._lasting = lasting
        self._is_sqlite = isinstance(connection, sqlite3.Connection)
        self._suspends_autocommit = lasting and getattr(connection, "autocommit", None) is True
        self.has_only_read = True
        # What the test inserted and didn't commit must outlast a rollback.
        connection.commit()
        if self._suspends_autocommit:
            connection.autocommit = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self.end(commit=error is None)

    def execute(self, sql: str, limit: int | None) -> Result:
        if not self._lasting and _is_begin(sql):
            raise UnsupportedError(
                f"{sql!r:.80} on {self._name!r} would be committed at once, since a transaction that SQL "
                "opens isn't kept from one call to the next. Set $jitterbit.scripting.db.auto_commit to "
                "false for the run, or mock the database."
            )
        if isinstance(self._connection, ServerConnection):
            self._connection.check(sql)
        self.has_only_read &= _only_reads(sql)
        with self._driver_errors(lambda: sql), closing(self._connection.cursor()) as cursor:
            if not self._is_sqlite:
                return _fetch(cursor, sql, limit)
            statements = _statements(sql)
            # By itself sqlite3 begins a transaction only before INSERT, UPDATE, DELETE and REPLACE.
            is_held = self._lasting or len(statements) > 1
            return of_batch([self._on_sqlite(cursor, statement, limit, is_held) for statement in statements])

    def _on_sqlite(self, cursor: Any, statement: str, limit: int | None, is_held: bool) -> Result:
        connection = self._connection
        if is_held:
            self._begin_on_sqlite(cursor)
        if connection.in_transaction and _is_begin(statement):
            return Result()
        refuse_names_as_text(self._name, connection, statement)
        before = connection.total_changes
        result = _fetch(cursor, statement, limit)
        # Nor does it count the rows of other statements, such as one that starts with WITH.
        return result if cursor.rowcount >= 0 else result._replace(affected=connection.total_changes - before)

    def _begin_on_sqlite(self, cursor: Any) -> None:
        if not self._connection.in_transaction and getattr(self._connection, "autocommit", None) is not True:
            cursor.execute("BEGIN")

    @contextmanager
    def statements(self) -> Iterator[Statements]:
        self.has_only_read = False
        with closing(self._connection.cursor()) as cursor:
            statements = Statements(self._name, cursor)
            with self._driver_errors(lambda: statements.latest):
                if self._is_sqlite and self._lasting:
                    self._begin_on_sqlite(cursor)
                yield statements

    def keep(self) -> None:
        """Commit what has been done so far."""
        with self._driver_errors(lambda: "COMMIT"):
            self._connection.commit()

    def end(self, commit: bool) -> None:
        committed = False
        try:
            if commit:
                self.keep()
                committed = True
        finally:
            if not committed:
                with self._driver_errors(lambda: "ROLLBACK"):
                    self._connection.rollback()
            if self._suspends_autocommit:
                self._connection.autocommit = True

    @contextmanager
    def _driver_errors(self, running: Callable[[], str]) -> Iterator[None]:
        try:
            yield
        except JitterbitError:
            raise
        except getattr(self._connection, "Error", Exception) as error:
            sql = running()
            if isinstance(error, sqlite3.ProgrammingError) or (
                self._is_sqlite and _SQLITE_LIMIT.match(str(error))
            ):
                raise UnsupportedError(
                    f"SQLite, which stands in for {self._name!r}, can't run {sql!r:.200} ({error}). Connect "
                    "another kind of database, or answer the SQL yourself:",
                    remedies=[mock_of(self._name)],
                ) from None
            raise OperationError(f"The database {self._name!r} refused {sql!r:.500}: {error}") from None


def _is_begin(sql: str) -> bool:
    match [token.key for token in tokenize(sql) if token.key != ";"]:
        case ["BEGIN"] | ["BEGIN", _] | ["BEGIN", _, "TRANSACTION"] | ["START", "TRANSACTION"]:
            return True
    return False


def _only_reads(sql: str) -> bool:
    statements = split(tokenize(sql), ";")
    return all(each[0].key == "SELECT" and all(token.key != "INTO" for token in each) for each in statements)


def _statements(sql: str) -> list[str]:
    """The statements of a batch, which sqlite3 takes only one at a time. A trigger's body stays whole."""
    statements, start = [], 0
    for token in tokenize(sql) if ";" in sql and "\0" not in sql else ():
        if token.key == ";" and sqlite3.complete_statement(statement := sql[start : token.end]):
            statements.append(statement)
            start = token.end
    return [*statements, sql[start:]] if sql[start:].strip() or not statements else statements


def _fetch(cursor: Any, sql: str, limit: int | None) -> Result:
    cursor.execute(sql)
    if cursor.description is None:
        return Result(affected=max(cursor.rowcount, 0))
    columns = [column[0] for column in cursor.description]
    rows = cursor.fetchall() if limit is None else cursor.fetchmany(limit)
    return Result(columns, _as_sequences(rows), max(cursor.rowcount, 0))


def _as_sequences(rows: Sequence[Any]) -> Sequence[Sequence[Any]]:
    return [list(row.values()) for row in rows] if rows and isinstance(rows[0], Mapping) else rows
