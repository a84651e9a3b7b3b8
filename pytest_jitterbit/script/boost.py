"""Boost.Regex's Perl patterns and extended format strings, on the `regex` library."""

import re
from collections.abc import Callable
from functools import lru_cache
from math import prod
from typing import TYPE_CHECKING, TypeAlias

from ..errors import OperationError, SimulationError
from .values import join

if TYPE_CHECKING:
    import regex

Match: TypeAlias = "regex.Match[str]"
_Part = Callable[[Match], str]

# The library's time limit doesn't cover its preparations: it writes a counted repeat out in full, and takes
# up to cubic time over a run of plain text.
_MAX_LITERAL = 1000
_MAX_REPEATS = 200_000
_COUNTED_REPEAT = re.compile(r"(\)?)\{(\d{1,18})")

_PATTERN_PIECE = re.compile(
    r"""\\Q(?P<literal>.*?)(?:\\E|\Z)
      | \\x\{(?P<code>[0-9a-fA-F]{1,6})\}
      | \\[kg](?:[<{](?P<group>\w+)[>}] | (?P<digit>\d))
      | (?P<set>\[\^?+\]?+(?:\[:\w+:\] | \\. | [^\]\\])*+\])
      | \\.""",
    re.VERBOSE | re.DOTALL,
)
_IN_SETS = {r"\e": r"\x1b", r"\l": "a-z", r"\u": "A-Z", r"\h": r" \t", r"\v": r"\n-\r"}
_OUTSIDE_SETS = {
    **{escape: f"[{members}]" for escape, members in _IN_SETS.items()},
    **{escape.upper(): f"[^{members}]" for escape, members in _IN_SETS.items() if escape != r"\e"},
    r"\<": r"\m",
    r"\>": r"\M",
    r"\`": r"\A",
    r"\'": r"\Z",
    r"\z": r"\Z",
    r"\Z": r"(?=\n*\Z)",
}


@lru_cache(maxsize=512)
def compile_pattern(pattern: str) -> "regex.Pattern[str]":
    import regex

    _check_size(pattern)
    try:
        return regex.compile(_PATTERN_PIECE.sub(_translate, pattern), regex.A | regex.S | regex.M | regex.V0)
    except (RecursionError, MemoryError):
        raise
    except Exception as error:  # For some malformed patterns the library raises KeyError and the like.
        raise OperationError(f"The regular expression {pattern!r:.80} is invalid: {error}.") from None


def _check_size(pattern: str) -> None:
    if any(len(run) > _MAX_LITERAL for run in re.split(r"[|()\[\]*+?]", pattern)):
        raise SimulationError(
            f"The pattern {pattern!r:.80} has a run of text past the simulator's limit of {_MAX_LITERAL:,} "
            "characters."
        )
    repeats = [(bracket, max(int(count), 1)) for bracket, count in _COUNTED_REPEAT.findall(pattern)]
    innermost = max((count for bracket, count in repeats if not bracket), default=1)
    if innermost * prod(count for bracket, count in repeats if bracket) > _MAX_REPEATS:
        raise SimulationError(
            f"The counts in the pattern {pattern!r:.80} come to more than the simulator's limit of "
            f"{_MAX_REPEATS:,} repeats."
        )


def _translate(piece: re.Match[str]) -> str:
    if piece["literal"] is not None:
        return re.escape(piece["literal"])
    if piece["code"]:
        return re.escape(chr(int(piece["code"], 16)))
    if piece["group"] or piece["digit"]:
        return f"(?P={piece['group'] or piece['digit']})"
    if piece["set"]:
        return re.sub(r"\\.", lambda escape: _IN_SETS.get(escape[0], escape[0]), piece[0])
    return _OUTSIDE_SETS.get(piece[0], piece[0])


_FORMAT_TOKEN = re.compile(
    r"""(?P<group> \$\d{1,9} | \$\{\d{1,9}\} | \$\+\{\w+\} | \\\d )
      | (?P<condition> \?\d{1,2} | \?\{\w+\} )
      | \\x(?P<code> [0-9a-fA-F]{1,2} | \{[0-9a-fA-F]{1,5}\} )
      | \$(?:[&`'$]|MATCH|PREMATCH|POSTMATCH) | \\. | [^$\\?():]+ | .""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_CHARACTERS = {"a": "\a", "e": "\x1b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_SURROUNDINGS: dict[str, _Part] = {
    **dict.fromkeys(("$&", "$MATCH"), lambda match: match[0]),
    **dict.fromkeys(("$`", "$PREMATCH"), lambda match: match.string[: match.start()]),
    **dict.fromkeys(("$'", "$POSTMATCH"), lambda match: match.string[match.end() :]),
}
_CASES: dict[str, Callable[[str], str]] = {
    r"\U": str.upper,
    r"\L": str.lower,
    r"\u": lambda text: text[:1].upper() + text[1:],
    r"\l": lambda text: text[:1].lower() + text[1:],
}


@lru_cache(maxsize=512)
def compile_format(text: str) -> _Part:
    """A function from a match to its replacement."""
    return _sequence(list(_FORMAT_TOKEN.finditer(text))[::-1], ends=(")",))


def _sequence(tokens: list[re.Match[str]], ends: tuple[str, ...]) -> _Part:
    """Takes tokens, which are in reverse order, up to but not including one of the `ends`."""
    parts: list[_Part] = []
    while tokens and tokens[-1][0] not in ends:
        parts.append(_part(tokens, ends))
    return parts[0] if len(parts) == 1 else lambda match: join("", (part(match) for part in parts))


def _skip(tokens: list[re.Match[str]], text: str) -> bool:
    return bool(tokens and tokens[-1][0] == text and tokens.pop())


def _part(tokens: list[re.Match[str]], ends: tuple[str, ...]) -> _Part:
    token = tokens.pop()
    text = token[0]
    if token["group"] or token["condition"]:
        name = text.strip("$\\?+{}")
        key = int(name) if name.isdigit() and len(name) < 10 else name
        if token["group"]:
            return lambda match: _group(match, key) or ""
        then = _sequence(tokens, (")", ":"))
        otherwise = _sequence(tokens, ends) if _skip(tokens, ":") else lambda match: ""
        return lambda match: otherwise(match) if _group(match, key) is None else then(match)
    if text == "(":
        inner = _sequence(tokens, (")",))
        _skip(tokens, ")")
        return inner
    if text in _CASES:
        scope = _sequence(tokens, (*ends, r"\E", r"\U", r"\L") if text.isupper() else ends)
        return lambda match: _CASES[text](scope(match))
    if text in _SURROUNDINGS:
        return _SURROUNDINGS[text]
    literal = chr(int(token["code"].strip("{}"), 16)) if token["code"] else _literal(text)
    return lambda match: literal


def _literal(text: str) -> str:
    if len(text) == 2 and text[0] == "\\":
        return "" if text == r"\E" else _CHARACTERS.get(text[1], text[1])
    return "$" if text == "$$" else text


def _group(match: Match, key: int | str) -> str | None:
    try:
        return match[key]
    except IndexError:
        return None
