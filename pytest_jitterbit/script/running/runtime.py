"""Small steps that compiled code calls, where they are neither operators nor built-in functions."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from ...errors import OperationError, ScriptError, UnsetLocalError
from ..compiling.locations import locate
from ..host import ScriptHost
from ..notations.dates import to_date
from ..system_variables import PREFIX, SYSTEM_VARIABLES
from ..values import Date, Value, share, to_int, to_string
from ..variables import variable_key
from .budget import CAUGHT_ERROR_STEPS
from .limits import check_text_length
from .operators import add

_MAX_ITERATIONS = SYSTEM_VARIABLES["scripting.while.max_iterations"]
_MAX_ITERATIONS_KEY = PREFIX + _MAX_ITERATIONS.name
_DEFAULT_PASSES = to_int(_MAX_ITERATIONS.default)
_LONG_TEXT = 32_768

# What a local holds before it is assigned, and what `caught` gives in place of a value.
NOTHING = object()


def uninitialized(name: str) -> NoReturn:
    raise UnsetLocalError(name)


def no_source(path: str) -> NoReturn:
    raise ScriptError(
        f"{path} is a source path, which only a transformation's mapping can read. "
        "The name of a local can't hold $ . # ? or :, and that of a global starts with $."
    )


def argument(arguments: Sequence[Value], index: int) -> Value:
    return share(arguments[index]) if index < len(arguments) else None


def passes(host: ScriptHost, steps_each: int) -> range:
    """The passes that a `While` may make. Where the budget is what ends it, they overspend that."""
    # Going through `host.system` would slow a short inner loop by half.
    setting = host.variables.get(_MAX_ITERATIONS_KEY)
    if setting is None or (limit := to_int(setting)) <= 0:
        limit = _DEFAULT_PASSES
    affordable = host.budget.limit // steps_each + 2
    return range(limit if limit < affordable else affordable)


def out_of_passes(made: range) -> NoReturn:
    raise OperationError(
        f"The While loop reached the maximum of {len(made)} iterations. "
        f"To allow more, set ${_MAX_ITERATIONS_KEY}."
    )


def caught(host: ScriptHost, error: OperationError) -> object:
    locate(error)
    host.budget.spend(CAUGHT_ERROR_STEPS)
    host.caught(error)
    return NOTHING


def is_empty(value: Value) -> bool:
    return value is None or value == "" or value == b""


def extend(box: list[str], piece: Value) -> Value:
    """The text in the box, plus a piece.

    CPython grows a string in place when nothing else refers to it, which makes repeated appends linear.
    The box lets the caller give up its own reference.
    """
    text = box.pop()
    if type(piece) is not str:
        return add(text, piece)  # type: ignore[no-any-return]
    check_text_length(len(text) + len(piece))
    tracer = sys.gettrace() if len(text) > _LONG_TEXT and sys.version_info < (3, 12) else None
    if tracer:  # Python 3.11 copies the string while a tracer, such as coverage.py's, is on.
        sys.settrace(None)
    text += piece
    if tracer:
        sys.settrace(tracer)
    return text


def date_argument(value: Value, host: ScriptHost) -> Date:
    return to_date(value, host.zone)


def name_argument(value: Value) -> str:
    return variable_key(to_string(value))


def unless_null(convert: Callable[..., Any], value: Value, *context: object) -> Any:
    return None if value is None else convert(value, *context)
