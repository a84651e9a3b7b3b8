"""Describes an outside system's activities in Python."""

from ...model.endpoints import EndpointBuilder
from .model import ConnectorActivity


class ConnectorEndpoint(EndpointBuilder):
    """An outside system, whose activities run only through `jitterbit.mock`."""

    def query(self, query: str = "", *, name: str | None = None) -> ConnectorActivity:
        return self._add(ConnectorActivity, "Query", "source", name, query=query, built=True)

    def call(self, name: str) -> ConnectorActivity:
        return self._add(ConnectorActivity, "Call", "call", name, built=True)
