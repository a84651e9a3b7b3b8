"""What cases call components."""

from ..model.catalog import Catalog
from ..model.components import Component, Operation
from .scenario import Door

# It stays the same when an override makes a new object of a component, and from one export to the next.
Identity = tuple[str, str]


def identity(component: Component) -> Identity:
    return component.kind, component.tag


def name_of(component: Component, catalog: Catalog) -> str:
    """A reference that nothing else of its kind answers to."""
    return catalog.name_of(component, component.kind)


def door_at(operation: Operation, position: int, catalog: Catalog) -> Door:
    """The mock of one step. Where it has a name of its own, that outlasts a change in the steps' numbers."""
    step, name = operation.steps[position], name_of(operation, catalog)
    if isinstance(step, Component) and step.id and operation.steps.count(step) == 1:
        return Door("mock", name_of(step, catalog), step.kind, name)
    return Door("mock", f"{name}, step {operation.number_of(position)}")
