"""The work that a run's scripts may do before they count as endless.

It is counted and not timed, so that a verdict doesn't depend on the machine. A step is one pass of a loop.
"""

from collections.abc import Callable
from typing import TypeVar

from ..errors import SimulationError
from .registry import Builtin

PLATFORM_CALL_STEPS = 40
MATCH_STEPS = 5

_OPERATION_STEPS = 150
_PARSING_STEPS = 10
_PARSING_FAMILIES = ("crypto", "datetimes", "json_text", "patterns", "urls", "xml_text")
_FREE_IN_A_MAPPING = 2000

_Result = TypeVar("_Result")


class Budget:
    """The steps that one run, with all that it calls or starts, has left."""

    __slots__ = ("_left", "limit")

    def __init__(self, limit: int) -> None:
        self.limit = self._left = limit

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise SimulationError(
                f"The scripts of this run have taken {self.limit:,} steps, in loop passes and calls, and "
                "seem never to end. Look for a loop whose condition never changes, or for runaway recursion. "
                "If they do end, raise the setting max_script_steps."
            ) from None

    def for_each_row(self, mapping: Callable[..., _Result]) -> Callable[..., _Result]:
        """A mapping whose first steps are free each time, since many rows are no sign of a hang."""

        def run(*arguments: object) -> _Result:
            before = self._left
            result = mapping(*arguments)
            self._left = min(before, self._left + _FREE_IN_A_MAPPING)
            return result

        return run


def steps_of(function: Builtin, in_loop: bool) -> int:
    """What a call costs, in rough proportion to the time that it takes."""
    if function.name in ("RunOperation", "ReRunOperation"):
        return _OPERATION_STEPS
    if function.takes_host and not function.reads_only:
        return PLATFORM_CALL_STEPS
    family = function.function.__module__.rpartition(".")[2]
    return _PARSING_STEPS if in_loop and family in _PARSING_FAMILIES else 0
