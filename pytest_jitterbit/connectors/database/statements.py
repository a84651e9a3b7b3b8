"""Runs SQL on the DB-API connection that a test gave for an endpoint, or on the endpoint's mock."""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

from ...analysis.fields import fields_read
from ...analysis.flow import taker, takers
from ...engine.api import Host
from ...engine.document import Document, Record
from ...engine.placeholders import UNSET_PLACEHOLDER, fill
from ...engine.state import Lifetime, State
from ...errors import OperationError, Remedy, UnsupportedError, mock_of, override_of, unknown
from ...formats.sql import select_list, tokenize
from ...model.activities import Activity, Endpoint, connection_of
from ...model.catalog import Catalog
from ...model.components import Component, Operation
from ...model.transformation import Transformation
from ...script.variables import variable_key
from ...services.access import OUTSIDE, Mode
from ...trace.events import Called, OperationStarted
from .conversions import as_field
from .drivers import Result, Transaction
from .laxness import keep_to_types
from .model import DatabaseQuery, DatabaseWrite
from .tables import TableWriter

_SHOWN_SQL = 200
_BLANKS = " \t\r\n"

Write = tuple[DatabaseWrite, list[Record]]


class Connections(State, dict[str, Any]):
    """The test's DB-API connections, by the name of an endpoint."""

    lifetime = Lifetime.ORGANIZATION

    def bind(self, name: str, connection: Any, components: Iterable[Component]) -> None:
        """`name` is that of an endpoint, or of one of its activities."""
        if not hasattr(connection, "cursor"):
            raise TypeError(f"connect() takes a DB-API connection, not a {type(connection).__name__}.")
        databases = [(each, connection_of(each)) for each in components if is_database(each)]
        found = [endpoint for each, endpoint in databases if name in (each.name, each.tag, endpoint.name)]
        if not found:
            raise unknown("database endpoint", name, [endpoint.name for _, endpoint in databases])
        self.update({endpoint.name: connection for endpoint in found})


class OpenTransactions(State, dict[int, tuple[OperationStarted, Transaction]]):
    """By the id of a connection: the operation that has a transaction open on it, and that transaction."""

    lifetime = Lifetime.CHAIN


def is_database(component: Component) -> bool:
    return isinstance(component, DatabaseQuery | DatabaseWrite) or (
        isinstance(component, Endpoint) and component.adapter == "database"
    )


def envelope_of(component: Component) -> dict[str, object]:
    endpoint = connection_of(component).name
    if not isinstance(component, DatabaseWrite):
        return {"endpoint": endpoint, "action": "query" if isinstance(component, Activity) else "execute"}
    if not component.table:
        return {"endpoint": endpoint}
    keys = {} if component.action == "insert" else {"keys": list(component.keys)}
    return {"endpoint": endpoint, "action": component.action, "table": component.table, **keys}


def read_source(host: Host, activity: DatabaseQuery) -> list[Document]:
    if not activity.sql and _feeds_transformation(host.run.operation, activity):
        # The transformation says what to select, and gets to the database through the origin.
        return [Document([], origin=activity)]
    if not (activity.sql or host.mock_for(activity)):
        raise UnsupportedError(
            f"{activity.name!r} has no SQL, and no transformation after it says what to select. Give it a "
            "query, or a stand-in:",
            remedies=[override_of(activity.full_name, sql="SELECT ..."), mock_for(activity, _catalog(host))],
        )
    return [Document(Database(host, activity).select(activity.sql), origin=activity)]


def _catalog(host: Host) -> Catalog:
    return host.deployment.project.components


def mock_for(component: Component, catalog: Catalog) -> Remedy:
    """A query's mock answers with the columns that it selects, or else those that its one reader takes."""
    names = [each.name for each in select_list(component.sql)] if isinstance(component, DatabaseQuery) else []
    if "*" in names or not names:
        steps = [each.operation.steps[at] for each in catalog.places(component) for at in takers(*each)]
        read = [fields_read(each) for each in steps if isinstance(each, Transformation) and not steps[1:]]
        paths = (path for each in read for path in (*each.names, *each.paths))
        names = [re.split(r"[$.#]", path.rstrip("$.#"))[-1] for path in paths]
    row = {name: "value" for name in names if name}
    return mock_of(
        catalog.name_of(component), returns=[row] if row and isinstance(component, DatabaseQuery) else []
    )


def _feeds_transformation(operation: Operation, source: DatabaseQuery) -> bool:
    """A source that a script reads isn't among the steps."""
    following = [taker(operation, at) for at, step in enumerate(operation.steps) if step is source]
    return bool(following) and all(at and isinstance(operation.steps[at], Transformation) for at in following)


class Database:
    """One operation's use of the database behind an endpoint or one of its activities."""

    def __init__(self, host: Host, component: Component) -> None:
        self._host = host
        self.name = connection_of(component).name
        # SQL goes to a target's endpoint, and not to its table.
        self._sql_goes_to = component if isinstance(component, DatabaseQuery) else connection_of(component)
        self._mock = host.stand_in(component)
        self._connection: Any = host.state(Connections).get(self.name)
        self._open = host.state(OpenTransactions)
        if self._mock is None and self._connection is None:
            python = f'jitterbit.connect("{self.name}", sqlite3.connect(":memory:"))'
            connection = Remedy("databases", self.name, {"tables": {"table": [{"column": "value"}]}}, python)
            raise UnsupportedError(
                f"The database {self.name!r} has no connection. Give it one, or answer its SQL yourself:",
                remedies=[connection, mock_for(component, _catalog(host))],
            )

    def filled(self, sql: str) -> str:
        """Brackets also quote names in SQL, so those that name no variable stay."""
        variables = self._host.variables
        if "[" in sql:
            self._host.could_arise(UNSET_PLACEHOLDER)

        def keep(name: str, default: str | None) -> str | None:
            key = variable_key(name)
            known = default is not None or key in variables or key in variables.unavailable
            if not known and _is_a_value(name, sql):
                self._host.hazard(
                    UNSET_PLACEHOLDER,
                    f"[{name}] in the SQL for {self.name!r} has no value, so it was sent as it is. "
                    f"Set ${name} earlier in the chain, or give a default, as in [{name}{{default}}].",
                )
            return None if known else f"[{name}]"

        return fill(sql, variables, keep)

    def select(self, sql: str) -> list[Record]:
        columns, rows, _ = self.execute(self.filled(sql))
        if rows and not columns:
            raise UnsupportedError(
                f"{self.name!r} is a source, so its mock must name the columns: return dicts."
            )
        zone, blanks = self._host.zone, _BLANKS if self._host.system.flag("source.db.trim") else ""
        return [
            {
                column: cell.strip(blanks) if type(cell) is str else as_field(cell, zone)
                for column, cell in zip(columns, row, strict=True)
            }
            for row in rows
        ]

    def execute(self, sql: str, limit: int | None = None, in_transaction: bool = False) -> Result:
        host = self._host
        host.gate.access(OUTSIDE, Mode.WRITE, "ran", f"{sql[:_SHOWN_SQL]!r} on {self.name!r}")
        if self._mock:
            return _from_mock(self._mock.call(host, self._sql_goes_to, sql), limit)
        self._report(self._sql_goes_to, query=sql)
        keep_to_types(host, self._connection, sql)
        if id(self._connection) not in self._open and not in_transaction:
            with Transaction(self.name, self._connection, lasting=False) as transaction:
                return transaction.execute(sql, limit)
        owner, transaction = self._shared()
        result = transaction.execute(sql, limit)
        if owner is not host.run and not result.columns:
            raise self._entangled(owner, "another operation's")
        return result

    def write(self, batches: list[Write], *, together: bool, in_transaction: bool = False) -> None:
        """The batches are committed `together` or a record at a time, unless they join the functions' own."""
        host = self._host
        host.gate.access(OUTSIDE, Mode.WRITE, "wrote", f"to {batches[0][0].table!r} on {self.name!r}")
        if self._mock:
            for write, records in batches:
                self._mock.call(host, write, records)
            return
        for write, _ in batches:
            keep_to_types(host, self._connection, f"INSERT INTO {write.table}")
        owner, shared = (
            self._shared() if in_transaction else self._open.get(id(self._connection), (None, None))
        )
        if shared and in_transaction and owner is host.run:
            self._send(shared, batches, keep_each=False)
        elif owner and shared and (in_transaction or not shared.has_only_read):
            raise self._entangled(owner, "a target's" if owner is host.run else "another operation's")
        else:
            with Transaction(self.name, self._connection, lasting=together) as transaction:
                self._send(transaction, batches, keep_each=not together)

    def _send(self, transaction: Transaction, batches: list[Write], keep_each: bool) -> None:
        delimiter = self._host.system.text("target.db.schema_name_delimiter")
        for write, records in batches:
            self._report(write, records=records)
        number = 0
        try:
            with transaction.statements() as statements:
                for write, records in batches:
                    writer = TableWriter(statements, write, delimiter)
                    for record in records:
                        number += 1
                        writer.write(record)
                        if keep_each:
                            transaction.keep()
        except OperationError as error:
            raise OperationError(f"Record {number:,} wasn't written. {error.message}") from None

    def _report(self, component: Component, **data: object) -> None:
        self._host.record(Called(self._host.run, component.name, envelope_of(component) | data))

    def _shared(self) -> tuple[OperationStarted, Transaction]:
        """The transaction of the database functions, which lasts until its operation ends."""
        if id(self._connection) not in self._open:
            transaction = Transaction(self.name, self._connection, lasting=True)
            self._open[id(self._connection)] = self._host.run, transaction
            self._host.at_end(self.end_transaction)
        return self._open[id(self._connection)]

    def _entangled(self, owner: OperationStarted, whose: str) -> UnsupportedError:
        return UnsupportedError(
            f"{owner.name!r} has a transaction open on {self.name!r}, and one connection can't keep "
            f"{whose} changes out of it. Mock the database, or this operation."
        )

    def end_transaction(self, commit: bool) -> None:
        owner, transaction = self._open.get(id(self._connection), (None, None))
        if transaction and owner is self._host.run:
            self._host.gate.access(OUTSIDE, Mode.WRITE, "ended", f"a transaction on {self.name!r}")
            del self._open[id(self._connection)]
            transaction.end(commit)


def _is_a_value(name: str, sql: str) -> bool:
    """Whether it is all that a string holds, and so is neither a column nor part of a LIKE pattern."""
    return any(
        token.kind == "string" and token.value == f"[{name}]" and before.key != "LIKE"
        for before, token in pairwise(tokenize(sql))
    )


def _from_mock(answer: object, limit: int | None) -> Result:
    if answer is None or isinstance(answer, int):
        return Result(affected=answer or 0)
    if isinstance(answer, list | tuple):
        if all(isinstance(row, Mapping) for row in answer):
            columns = list({name: None for row in answer for name in row})
            return Result(columns, [[row.get(name) for name in columns] for row in answer[:limit]])
        if all(isinstance(row, list | tuple) for row in answer):
            return Result((), answer[:limit])
    raise UnsupportedError(
        "A database's mock must return a list of rows, all dicts or all sequences, or the number of rows "
        f"changed. It returned {answer!r:.80}."
    )
