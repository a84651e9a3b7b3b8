"""All that a connector sees of the engine."""

from collections.abc import Iterable
from typing import Any, ClassVar, Literal, NamedTuple

from ..model.activities import Activity
from ..model.components import Component, Unsupported


class Need(NamedTuple):
    """What a test must supply for a component. `reason` completes "It can't be run because ..."."""

    what: Literal["mock", "connection", "route"]
    reason: str = ""
    # Whether a mock of it answers with records, rather than with text.
    records: bool = False


class Connector:
    """Runs one type of step. This base class runs a step of unknown type, which only a mock can answer."""

    components: ClassVar[tuple[type[Component], ...]] = ()

    def runs(self, component: Component) -> bool:
        return isinstance(component, self.components)

    def needs(self, component: Any) -> Need | None:
        """What a test must supply, if anything. Both a run and the check go by this."""
        if isinstance(component, Unsupported):
            return Need("mock", component.reason)
        if isinstance(component, Activity) and component.unsupported:
            return Need("mock", component.unsupported)
        return None


def connector_for(component: Component, connectors: Iterable[Connector]) -> Connector:
    """The first that runs it."""
    for connector in connectors:
        if connector.runs(component):
            return connector
    return Connector()
