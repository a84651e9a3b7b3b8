"""Calls from one operation to another, and the limit on nesting them and `RunScript`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import OperationError, SimulationError
from ..model.components import Operation
from ..script.values import to_int
from .execution import OWN_VARIABLES, Execution

DEFAULT_LEVELS = 10
DEEPEST = 500
_FRAMES_A_LEVEL = 40


@contextmanager
def nested(execution: Execution, callee: str) -> Iterator[None]:
    limit = to_int(execution.variables["jitterbit.scripting.nesting.max"] or 0)
    limit = limit if limit > 0 else DEFAULT_LEVELS
    if execution.nesting >= limit:
        raise OperationError(
            f"Calling {callee!r} would exceed the maximum nesting of {limit} RunScript and "
            "RunOperation calls. Look for runaway recursion, or raise $jitterbit.scripting.nesting.max."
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


def call_operation(execution: Execution, operation: Operation, asynchronous: bool) -> bool:
    """`RunOperation`: a failure is reported through the result and the last error."""
    if asynchronous:
        refusal = execution.chain.runner.start_child(execution, operation)
        if refusal:
            execution.last_error = refusal
            execution.warn(refusal)
        return not refusal
    own = [(key, execution.variables[key]) for key in OWN_VARIABLES]
    outer, execution.chain.variables = execution.chain.variables, execution.variables
    try:
        with nested(execution, operation.name):
            child = execution.chain.run_child(operation, execution.run)
    finally:
        execution.chain.variables = outer
    execution.variables.update(own)
    if not child.status.succeeded:
        execution.child_failed = True
        execution.last_error = child.failure or ""
    return child.status.succeeded
