"""What a call tells Salesforce."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...engine.api import Host
from ...engine.document import Document, Record
from ...engine.placeholders import fill
from ...errors import SoapFault, UnsupportedError
from ...script.values import to_bool
from ..outside.faults import noted
from ..outside.model import ConnectorActivity
from .model import BulkLoad, BulkQuery, SalesforceQuery, SalesforceWrite, action_of
from .selection import understood

MAX_RECORDS = 200
# These have an entry of their own in an envelope, or are a secret.
_NOT_HEADERS = ("allOrNone", "externalIDFieldName", "sessionId")


def envelope(host: Host, activity: ConnectorActivity, request: Document | None) -> dict[str, Any]:
    """All but the records, and the options that are off. What a wizard maps wins over what it stores."""
    action, mapped = action_of(activity), request.beside if request else {}
    soql = fill(activity.query, host.variables)
    query = understood(soql) if soql else None
    facts: dict[str, Any] = {
        "endpoint": activity.endpoint.full_name,
        "action": action,
        "object": query.object if query else activity.object_name,
        "query": soql,
        "bulk": isinstance(activity, BulkLoad | BulkQuery),
    }
    if isinstance(activity, SalesforceQuery):
        facts["include_deleted"] = activity.include_deleted
    if isinstance(activity, SalesforceWrite):
        if action == "upsert":
            facts["external_id"] = mapped.get("externalIDFieldName", activity.external_id)
            if facts["external_id"] != activity.external_id:
                facts["stored_external_id"] = activity.external_id
        facts["all_or_none"] = to_bool(mapped.get("allOrNone", activity.all_or_none))
        facts["fields_to_null"] = action in ("update", "upsert") and _clears_nulls(host, activity)
        facts["headers"] = {name: each for name, each in mapped.items() if each and name not in _NOT_HEADERS}
    return {name: fact for name, fact in facts.items() if fact}


def _clears_nulls(host: Host, activity: SalesforceWrite) -> bool:
    by_default = not isinstance(activity, BulkLoad) and host.system.flag("sfdc.auto_fieldstonull")
    return by_default or activity.insert_null_values


def is_bulk(activity: ConnectorActivity) -> bool:
    return isinstance(activity, BulkLoad) or "bulk" in activity.function


def as_request(host: Host, activity: ConnectorActivity, document: Document) -> Document:
    """One call's data, checked against the limit. A Python step's records arrive as JSON."""
    records: Any = document.content
    if isinstance(activity, SalesforceWrite) and isinstance(records, str):
        with suppress(ValueError):
            records = json.loads(records)
        records = [records] if isinstance(records, dict) else records
    if not isinstance(records, list):
        return document
    if len(records) > MAX_RECORDS and not is_bulk(activity):
        reason = (
            f"{activity.name!r} sent {len(records):,} records in one call, and Salesforce takes "
            f"{MAX_RECORDS}. Turn on the operation's chunking, with a size of {MAX_RECORDS} or less."
        )
        raise noted(host, SoapFault("EXCEEDED_ID_LIMIT", reason))
    if records and isinstance(records[0], dict) and list in map(type, records[0].values()):
        records = [_with_single_parents(activity, record) for record in records]
    return replace(document, content=records)


def _with_single_parents(activity: ConnectorActivity, record: Record) -> Record:
    """A wizard draws a lookup as a repeating node, but a record has one such parent."""
    single = dict(record)
    for name, value in record.items():
        if isinstance(activity, SalesforceWrite) and isinstance(value, list) and name != "fieldsToNull":
            if len(value) > 1:
                raise UnsupportedError(
                    f"A record for {activity.name!r} has {len(value)} values for {name}, and it isn't known "
                    "which the platform would send. Map one."
                )
            if value and isinstance(value[0], Mapping):
                single[name] = value[0]
            elif not value:
                del single[name]
    return single
