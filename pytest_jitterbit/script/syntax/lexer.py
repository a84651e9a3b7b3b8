"""Text to tokens."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .source import Source


@dataclass(slots=True)
class Token:
    """`kind` is the text itself for an operator or a bracket."""

    kind: str
    text: str
    line: int
    column: int
    offset: int


_STRING = r""" "(?:[^"\\]++|\\.)*+" | '(?:[^'\\]++|\\.)*+' """
_LAST_TAG = r"</trans>\s*+\Z"
# On the platform `/*/` opens a comment that nothing closes.
_COMMENT = rf"//(?:(?!{_LAST_TAG})[^\n])*+ | /\*/(?:(?!{_LAST_TAG}).)*+ | /\*.*?\*/"
_FLAGS = re.VERBOSE | re.DOTALL | re.IGNORECASE

_TOKEN = re.compile(
    rf"""(?:\s++ | {_COMMENT})*+
    (?: (?P<name>   (?![0-9])\w++(?![$.\#?:]) )
      | (?P<close>  </trans> )
      | (?P<open>   <trans> )
      | (?P<symbol> \+\+ | -- | && | \|\| | [-+<>=!]= | /(?!\*) | [-+*^<>=!&|;,()\[\]{{}}] )
      | (?P<number> (?:[0-9]++\.?+[0-9]*+ | \.[0-9]++) (?![\w`~@\#$%:?(.]) )
      | (?P<string> {_STRING} )
      | (?P<global> \$[\w.`~@\#$%:?]*+ )
      | (?P<path>   (?![0-9])[\w?][\w$.\#?:]*+ )
      | (?P<end>    \Z )
      | (?P<bad>    /\* | \.?[0-9][\w`~@\#$%:?.]*+\(? | . )
    )""",
    _FLAGS,
)
_OPENING_TAG = re.compile("<trans>", re.IGNORECASE)
_UP_TO_OPENING_TAG = re.compile(
    rf"""(?:{_STRING} | //[^\n]*+ | /\*.*?(?:\*/|\Z) | (?!<trans>)[^"'])*+ (?=<trans>|["'])""", _FLAGS
)

_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPES = {"t": "\t", "r": "\r", "n": "\n", "b": "\b", "f": "\f", "v": "\v", '"': '"', "'": "'", "\\": "\\"}


def string_value(literal: str) -> str:
    text = literal[1:-1]
    return _ESCAPE.sub(lambda match: _ESCAPES.get(match[1], match[0]), text) if "\\" in text else text


def _has_tags(text: str) -> bool:
    return _OPENING_TAG.search(text) is not None


def _starts_outside_code(text: str) -> bool:
    """Whether there is a `<trans>` that isn't just mentioned in a string or comment of untagged code."""
    before = _UP_TO_OPENING_TAG.match(text) if _has_tags(text) else None
    return before is not None and _has_tags(text[before.end() :])


def tokenize(source: Source) -> list[Token]:
    """The tokens, ending with one of kind `end`. What stands outside the tags is of kind `text`."""
    text = source.text
    tokens: list[Token] = []
    lines = iter(source.lines)
    line, line_start, next_line_start = 0, 0, 0
    for kind, (start, end) in _spans(text):
        while start >= next_line_start:
            line, line_start = line + 1, next_line_start
            next_line_start += len(next(lines)) + 1
        word, column = text[start:end], start - line_start + 1
        if kind == "bad":
            raise source.error(_complaint(word), line, column)
        tokens.append(Token(word if kind == "symbol" else kind, word, line, column, start))
    return tokens


def _spans(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """The kind of each token, and where it starts and ends."""
    position, is_outside = 0, _starts_outside_code(text)
    while True:
        if is_outside:
            tag = _OPENING_TAG.search(text, position)
            start, position = position, tag.start() if tag else len(text)
            if start < position:
                yield "text", (start, position)
        for match in _TOKEN.finditer(text, position):
            kind = match.lastgroup or ""
            yield kind, match.span(kind)
            if kind == "end":
                return
            if kind == "close":
                position, is_outside = match.end(), True
                break


def _complaint(text: str) -> str:
    if text in ("'", '"'):
        return f"This string has no closing {text}."
    if text == "/*":
        return "This comment has no closing */."
    hint = " For a remainder, use Mod(a, b)." if text == "%" else ""
    return f"Unknown token: {text!r:.60}.{hint}"
