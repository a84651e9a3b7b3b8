"""Keeps SQLite from letting pass what the servers that it stands in for would refuse."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import pairwise

from ...engine.api import Host
from ...engine.state import Lifetime, State
from ...errors import UnsupportedError
from ...formats.sql import Token, tokenize

_NUMBER = re.compile(r"\w*INT(?:EGER|\d)?\b(?<!POINT)|BIT\b|REAL|FLOAT|DOUBLE|DECIMAL|NUMBER|NUMERIC")
_SIZE = re.compile(r"\( *(\d+)(?: *, *(-?\d+))?")
# Some server takes each of these for a number or a date.
_WORDS = (
    "'', 'true', 'false', 'nan', 'infinity', '-infinity', 'now', 'today', 'tomorrow', 'yesterday', 'epoch'"
)
# MySQL writes text in double quotes, so what stands in a value's place is left alone.
_BEFORE_NAMES = ("SELECT", "DISTINCT", "WHERE", "AND", "OR", "NOT", "ON", "BY", "HAVING")


class _Guarded(State, set[tuple[int, str]]):
    """The tables that a run has begun to change, each with the id of its connection."""

    lifetime = Lifetime.RUN


def refuse_names_as_text(name: str, connection: sqlite3.Connection, sql: str) -> None:
    """SQLite reads a name in double quotes as text if no column has it. It doesn't with backticks."""
    strict = sql
    for token in reversed(list(_quoted_names(sql)) if '"' in sql else ()):
        strict = f"{strict[: token.start]}`{token.value.replace('`', '``')}`{strict[token.end :]}"
    error = _error_of(connection, strict) if strict != sql else ""
    if error.startswith("no such column") and not _error_of(connection, sql):
        raise UnsupportedError(
            f"SQLite, which stands in for {name!r}, would take a name in double quotes for text ({error}). "
            f"Correct the name, or add the column. The SQL is {sql!r:.200}."
        )


def _quoted_names(sql: str) -> Iterator[Token]:
    for before, token in pairwise(tokenize(sql)):
        if token.text[0] == '"' and (before.key in _BEFORE_NAMES or (before.key == "," and not before.depth)):
            yield token


def _error_of(connection: sqlite3.Connection, sql: str) -> str:
    try:
        connection.execute(f"EXPLAIN {sql}").close()
    except (sqlite3.Error, ValueError) as error:
        return str(error)
    return ""


def keep_to_types(host: Host, connection: object, sql: str) -> None:
    """Until the run ends, have the tables that this changes refuse a value that doesn't fit its column."""
    if not isinstance(connection, sqlite3.Connection):
        return
    guarded = host.state(_Guarded)
    for path in _tables_changed_by(sql):
        table = ".".join(map(_quoted, path))
        if (id(connection), table) not in guarded:
            guarded.add((id(connection), table))
            # The statement itself will say if it names no table.
            with suppress(sqlite3.Error):
                _add_triggers(host, connection, table, list(_checks(connection, path)))


def _tables_changed_by(sql: str) -> Iterator[list[str]]:
    tokens = tokenize(sql)
    for at, token in enumerate(tokens):
        if token.key in ("INTO", "UPDATE") and (name := tokens[at + 1 : at + 4]):
            yield [
                each.value for each in (name[::2] if [each.key for each in name[1:2]] == ["."] else name[:1])
            ]


def _add_triggers(
    host: Host, connection: sqlite3.Connection, table: str, checks: list[tuple[str, str]]
) -> None:
    events = [("INSERT", "".join(check for _, check in checks))] if checks else []
    for event, body in (*events, *((f"UPDATE OF {column}", check) for column, check in checks)):
        trigger = _quoted(f"jitterbit {host.run.chain.root} {table} {event}")
        connection.execute(
            f"CREATE TEMP TRIGGER IF NOT EXISTS {trigger} AFTER {event} ON {table} BEGIN {body} END"
        )
        host.at_end(partial(_drop, connection, trigger), Lifetime.RUN)


def _drop(connection: sqlite3.Connection, trigger: str, has_ended: bool) -> None:
    # A run that is abandoned may outlast the connection.
    with suppress(sqlite3.ProgrammingError):
        connection.execute(f"DROP TRIGGER IF EXISTS temp.{trigger}")


def _checks(connection: sqlite3.Connection, path: list[str]) -> Iterator[tuple[str, str]]:
    """Each column that has a type to keep to, with the statement that does so."""
    with closing(connection.cursor()) as cursor:
        cursor.row_factory = None
        cursor.execute(f"SELECT name, type FROM pragma_table_info({', '.join('?' * len(path))})", path[::-1])
        # A connection may give its text as bytes.
        for column, declared in [map(os.fsdecode, row) for row in cursor.fetchall()]:
            if refused := _refused(f"NEW.{_quoted(column)}", declared.upper()):
                message = f"the value doesn't fit {column}, which is {declared}".replace("'", "''")
                yield _quoted(column), f"SELECT RAISE(ABORT, '{message}') WHERE {refused};"


def _refused(value: str, declared: str) -> str:
    """The condition under which no server takes the value. They differ about most ways to write a date."""
    size = _SIZE.search(declared)
    if "CHAR" in declared:
        return f"length(rtrim({value})) > {size[1]}" if size else ""
    is_text = f"typeof({value}) = 'text' AND lower(trim({value})) NOT IN ({_WORDS})"
    if declared.startswith(("DATE", "TIMESTAMP")) and "RANGE" not in declared:
        day = f"substr({value}, 1, 10)"
        is_impossible = f"{day} GLOB '[12]???-??-??' AND date({day}, '+0 days') IS NOT {day}"
        return f"{is_text} AND ({value} NOT GLOB '*[0-9]*' OR {is_impossible})"
    if size and declared.startswith(("DECIMAL", "NUMBER", "NUMERIC")):
        return f"{is_text} OR abs({value}) >= 1e{int(size[1]) - int(size[2] or 0)}"
    return is_text if _NUMBER.match(declared) else ""


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
