"""NetSuite, web services, and any activity in an export that no other connector reads."""

from typing import Any

from ...exports.design_studio.entities import Entity
from ...exports.design_studio.reader import EntityReader, source_or_target
from ...exports.integration_studio.forms import NO_EFFECT
from ...exports.integration_studio.reader import ActivityForm, FormReader
from ...model.activities import Activity, Endpoint
from ...model.components import Component
from .model import ConnectorActivity

_ENDPOINTS = ("SalesforceConnector", "NetSuiteEndpoint")


class DesignStudio(EntityReader):
    """NetSuite and web service calls, and the sources and targets that are left."""

    no_effect = {
        " ".join(_ENDPOINTS): {
            "No connection is made, so nothing logs in.": (
                "account api_version applicationid authtype consumer* customercenterrole email host "
                "password sandbox security_token server_host signalgo ssomapped status token* user user_name "
                "verification wsdldownloadurl"
            ),
            "A mock answers for the server.": "calltimeout maxretry retryinterval retryonconcurrentexception",
        },
        "NetSuite*": {
            "Its transformations hold the same structures.": "*_xsd_filename *_xsd_root object_name"
        },
        "WebServiceCall": {
            "It describes the SOAP exchange, which a mock takes the place of.": (
                "binding maxsize_uiunit operation_* othernamespaces port service sfdc_partner_wsdl soap* "
                "targetnamespace webservice_url wsdl_*"
            ),
        },
    }

    def read(self, entity: Entity) -> Component | None:
        if entity.location:
            return source_or_target(ConnectorActivity, entity, entity.location)
        if entity.type == "NetSuiteEndpoint":
            return Endpoint(**entity.identity, adapter="netsuite")
        for prefix, adapter in (("NetSuite", "netsuite"), ("WebService", "soap")):
            if entity.type.startswith(prefix):
                return ConnectorActivity(**call_options(self, entity, adapter), role="call")
        return None

    def exchanges_batches(self, entity: Entity) -> bool:
        return entity.type.startswith("NetSuite")


class IntegrationStudio(FormReader):
    """NetSuite, and the activities whose forms aren't known."""

    payload = "batches"
    endpoints = {
        "netsuite": {
            NO_EFFECT: (
                "Account, Wsdl Download Url, Consumer Key, Consumer Secret, Token Key, Token Secret, "
                "Signature Algorithm, Call Time Out, Retry on Recoverable Exception, "
                "Maximum Number of Retries, Retry Interval"
            )
        },
    }

    def read_activity(self, form: ActivityForm) -> Activity:
        if form.adapter in self.endpoints:
            # Only the system behind the mock acts on it.
            form.read({NO_EFFECT: "Select an Object"})
        return form.activity(ConnectorActivity, form.role, seen=form.adapter in self.endpoints, strict=False)


def call_options(reader: EntityReader, call: Entity, adapter: str) -> dict[str, Any]:
    """The arguments that the activity of any Design Studio call takes, other than its role."""
    settings = call.settings
    stored = reader.entities.get(settings.text("connector_id") or settings.text("endpoint_id"))
    endpoint = reader.component(stored.id) if stored and stored.type in _ENDPOINTS else None
    is_bulk = call.type.endswith("BulkLoad")
    function = settings.text("action").lower() if is_bulk else settings.text("operation")
    return {
        **call.identity,
        "endpoint": endpoint or Endpoint(call.name, adapter),
        "function": function or call.type.lower().removeprefix(adapter),
    }
