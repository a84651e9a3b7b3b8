"""What an edit bears on, by which the missed ones are ranked."""

from enum import IntEnum
from typing import NamedTuple

from ..analysis.graph import Graph
from ..analysis.influence import senders, steers
from ..model.components import Component


class Stake(IntEnum):
    """The most that an edit may change."""

    INSIDE = 0
    STEERS = 1
    LEAVES = 2


class Bearing(NamedTuple):
    """The `operations` that use what is edited are each a project's name and a full name."""

    stake: Stake = Stake.INSIDE
    operations: frozenset[tuple[str, str]] = frozenset()

    def joined(self, other: "Bearing") -> "Bearing":
        return Bearing(max(self.stake, other.stake), self.operations | other.operations)


def bearing_of(graph: Graph, subject: Component) -> Bearing:
    if not (operations := graph.users.get(subject)):
        return Bearing()
    stake = Stake.LEAVES if subject in senders(graph) else Stake(steers(graph, subject))
    return Bearing(stake, frozenset((graph.project.name, each.full_name) for each in operations))
