"""Regular expression functions."""

from collections.abc import Callable
from typing import TypeVar

from ...errors import SimulationError
from ..host import ScriptHost
from ..notations.boost_formats import Match, compile_format
from ..notations.boost_patterns import compile_pattern
from ..registry import Trait, VariableName, builtin
from ..running.budget import MATCH_STEPS
from ..running.limits import REGEX_SECONDS, check_text_length

_Result = TypeVar("_Result")
_FLAGS = "`.` matches a line break, and `^` and `$` match at each line, as Boost does by default."


def _in_time(search: Callable[[float], _Result], text: str, pattern: str) -> _Result:
    seconds = REGEX_SECONDS * (1 + len(text) // 1_000_000)
    try:
        return search(seconds)
    except TimeoutError:
        raise SimulationError(
            f"The pattern {pattern!r:.80} took over {seconds:g} seconds on {len(text):,} characters. "
            "Nested repeats, such as (a+)+, are the usual cause."
        ) from None


def whole_match(text: str, pattern: str) -> "Match | None":
    return _in_time(lambda seconds: compile_pattern(pattern).fullmatch(text, timeout=seconds), text, pattern)


@builtin("RegExMatch", assumed=f"The whole text must match. {_FLAGS}", reads_only=True)
def regex_match(host: ScriptHost, text: str, pattern: str, *names: VariableName) -> int:
    """The number of groups, or -1 if the text doesn't match. The groups go into the named globals."""
    if (match := whole_match(text, pattern)) is None:
        return -1
    host.variables.update(zip(names, match.groups(""), strict=False))
    return match.re.groups


@builtin(
    "RegExReplace",
    Trait.TIDIES,
    assumed=f"{_FLAGS} In the format, parentheses group; `\\(` is a literal one.",
    reads_only=True,
)
def regex_replace(host: ScriptHost, text: str, pattern: str, format: str) -> str:
    """The text with every match replaced, by a format in Boost's extended syntax such as `$1` or `\\1`."""
    compiled, expand = compile_pattern(pattern), compile_format(format)
    length = 0

    def replacement(match: Match) -> str:
        nonlocal length
        host.budget.spend(MATCH_STEPS)
        piece = expand(match)
        length += len(piece)
        check_text_length(length)
        return piece

    return _in_time(lambda seconds: compiled.sub(replacement, text, timeout=seconds), text, pattern)
