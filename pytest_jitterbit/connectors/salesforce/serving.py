"""Lets an org answer an activity."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from ...engine.document import Document, Record
from ...errors import SoapFault, UnsupportedError
from ...script.notations.zones import zone
from ...services.salesforce import FieldType, OrgApi, parse_query, to_text
from ..outside.model import ConnectorActivity
from .model import BulkLoad

_PLAIN = frozenset((str, int, float, bool, type(None)))
_BULK_NULL = "#N/A"
_JAVA_DATES = {"yyyy": "%Y", "yy": "%y", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d", "HH": "%H", "H": "%H"}
_JAVA_DATES |= {"hh": "%I", "h": "%I", "mm": "%M", "ss": "%S", "SSS": "%f", "a": "%p", "Z": "%z"}


def answer_query(org: OrgApi, activity: ConnectorActivity, facts: Mapping[str, Any]) -> list[Record] | str:
    soql = facts.get("query", "")
    result = org.query(soql)
    if facts.get("include_deleted") and org.store.deleted:
        raise UnsupportedError(
            f"{activity.name!r} asks for deleted records too, which the org doesn't keep. Mock the activity."
        )
    query = parse_query(soql)
    if facts.get("bulk") and (query.is_count or query.children):
        raise UnsupportedError(
            f"{activity.name!r} is a bulk query, which can't give a count or child records. Mock it."
        )
    if query.is_count:
        return f"<queryResponse><result><done>true</done><size>{result.size}</size></result></queryResponse>"
    return as_sent(result.records)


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
    org: OrgApi, activity: ConnectorActivity, facts: Mapping[str, Any], request: Document
) -> list[Record]:
    records, object, action = request.content, facts["object"], facts["action"]
    if not isinstance(records, list) or not (
        action == "delete" or all(isinstance(each, dict) for each in records)
    ):
        raise UnsupportedError(
            f'{activity.name!r} takes records. Put a transformation with target="records" before it.'
        )
    if isinstance(activity, BulkLoad):
        records = [_from_file(org, activity, record) for record in records]
    all_or_none, clear_nulls = "all_or_none" in facts, "fields_to_null" in facts
    if action == "insert":
        results = org.insert(object, records, all_or_none=all_or_none)
    elif action == "update":
        results = org.update(object, records, clear_nulls=clear_nulls, all_or_none=all_or_none)
    elif action == "delete":
        results = org.delete(object, map(_id_in, records), all_or_none=all_or_none)
    elif key := facts.get("external_id"):
        results = org.upsert(object, key, records, clear_nulls=clear_nulls, all_or_none=all_or_none)
    else:
        raise SoapFault("MISSING_ARGUMENT", f"{activity.name!r} names no external id field.")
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
