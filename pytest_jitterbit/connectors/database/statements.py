"""Runs SQL on the DB-API connection that a test gave for an endpoint, or on the endpoint's mock."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...engine.document import Document, Record
from ...engine.host import OperationHost
from ...engine.placeholders import fill
from ...errors import UnsupportedError
from ...model.activities import Activity
from ...model.components import Component, Invoke, PythonScript, Script, Step
from ...model.transformation import Transformation
from ...script.variables import variable_key
from ...services.access import OUTSIDE, Mode
from .drivers import Result, Transaction
from .model import DatabaseQuery
from .values import as_field

_SHOWN_SQL = 200
_BLANKS = " \t\r\n"


def read_source(host: OperationHost, activity: DatabaseQuery) -> list[Document]:
    if not activity.sql and _feeds_transformation(host.run.operation.steps, activity):
        # The transformation says what to select, and gets to the database through the origin.
        return [Document([], origin=activity)]
    if not (activity.sql or host.mock_for(activity)):
        raise UnsupportedError(
            f"{activity.name!r} has no SQL, and no transformation after it says what to select. Give it a "
            "query, or a stand-in:\n"
            f'    load_project(..., overrides={{"{activity.full_name}": {{"sql": "SELECT ..."}}}})\n'
            f'    jitterbit.mock("{activity.tag}", return_value=[{{"column": "value"}}])'
        )
    return [Document(Database(host, activity).select(activity.sql), origin=activity)]


def _feeds_transformation(steps: Sequence[Step], source: DatabaseQuery) -> bool:
    """A source that a script reads isn't among the steps."""
    handlers = [step for step in steps if not isinstance(step, Script | PythonScript | Invoke)]
    following = [
        later for step, later in zip(handlers, [*handlers[1:], None], strict=False) if step is source
    ]
    return bool(following) and all(isinstance(step, Transformation) for step in following)


class Database:
    """One operation's use of the database behind an endpoint or one of its activities."""

    def __init__(self, host: OperationHost, component: Component) -> None:
        endpoint = component.endpoint if isinstance(component, Activity) else component
        self._host = host
        self.name = endpoint.name
        self._mock = host.mock_for(component)
        self._connection: Any = host.org.connections.get(self.name)
        # In the scratch of the operation that has a transaction open.
        self._open = ("transaction", id(self._connection))
        if self._mock is None and self._connection is None:
            raise UnsupportedError(
                f"The database {self.name!r} has no connection. Give it one, or answer its SQL yourself:\n"
                f'    jitterbit.connect("{self.name}", sqlite3.connect(":memory:"))\n'
                f'    jitterbit.mock("{component.tag}", return_value=[{{"column": "value"}}])'
            )

    def filled(self, sql: str) -> str:
        """Brackets also quote names in SQL, so those that name no variable stay."""
        variables = self._host.variables

        def keep(name: str, default: str | None) -> str | None:
            key = variable_key(name)
            known = default is not None or key in variables or key in variables.unavailable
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
            return _from_mock(self._mock, sql, limit)
        owner = next((each for each in (host, *host.chain.stack) if self._open in each.scratch), None)
        if owner is None and not in_transaction:
            return self._commit_at_once(sql, limit)
        if owner is None:
            owner = host
            host.scratch[self._open] = Transaction(self.name, self._connection, lasting=True)
            host.finish_hooks.append(self.end_transaction)
        result: Result = owner.scratch[self._open].execute(sql, limit)
        if owner is not host and not result.columns:
            raise UnsupportedError(
                f"{owner.run.name!r} has a transaction open on {self.name!r}, and one connection can't keep "
                "another operation's changes out of it. Mock the database, or this operation."
            )
        return result

    def end_transaction(self, commit: bool) -> None:
        if self._open in self._host.scratch:
            self._host.gate.access(OUTSIDE, Mode.WRITE, "ended", f"a transaction on {self.name!r}")
            self._host.scratch.pop(self._open).end(commit)

    def _commit_at_once(self, sql: str, limit: int | None) -> Result:
        transaction, result = Transaction(self.name, self._connection, lasting=False), None
        try:
            result = transaction.execute(sql, limit)
        finally:
            transaction.end(commit=result is not None)
        return result


def _from_mock(mock: Callable[[str], Any], sql: str, limit: int | None) -> Result:
    answer = mock(sql)
    if answer is None or isinstance(answer, int):
        return Result((), (), answer or 0)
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
