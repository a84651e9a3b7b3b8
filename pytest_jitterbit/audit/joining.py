"""Makes one list of what the runs have shown, in whichever process, and of what the check has found."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..analysis.graph import Graph
from ..model.components import Operation
from ..trials.bench import agents_in
from ..trials.naming import Identity, identity
from .findings import Flaw, flaw_from
from .kinds import shifted_columns
from .lab import checked

_LEFTOVER = re.compile(
    r"^(x[\d_ ]|zz|(test|old|bad|unused)\W)|[\W_](old|unused|deprecated|obsolete|do not use)\W*$",
    re.IGNORECASE,
)

# A flaw as it can leave a process: the identity of its component, and its other fields.
Packed = tuple[Identity, dict[str, Any]]


def is_leftover(root: Operation) -> bool:
    """Whether its name says that it is an experiment or an old copy."""
    return not root.schedule and bool(_LEFTOVER.search(root.name))


def packed(flaw: Flaw) -> Packed:
    rest = dict(vars(flaw))
    return identity(rest.pop("component")), rest


def joined(
    graph: Graph, settings: Mapping[str, object], found: Iterable[Packed], roots: list[Operation]
) -> list[Flaw]:
    """Each once. What a run has shown takes the place of what the check suspects."""
    components = {identity(each): each for each in graph.components}
    flaws: dict[str, Flaw] = {}
    for component, rest in found:
        flaw = Flaw(component=components[component], **rest)
        flaws.setdefault(flaw.key, flaw)
    covered, inside = (
        {key for each in flaws.values() for key in each.covers},
        graph.within(graph.family(*roots)),
    )
    for finding in checked(graph, agents_in(settings)):
        if finding.key not in covered and finding.component in inside:
            flaw = shifted_columns.as_flaw(finding) if finding.rule == "column-order" else flaw_from(finding)
            flaws.setdefault(flaw.key, flaw)
    scheduled = graph.within(graph.family(*(each for each in graph.operations if each.schedule)))
    return [replace(each, is_scheduled=each.component in scheduled) for each in flaws.values()]
