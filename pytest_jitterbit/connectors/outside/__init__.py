"""NetSuite, SOAP and the other systems that only a mock can stand in for."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, ClassVar

from ...engine.api import Connector, Endpoints, Host, Intent, Need, SettingEdit
from ...engine.document import Document, as_documents
from ...engine.placeholders import fill_setting
from ...errors import OperationError, SimulationError
from ...model.components import Component
from ..queries import query_edits, tables_in
from ..replies import call_mocked_server
from .faults import WEB_SERVICE, raising_faults
from .model import ConnectorActivity, ConnectorEndpoint

_NEVER_RETRIED = (400, 403)
_VERBS: dict[str, Any] = {
    **dict.fromkeys(("get", "query", "search", "read", "find", "list", "login"), "reads"),
    **dict.fromkeys(("insert", "create", "add", "post"), "adds"),
    **dict.fromkeys(("update", "upsert", "merge", "patch", "put"), "changes"),
    "delete": "deletes",
}


class OutsideSystems(Connector):
    """Calls the test's mock, with the retries that the platform gives a web service."""

    endpoints: ClassVar[Endpoints] = {"connector": ConnectorEndpoint}
    components = (ConnectorActivity,)

    def needs(self, component: ConnectorActivity) -> Need | None:
        reason = component.unsupported or f"it calls an outside system ({component.endpoint.adapter})"
        return Need("mock", reason, records=True)

    def edits(self, component: ConnectorActivity) -> Iterator[SettingEdit]:
        yield from query_edits("query", component.query)
        if key := component.external_id:
            yield SettingEdit("changed upsert key", "external_id", "Name" if key.lower() == "id" else "Id")

    def intent(self, component: ConnectorActivity, sent: Mapping[str, Any]) -> Intent:
        """An activity's own words are all that tells. Where they leave any doubt, it adds nothing."""
        names = [sent["object"].lower()] if sent.get("object") else tables_in(sent.get("query", ""))
        subjects = frozenset(f"{component.endpoint.full_name}/{each}" for each in names)
        if component.query or self.is_source(component):
            return Intent("reads", subjects)
        for text in (component.function, component.name):
            words = re.findall("[A-Z]?[a-z]+", text)
            if does := next(filter(None, (_VERBS.get(word.lower()) for word in words)), None):
                return Intent(does, subjects)
        return Intent("changes", subjects)

    def read_mocked(self, host: Host, source: ConnectorActivity) -> list[Document]:
        query = [fill_setting(host, source.query, f"the query of {source.name!r}")] if source.query else []
        return as_documents(self.call_mock(host, source, *query), source)

    def envelope(self, host: Host, component: ConnectorActivity) -> dict[str, object]:
        told = {
            "action": component.function,
            "object": component.object_name,
            "external_id": component.external_id,
        }
        return {name: value for name, value in told.items() if value}

    def call_mock(self, host: Host, component: ConnectorActivity, *arguments: object) -> Any:
        if component.built or component.endpoint.adapter == "soap":
            call = partial(call_mocked_server, host, component, WEB_SERVICE, *arguments)
            return with_retries(host, component, call)
        return super().call_mock(host, component, *arguments)


def with_retries(host: Host, activity: Component, call: Callable[[], Any]) -> Any:
    """Make a web service's call as often as `$jitterbit.web_service_call.*` allows."""
    system = host.system
    for retries in range(host.settings.max_repeats + 1):
        try:
            return raising_faults(host, call)
        except OperationError:
            is_final = system[WEB_SERVICE.code] in _NEVER_RETRIED
            if is_final or retries >= system.number("web_service_call.number_of_retries"):
                raise
        host.sleep(system.number("web_service_call.retry_wait_seconds"))
        host.check_canceled()
    raise SimulationError(
        f"{activity.name!r} has been retried {host.settings.max_repeats:,} times, and still fails. "
        "If that is meant, raise max_repeats."
    )
