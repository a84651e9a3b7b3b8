"""Every choice that the platform leaves open goes through one `Chooser`."""

from collections.abc import Sequence

from ..services.access import Access
from ..services.agents import SimulatedAgent, SimulatedGroup
from .task import Task


class Chooser:
    """The default: the first option each time, and no faults. Exploration and replay are subclasses."""

    # Only a chooser that explores is asked to `pick`, or told what happens.
    explores = False
    # How far a chain may fall behind, in microseconds. What its callers had lost counts too.
    max_delay = 0

    def place(self, task: Task, options: Sequence[SimulatedAgent], group: SimulatedGroup) -> SimulatedAgent:
        """Which agent takes a chain."""
        return options[0]

    def pick(self, ready: Sequence[Task]) -> int:
        """The index of the chain that goes next."""
        return 0

    def delay(self, task: Task) -> int:
        """How many rounds a chain that is ready sits out."""
        return 0

    def fault(self, task: Task, kind: str, description: str) -> bool:
        """Whether something that may go wrong does."""
        return False

    def note(self, task: Task, access: Access) -> None:
        """The running chain used shared state."""

    def leave_unvaried(self, what: str) -> None:
        """The platform has a choice here that no chooser is asked about."""

    def mind_start_order(self) -> None:
        """The test has looked at the order in which operations started."""

    def enable(self, task: Task, by: Task) -> None:
        """The chain couldn't have become ready before the latest turn of another."""

    def begin_round(self, micros: int) -> None:
        """Every chain had ended or blocked, and now some are ready."""

    def waited_for(self, task: Task | None) -> None:
        """The test has waited for this chain and its descendants, or for every chain."""
