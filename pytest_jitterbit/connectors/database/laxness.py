"""Stops a test where SQLite lets pass what the servers that it stands in for would refuse."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing

from ...engine.api import Host
from ...engine.state import Lifetime, State
from ...errors import UnsupportedError
from ...formats.sql import tokenize

_NUMBER = re.compile(r"\w*INT(?:EGER|\d)?\b(?<!POINT)|BIT\b|REAL|FLOAT|DOUBLE|DECIMAL|NUMBER|NUMERIC|MONEY")
_SIZE = re.compile(r"\( *(\d+)(?: *, *(\d+))?")


class _Watched(State, set[int]):
    """The ids of the connections that a run has begun to change."""

    lifetime = Lifetime.RUN


def refuse_names_as_text(name: str, connection: sqlite3.Connection, sql: str) -> None:
    """SQLite reads a name in double quotes as text if no column has it. It doesn't with backticks."""
    strict, tokens = sql, tokenize(sql) if '"' in sql else ()
    for token in (each for each in reversed(tokens) if each.text[0] == '"'):
        strict = f"{strict[: token.start]}`{token.value.replace('`', '``')}`{strict[token.end :]}"
    error = _error_of(connection, strict) if strict != sql else ""
    if error.startswith("no such column") and not _error_of(connection, sql):
        raise UnsupportedError(
            f"SQLite, which stands in for {name!r}, would take a name in double quotes for text ({error}). "
            f"Correct the name, or add the column. The SQL is {sql!r:.200}."
        )


def _error_of(connection: sqlite3.Connection, sql: str) -> str:
    try:
        connection.execute(f"EXPLAIN {sql}").close()
    except (sqlite3.Error, ValueError) as error:
        return str(error)
    return ""


def watch_types(host: Host, name: str, connection: object) -> None:
    """Call this before a change. Looking only as the run ends keeps a loop of statements linear."""
    if not isinstance(connection, sqlite3.Connection) or id(connection) in (watched := host.state(_Watched)):
        return
    watched.add(id(connection))
    before = set(_misfits(connection))

    def check(has_ended: bool) -> None:
        for column, declared, value in _misfits(connection) if has_ended else ():
            if (column, declared, value) not in before:
                raise UnsupportedError(
                    f"SQLite, which stands in for {name!r}, took {value!r:.80} into {column}, which is "
                    f"{declared}. A real server would refuse it. To see the operation fail, give the "
                    "column a CHECK, or declare the table STRICT."
                )

    host.at_end(check, Lifetime.RUN)


def _misfits(connection: sqlite3.Connection) -> Iterator[tuple[str, str, str]]:
    with closing(connection.cursor()) as cursor:
        cursor.row_factory = None
        for schema, table, column, declared in _columns(cursor):
            if refused := _refused(value := _quoted(column), declared.upper()):
                cursor.execute(
                    f"SELECT {value} || '' FROM {_quoted(schema)}.{_quoted(table)} WHERE {refused}"
                )
                yield from ((f"{table}.{column}", declared, each) for [each] in cursor.fetchall())


def _refused(value: str, declared: str) -> str:
    """The condition under which no server takes the value. They differ about blanks, flags and most dates."""
    size = _SIZE.search(declared)
    if "CHAR" in declared:
        return f"length(rtrim({value})) > {size[1]}" if size else ""
    is_text = f"typeof({value}) = 'text' AND lower(trim({value})) NOT IN ('', 'true', 'false')"
    if declared.startswith(("DATE", "TIMESTAMP")):
        day = f"substr({value}, 1, 10)"
        is_impossible = f"{day} GLOB '[12]???-??-??' AND date({day}, '+0 days') IS NOT {day}"
        return f"{is_text} AND ({value} NOT GLOB '*[0-9]*' OR {is_impossible})"
    if size and declared.startswith(("DECIMAL", "NUMBER", "NUMERIC")):
        return f"{is_text} OR abs({value}) >= 1e{int(size[1]) - int(size[2] or 0)}"
    return is_text if _NUMBER.match(declared) else ""


def _columns(cursor: sqlite3.Cursor) -> Iterator[tuple[str, str, str, str]]:
    for [schema] in cursor.execute("SELECT name FROM pragma_database_list").fetchall():
        yield from cursor.execute(
            f"SELECT ?, t.name, c.name, c.type FROM {_quoted(schema)}.sqlite_master t, "
            "pragma_table_info(t.name, ?) c WHERE t.type = 'table'",
            [schema, schema],
        ).fetchall()


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
