"""The transformation, as a step of an operation."""

from ..engine.api import Connector, Need
from ..model.components import Unsupported
from ..model.transformation import Tables, Transformation


class Transformations(Connector):
    components = (Transformation,)

    def needs(self, component: Transformation) -> Need | None:
        for structure in (component.source, component.target):
            if isinstance(structure, Unsupported):
                return Need("mock", structure.reason)
        if isinstance(component.target, Tables):
            return Need("mock", "database targets aren't simulated")
        return None
