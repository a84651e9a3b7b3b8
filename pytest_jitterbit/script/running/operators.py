"""The operators, with the platform's implicit conversions.

Arithmetic yields doubles. We keep a whole result as an `int` while it has at most 15 digits, where the two
behave and print alike.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeGuard

from ...errors import OperationError, UnsupportedError
from ..notations.dates import date_from_seconds, read_date
from ..values import Date, FixedPoint, Value, fit_long, map_elements, to_bool, to_number, to_string, type_name
from .limits import check_nested_size, check_text_length, max_text_length

Operator = Callable[[Value, Value], Value]

EXACT_LIMIT = 10**15
NUMBERS = frozenset((int, float, FixedPoint))


def _is_number(value: Value) -> TypeGuard[int | float]:
    return type(value) in NUMBERS


def _illegal(name: str, left: Value, sign: str, right: Value) -> OperationError:
    return OperationError(
        f"Illegal operation, {name} with incompatible data types: {type_name(left)} {sign} {type_name(right)}"
    )


def _each(apply: Operator, name: str, left: Value, sign: str, right: Value) -> Value:
    """The last resort of every operator: element by element if there is an array, else an error."""
    if isinstance(left, list) and isinstance(right, list):
        if len(left) != len(right):
            raise OperationError(
                f"Illegal operation, {name} with arrays of different sizes: {len(left)} {sign} {len(right)}"
            )
        check_nested_size([left, right])
        return list(map(apply, left, right))
    if isinstance(left, list):
        return map_elements(lambda item: apply(item, right), left)
    if isinstance(right, list):
        return map_elements(lambda item: apply(left, item), right)
    raise _illegal(name, left, sign, right)


def _shifted(date: Date, seconds: float) -> Date:
    return Date(date.ms + date_from_seconds(seconds, date.zone).ms, date.zone, date.shows_ms)


def add(left: Any, right: Any) -> Any:
    if type(left) is str and (type(right) is str or type(right) is int):
        text = f"{left}{right}"
        if len(text) > max_text_length.get():
            check_text_length(len(text))
        return text
    if type(left) in NUMBERS and type(right) in NUMBERS:
        total = left + right
        return total if -EXACT_LIMIT < total < EXACT_LIMIT else float(total)
    if isinstance(left, list) or isinstance(right, list):
        if isinstance(left, bytes | dict) or isinstance(right, bytes | dict):
            raise _illegal("ADD", left, "+", right)
    elif isinstance(left, str) or isinstance(right, str):
        return add(to_string(left), to_string(right))
    elif left is None and not isinstance(right, dict):
        return right
    elif right is None and not isinstance(left, dict):
        return left
    elif isinstance(left, Date) and _is_number(right):
        return _shifted(left, right)
    elif _is_number(left) and isinstance(right, Date):
        return _shifted(right, left)
    return _each(add, "ADD", left, "+", right)


def subtract(left: Any, right: Any) -> Any:
    if type(left) in NUMBERS and type(right) in NUMBERS:
        difference = left - right
        return difference if -EXACT_LIMIT < difference < EXACT_LIMIT else float(difference)
    if right is None and (left is None or _is_number(left) or isinstance(left, Date | bytes)):
        return left
    if left is None and _is_number(right):
        return subtract(0, right)
    if isinstance(left, Date) and isinstance(right, Date):
        return int((left.ms - right.ms) / 1000)
    if isinstance(left, Date) and _is_number(right):
        return _shifted(left, -right)
    return _each(subtract, "SUBTRACT", left, "-", right)


def multiply(left: Any, right: Any) -> Any:
    if type(left) in NUMBERS and type(right) in NUMBERS:
        product = left * right
        return product if -EXACT_LIMIT < product < EXACT_LIMIT else float(product)
    if (left is None and _is_number(right)) or (right is None and _is_number(left)):
        return 0
    return _each(multiply, "MULTIPLICATION", left, "*", right)


def divide(left: Any, right: Any) -> Any:
    if type(right) in NUMBERS and (type(left) in NUMBERS or left is None):
        if not right:
            raise OperationError("Illegal operation: division by 0.")
        return 0 if left is None else left / right
    if right is None and _is_number(left):
        raise OperationError("Illegal operation, division by Null")
    return _each(divide, "DIVISION", left, "/", right)


def power(left: Value, right: Value) -> Value:
    if type(left) is int and type(right) is int and 0 <= right < 64:
        return fit_long(left**right)
    if _is_number(left) and _is_number(right):
        return real_power(left, right)
    return _each(power, "POW", left, "^", right)


def real_power(base: float, exponent: float) -> float:
    """C's `pow`, which gives an infinity or not-a-number where Python raises."""
    try:
        return math.pow(base, exponent)
    except OverflowError:
        return -math.inf if base < 0 and exponent % 2 else math.inf
    except ValueError:
        return math.nan if base else math.inf


def _comparable(left: Value, right: Value, ordering: bool) -> tuple[Any, Any] | None:
    """Two values, neither null nor an array, as ones that Python compares alike. None if they can't be."""
    if isinstance(left, dict) and isinstance(right, dict):
        check_nested_size(left)
        same = left.keys() == right.keys() and all(_same_entry(left[key], right[key]) for key in left)
        return 0, 0 if same else math.nan
    if isinstance(left, str) and isinstance(right, str):
        return left, right
    types = {type_name(left), type_name(right)}
    if ordering:
        if "binary" in types or types == {"bool"}:
            return None
    elif "bool" in types:
        return to_bool(left), to_bool(right)
    elif "dictionary" in types:
        return 0, 1
    elif "binary" in types:
        return (left, right) if len(types) == 1 else None
    return _magnitude(left, right), _magnitude(right, left)


def _magnitude(value: Value, other: Value) -> float:
    if isinstance(value, str) and isinstance(other, Date):
        value = read_date(value, other.zone) or value
    return 0 if isinstance(value, dict) else to_number(value)


def _same_entry(left: Value, right: Value) -> bool:
    if isinstance(left, list | dict | bytes) or isinstance(right, list | dict | bytes):
        return left == right
    return to_number(left) == to_number(right)


def _comparison(test: Callable[[Any, Any], bool], sign: str) -> Operator:
    ordering = sign not in ("==", "!=")

    def compare(left: Value, right: Value) -> Value:
        if (type(left) in NUMBERS and type(right) in NUMBERS) or (type(left) is str and type(right) is str):
            return test(left, right)
        if not isinstance(left, list) and not isinstance(right, list):
            if left is None or right is None:
                return sign == "!="
            if pair := _comparable(left, right, ordering):
                return test(*pair)
        return _each(compare, "COMPARE", left, sign, right)

    return compare


equal = _comparison(operator.eq, "==")
less = _comparison(operator.lt, "<")

# Unlike +, these never join text.
ARITHMETIC = ("-", "*", "/", "^")
COMPARISONS: dict[str, Operator] = {
    "==": equal,
    "!=": _comparison(operator.ne, "!="),
    "<": less,
    ">": _comparison(operator.gt, ">"),
    "<=": _comparison(operator.le, "<="),
    ">=": _comparison(operator.ge, ">="),
}
BINARY: dict[str, Operator] = {"+": add, "-": subtract, "*": multiply, "/": divide, "^": power, **COMPARISONS}


def _unary_error(sign: str, value: Value) -> Exception:
    if isinstance(value, Date) and sign != "!":
        return UnsupportedError(f"On the platform, {sign} on a date makes the agent stop responding.")
    return OperationError(f"Illegal operation, {sign} with an incompatible data type: {type_name(value)}")


def logical_not(value: Value) -> Value:
    if value is None or isinstance(value, int | float):
        return not value
    if isinstance(value, str):
        return not (to_bool(value) or to_number(value))
    if isinstance(value, list):
        return map_elements(logical_not, value)
    raise _unary_error("!", value)


def negate(value: Value) -> Value:
    if isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        return fit_long(-value) if isinstance(value, int) else -value
    if isinstance(value, str):
        return to_string(-float(to_number(value)))
    if isinstance(value, list):
        return map_elements(negate, value)
    raise _unary_error("-", value)


def increment(value: Value, step: int) -> Value:
    if isinstance(value, bool):
        return step > 0 or not value
    if isinstance(value, int | float):
        return fit_long(value + step) if isinstance(value, int) else value + step
    if isinstance(value, str):
        return to_string(to_number(value) + step)
    if isinstance(value, list):
        return map_elements(lambda item: increment(item, step), value)
    raise _unary_error("++" if step > 0 else "--", value)
