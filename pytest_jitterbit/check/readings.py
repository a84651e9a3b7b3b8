"""How the forms that no real export has shown were read, and the shapes of those that couldn't be."""

from collections.abc import Collection, Iterator

from ..model.catalog import Catalog, Place
from ..model.components import Component, Invoke, Operation, Reading


def readings(catalog: Catalog, components: Collection[Component]) -> dict[str, Reading]:
    """By the name of each component, step or action."""
    found = (each for component in components for each in _readings(catalog, component))
    return {name: reading for name, reading in sorted(found, key=lambda each: each[0]) if reading}


def _readings(catalog: Catalog, component: Component) -> Iterator[tuple[str, Reading | None]]:
    yield catalog.name_of(component), component.reading
    if isinstance(component, Operation):
        for position, step in enumerate(component.steps):
            if isinstance(step, Invoke):
                yield str(Place(component, position)), step.reading
