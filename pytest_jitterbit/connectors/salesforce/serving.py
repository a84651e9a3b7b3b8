"""Lets an org answer an activity."""

import re
from collections.abc import Iterator, Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from ...engine.api import Host
from ...engine.document import Document, Record
from ...errors import SoapFault, UnsupportedError
from ...script.notations.zones import zone
from ...services.salesforce.api import OrgApi
from ...services.salesforce.field_types import FieldType, to_text
from ...services.salesforce.naming import is_compound
from ...services.salesforce.soql.nodes import Query
from ...services.salesforce.soql.parser import parse_query
from ..outside.model import ConnectorActivity
from .hazards import ORG_DEPENDENT
from .model import BulkLoad
from .orgs import report_doubts

_PLAIN = frozenset((str, int, float, bool, type(None)))
_BULK_NULL = "#N/A"
_JAVA_DATES = {"yyyy": "%Y", "yy": "%y", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d", "HH": "%H", "H": "%H"}
_JAVA_DATES |= {"hh": "%I", "h": "%I", "mm": "%M", "ss": "%S", "SSS": "%f", "a": "%p", "Z": "%z"}


def answer_query(
    host: Host, org: OrgApi, activity: ConnectorActivity, facts: Mapping[str, Any]
) -> list[Record] | str:
    query = parse_query(soql := facts.get("query", ""))
    if facts.get("bulk") and (part := _beyond_bulk(query)):
        raise UnsupportedError(f"{activity.name!r} is a bulk query, which can't give {part}. Mock it.")
    result = org.query(soql, include_deleted="include_deleted" in facts)
    report_doubts(host, org)
    if query.is_count:
        return f"<queryResponse><result><done>true</done><size>{result.size}</size></result></queryResponse>"
    return as_sent(result.records)


def _beyond_bulk(query: Query) -> str:
    if query.is_count or query.children:
        return "a count or child records"
    if query.grouping or query.offset:
        return "aggregates or groups" if query.grouping else "records from an OFFSET"
    return next((f"the compound field {path[-1]}" for path in query.fields if is_compound(path[-1])), "")


def as_sent(records: list[Record]) -> list[Record]:
    """Changes a query's own records in place: dates travel as text."""
    for record in records:
        for name, value in record.items():
            if type(value) in _PLAIN:
                continue
            if isinstance(value, list | dict):
                as_sent(value if isinstance(value, list) else [value])
            elif isinstance(value, date | bytes | Decimal):
                record[name] = to_text(value)
    return records


def answer_write(
    host: Host, org: OrgApi, activity: ConnectorActivity, facts: Mapping[str, Any], request: Document
) -> list[Record]:
    records = request.content
    if not isinstance(records, list) or not (
        facts["action"] == "delete" or all(isinstance(each, dict) for each in records)
    ):
        raise UnsupportedError(
            f'{activity.name!r} takes records. Put a transformation with target="records" before it.'
        )
    if not isinstance(activity, BulkLoad):
        return _write(host, org, activity, facts, records)
    results: list[Record] = []
    for batch in _batches(activity, records):
        earlier = {result["id"] for result in results} - {None}
        saved = _write(host, org, activity, facts, [_from_file(org, activity, row) for row in batch])
        if not activity.is_serial and any(result["id"] in earlier for result in saved):
            host.hazard(
                ORG_DEPENDENT,
                f"Two batches of {activity.name!r} wrote the same record, and the later one won. Salesforce "
                "may run them in any order, or at once. Turn on serial mode, or send each key once.",
            )
        results += saved
    return results


def _batches(load: BulkLoad, rows: list[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    size = 0
    for row in rows:
        length = sum(len(to_text(value)) + 1 for value in row.values())
        if batch and (len(batch) == load.batch_records or 0 < load.batch_characters < size + length):
            yield batch
            batch, size = [], 0
        batch.append(row)
        size += length
    yield batch


def _write(
    host: Host, org: OrgApi, activity: ConnectorActivity, facts: Mapping[str, Any], records: list[Record]
) -> list[Record]:
    object, action, all_or_none = facts["object"], facts["action"], "all_or_none" in facts
    options = {"all_or_none": all_or_none, "trims": "bulk" not in facts}
    clear_nulls = "fields_to_null" in facts
    if action == "insert":
        results = org.insert(object, records, **options)
    elif action == "update":
        results = org.update(object, records, clear_nulls=clear_nulls, **options)
    elif action == "delete":
        hard = activity.function == "hard_delete"
        results = org.delete(object, map(_id_in, records), all_or_none=all_or_none, hard=hard)
    elif key := facts.get("external_id"):
        results = org.upsert(object, key, records, clear_nulls=clear_nulls, **options)
    else:
        raise SoapFault("MISSING_ARGUMENT", f"{activity.name!r} names no external id field.")
    report_doubts(host, org)
    return [result.as_dict() for result in results]


def _id_in(record: Any) -> Any:
    if not isinstance(record, Mapping):
        return record
    return next((value for name, value in record.items() if name.lower() in ("id", "ids")), None)


def _from_file(org: OrgApi, load: BulkLoad, row: Record) -> Record:
    fields = org.store.table(load.object_name).fields
    record: Record = {}
    for name, text in row.items():
        field = fields.get(name.lower())
        if text == _BULK_NULL:
            record.setdefault("fieldsToNull", []).append(name)
        elif text and isinstance(text, str) and field and field.type in (FieldType.DATE, FieldType.DATETIME):
            record[name] = _moment(
                load, text, load.date_format if field.type is FieldType.DATE else load.datetime_format
            )
        else:
            record[name] = text
    return record


def _moment(load: BulkLoad, text: str, java_format: str) -> object:
    """A date in the load's format. Any other text is left for the org to accept or refuse."""

    def directive(match: re.Match[str]) -> str:
        if match[1] is None and match[0] not in _JAVA_DATES:
            raise UnsupportedError(
                f"The date format {java_format!r} of {load.name!r} isn't simulated. Mock the activity."
            )
        return match[1] or _JAVA_DATES[match[0]]

    pattern = re.sub(r"'([^']+)'|([A-Za-z])\2*", directive, java_format)
    try:
        moment = datetime.strptime(text, pattern)
    except ValueError:
        return text
    return moment if moment.tzinfo else moment.replace(tzinfo=zone(load.timezone or "UTC"))
