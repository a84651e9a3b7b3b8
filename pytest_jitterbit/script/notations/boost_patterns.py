"""Boost.Regex's Perl patterns, rewritten for the `regex` library where that reads them differently."""

import re
from functools import lru_cache
from math import prod
from typing import TYPE_CHECKING

from ...errors import OperationError, SimulationError, UnsupportedError

if TYPE_CHECKING:
    import regex

# The library's time limit doesn't cover its preparations: it writes a counted repeat out in full, and takes
# up to cubic time over a run of plain text.
_MAX_LITERAL = 1000
_MAX_REPEATS = 200_000
_COUNTED_REPEAT = re.compile(r"(\)?)\{\s*(\d{1,18})")

_CHARACTER = r"\\(?: x\{[0-9a-fA-F]{1,6}\} | x[0-9a-fA-F]{1,2} | 0[0-7]{0,3} | c. )"
_PIECE = re.compile(
    rf"""\\Q(?P<literal>.*?)(?:\\E|\Z)
      | (?P<character>{_CHARACTER})
      | \\(?: [kg][<{{'](?P<name>-?\w+)[>}}'] | [kg](?P<number>-?\d+) | (?P<digit>[1-9]) )
      | \[\[:[<>]:\]\]
      | (?P<unsupported> \\N\{{ | \(\*(?:ACCEPT|COMMIT|THEN)\) | \[\^?\[(?:\.\w\w+\.|=\w+=|:v:|:unicode:)\] )
      | \[(?P<set>\^?+\]?+(?:\[:\^?\w+:\] | \[[.=].[.=]\] | \\. | [^\]\\])*+)\]
      | (?P<repeat>\{{\s*\d+\s*(?:,\s*\d*\s*)?\}})
      | \(\?(?P<on>[imsx]*)(?:-(?P<off>[imsx]*))?[:)]
      | \(\?'(?P<quoted_name>\w+)'
      | \(\?\#[^)]*\) | \(\?<[=!] | \(\?< | \([?*] | \\[pP](?:\{{\w+\}}|\w) | \\. | .""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_SET_PIECE = re.compile(
    rf"(?P<character>{_CHARACTER}) | \[[.=](?P<literal>.)[.=]\] | \[:\^?\w+:\] | \\.", re.VERBOSE | re.DOTALL
)
_BAD_SET = re.compile(r"(?:[^\\]|\\.)*?\\(?:[1-9]|[dswDSW]-.)", re.DOTALL)
_VARYING_REPEAT = re.compile(r"[*+?]|\{(\d+),(?!\1\})\d*\}")
_ANCHORS = ("^", "$", r"\b", r"\B", r"\<", r"\>", r"\A", r"\z", r"\Z")
_UNFINISHED_ESCAPES = tuple(rf"\{letter}" for letter in "cgkNpPx")

_LINE_ENDS = r"\n\r\f"
_NOT_INSIDE_CRLF = r"(?!(?<=\r)\n)"
_CLASSES = {"l": "lower", "u": "upper", "d": "digit", "s": "space", "w": "word", "h": "blank"}
_ESCAPES_IN_SETS = {
    **{rf"\{letter}": f"[:{name}:]" for letter, name in _CLASSES.items()},
    **{rf"\{letter.upper()}": f"[:^{name}:]" for letter, name in _CLASSES.items()},
    **{f"[:{letter}:]": f"[:{name}:]" for letter, name in _CLASSES.items()},
    **{rf"\{letter}": rf"\{letter}" for letter in "abfnrtv"},
    r"\e": r"\x1b",
    **dict.fromkeys((r"\l", "[:lower:]"), "a-z"),  # The library's own classes ignore (?i).
    **dict.fromkeys((r"\u", "[:upper:]"), "A-Z"),
    r"\V": r"\x00-\t\x0e-\U0010ffff",
}
_OUTSIDE_SETS = {
    **{rf"\{letter}": rf"\{letter}" for letter in "aAbdDfGKnrRsStwWX"},
    **{rf"\{letter}": f"[{_ESCAPES_IN_SETS[escape]}]" for letter in "ehHlLuU" for escape in [rf"\{letter}"]},
    **dict.fromkeys((r"\<", "[[:<:]]"), r"\m"),
    **dict.fromkeys((r"\>", "[[:>:]]"), r"\M"),
    **dict.fromkeys((r"\'", r"\z"), r"\Z"),
    r"\`": r"\A",
    r"\B": r"(?:(?!\A|\Z)\B)",
    r"\Z": rf"(?=[{_LINE_ENDS}]*\Z)",
    r"\v": r"[\n-\r]",
    r"\V": r"[^\n-\r]",
    r"\E": "",
    "{": r"\{",  # The library reads {s}, {d}, {i} and {e} as fuzzy matching, and {,2} as a repeat.
}
# What a sign means with its flag on, and with it off.
_BY_FLAG = {
    "^": ("m", rf"(?:(?<![^{_LINE_ENDS}]){_NOT_INSIDE_CRLF})", r"\A"),
    "$": ("m", rf"(?:(?![^{_LINE_ENDS}]){_NOT_INSIDE_CRLF})", r"\Z"),
    ".": ("s", ".", f"[^{_LINE_ENDS}]"),
    r"\C": ("s", ".", f"[^{_LINE_ENDS}]"),
}


@lru_cache(maxsize=512)
def compile_pattern(pattern: str) -> "regex.Pattern[str]":
    import regex

    _check_size(pattern)
    try:
        return regex.compile(_Translation(pattern).text(), regex.A | regex.S | regex.V0)
    except (RecursionError, MemoryError, UnsupportedError):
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


class _Translation:
    """One pass over a pattern, which keeps track of its groups and of the flags in force."""

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern
        self._groups = 0
        self._flags = {"m", "s"}
        # How each open group began, and the flags outside it.
        self._open: list[tuple[str, set[str]]] = []

    def text(self) -> str:
        pieces, in_comment, previous = [], False, ""
        for piece in _PIECE.finditer(self._pattern):
            if in_comment or (piece[0] == "#" and "x" in self._flags):
                in_comment = piece[0] != "\n"
            else:
                self._check(piece, previous)
                pieces.append(self._bracket(piece) if piece[0][0] in "()" else self._other(piece))
                previous = piece[0]
        return "".join(pieces)

    def _check(self, piece: re.Match[str], previous: str) -> None:
        """Refuses what the library lacks, and what it would take although Boost doesn't."""
        text = piece[0]
        if piece["unsupported"]:
            raise UnsupportedError(
                f"The pattern {self._pattern!r:.80} uses {text}, which isn't simulated. Mock the function "
                "that it is given to."
            )
        if text in _UNFINISHED_ESCAPES:
            raise ValueError(f"{text} is incomplete")
        if previous in _ANCHORS and (text in ("*", "+", "?") or piece["repeat"]):
            raise ValueError(f"{previous} can't be repeated")
        if _VARYING_REPEAT.fullmatch(text) and any(start in ("(?<=", "(?<!") for start, _ in self._open):
            raise ValueError("a lookbehind must have a fixed length")
        if _BAD_SET.match(piece["set"] or ""):
            raise ValueError(f"{text} has a range that starts at a class, or refers to a group")
        if self._pattern.startswith(("(?P<", "(?P="), piece.start()):
            raise ValueError(r"a group is named with (?<name>...), and referred to with \k<name>")

    def _bracket(self, piece: re.Match[str]) -> str:
        text = piece[0]
        if text == ")" and self._open:
            _, self._flags = self._open.pop()
        elif not text.endswith(")"):
            self._open.append((text, self._flags))
        if piece["on"] is not None:
            self._flags = self._flags.union(piece["on"]).difference(piece["off"] or "")
        self._groups += text in ("(", "(?<") or bool(piece["quoted_name"])
        return f"(?<{piece['quoted_name']}>" if piece["quoted_name"] else text

    def _other(self, piece: re.Match[str]) -> str:
        text = piece[0]
        if text in _OUTSIDE_SETS:
            return _OUTSIDE_SETS[text]
        if text in _BY_FLAG:
            flag, when_on, when_off = _BY_FLAG[text]
            return when_on if flag in self._flags else when_off
        if group := piece["name"] or piece["number"] or piece["digit"]:
            return f"(?P={self._groups + 1 + int(group) if group[0] == '-' else group})"
        if piece["set"] is not None:
            return f"[{_SET_PIECE.sub(_in_set, piece['set'])}]"
        if piece["repeat"]:
            return "".join(text.split())
        if text[:2] in (r"\p", r"\P") and (name := text[2:].strip("{}").lower()):
            return f"[{'^' if text[1] == 'P' else ''}[:{_CLASSES.get(name, name)}:]]"
        return _plain(piece)


def _in_set(piece: re.Match[str]) -> str:
    return _ESCAPES_IN_SETS.get(piece[0]) or _plain(piece)


def _plain(piece: re.Match[str]) -> str:
    """An escape that Boost doesn't know stands for its own character."""
    text = piece[0]
    if piece["literal"] is not None:
        return re.escape(piece["literal"])
    if piece["character"]:
        digits = text[2:].strip("{}")
        code = ord(text[2]) % 32 if text[1] == "c" else int(digits or "0", 16 if text[1] == "x" else 8)
        return re.escape(chr(code))
    return re.escape(text[1]) if len(text) == 2 and text[0] == "\\" else text
