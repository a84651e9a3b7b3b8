"""What cases call components."""

from ..model.catalog import Catalog
from ..model.components import Component

# It stays the same when an override makes a new object of a component, and from one export to the next.
Identity = tuple[str, str]


def identity(component: Component) -> Identity:
    return component.kind, component.tag


def name_of(component: Component, catalog: Catalog) -> str:
    """A reference that nothing else of its kind answers to."""
    return catalog.name_of(component, component.kind)
