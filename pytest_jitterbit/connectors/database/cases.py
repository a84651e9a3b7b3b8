"""The databases of a case file: how one is given, and what its tables hold afterwards."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from datetime import UTC, date, time
from decimal import Decimal
from functools import cached_property, partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, ClassVar

from ...errors import CaseError, Remedy, unknown
from ...formats.sql import Token, tokenize
from ...grammar.keys import Keys, mocked_problem, named, only_mocked
from ...grammar.literals import (
    EXPECTED_ROWS,
    TEXT,
    VALUE,
)
from ...grammar.offers import Entry, Offer, Reach
from ...grammar.parts import (
    Choice,
    Entries,
    Fields,
    ListOf,
    MapOf,
    Record,
    as_rows,
    at_line,
)
from ...model.activities import Endpoint, connection_of
from ...safeguards.slips import near_miss
from ...script.registry import Trait, has_trait
from ...services.clock import Clock
from ...trace.events import Called
from .conversions import as_field, as_text
from .drivers import Statements
from .model import DatabaseWrite
from .servers import PRODUCTS, ServerConnection
from .statements import Connections, is_database, mock_for
from .tables import TableWriter

if TYPE_CHECKING:
    from .memory.connection import MemoryConnection

_AMOUNT = re.compile(r"-?(?:0|[1-9][0-9]*)\.[0-9]+")
_CHANGES = {"INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE"}
_BEFORE_TABLES = ("FROM", "JOIN", "INTO", "UPDATE", "TABLE", ".")
_FUNCTIONS = ("dbexecute", "dblookup", "dblookupall", "cachelookup", "dbload", "dbwrite")
_TABLE = Record({"columns": ListOf(TEXT), "rows": as_rows(ListOf(MapOf(VALUE)))}, short="rows")
_SERVER = Record(
    {"type": Choice("type of server", list(PRODUCTS)), "variable": TEXT}, required=["type", "variable"]
)
_DATABASE = Record(
    {"sql": VALUE, "tables": MapOf(_TABLE, identity=str.lower), "also": ListOf(TEXT), "server": _SERVER}
)


class DatabaseKeys(Keys):
    given = "databases", "Databases, by their endpoint, source or target.", MapOf(_DATABASE)
    expect: ClassVar = {"databases": MapOf(MapOf(EXPECTED_ROWS))}
    observed = True

    @cached_property
    def _databases(self) -> dict[str, "GivenDatabase"]:
        return {}

    def give(self, name: str, given: Fields, entry: Entry) -> None:
        database, names = (
            GivenDatabase(name, given, self.org.clock.public, self.cleanup),
            [name, *given.get("also", ())],
        )
        for each in names:
            self.org.scope.get(Connections).bind(each, database.connection, self.project.components)
            self._databases[each] = database
        self.offers.append(Offer(entry, lambda reach: reach.without(*names)))
        if not entry.is_shared:
            self.offers.append(Offer(entry, lambda _: mocked_problem(name, self._calls_of(database))))
        for table, line in given.get("tables", Entries()).lines.items():
            place = entry.inner("tables", table, line=line)
            self.offers.append(Offer(place, partial(_table_problem, table, given)))

    def bypassing(self, expected: dict[str, object]) -> Called | None:
        def may_write(call: Called) -> bool:
            statement = call.envelope.get("query") or call.envelope.get("arguments", "")
            is_load = "records" in call.envelope or has_trait(call.name, Trait.WRITES_DATA)
            return is_load or bool(_CHANGES & {each.key for each in _tokens(statement)})

        writes = ([*filter(may_write, self._calls_of(self._databases[name]))] for name in expected)
        return next(filter(None, map(only_mocked, writes)), None)

    def _calls_of(self, database: "GivenDatabase") -> list[Called]:
        """A function's mock isn't told which database is meant."""
        connections = self.org.scope.get(Connections)
        return [
            each
            for each in self.calls
            if connections.get(str(each.envelope.get("endpoint"))) is database.connection
            or ("arguments" in each.envelope and each.name.lower() in _FUNCTIONS)
        ]

    def lacks(self, reach: Reach) -> Iterator[Remedy]:
        """A mock, since the export doesn't say what tables there are."""
        for each in filter(is_database, reach.unmocked):
            if connection_of(each).name not in self.org.scope.get(Connections):
                yield mock_for(each, self.project.components)

    def observe(self, wanted: Entries) -> object:
        for name in named(wanted, "database").keys() - self._databases.keys():
            raise unknown("database in `given`", name, self._databases)
        return {
            name: {
                table: self._databases[name].rows_of(table, rows)
                for table, rows in named(tables, "table").items()
            }
            for name, tables in wanted.items()
        }


class GivenDatabase:
    """`cleanup` undoes what the case did on a real server."""

    def __init__(self, name: str, given: Fields, clock: Clock, cleanup: ExitStack) -> None:
        _check(given)
        self._name, self._clock = name, clock
        self.connection: MemoryConnection | ServerConnection
        if server := given.get("server"):
            with at_line(given.lines["server"]):
                connection = ServerConnection(server["type"], server["variable"])
            self.connection = cleanup.enter_context(closing(connection))
            self._fill_server(connection, given)
        else:
            from .memory import connection as memory

            self.connection = memory.MemoryConnection(name, lambda: clock.now.replace(tzinfo=None))
            self.connection.fill(given)

    def _fill_server(self, connection: ServerConnection, given: Fields) -> None:
        if "sql" in given:
            with at_line(given.lines["sql"], connection.Error):
                connection.set_up(given["sql"])
        with closing(connection.cursor()) as cursor:
            for name, table in given.get("tables", {}).items():
                if "columns" in table or not table.get("rows"):
                    raise CaseError(
                        "On a server, `tables` only adds rows. Make or empty a table in `sql`.",
                        given["tables"].lines[name],
                    )
                writer = self._writer(name, cursor)
                for row in table["rows"]:
                    with at_line(row.line, connection.Error):
                        writer.write(row)
        with at_line(given.line, connection.Error):
            connection.commit()

    def _writer(self, table: str, cursor: Any) -> TableWriter:
        insert = DatabaseWrite(
            self._name,
            endpoint=Endpoint(self._name, "database"),
            function="given",
            role="target",
            action="insert",
            table=table,
            quotes_words=False,
        )
        return TableWriter(Statements(self._name, cursor), insert, ".")

    def rows_of(self, table: str, expected: Sequence[Mapping[Any, object]]) -> list[dict[str, object]]:
        """A number is spelt as it is expected, since 10.5 and 10.50 are the same to a database."""
        if isinstance(self.connection, ServerConnection):
            columns, rows = self._on_server(self.connection, table)
        else:
            columns, rows = self.connection.rows_of(table)
        return [
            {name: self._shown(cell, wanted.get(name)) for name, cell in zip(columns, row, strict=True)}
            for row, wanted in zip(rows, [*expected, *[{}] * len(rows)], strict=False)
        ]

    def _on_server(
        self, connection: ServerConnection, table: str
    ) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
        with closing(connection.cursor()) as cursor:
            try:
                cursor.execute(self._writer(table, cursor).selection)
            except connection.Error as error:
                raise ValueError(f"The table {table!r} can't be read: {error}") from None
            return [column[0] for column in cursor.description], sorted(cursor.fetchall(), key=_order)

    def _shown(self, cell: object, wanted: object) -> object:
        if isinstance(cell, int | float | Decimal) and _number(wanted) == _number(cell):
            return wanted
        zone = self._clock.now.tzinfo or UTC
        field = as_text(cell, zone) if isinstance(cell, date | time) else as_field(cell, zone)
        if isinstance(field, Decimal):
            return float(field) if Decimal(repr(float(field))) == field else format(field, "f")
        return field


def _tokens(texts: object) -> list[Token]:
    return [
        token for each in (texts if isinstance(texts, list) else [texts]) for token in tokenize(str(each))
    ]


def _table_problem(table: str, given: Fields, reach: Reach) -> str | None:
    """Under a misspelt name its rows would make a table of their own, which nothing changes."""
    name = table.rpartition(".")[2].lower()
    tokens = _tokens([given.get("sql", ""), *reach.texts])
    if any(name in (each.value.lower(), each.text.lower()) for each in tokens):
        return None
    used = {each.table.rpartition(".")[2] for each in reach.real(DatabaseWrite)}
    used |= {each.value for before, each in pairwise(tokens) if before.key in _BEFORE_TABLES and each.is_name}
    others = {each.rpartition(".")[2].lower() for each in given["tables"]}
    # A script may add the end of a name, as in "stock_" + $site.
    meant = near_miss(name, (each for each in used if each.lower() not in others and each[-1:] != "_"))
    return f"{reach.nothing} uses the table {table!r}. Did you mean {meant!r}?" if meant else None


def _check(given: Fields) -> None:
    if not isinstance(given.get("sql", ""), str):
        raise CaseError("`sql` is text, or {file: schema.sql}.", given.lines["sql"])
    for row in (row for table in given.get("tables", {}).values() for row in table.get("rows", ())):
        for name, cell in row.items():
            if isinstance(cell, list | dict):
                raise CaseError(f"{name!r} holds a single value. If it is text, put it in quotes.", row.line)


def _number(value: object) -> Decimal | None:
    """Of text, only that of an amount: 0047 isn't 47."""
    if isinstance(value, str):
        return Decimal(value) if _AMOUNT.fullmatch(value) else None
    return (
        Decimal(repr(value) if isinstance(value, float) else value)
        if isinstance(value, int | float | Decimal)
        else None
    )


def _order(row: Sequence[Any]) -> list[tuple[int, Any]]:
    """A server keeps no order of its own."""
    return [
        (2, 0) if c is None else (0, c) if isinstance(c, int | float | Decimal) else (1, str(c)) for c in row
    ]
