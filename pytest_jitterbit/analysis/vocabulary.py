"""The words that a project uses, to tell a name that it means from a slip in a test."""

import re
from collections.abc import Iterable, Iterator

from ..model.components import Component, Script
from ..model.transformation import Transformation
from ..script import usage_of
from .graph import Graph, kept
from .variables import templates_of


@kept
def vocabulary(graph: Graph) -> set[str]:
    return words_in((*graph.components, *graph.owners))


def words_in(components: Iterable[Component]) -> set[str]:
    """In lower case: those of settings, queries and mappings, and of the texts in scripts."""
    return {word for each in components for text in _texts(each) for word in re.findall(r"\w+", text.lower())}


def _texts(component: Component) -> Iterator[str]:
    if isinstance(component, Script):
        usage = usage_of(component.source)
        yield from (*usage.paths, *usage.locals, *(each.value for each in usage.strings))
    elif isinstance(component, Transformation):
        yield from component.mappings
    else:
        yield from (text for _, text in templates_of(component))
