"""What case files call components, and what the files themselves are called."""

import re
import unicodedata
from collections.abc import Collection

from ..model.catalog import Catalog
from ..model.components import Component, Operation
from ..script.registry import FUNCTIONS

_LONGEST_STEM = 60

# It stays the same when an override makes a new object of a component.
Identity = tuple[str, str, str]


def identity(component: Component) -> Identity:
    return component.kind, component.full_name, component.id


def name_of(component: Component, catalog: Catalog) -> str:
    """A reference that nothing else of its kind answers to."""
    for name in (component.name, component.full_name):
        found = list(map(identity, catalog.matches(name, component.kind)))
        if found == [identity(component)] and name.lower() not in FUNCTIONS:
            return name
    return catalog.name_of(component)


def place_of(operation: Operation, position: int, catalog: Catalog) -> str:
    return f"{name_of(operation, catalog)}, step {operation.number_of(position)}"


def slug(name: str) -> str:
    plain = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return "_".join(re.findall(r"[^\W_]+", plain.lower()))[:_LONGEST_STEM].rstrip("_") or "operation"


def unique(name: str, taken: Collection[str], template: str) -> str:
    """`name`, or else the first that is free when `template` adds a number to it."""
    numbered = (template.format(name, number) for number in range(2, len(taken) + 2))
    return next(each for each in (name, *numbered) if each not in taken)
