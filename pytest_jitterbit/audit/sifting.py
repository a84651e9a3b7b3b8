"""Leaves out the findings that a team has silenced, or that an earlier export had too."""

from collections.abc import Mapping

from ..analysis.changes import changes_between, outlines_of
from ..analysis.graph import Graph
from ..check import Silencing
from ..trials.bench import agents_in
from .findings import Flaw
from .lab import checked


def not_silenced(
    flaws: list[Flaw], graph: Graph, settings: Mapping[str, object], silencing: Silencing
) -> list[Flaw]:
    """What is silenced for the check stays so under the audit's name for it."""
    silenced = {each.key for each in checked(graph, agents_in(settings)) if silencing.covers(each)}
    audible = (each for each in flaws if not silencing.covers(each))
    return [each for each in audible if not (each.covers and silenced.issuperset(each.covers))]


def new_among(flaws: list[Flaw], graph: Graph, old_flaws: list[Flaw], old_graph: Graph) -> list[Flaw]:
    """A component that was renamed keeps its findings."""
    keys = {each.key for each in old_flaws}
    for before, after in changes_between(outlines_of(old_graph), outlines_of(graph)).renamed.items():
        keys = {key.replace(before, after) for key in keys}
    return [each for each in flaws if each.key not in keys]
