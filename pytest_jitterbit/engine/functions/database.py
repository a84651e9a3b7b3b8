"""The database functions."""

import csv
import io
from typing import Any

from ...errors import OperationError, ScriptError
from ...model.activities import Activity, Endpoint
from ...script.registry import VariableName, builtin, needs_mock, unsupported
from ...script.values import NamedArray, Value, from_python, to_bool, to_int, to_string
from ..databases import Database, Result
from ..execution import Execution
from .files import read_file

_SETTING = "jitterbit.scripting.db."
_MAX_ROWS = 10_000
_INSERT = 2


def _connected(host: Execution, reference: str) -> Database:
    component = host.find(reference, "")
    endpoint = component.endpoint if isinstance(component, Activity) else component
    if not (isinstance(endpoint, Endpoint) and endpoint.adapter == "database"):
        raise ScriptError(f"{component.full_name!r} isn't a database.")
    return Database(host, component)


def _in_transaction(host: Execution) -> bool:
    setting = host.variables[f"{_SETTING}auto_commit"]
    auto_commit = setting is None or to_bool(setting)
    if auto_commit and to_bool(host.variables[f"{_SETTING}transaction"]):
        raise OperationError(f"${_SETTING}transaction needs ${_SETTING}auto_commit to be false.")
    return not auto_commit


def _execute(host: Execution, reference: str, sql: str, limit: int | None) -> Result:
    database = _connected(host, reference)
    return database.execute(database.filled(sql), limit, _in_transaction(host))


def _row_limit(host: Execution) -> int | None:
    setting = host.variables[f"{_SETTING}max_rows"]
    limit = _MAX_ROWS if setting is None else to_int(setting)
    return limit if limit > 0 else None


def _text(host: Execution, cell: Any) -> str | None:
    if cell is None or type(cell) is str:
        return cell
    if isinstance(cell, bytes | bytearray | memoryview):
        return cell.hex()
    # Others, such as a Decimal or a UUID, would lose digits or have no script type.
    return to_string(from_python(cell, host.zone)) if isinstance(cell, bool | float) else str(cell)


def _rows(host: Execution, result: Result) -> list[Any]:
    texts = ([_text(host, cell) for cell in row] for row in result.rows)
    return [NamedArray(zip(result.columns, row, strict=True)) if result.columns else row for row in texts]


@builtin(
    "DBExecute",
    refers_to=("",),
    assumed="Rows past the limit are dropped without an error. SQL NULL is null.",
)
def db_execute(host: Execution, database: str, sql: str, *outputs: VariableName) -> Value:
    """Runs SQL and gives its rows. With outputs, puts the first row in them and gives 1, or 0 for none."""
    result = _execute(host, database, sql, 1 if outputs else _row_limit(host))
    host.variables[f"{_SETTING}rows_affected"] = result.affected
    rows = _rows(host, result)
    if not outputs:
        return rows
    for row in rows:
        host.variables.update(zip(outputs, row, strict=False))
    return len(rows)


@builtin("DBLookup", refers_to=("",))
def db_lookup(host: Execution, database: str, sql: str) -> Value:
    """The first field of the first row, or null if there is no row."""
    rows = _execute(host, database, sql, 1).rows
    return _text(host, rows[0][0]) if rows and rows[0] else None


@builtin("DBLookupAll", refers_to=("",), assumed="The row limit of `DBExecute` applies.")
def db_lookup_all(host: Execution, database: str, sql: str) -> Value:
    """Every row, as an array of arrays."""
    return _rows(host, _execute(host, database, sql, _row_limit(host)))


@builtin(
    "CacheLookup",
    refers_to=("",),
    assumed="The answer is kept, for that database and SQL, until the operation ends.",
)
def cache_lookup(host: Execution, database: str, sql: str) -> Value:
    """`DBLookup`, remembering the first answer."""
    answers: dict[tuple[str, str], Value] = host.scratch.setdefault("CacheLookup", {})
    if (database, sql) not in answers:
        answers[database, sql] = db_lookup(host, database, sql)
    return answers[database, sql]


@builtin("DBCloseConnection", refers_to=("",))
def db_close_connection(host: Execution, database: str) -> None:
    """Commits the open transaction. The test's connection stays open."""
    _connected(host, database).end_transaction(commit=True)


@builtin("DBRollbackTransaction", refers_to=("",))
def db_rollback_transaction(host: Execution, database: str) -> None:
    """Rolls back the open transaction."""
    _connected(host, database).end_transaction(commit=False)


@builtin("DBWrite", refers_to=("source", ""), assumed="As `DBLoad`.")
@builtin(
    "DBLoad",
    refers_to=("source", ""),
    assumed="Only mode 2, without date formats, runs. An empty field is NULL.",
)
def db_load(
    host: Execution,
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
    lines = io.StringIO(read_file(host, source), newline="").readlines()[skip_lines:]
    try:
        rows = [row for row in csv.reader(lines, strict=True) if row]
    except csv.Error as error:
        raise OperationError(f"DBLoad can't read its source: {error}") from None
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
    "CallStoredProcedure(database, name, resultSet, argument...)",
    "Calls a stored procedure and gives its return value.",
)
