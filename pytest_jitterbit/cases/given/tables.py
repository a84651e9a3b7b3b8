"""A case's SQLite databases."""

import re
import sqlite3
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from ...errors import CaseError, unknown
from ...grammar.parts import Fields, at_line

_AMOUNT = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")


def fill(connection: sqlite3.Connection, database: Fields) -> None:
    connection.create_collation("amounts", _compare_amounts)
    tables = database.get("tables", {})
    # SQLite has no schemas, but takes `dbo.stock` for a table of an attached database.
    for schema in {name.lower().rpartition(".")[0] for name in tables} - {"", "main", "temp"}:
        with at_line(database.lines["tables"], sqlite3.Error):
            connection.execute(f"ATTACH ':memory:' AS {_quoted(schema)}")
    if "sql" in database:
        with at_line(database.lines["sql"], sqlite3.Error):
            connection.executescript(database["sql"])
    for name, table in tables.items():
        with at_line(tables.lines[name], sqlite3.Error):
            _create(connection, name, table)
        for row in table.get("rows", ()):
            with at_line(row.line, sqlite3.Error):
                columns, marks = ", ".join(map(_quoted, row)), ", ".join("?" * len(row))
                connection.execute(
                    f"INSERT INTO {_table(name)} ({columns}) VALUES ({marks})", [*row.values()]
                )
    connection.commit()


def rows_of(connection: sqlite3.Connection, name: str) -> list[dict[str, Any]]:
    if not _exists(connection, name):
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        raise unknown("table", name, [each for (each,) in tables])
    cursor = connection.execute(f"SELECT * FROM {_table(name)}")
    columns = [column[0] for column in cursor.description]
    return [dict(zip(columns, row, strict=True)) for row in cursor]


def _create(connection: sqlite3.Connection, name: str, table: Fields) -> None:
    rows = table.get("rows", [])
    if _exists(connection, name):
        if "columns" in table:
            raise CaseError(f"`sql` has made {name!r}, so leave out its columns.", table.lines["columns"])
        return
    columns = table.get("columns") or list({column: None for row in rows for column in row})
    if not columns:
        raise ValueError(f"The table {name!r} needs rows, or else `columns`.")
    typed = ", ".join(f"{_quoted(column)} {_type(column, rows)}" for column in columns)
    connection.execute(f"CREATE TABLE {_table(name)} ({typed})")


def _type(column: str, rows: list[Mapping[str, object]]) -> str:
    """Only in a column with a type does SQLite take '5' for 5, as other databases do."""
    values = [row[column] for row in rows if row.get(column) is not None]
    if not (texts := [each for each in values if isinstance(each, str)]):
        return "NUMERIC" if any(not isinstance(each, bytes) for each in values) else ""
    # 10.50 is text so that it keeps its zero, but it must still be more than 9.
    are_amounts = all("." in each and _AMOUNT.fullmatch(each) for each in texts)
    return "TEXT COLLATE amounts" if are_amounts else "TEXT"


def _compare_amounts(*texts: str) -> int:
    one, other = (
        (0, Decimal(each), "") if _AMOUNT.fullmatch(each) else (1, Decimal(), each) for each in texts
    )
    return (one > other) - (one < other)


def _exists(connection: sqlite3.Connection, name: str) -> bool:
    try:
        connection.execute(f"SELECT 1 FROM {_table(name)} LIMIT 0")
    except sqlite3.OperationalError:
        return False
    return True


def _table(name: str) -> str:
    return ".".join(map(_quoted, name.rsplit(".", 1)))


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
