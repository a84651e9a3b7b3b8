"""Systems that only a mock can stand in for."""

from ...engine.api import Connector, Need
from .model import ConnectorActivity


class OutsideSystems(Connector):
    components = (ConnectorActivity,)

    def needs(self, component: ConnectorActivity) -> Need | None:
        reason = component.unsupported or f"it calls an outside system ({component.endpoint.adapter})"
        return Need("mock", reason, records=True)
