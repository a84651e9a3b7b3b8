"""The words that a project uses, to tell a name that it means from a slip in a test."""

import re
from collections.abc import Iterator

from ..model.components import Component, Script
from ..model.transformation import Transformation
from ..script import usage_of
from .graph import Graph, kept
from .variables import templates_of


@kept
def vocabulary(graph: Graph) -> set[str]:
    """In lower case: those of its settings, queries and mappings, and of the texts in its scripts."""
    texts = (text for each in (*graph.components, *graph.owners) for text in _texts(each))
    return {word for text in texts for word in re.findall(r"\w+", text.lower())}


def _texts(component: Component) -> Iterator[str]:
    if isinstance(component, Script):
        usage = usage_of(component.source)
        yield from (*usage.paths, *usage.locals, *(each.value for each in usage.strings))
    elif isinstance(component, Transformation):
        yield from component.mappings
    else:
        yield from (text for _, text in templates_of(component))
