"""Finds the script position of a Python frame. Compiled code carries its script's lines and columns."""

import ast
import sys
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from types import CodeType, FrameType

from ...errors import JitterbitError, Location, SimulationError
from ..syntax.source import Source
from ..values import Value

# The globals under which compiled code keeps its `Source`, and the names of its locals.
SOURCE = "__jitterbit_source__"
LOCALS = "__jitterbit_locals__"


@lru_cache(maxsize=256)
def _position(code: CodeType, offset: int) -> tuple[int, int]:
    line, _, column, _ = next(islice(code.co_positions(), offset // 2, None))
    return line or 1, (column or 0) + 1


def _location(frame: FrameType, offset: int) -> Location | None:
    source: Source | None = frame.f_globals.get(SOURCE)
    return source.location(*_position(frame.f_code, offset)) if source else None


def _script_frame() -> FrameType | None:
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and SOURCE not in frame.f_globals:
        frame = frame.f_back
    return frame


def current_location() -> Location | None:
    """Where the innermost running script is, if one is running."""
    frame = _script_frame()
    return _location(frame, frame.f_lasti) if frame else None


def current_locals() -> dict[str, Value]:
    """Those of the innermost running script that have a value. Its arguments are `_1`, `_2` and so on."""
    frame = _script_frame()
    # Deeply nested loops are in functions of their own.
    while frame is not None and "args" not in frame.f_locals:
        frame = frame.f_back
    assert frame is not None
    own = frame.f_locals
    values = {f"_{number}": value for number, value in enumerate(own["args"], 1)}
    values |= {name: own[held] for name, held in frame.f_globals[LOCALS].items()}
    # One that hasn't been assigned holds a bare object.
    return {name: value for name, value in values.items() if type(value) is not object}


@lru_cache(maxsize=4096)
def caller_at(source: Source, line: int, column: int) -> Callable[[Callable[[], str]], str]:
    """Calls a function from this place, for a script that isn't compiled to Python."""
    tree = ast.parse("lambda function: function()", mode="eval")
    for node in ast.walk(tree):
        if isinstance(node, ast.expr):
            node.lineno = node.end_lineno = line
            node.col_offset = node.end_col_offset = column - 1
    caller: Callable[..., str] = eval(compile(tree, "<jitterbit script>", "eval"), {SOURCE: source})
    return caller


def _failing_location(error: Exception) -> Location | None:
    location = None
    traceback = error.__traceback__
    while traceback is not None:
        location = _location(traceback.tb_frame, traceback.tb_lasti) or location
        traceback = traceback.tb_next
    return location


def locate(error: Exception) -> None:
    """Give an error that is leaving a script its location. Python's own limits become errors of ours."""
    if isinstance(error, JitterbitError):
        error.location = error.location or _failing_location(error)
    elif isinstance(error, RecursionError | MemoryError):
        problem = (
            "is too large" if isinstance(error, MemoryError) else "or a chain of calls is nested too deeply"
        )
        raise SimulationError(f"A value {problem} for the simulator.", _failing_location(error)) from None
