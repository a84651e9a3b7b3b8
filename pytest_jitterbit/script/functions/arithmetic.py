"""Math functions. Like C's, they give an infinity or not-a-number where Python's raise."""

import math
from collections.abc import Callable

from ..registry import Trait, builtin
from ..running.limits import check_text_length
from ..running.operators import real_power
from ..values import to_int, to_string

_LOGARITHM = "Zero gives `-inf`, and a negative number `-nan`."


@builtin("Ceiling", Trait.TIDIES)
def ceiling(number: float) -> int:
    """The number rounded up."""
    whole = to_int(number)
    return whole + (number > whole)


@builtin("Floor", Trait.TIDIES)
def floor(number: float) -> int:
    """The number rounded down."""
    whole = to_int(number)
    return whole - (number < whole)


@builtin("RoundToInt", Trait.TIDIES, assumed="A half goes away from zero.")
def round_to_int(number: float) -> int:
    """The nearest integer."""
    whole = to_int(number)
    return whole + int(2 * (number - whole))


@builtin(
    "Round",
    Trait.TIDIES | Trait.SELDOM_ALTERS,
    assumed="It rounds as C's `printf` does: an exact half goes to the even digit.",
)
def round_to_text(number: float, places: int = 0) -> str:
    """The number rounded to decimal places, as a string."""
    if places < 0:
        return f"%.0{places}f"  # The platform's own result.
    check_text_length(places)
    return f"{number:.{places}f}" if math.isfinite(number) else to_string(number)


@builtin("Mod")
def mod(dividend: int, divisor: int) -> int:
    """The remainder, with the sign of the dividend. A divisor of 0 gives the dividend."""
    if not divisor:
        return dividend
    return dividend % abs(divisor) if dividend >= 0 else -(-dividend % abs(divisor))


@builtin("Pow")
def power(base: float, exponent: float) -> float:
    """The base raised to the exponent."""
    return real_power(base, exponent)


@builtin("Exp")
def exp(number: float) -> float:
    """The constant e raised to the number."""
    try:
        return math.exp(number)
    except OverflowError:
        return math.inf


@builtin("Sqrt")
def sqrt(number: float) -> float:
    """The square root. That of a negative number is `-nan`."""
    return math.sqrt(number) if number >= 0 else math.nan


def _logarithm(function: Callable[[float], float], number: float) -> float:
    return function(number) if number > 0 else -math.inf if number == 0 else math.nan


@builtin("Log", assumed=_LOGARITHM)
def log(number: float) -> float:
    """The natural logarithm."""
    return _logarithm(math.log, number)


@builtin("Log10", assumed=_LOGARITHM)
def log10(number: float) -> float:
    """The logarithm to base 10."""
    return _logarithm(math.log10, number)
