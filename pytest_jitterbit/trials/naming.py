"""What cases call components."""

from ..analysis.graph import Graph, kept
from ..model.catalog import Catalog
from ..model.components import Component, Operation

# It stays the same when an override makes a new object of a component, and from one export to the next.
Identity = tuple[str, str]


def identity(component: Component) -> Identity:
    return component.kind, component.tag


@kept
def operations_by_identity(graph: Graph) -> dict[Identity, Operation]:
    return {identity(each): each for each in graph.operations}


def name_of(component: Component, catalog: Catalog) -> str:
    """A reference that nothing else of its kind answers to."""
    return catalog.name_of(component, component.kind)
