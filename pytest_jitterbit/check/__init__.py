"""Checks a project without running it."""

from ..analysis.graph import Graph, kept
from .columns import shifted_columns
from .dangling import missing_references
from .findings import RULES, Finding, Silencing
from .handovers import asynchronous_variables, files_of_other_chains
from .obstacles import obstacles
from .scripts import compiler_complaints
from .unchecked import unchecked_operations
from .variables import unset_placeholders

__all__ = ["RULES", "Finding", "Silencing", "broken_but_unused", "check", "obstacles"]


def check(graph: Graph, agents: int) -> list[Finding]:
    """The findings in the components that are in use, each once."""
    found = [
        *_faults(graph),
        *unset_placeholders(graph),
        *(files_of_other_chains(graph) if agents > 1 else ()),
        *asynchronous_variables(graph),
        *shifted_columns(graph),
        *unchecked_operations(graph),
    ]
    return list(dict.fromkeys(each for each in found if each.component in graph.used))


def broken_but_unused(graph: Graph) -> list[Finding]:
    """What would fail if an operation used its component."""
    return [each for each in _faults(graph) if each.fails and each.component not in graph.used]


@kept
def _faults(graph: Graph) -> list[Finding]:
    return [*compiler_complaints(graph), *missing_references(graph)]
