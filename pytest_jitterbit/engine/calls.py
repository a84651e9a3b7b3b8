"""Calls from one operation to another, and the limit on nesting them and `RunScript`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import OperationError, SimulationError
from ..model.components import Operation
from ..script.values import to_int
from .host import OWN_VARIABLES, OperationHost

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
        host.org.python.patches.callback(sys.setrecursionlimit, room)
    host.nesting += 1
    try:
        yield
    finally:
        host.nesting -= 1


def call_operation(host: OperationHost, operation: Operation, asynchronous: bool) -> bool:
    """`RunOperation`: a failure is reported through the result and the last error."""
    if asynchronous:
        refusal = host.chain.runner.start_child(host, operation)
        if refusal:
            host.last_error = refusal
            host.warn(refusal)
        return not refusal
    own = [(key, host.variables[key]) for key in OWN_VARIABLES]
    outer, host.chain.variables = host.chain.variables, host.variables
    try:
        with nested(host, operation.name):
            child = host.chain.run_child(operation, host.run)
    finally:
        host.chain.variables = outer
    host.variables.update(own)
    if not child.status.succeeded:
        host.child_failed = True
        host.last_error = child.failure or ""
    return child.status.succeeded
