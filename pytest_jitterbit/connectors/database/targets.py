"""A database target, and the `$jitterbit.target.db.*` variables that steer it."""

from dataclasses import replace
from itertools import chain, groupby

from ...engine.api import Host
from ...engine.document import Document, Record
from ...errors import OperationError, UnsupportedError
from ...formats.json import read_json
from ...transform.mapping.progress import ForcedRecord
from .model import DatabaseWrite
from .statements import Database

_SETTING = "target.db."


def write_target(host: Host, target: DatabaseWrite, documents: list[Document]) -> None:
    system, database = host.system, Database(host, target)
    chunks = [_records(host, target, document) for document in documents]
    target = replace(target, table=database.filled(target.table))
    if sql := system.text(f"{_SETTING}pre_target_sql"):
        database.execute(database.filled(sql))
    if not any(chunks):
        _report_no_data(host, target)
        return
    if not system.flag(f"{_SETTING}commit_chunks"):
        chunks = [list(chain.from_iterable(chunks))]
    keeps_nulls = system.flag(f"{_SETTING}include_null_in_sql_statement")
    for records in filter(None, chunks):
        batches = []
        for forced, group in groupby(records, _forced_action):
            batch = list(group)
            write = replace(target, action=forced) if forced else target
            check_keys(write, batch)
            batches.append((write, [_columns(record, keeps_nulls) for record in batch]))
        database.write(batches, together=system.flag(f"{_SETTING}transaction"))


def _forced_action(record: Record) -> str:
    return record.action if isinstance(record, ForcedRecord) else ""


def _columns(record: Record, keeps_nulls: bool) -> Record:
    if keeps_nulls or None not in record.values():
        return dict(record)
    return {name: value for name, value in record.items() if value is not None}


def _records(host: Host, target: DatabaseWrite, document: Document) -> list[Record]:
    """A Python step's list arrives as JSON."""
    records = document.content
    if not isinstance(records, list) and (text := host.text_of(document)).startswith(("[{", "[]")):
        records = read_json(text, f"The data of {target.name!r}")
    if not (isinstance(records, list) and all(isinstance(record, dict) for record in records)):
        raise UnsupportedError(
            f"The database target {target.name!r} takes records, and was given text. "
            'Put a transformation with target="records" before it.'
        )
    for record in records:
        for name, value in record.items():
            if type(value) is not str and isinstance(value, list | dict):
                raise UnsupportedError(
                    f"{target.name!r} writes to one table, and a record's {name!r} isn't a single value. "
                    "Give each table a transformation and a target of its own."
                )
    return records


def check_keys(write: DatabaseWrite, records: list[Record]) -> None:
    """A key that no record has would match no row, and the update would pass for a success."""
    if write.action == "insert":
        return
    if not write.keys:
        raise UnsupportedError(
            f"{write.name!r} is to {write.action} {write.table!r}, but has no key columns to find a row by."
        )
    for record in records:
        for key in write.keys:
            if key not in record:
                raise UnsupportedError(
                    f"{write.name!r} finds rows by {key!r}, which isn't among the columns of a record: "
                    f"{', '.join(record)}. Map it, or correct the keys."
                )


def _report_no_data(host: Host, target: DatabaseWrite) -> None:
    message = f"No data was generated for the database target {target.name!r}."
    match (action := host.system.text(f"{_SETTING}no_data_action")).lower():
        case "warning":
            host.warn(message)
        case "error":
            raise OperationError(message)
        case other if other != "ok":
            raise UnsupportedError(
                f"$jitterbit.{_SETTING}no_data_action is {action!r}. It must be OK, Warning or Error."
            )
