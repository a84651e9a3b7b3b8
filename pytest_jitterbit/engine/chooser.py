"""Every choice that the platform leaves open goes through one `Chooser`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..services.access import Access
from ..services.agents import Agent, AgentGroup

if TYPE_CHECKING:
    from .scheduler import Task


class Chooser:
    """The default: the first option each time, and no faults. Exploration and replay are subclasses."""

    # Only a chooser that explores is asked to `pick`, or told what happens.
    explores = False

    def place(self, task: "Task", options: Sequence[Agent], group: AgentGroup) -> Agent:
        """Which agent takes a chain."""
        return options[0]

    def pick(self, ready: Sequence["Task"]) -> int:
        """The index of the chain that goes next."""
        return 0

    def fault(self, task: "Task", kind: str, description: str) -> bool:
        """Whether something that may go wrong does."""
        return False

    def note(self, task: "Task", access: Access) -> None:
        """The running chain used shared state."""

    def enable(self, task: "Task") -> None:
        """The running chain made this one ready."""

    def barrier(self) -> None:
        """Every chain had ended or blocked, so what follows can't be reordered with what came before."""
