"""What the platform does around a Salesforce call: record counts, bulk files and reports of refusals."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

from ...engine.api import Host
from ...engine.document import Document, Record
from ...engine.encodings import read_text
from ...engine.placeholders import fill
from ...errors import UnsupportedError, override_of
from ...formats.csv import CsvReader, split_lines
from ...formats.sql import select_list
from ...formats.wire import wire_text
from ...model.activities import Activity
from ...model.transformation import QUERY_RESULT, Delimited, Field, Message
from ...transform.documents.delimited import write_rows
from ...transform.documents.readers import Reader
from ...transform.mapping.source import Source
from ..email import Email, send_notification
from ..outside.model import ConnectorActivity
from .model import BulkLoad, BulkQuery, SalesforceWrite
from .selection import field_of, understood


def after_query(host: Host, activity: ConnectorActivity, documents: list[Document]) -> list[Document]:
    if isinstance(activity, BulkQuery):
        documents = [_as_file(host, activity, each) for each in documents]
        count = sum(max(len(_cells(host, each)) - 1, 0) for each in documents)
    elif not _can_be_counted(activity, documents):
        return documents
    else:
        count = sum(len(_records(host, each, QUERY_RESULT + "records.")) for each in documents)
    host.variables["jitterbit.sfdc.query.record_count"] = count
    return documents


def after_write(host: Host, activity: ConnectorActivity, replies: list[Document]) -> None:
    if not _can_be_counted(activity, replies):
        return
    results = _results(host, replies)
    refused = sum(map(_is_refusal, results))
    host.variables["jitterbit.sfdc.success_record_count"] = len(results) - refused
    host.variables["jitterbit.sfdc.failure_record_count"] = refused
    if isinstance(activity, BulkLoad):
        log_refusals(host, replies)
    if refused and isinstance(activity, SalesforceWrite) and activity.failure_email:
        # Its text may use variables that the response's transformation sets.
        host.at_end(lambda _: _send_failure_email(host, activity, replies))


def _can_be_counted(activity: ConnectorActivity, replies: list[Document]) -> bool:
    """The raw reply to a `connector` activity may be any text."""
    return not activity.built or all(isinstance(reply.content, list) for reply in replies)


def log_refusals(host: Host, replies: list[Document]) -> None:
    for number, result in enumerate(_results(host, replies), 1):
        if _is_refusal(result):
            host.warn(f"Salesforce refused record {number}: {_reasons(result)}")


def _results(host: Host, replies: list[Document]) -> list[Record]:
    """Salesforce gives one for each record of a write."""
    results = []
    for reply in replies:
        verb = cast(Activity, reply.origin).function.replace("insert", "create")
        results += _records(host, reply, f"root$transaction.response$body${verb}Response$result.")
    return results


def _records(host: Host, reply: Document, path: str) -> list[Record]:
    """A mock gives records, or the raw reply that holds them at `path`."""
    if isinstance(reply.content, list) or not reply.content:
        return reply.content or []
    (data,) = Reader(host, reply, [], trim=True, keep_elements=False).read(Message(records=path))
    return [each for each in Source(data).node(path).below() if isinstance(each, dict)]


def _is_refusal(result: Record) -> bool:
    return wire_text(result.get("success", not result.get("errors"))).lower() in ("false", "0")


def _reasons(result: Record) -> str:
    errors = result.get("errors") or "No reason was given."
    return "; ".join(map(_reason, errors if isinstance(errors, list | tuple) else [errors]))


def _reason(error: object) -> str:
    if not isinstance(error, Mapping):
        return str(error)
    return ": ".join(str(error[key]) for key in ("statusCode", "message") if error.get(key))


def _send_failure_email(host: Host, activity: SalesforceWrite, replies: list[Document]) -> None:
    emails = host.deployment.project.components.matches(activity.failure_email, "email")
    if not emails:
        raise UnsupportedError(
            f"{activity.name!r} reports refused records in an e-mail that the export doesn't hold. Drop it:",
            remedies=[override_of(activity.full_name, failure_email="")],
        )
    refused = [
        record | {"Error": _reasons(result)}
        for reply in replies
        if reply.request and isinstance(reply.request.content, list)
        for record, result in zip(reply.request.content, _results(host, [reply]), strict=False)
        if _is_refusal(result)
    ]
    names = list({name: None for record in refused for name in record})
    attachment = Document(_csv(names, refused), "failure.csv")
    if problem := send_notification(host, cast(Email, emails[0]), [attachment] if refused else []):
        host.warn(problem)


def _as_file(host: Host, activity: BulkQuery, reply: Document) -> Document:
    if not isinstance(reply.content, list):
        return reply
    soql = fill(activity.query, host.variables)
    if query := understood(soql):
        return replace(reply, content=_csv([".".join(path) for path in query.fields], reply.content))
    if not (selected := select_list(soql)):
        raise UnsupportedError(f"The query of {activity.name!r} selects no fields. Make its mock return CSV.")
    return replace(reply, content=_csv([soql[item.start : item.end] for item in selected], reply.content))


def _csv(names: list[str], records: list[Record]) -> str:
    """Salesforce heads a file with the names of its fields, and quotes every value."""
    rows = [[wire_text(field_of(record, name)) for name in names] for record in records]
    return write_rows(Delimited(tuple(map(Field, names)), always_qualify=True), [names, *rows], "\n")


def as_records(host: Host, activity: BulkLoad, file: Document) -> Document:
    if isinstance(file.content, list):
        return file
    rows = _cells(host, file)
    width = max(position for position, _ in activity.columns) + 1
    if short := next((row for row in rows if len(row) < width), None):
        raise UnsupportedError(
            f"{activity.name!r} reads column {width} of {file.name or 'its source'}, in which a row has only "
            f"{len(short)}. Give the file the columns that the load was designed with."
        )
    return Document([{name: row[position] for position, name in activity.columns} for row in rows], file.name)


def _cells(host: Host, file: Document) -> list[list[str]]:
    options = file.options
    lines = options.kept(split_lines(read_text(host, file).rstrip("\r\n")))
    reader = CsvReader(lines, file.name or "The file", skipped=options.ignore_first)
    return [[text or "" for text in row] for row in reader if row]
