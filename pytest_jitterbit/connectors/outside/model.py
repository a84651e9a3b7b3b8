"""The activities of systems that only a mock can stand in for, and their builder."""

from dataclasses import dataclass

from ...model.activities import Activity
from ...model.endpoints import EndpointBuilder


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ConnectorActivity(Activity):
    """Salesforce, NetSuite, SOAP or any other system that only a mock can stand in for."""

    query: str = ""
    # What a Salesforce write works on, and the field by which an upsert finds a record.
    object_name: str = ""
    external_id: str = ""
    # One that a test described stands for a web service, whatever its adapter.
    built: bool = False

    @property
    def subject(self) -> str:
        return f"{self.function} {self.object_name}" if self.object_name else ""


class ConnectorEndpoint(EndpointBuilder):
    """An outside system, whose activities run only through `jitterbit.mock`."""

    def query(self, query: str = "", *, name: str | None = None) -> ConnectorActivity:
        return self._add(ConnectorActivity, "Query", "source", name, query=query, built=True)

    def call(self, name: str) -> ConnectorActivity:
        return self._add(ConnectorActivity, "Call", "call", name, built=True)
