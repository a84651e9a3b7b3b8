"""The limit on nested `RunScript` and `RunOperation` calls."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..errors import OperationError, SimulationError
from ..script.values import to_int

if TYPE_CHECKING:
    from .execution import Execution

DEFAULT_LEVELS = 10
DEEPEST = 500
_FRAMES_A_LEVEL = 40


@contextmanager
def nested(execution: "Execution", callee: str) -> Iterator[None]:
    limit = to_int(execution.variables["jitterbit.scripting.nesting.max"] or 0)
    limit = limit if limit > 0 else DEFAULT_LEVELS
    if execution.nesting >= limit:
        raise OperationError(
            f"Calling {callee!r} would exceed the maximum nesting of {limit} RunScript and "
            "RunOperation calls. "
            "Look for runaway recursion, or raise $jitterbit.scripting.nesting.max."
        )
    if execution.nesting >= DEEPEST:
        raise SimulationError(
            f"Calls to {callee!r} are nested {DEEPEST} deep, which looks like runaway recursion."
        )
    room = sys.getrecursionlimit()
    if execution.nesting > DEFAULT_LEVELS and room < DEEPEST * _FRAMES_A_LEVEL:
        sys.setrecursionlimit(DEEPEST * _FRAMES_A_LEVEL)
        execution.org.python.patches.callback(sys.setrecursionlimit, room)
    execution.nesting += 1
    try:
        yield
    finally:
        execution.nesting -= 1
