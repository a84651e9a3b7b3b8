"""Boost.Regex's extended format strings, which say what replaces a match."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias

from ..values import join

if TYPE_CHECKING:
    import regex

Match: TypeAlias = "regex.Match[str]"
_Part = Callable[[Match], str]

_FORMAT_TOKEN = re.compile(
    r"""(?P<group> \$\d{1,9} | \$\{\d{1,9}\} | \$\+\{\w+\} | \\[1-9] )
      | (?P<condition> \?\d{1,2} | \?\{\w+\} )
      | \\x(?P<code> [0-9a-fA-F]{1,2} | \{[0-9a-fA-F]{1,5}\} )
      | \\(?P<octal> 0[0-7]{0,3} ) | \\c(?P<control> . )
      | \$(?:[&`'$+] | (?:PRE|POST|LAST_PAREN_)?MATCH | \{\^(?:PRE|POST)?MATCH\} | \^N | LAST_SUBMATCH_RESULT)
      | \\. | [^$\\?():]+ | .""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_CHARACTERS = {"a": "\a", "e": "\x1b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_SURROUNDINGS: dict[str, _Part] = {
    **dict.fromkeys(("$&", "$MATCH", "${^MATCH}"), lambda match: match[0]),
    **dict.fromkeys(("$`", "$PREMATCH", "${^PREMATCH}"), lambda match: match.string[: match.start()]),
    **dict.fromkeys(("$'", "$POSTMATCH", "${^POSTMATCH}"), lambda match: match.string[match.end() :]),
    **dict.fromkeys(("$+", "$LAST_PAREN_MATCH"), lambda match: ("", *match.groups(""))[-1]),
    **dict.fromkeys(("$^N", "$LAST_SUBMATCH_RESULT"), lambda match: match[match.lastindex or 0]),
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
    literal = _literal(token)
    return lambda match: literal


def _literal(token: re.Match[str]) -> str:
    text = token[0]
    if token["code"]:
        return chr(int(token["code"].strip("{}"), 16))
    if token["octal"]:
        return chr(int(token["octal"], 8))
    if token["control"]:
        return chr(ord(token["control"]) % 32)
    if len(text) == 2 and text[0] == "\\":
        return "" if text == r"\E" else _CHARACTERS.get(text[1], text[1])
    return "$" if text == "$$" else text


def _group(match: Match, key: int | str) -> str | None:
    try:
        return match[key]
    except IndexError:
        return None
