"""What the scheduler gives turns to."""

from ..services.access import Access
from .coroutine import Coroutine


class Task:
    """One thread of control. Its `id` says who started it, and so is the same under every schedule."""

    def __init__(self, id: str) -> None:
        self.id = id
        self.coroutine: Coroutine | None = None
        # The access that it was about to make when it gave way.
        self.pending: Access | None = None
        # Whether it has done anything that others can see since it last got a turn.
        self.acted = False
        # The microseconds by which exploration has delayed it, and its callers before they started it.
        self.late = 0
        self.python_depth = 0
        self.in_users_code = False

    @property
    def label(self) -> str:
        raise NotImplementedError

    def run(self) -> None:
        raise NotImplementedError

    def resumed(self) -> None:
        """Called on the task whenever it goes on after giving way."""
