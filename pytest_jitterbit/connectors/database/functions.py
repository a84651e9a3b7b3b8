"""The database functions."""

from typing import Any

from ...engine.api import Host
from ...engine.state import Lifetime, State
from ...errors import OperationError, ScriptError
from ...formats.csv import CsvReader, split_lines
from ...model.activities import Activity, Endpoint
from ...script.registry import VariableName, builtin, needs_mock, unsupported
from ...script.system_variables import PREFIX
from ...script.values import NamedArray, Value
from ..files.functions import read_file
from .drivers import Result
from .statements import Database
from .values import as_text

_SETTING = "scripting.db."
_INSERT = 2


class CachedLookups(State, dict[tuple[str, str], Value]):
    """The answers of `CacheLookup`, by database and SQL."""

    lifetime = Lifetime.CHAIN


def _connected(host: Host, reference: str) -> Database:
    component = host.find(reference, "")
    endpoint = component.endpoint if isinstance(component, Activity) else component
    if not (isinstance(endpoint, Endpoint) and endpoint.adapter == "database"):
        raise ScriptError(f"{component.full_name!r} isn't a database.")
    return Database(host, component)


def _in_transaction(host: Host) -> bool:
    auto_commit = host.system.flag(f"{_SETTING}auto_commit")
    if auto_commit and host.system.flag(f"{_SETTING}transaction"):
        raise OperationError(
            f"${PREFIX}{_SETTING}transaction needs ${PREFIX}{_SETTING}auto_commit to be false."
        )
    return not auto_commit


def _execute(host: Host, reference: str, sql: str, limit: int | None) -> Result:
    database = _connected(host, reference)
    result = database.execute(database.filled(sql), limit, _in_transaction(host))
    host.system[f"{_SETTING}rows_affected"] = result.affected
    return result


def _row_limit(host: Host) -> int | None:
    limit = host.system.number(f"{_SETTING}max_rows")
    return limit if limit > 0 else None


def _rows(host: Host, result: Result) -> list[Any]:
    texts = ([as_text(cell, host.zone) for cell in row] for row in result.rows)
    return [NamedArray(zip(result.columns, row, strict=True)) if result.columns else row for row in texts]


@builtin(
    "DBExecute",
    refers_to=("",),
    assumed="Rows past the limit are dropped without an error. SQL NULL is null.",
)
def db_execute(host: Host, database: str, sql: str, *outputs: VariableName) -> Value:
    """Runs SQL and gives its rows. With outputs, puts the first row in them and gives 1, or 0 for none."""
    result = _execute(host, database, sql, 1 if outputs else _row_limit(host))
    rows = _rows(host, result)
    if not outputs:
        return rows
    for row in rows:
        host.variables.update(zip(outputs, row, strict=False))
    return len(rows)


@builtin("DBLookup", refers_to=("",))
def db_lookup(host: Host, database: str, sql: str) -> Value:
    """The first field of the first row, or null if there is no row."""
    rows = _execute(host, database, sql, 1).rows
    return as_text(rows[0][0], host.zone) if rows and rows[0] else None


@builtin("DBLookupAll", refers_to=("",), assumed="The row limit of `DBExecute` applies.")
def db_lookup_all(host: Host, database: str, sql: str) -> Value:
    """Every row, as an array of arrays."""
    return _rows(host, _execute(host, database, sql, _row_limit(host)))


@builtin(
    "CacheLookup",
    refers_to=("",),
    assumed="An answer is kept for that database and SQL. An asynchronous call starts with none.",
)
def cache_lookup(host: Host, database: str, sql: str) -> Value:
    """`DBLookup`, remembering the first answer for the rest of the chain."""
    connected = _connected(host, database)
    answers, key = host.state(CachedLookups), (connected.name, connected.filled(sql))
    if key not in answers:
        answers[key] = db_lookup(host, database, sql)
    return answers[key]


@builtin("DBCloseConnection", refers_to=("",))
def db_close_connection(host: Host, database: str) -> None:
    """Commits the open transaction. The test's connection stays open."""
    _connected(host, database).end_transaction(commit=True)


@builtin("DBRollbackTransaction", refers_to=("",))
def db_rollback_transaction(host: Host, database: str) -> None:
    """Rolls back the open transaction."""
    _connected(host, database).end_transaction(commit=False)


@builtin("DBWrite", refers_to=("source", ""), assumed="As `DBLoad`.")
@builtin(
    "DBLoad",
    refers_to=("source", ""),
    assumed="Only mode 2, without date formats, runs. An empty field is NULL.",
)
def db_load(
    host: Host,
    source: str,
    target: str,
    mode: int,
    table: str,
    columns: str,
    key_columns: str = "",
    skip_lines: int = 0,
    date_format: str = "",
    datetime_format: str = "",
) -> None:
    """Inserts the rows of a CSV file into a table."""
    if mode != _INSERT or date_format or datetime_format:
        raise unsupported("DBLoad", "is simulated only in mode 2 (insert), without date formats")
    lines = split_lines(read_file(host, source))[skip_lines:]
    rows = [row for row in CsvReader(lines, "The source of DBLoad", skipped=skip_lines) if row]
    database, in_transaction = _connected(host, target), _in_transaction(host)
    for row in rows:
        # Literals, because drivers don't agree on how parameters are written and a mock receives only SQL.
        values = ", ".join("'" + cell.replace("'", "''") + "'" if cell else "NULL" for cell in row)
        database.execute(f"INSERT INTO {table} ({columns}) VALUES ({values})", None, in_transaction)


@builtin("SetDBInsert", assumed="It does nothing, since database targets aren't simulated.")
def set_db_insert() -> None:
    """Forces the current record to be inserted."""


@builtin("SetDBUpdate", assumed="It does nothing, since database targets aren't simulated.")
def set_db_update() -> None:
    """Forces the current record to be updated."""


needs_mock(
    "CallStoredProcedure",
    "database, name, resultSet, argument...",
    "Calls a stored procedure and gives its return value.",
    refers_to=("",),
    outputs=slice(2, None),
)
