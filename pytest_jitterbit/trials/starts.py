"""The operations from which searches start, and which search answers for each operation."""

from collections.abc import Iterable
from typing import NamedTuple

from ..analysis.graph import Graph
from ..analysis.references import closure
from ..model.components import Operation

# To try one branch of a larger family, a search starts nearer to it.
LARGE = 12


class Start(NamedTuple):
    """One search. It needs no other's result, so searches can run in any order, or side by side."""

    entry: Operation
    # Those whose branches it is to take. Each operation is in the charge of one search.
    charges: list[Operation]


def roots_named(graph: Graph, names: Iterable[str]) -> list[Operation]:
    """With no names, they are the project's own roots."""
    found = (graph.project.components.find(name, "operation") for name in names)
    return list(dict.fromkeys(each for each in found if isinstance(each, Operation))) or graph.roots()


def starts_from(graph: Graph, roots: Iterable[Operation]) -> list[Start]:
    """The roots, and whatever a large one among them starts itself."""
    families: dict[Operation, list[Operation]] = {}

    def parts_of(entry: Operation) -> list[Operation]:
        families[entry] = graph.family(entry)
        return [each.target for each in graph.triggers(entry)] if len(families[entry]) > LARGE else []

    entries = closure(roots, parts_of)
    in_charge = {entry: entry for entry in entries}
    for entry in sorted(entries, key=lambda each: (len(families[each]), each.full_name)):
        for operation in families[entry]:
            in_charge.setdefault(operation, entry)
    return [Start(entry, [each for each in families[entry] if in_charge[each] is entry]) for entry in entries]
