"""The mock that sample data gives a Salesforce activity, and the values that an org would refuse."""

from datetime import UTC
from functools import lru_cache
from typing import Any

from ...engine.api import Feed
from ...model.project import BaseProject
from ...services.salesforce.field_types import FieldType, convert, to_text
from ...services.salesforce.ids import is_id
from ..outside.model import ConnectorActivity
from .model import BulkLoad
from .requests import MAX_RECORDS, is_bulk
from .schemas import schemas_in
from .selection import understood

_ACCEPTED = {"success": True, "errors": None}
_REFUSED = {
    "id": None,
    "success": False,
    "errors": [{"statusCode": "FIELD_CUSTOM_VALIDATION_EXCEPTION", "message": "The sample was refused."}],
}
_WANTED: dict[FieldType | None, str] = {
    FieldType.ID: "an id",
    FieldType.BOOLEAN: "true or false",
    FieldType.INTEGER: "a whole number",
    FieldType.NUMBER: "a number",
    FieldType.DATE: "a date, as in 2025-01-31",
    FieldType.DATETIME: "a time, as in 2025-01-31T09:00:00Z",
}


def mock_for(activity: ConnectorActivity) -> Feed:
    feed = Feed("mock", is_outside=True, apostrophe="\\'")
    if activity.query:
        query = understood(activity.query.partition("[")[0]) or understood(activity.query)
        return feed._replace(fields=tuple(map(".".join, query.fields)) if query else ("Id",))
    most = 0 if is_bulk(activity) else MAX_RECORDS
    return feed._replace(fields=("id",), accepted=_ACCEPTED, refused=_REFUSED, most_records=most)


def objection(project: BaseProject, activity: ConnectorActivity, field: str, value: Any) -> str:
    """A bulk load has its own ways to write a date and a null, so only its ids are judged."""
    kind = _types(project, activity.endpoint.full_name, activity.object_name.lower()).get(field.lower())
    if kind is FieldType.ID:
        return "" if is_id(to_text(value)) or value == "#N/A" else _WANTED[kind]
    try:
        if kind and not isinstance(activity, BulkLoad):
            convert(value, kind, UTC)
    except ValueError:
        return _WANTED[kind]
    return ""


@lru_cache(maxsize=64)
def _types(project: BaseProject, org: str, object: str) -> dict[str, FieldType | None]:
    schemas = (each for each in schemas_in([project], org) if each.name.lower() == object)
    return {"id": FieldType.ID} | {
        field.name.lower(): field.type for each in schemas for field in each.fields
    }
