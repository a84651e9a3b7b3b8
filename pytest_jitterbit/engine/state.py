"""What connectors remember, and for how long."""

from collections.abc import Callable
from enum import IntEnum
from typing import ClassVar, TypeVar

from ..errors import OperationError

# It is told whether what has ended succeeded.
Hook = Callable[[bool], object]


class Lifetime(IntEnum):
    """How long a state lasts. A run is a chain with all its asynchronous descendants."""

    STEP = 0
    OPERATION = 1
    CHAIN = 2
    RUN = 3
    ORGANIZATION = 4


class State:
    """Something to remember. `host.state(cls)` makes it on first use, with no arguments."""

    lifetime: ClassVar[Lifetime]


_S = TypeVar("_S", bound=State)


class KnownSizes(State, dict[str, tuple[str | bytes, int]]):
    """By variable: the data that a connector last put in it, and its size in bytes."""

    lifetime = Lifetime.CHAIN


class Scope:
    """The states of one step, operation, chain, run or organization, and the hooks that wait for its end."""

    __slots__ = ("hooks", "states")

    def __init__(self) -> None:
        self.states: dict[type[State], State] = {}
        self.hooks: list[Hook] = []

    def get(self, kind: type[_S]) -> _S:
        if kind not in self.states:
            self.states[kind] = kind()
        return self.states[kind]  # type: ignore[return-value]  # Each is kept under its own type.

    def end(self, succeeded: bool) -> None:
        """Call the hooks in order, and leave the scope empty."""
        if not (self.hooks or self.states):
            return
        hooks = iter(self.hooks)
        try:
            for hook in hooks:
                hook(succeeded)
        except OperationError:
            # A refused commit fails the operation after all, so the other databases must roll back.
            for hook in hooks:
                hook(False)
            raise
        finally:
            self.states, self.hooks = {}, []
