"""Splits a query into tokens, and reads the values of its literals."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal

from ....formats.sql import Token
from .nodes import LikePattern, Literal
from .periods import read_period
from .problems import malformed, unsupported

_TOKEN = re.compile(
    r"""
      (?P<name>[A-Z]\w*(?:\.[A-Z]\w*)*(?:\s*:\s*\d+)?)
    | (?P<text>'(?:[^'\\]|\\.)*+')
    | (?P<datetime>\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,3})?(?:Z|[-+]\d\d:?\d\d))
    | (?P<time>\d\d:\d\d:\d\d(?:\.\d{1,3})?Z)
    | (?P<date>\d{4}-\d\d-\d\d(?![T\d]))
    | (?P<number>[-+]?(?:\d++(?:\.\d++)?+|\.\d++)(?![-:\w]))
    | (?P<symbol><=|>=|<>|!=|[-+.\w:]+|\S)
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL | re.ASCII,
)
_CHARACTER = re.compile(r"\\u[0-9a-fA-F]{4}|\\?.", re.DOTALL)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", '"': '"', "'": "'", "\\": "\\"}
_MAX_TEXT = 4_000
_CONSTANTS = {"NULL": None, "TRUE": True, "FALSE": False}


def tokenize(soql: str) -> Iterator[Token]:
    """A token's `kind` is a group of the pattern above, and its `key` is always its text in upper case."""
    for match in _TOKEN.finditer(soql):
        if match[0] == "'":
            raise malformed("this text has no closing quote", soql, match.start())
        if match.lastgroup == "text" and ("\n" in match[0] or "\r" in match[0]):
            raise malformed("a line break in text must be written as \\n", soql, match.start())
        if match.lastgroup == "text" and _is_too_long(match[0][1:-1]):
            raise malformed(f"text has {_MAX_TEXT:,} characters at most", soql, match.start())
        yield Token(str(match.lastgroup), match[0], match.start(), match[0].upper(), 0)


def _is_too_long(text: str) -> bool:
    return len(text) > _MAX_TEXT and len(_CHARACTER.findall(text)) > _MAX_TEXT


def read_literal(token: Token, soql: str) -> Literal | None:
    """The literal that the token is, if it is one."""
    value: str | Decimal | date
    if token.kind == "text":
        value = token.text[1:-1]
        if "\\" in value:
            value = "".join(_unescape(each, soql) for each in _characters(token, soql))
    elif token.kind == "number":
        value = Decimal(token.text)
    elif token.kind in ("date", "datetime"):
        try:
            value = (date if token.kind == "date" else datetime).fromisoformat(token.key)
        except ValueError:
            raise malformed(f"there is no such date as {token.text}", soql, token.start) from None
    else:
        return _read_word(token, soql)
    return Literal(value, token.start, token.end)


def _read_word(token: Token, soql: str) -> Literal | None:
    if token.key in _CONSTANTS:
        return Literal(_CONSTANTS[token.key], token.start, token.end)
    if period := read_period(token.key):
        return Literal(period, token.start, token.end)
    if token.kind == "time" or "_FISCAL_" in token.key or re.fullmatch(r"[A-Z]{3}\d+", token.key):
        raise unsupported(f"the literal {token.text}", soql, token.start)
    return None


def read_pattern(token: Token, soql: str) -> Literal:
    """The text after LIKE."""
    runs: list[list[str | None]] = [[]]
    for character in _characters(token, soql):
        if character[0] == "%":
            runs.append([])
        elif character[0] in ("\\%", "\\_"):
            runs[-1].append(character[0][1])
        else:
            runs[-1].append(None if character[0] == "_" else _unescape(character, soql))
    return Literal(LikePattern(tuple(map(tuple, runs))), token.start, token.end)


def _characters(token: Token, soql: str) -> Iterator[re.Match[str]]:
    return _CHARACTER.finditer(soql, token.start + 1, token.end - 1)


def _unescape(character: re.Match[str], soql: str) -> str:
    text = character[0]
    if len(text) == 1:
        return text
    if len(text) > 2:
        return chr(int(text[2:], 16))
    if text[1].lower() not in _ESCAPES:
        raise malformed(f"{text} isn't an escape sequence here", soql, character.start())
    return _ESCAPES[text[1].lower()]
