"""The check that a file format's validation script applies to a field."""

import operator
from collections.abc import Callable

from ..compiling.locations import current_locals
from ..host import ScriptHost
from ..registry import Trait, builtin, unsupported
from ..values import is_numeric, to_number, to_string
from .patterns import whole_match

_NUMERIC_TYPES = ("integer", "int", "long", "float", "double")
_OPPOSITES = {"does not contain": "contains", "not one of": "one of", "not between": "between"}
_OF_TEXT: dict[str, Callable[[str, str], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "contains": operator.contains,
    "one of": lambda text, listed: text in listed.split(","),
}
_OF_NUMBERS: dict[str, Callable[..., bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "between": lambda number, low, high: low <= number <= high,
}


@builtin(
    "Validate",
    Trait.TESTS,
    assumed="Lists and the two ends of `Between`, which count, are parted by commas. A pattern must match "
    "the whole text. Text that isn't a number fails a check of numbers. A date's check stops the test.",
    reads_only=True,
)
def validate(host: ScriptHost, operation: str, argument: str, ignore_case: bool = False) -> bool:
    """Tests `_1`, a field of the type `_2`. For text: `=`, `!=`, `Contains`, `Does Not Contain`, `One Of`,
    `Not One Of` and `Regex`. For numbers: the six comparisons, `Between`, `Not Between` and `Regex`."""
    given, name = current_locals(), operation.lower()
    text, kind = to_string(given.get("_1")), to_string(given.get("_2")).lower()
    test, negated = _OPPOSITES.get(name, name), name in _OPPOSITES
    if test == "regex":
        return whole_match(text, f"(?i){argument}" if ignore_case else argument) is not None
    if test in _OF_TEXT and kind in ("string", ""):
        texts = (text.lower(), argument.lower()) if ignore_case else (text, argument)
        return _OF_TEXT[test](*texts) != negated
    if test not in _OF_NUMBERS or kind not in (*_NUMERIC_TYPES, ""):
        raise unsupported("Validate", f"has no known check {operation!r:.40} for the type {kind!r:.40}")
    bounds = argument.split(",")
    if len(bounds) != 1 + (test == "between") or not all(map(is_numeric, bounds)):
        raise unsupported("Validate", f"has no known result for {operation!r} with {argument!r:.80}")
    return is_numeric(text) and _OF_NUMBERS[test](*map(to_number, (text, *bounds))) != negated
