"""Salesforce, NetSuite and web service calls, which run through mocks."""

from collections.abc import Mapping

from ...model.activities import ConnectorActivity, Endpoint
from .entities import Entity, long_text

_ADAPTERS = {"Salesforce": "salesforce", "NetSuite": "netsuite", "WebService": "soap"}


def adapter_of(entity: Entity) -> str:
    """Empty unless the entity belongs to one of these connectors."""
    if entity.type == "WebServiceCall" and entity.settings().flag("salesforce_wizard_object"):
        return "salesforce"
    return next((adapter for prefix, adapter in _ADAPTERS.items() if entity.type.startswith(prefix)), "")


def is_endpoint(entity: Entity) -> bool:
    return entity.type in ("SalesforceConnector", "NetSuiteEndpoint")


def read_endpoint(entity: Entity) -> Endpoint:
    return Endpoint(**entity.identity, adapter=adapter_of(entity))


def read_call(entity: Entity, endpoints: Mapping[str, Endpoint]) -> ConnectorActivity:
    settings, adapter = entity.settings(), adapter_of(entity)
    endpoint = endpoints.get(settings.text("connector_id") or settings.text("endpoint_id"))
    return ConnectorActivity(
        **entity.identity,
        endpoint=endpoint or Endpoint(entity.name, adapter),
        function=settings.text("operation") or entity.type.lower().removeprefix(adapter),
        role="source" if entity.type == "SalesforceQuery" else "call",
        query=long_text(entity.element, "query_string"),
    )
