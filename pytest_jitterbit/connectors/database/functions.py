"""The database functions."""

from typing import Any

from ...engine.api import Host
from ...engine.state import Lifetime, State
from ...errors import OperationError, ScriptError
from ...formats.csv import CsvReader, split_lines
from ...model.activities import Endpoint, connection_of
from ...model.components import Component
from ...script.registry import Trait, VariableName, builtin, needs_mock, unsupported
from ...script.system_variables import PREFIX
from ...script.values import NamedArray, Value
from ...transform.mapping.progress import Transforming
from ..files.functions import read_file
from .conversions import as_text
from .drivers import Result
from .model import DatabaseWrite
from .statements import Database
from .targets import check_keys

_SETTING = "scripting.db."
_MAX_ROWS = f"{_SETTING}max_rows"
_LOAD_MODES = {1: "upsert", 2: "insert", 3: "update"}


class CachedLookups(State, dict[tuple[str, str], Value]):
    """The answers of `CacheLookup`, by database and SQL."""

    lifetime = Lifetime.CHAIN


def _endpoint(component: Component) -> Endpoint:
    endpoint = connection_of(component)
    if not (isinstance(endpoint, Endpoint) and endpoint.adapter == "database"):
        raise ScriptError(f"{component.full_name!r} isn't a database.")
    return endpoint


def _connected(host: Host, reference: str) -> Database:
    _endpoint(component := host.find(reference, ""))
    return Database(host, component)


def _in_transaction(host: Host) -> bool:
    host.system.refuse(f"{_SETTING}search.rowset")
    auto_commit = host.system.flag(f"{_SETTING}auto_commit")
    if auto_commit and host.system.flag(f"{_SETTING}transaction"):
        raise OperationError(
            f"${PREFIX}{_SETTING}transaction needs ${PREFIX}{_SETTING}auto_commit to be false."
        )
    return not auto_commit


def _execute(host: Host, reference: str, sql: str, limit: int | None) -> Result:
    database = _connected(host, reference)
    return database.execute(database.filled(sql), limit, _in_transaction(host))


def _counted(host: Host, result: Result) -> Result:
    host.system[f"{_SETTING}rows_affected"] = result.affected
    return result


def _first_field(host: Host, result: Result) -> Value:
    return as_text(result.rows[0][0], host.zone) if result.rows and result.rows[0] else None


def _rows(host: Host, result: Result) -> list[Any]:
    texts = ([as_text(cell, host.zone) for cell in row] for row in result.rows)
    return [NamedArray(zip(result.columns, row, strict=True)) if result.columns else row for row in texts]


@builtin(
    "DBExecute",
    Trait.CALLS_OUTSIDE,
    refers_to=("",),
    assumed="Rows past the limit are dropped without an error. SQL NULL is null.",
)
def db_execute(host: Host, database: str, sql: str, *outputs: VariableName) -> Value:
    """Runs SQL and gives its rows. With outputs, puts the first row in them and gives 1, or 0 for none."""
    result = _counted(host, _execute(host, database, sql, 1 if outputs else host.system.limit(_MAX_ROWS)))
    rows = _rows(host, result)
    if not outputs:
        return rows
    for row in rows:
        host.variables.update(zip(outputs, row, strict=False))
    return len(rows)


@builtin("DBLookup", Trait.CALLS_OUTSIDE, refers_to=("",))
def db_lookup(host: Host, database: str, sql: str) -> Value:
    """The first field of the first row, or null if there is no row."""
    return _first_field(host, _counted(host, _execute(host, database, sql, 1)))


@builtin("DBLookupAll", Trait.CALLS_OUTSIDE, refers_to=("",), assumed="The row limit of `DBExecute` applies.")
def db_lookup_all(host: Host, database: str, sql: str) -> Value:
    """Every row, as an array of arrays."""
    return _rows(host, _execute(host, database, sql, host.system.limit(_MAX_ROWS)))


@builtin(
    "CacheLookup",
    Trait.CALLS_OUTSIDE,
    refers_to=("",),
    assumed="An answer is kept for that database and SQL. An asynchronous call starts with none.",
)
def cache_lookup(host: Host, database: str, sql: str) -> Value:
    """`DBLookup`, remembering the first answer for the rest of the chain."""
    connected = _connected(host, database)
    answers, key = host.state(CachedLookups), (connected.name, connected.filled(sql))
    if key not in answers:
        answers[key] = _first_field(host, _execute(host, database, sql, 1))
    return answers[key]


@builtin("DBCloseConnection", refers_to=("",))
def db_close_connection(host: Host, database: str) -> None:
    """Commits the open transaction. The test's connection stays open."""
    _connected(host, database).end_transaction(commit=True)


@builtin("DBRollbackTransaction", refers_to=("",))
def db_rollback_transaction(host: Host, database: str) -> None:
    """Rolls back the open transaction."""
    _connected(host, database).end_transaction(commit=False)


@builtin(
    "DBWrite",
    Trait.CALLS_OUTSIDE | Trait.READS_DATA | Trait.WRITES_DATA,
    refers_to=("source", ""),
    assumed="As `DBLoad`.",
)
@builtin(
    "DBLoad",
    Trait.CALLS_OUTSIDE | Trait.READS_DATA | Trait.WRITES_DATA,
    refers_to=("source", ""),
    assumed="Mode 1 upserts and mode 3 updates. An empty field is NULL. A date format stops the test.",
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
    """Writes the rows of a CSV file to a table. Mode 2 inserts them."""
    if mode not in _LOAD_MODES:
        raise unsupported("DBLoad", f"has the modes 1 (upsert), 2 (insert) and 3 (update), and not {mode}")
    if date_format or datetime_format:
        raise unsupported("DBLoad", "isn't simulated with date formats")
    component, names = host.find(target, ""), _names(columns)
    spellings = {name.lower(): name for name in names}
    write = DatabaseWrite(
        component.name,
        endpoint=_endpoint(component),
        function="DBLoad",
        role="target",
        action=_LOAD_MODES[mode],
        table=table,
        keys=tuple(spellings.get(key.lower(), key) for key in _names(key_columns)),
        quotes_words=False,
    )
    if not (table.strip(". ") and names and len(spellings) == len(names)):
        raise OperationError("DBLoad needs a table, and the name of each column once.")
    check_keys(write, [dict.fromkeys(names)])
    lines = split_lines(read_file(host, source))[skip_lines:]
    rows, records = CsvReader(lines, "The source of DBLoad", skipped=skip_lines), []
    for number, row in enumerate(filter(None, rows), 1):
        if len(row) != len(names):
            raise OperationError(f"DBLoad names {len(names)} columns, and record {number:,} has {len(row)}.")
        records.append({name: cell or None for name, cell in zip(names, row, strict=True)})
    database, in_transaction = Database(host, component), _in_transaction(host)
    if records:
        database.write([(write, records)], together=False, in_transaction=in_transaction)


def _names(listed: str) -> list[str]:
    return [name.strip() for name in listed.split(",") if name.strip()]


def _force(host: Host, action: str) -> None:
    if progress := host.state(Transforming).progress:
        progress.loop.forced = action


@builtin("SetDBInsert", assumed="It has no effect unless the transformation feeds a database target.")
def set_db_insert(host: Host) -> None:
    """Forces the current record to be inserted."""
    _force(host, "insert")


@builtin("SetDBUpdate", assumed="As `SetDBInsert`.")
def set_db_update(host: Host) -> None:
    """Forces the current record to be updated."""
    _force(host, "update")


needs_mock(
    "CallStoredProcedure",
    "database, name, resultSet, argument...",
    "Calls a stored procedure and gives its return value.",
    refers_to=("",),
    outputs=slice(2, None),
)
