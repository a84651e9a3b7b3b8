"""Salesforce, NetSuite and web service calls, which run through mocks."""

from collections.abc import Mapping
from typing import Any

from ...connectors.outside.model import ConnectorActivity
from ...connectors.salesforce.model import BulkLoad, BulkQuery, SalesforceWrite
from ...model.activities import Endpoint
from ..settings import Settings
from .entities import Entity, long_text

_ADAPTERS = {"Salesforce": "salesforce", "NetSuite": "netsuite", "WebService": "soap"}
_FAILURE_EMAIL = "target_records_email.failure"


def adapter_of(entity: Entity) -> str:
    """Empty unless the entity belongs to one of these connectors."""
    if entity.type == "WebServiceCall" and entity.settings.flag("salesforce_wizard_object"):
        return "salesforce"
    return next((adapter for prefix, adapter in _ADAPTERS.items() if entity.type.startswith(prefix)), "")


def is_endpoint(entity: Entity) -> bool:
    return entity.type in ("SalesforceConnector", "NetSuiteEndpoint")


def read_endpoint(entity: Entity) -> Endpoint:
    return Endpoint(**entity.identity, adapter=adapter_of(entity))


def read_call(
    entity: Entity, endpoints: Mapping[str, Endpoint], operation: Entity | None
) -> ConnectorActivity:
    """`operation` is the one that a wizard made for this call."""
    settings, adapter = entity.settings, adapter_of(entity)
    endpoint = endpoints.get(settings.text("connector_id") or settings.text("endpoint_id"))
    is_bulk = entity.type == "SalesforceBulkLoad"
    function = settings.text("action").lower() if is_bulk else settings.text("operation")
    function = function or entity.type.lower().removeprefix(adapter)
    options: dict[str, Any] = {"endpoint": endpoint or Endpoint(entity.name, adapter), "function": function}
    options |= entity.identity
    if adapter != "salesforce" or entity.type == "WebServiceCall":
        return ConnectorActivity(**options, role="call")
    if function == "query":
        query = long_text(entity.element, "query_string") or settings.text("query_string")
        return (BulkQuery if is_bulk else ConnectorActivity)(**options, role="source", query=query)
    has_header = is_bulk or settings.flag("source_file_has_header")
    options["skipped_lines"] = has_header + max(settings.number("start_at_row") - 1, 0)
    options["failure_email"] = _failure_email(operation.settings) if operation else ""
    if is_bulk:
        options["columns"] = _columns(settings)
    if settings.problem and operation:
        # A mock always stands in for the call, so only its operation can stop the run.
        operation.settings.refuse(f"{entity.name!r} can't be read: {settings.problem}")
    return (BulkLoad if is_bulk else SalesforceWrite)(**options, role="call")


def _failure_email(options: Settings) -> str:
    if any(key.startswith("target_records") and key != _FAILURE_EMAIL for key in options):
        options.refuse("a wizard's success and failure files, and its e-mail on success, aren't simulated")
    email_id = options.text(_FAILURE_EMAIL)
    return email_id and f"m.{email_id}"


def _columns(settings: Settings) -> tuple[tuple[int, str], ...]:
    """A field is stored as its name and its traits, joined by ampersands."""
    positions = settings.text("source_column_indices").split(",")
    names = [field.partition("&")[0] for field in settings.text("target_fields").split("|")]
    if len(positions) != len(names) or not all(names) or not all(map(str.isdecimal, positions)):
        settings.refuse("the columns of its bulk load don't match their fields")
        return ()
    return tuple(zip(map(int, positions), names, strict=True))
