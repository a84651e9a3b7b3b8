"""The limit on nesting `RunOperation` and `RunScript`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import OperationError, SimulationError
from ..script.values import to_int
from .host import OperationHost

DEFAULT_LEVELS = 10
DEEPEST = 500
_FRAMES_A_LEVEL = 40


@contextmanager
def nested(host: OperationHost, callee: str) -> Iterator[None]:
    limit = to_int(host.variables["jitterbit.scripting.nesting.max"] or 0)
    limit = limit if limit > 0 else DEFAULT_LEVELS
    if host.nesting >= limit:
        raise OperationError(
            f"Calling {callee!r} would exceed the maximum nesting of {limit} RunScript and "
            "RunOperation calls. Look for runaway recursion, or raise $jitterbit.scripting.nesting.max."
        )
    if host.nesting >= DEEPEST:
        raise SimulationError(
            f"Calls to {callee!r} are nested {DEEPEST} deep, which looks like runaway recursion."
        )
    room = sys.getrecursionlimit()
    if host.nesting > DEFAULT_LEVELS and room < DEEPEST * _FRAMES_A_LEVEL:
        sys.setrecursionlimit(DEEPEST * _FRAMES_A_LEVEL)
        host.user_code.patches.callback(sys.setrecursionlimit, room)
    host.nesting += 1
    try:
        yield
    finally:
        host.nesting -= 1
