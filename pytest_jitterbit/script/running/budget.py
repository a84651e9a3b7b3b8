"""The work that a run's scripts may do before they count as endless.

It is counted, so that a verdict doesn't depend on the machine. A step is one pass of a loop.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import thread_time
from typing import TypeVar

from ...errors import SimulationError
from ..registry import FUNCTIONS, Builtin
from ..syntax import nodes
from ..usage import Usage

PLATFORM_CALL_STEPS = 40
CAUGHT_ERROR_STEPS = 20
MATCH_STEPS = 5
LISTED_FILE_STEPS, READ_FILE_STEPS, WRITTEN_FILE_STEPS = 2, 50, 150
# The log keeps its messages, so long ones would fill the memory before the steps ran out.
LOGGED_CHARACTERS_A_STEP = 20
XML_CHARACTERS_A_STEP = 500

_STEPS_A_SECOND = 10_000_000
_OPERATION_STEPS = 150
_SLOW_STEPS = 10
_SLOW_FUNCTIONS = ("GUID", "Random", "RandomString")
_SLOW_FAMILIES = ("crypto", "datetimes", "json_text", "patterns", "urls", "xml_text")
_FREE_IN_A_MAPPING = 2000

_Result = TypeVar("_Result")


class Budget:
    """The steps that one run, with all that it calls or starts, has left."""

    __slots__ = ("_left", "limit")

    def __init__(self, limit: int) -> None:
        self.limit = self._left = limit

    @property
    def spent(self) -> int:
        return self.limit - self._left

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise SimulationError(
                f"This run has taken {self.limit:,} steps, in loop passes, calls and files, and "
                "seems never to end. Look for a loop whose condition never changes, or for runaway "
                "recursion. If it does end, raise the setting max_script_steps."
            ) from None

    @contextmanager
    def searching(self, characters: int, is_sweep: bool) -> Iterator[None]:
        """Pays for libxml2's work on a document. A sweep goes through all of it.

        Some paths take far longer than a sweep, and libxml2 doesn't tell its work. So that excess is timed.
        """
        usual_end = thread_time() + 0.25 + characters / 1_000_000
        yield
        excess = max(thread_time() - usual_end, 0)
        self.spend(is_sweep * characters // XML_CHARACTERS_A_STEP + int(excess * _STEPS_A_SECOND))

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
    return _SLOW_STEPS if in_loop and (family in _SLOW_FAMILIES or function.name in _SLOW_FUNCTIONS) else 0


def is_stuck(loop: nodes.Call) -> bool:
    """Whether nothing in a `While` assigns what its condition reads, so that it can hardly end by itself."""
    condition, whole = Usage(loop.arguments[0]), Usage(loop)
    read, written = ({name.lower() for name in names} for names in (condition.locals, whole.written_locals))
    calls = (FUNCTIONS.get(name) for name in condition.functions)
    is_pure = all(function and not function.takes_host for function in calls)
    return is_pure and read.isdisjoint(written) and whole.written_globals.keys().isdisjoint(condition.globals)


def steps_when_stuck(loop: nodes.Call) -> int:
    """What a pass costs in or under a stuck loop. That is hardly real work, so a long body ends it sooner."""
    return sum(isinstance(node, nodes.Call | nodes.Index) for node in nodes.walk(loop))
