"""The texts before and after an edit, cut down to what changes, with those characters marked."""

import re

from ..formats.brief import shared_start
from ..reports.page.edits import Piece

_CONTEXT = 24
_LONGEST_CHANGE = 80
_WORD_OR_SIGN = re.compile(r"\w+(?:\(\))?|[<>=!+-]=|\+\+|--|.")
_STRING_OR_COMMENT = re.compile(r"""("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')|//[^\n]*|/\*.*?\*/""", re.DOTALL)


def without_comments(code: str) -> str:
    """In either language. Lines keep their numbers."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or " " + "\n" * found[0].count("\n"), code)


def marked(before: str, after: str, is_code: bool) -> tuple[list[Piece], list[Piece]]:
    """Each on one line. Text outside a script's tags may only look like a comment, and then it stays."""
    if is_code and without_comments(before) != without_comments(after):
        before, after = without_comments(before), without_comments(after)
    old, new = (_WORD_OR_SIGN.findall(" ".join(each.split())) for each in (before, after))
    start = shared_start(old, new)
    end = shared_start(old[start:][::-1], new[start:][::-1])
    head, tail = "".join(old[:start]), "".join(old[len(old) - end :])
    gone, come = ("".join(each[start : len(each) - end]) for each in (old, new))
    return _excerpt(head, _changed(gone, come), tail), _excerpt(head, _changed(come, gone), tail)


def _changed(text: str, other: str) -> list[Piece]:
    """If one only adds to the other, as `Trim(a)` does to `a`, then only the additions are marked."""
    if (at := _place_in(text, other)) is not None:
        return [Piece(text[:at], True), Piece(other), Piece(text[at + len(other) :], True)]
    return [Piece(text, _place_in(other, text) is None)]


def _place_in(text: str, part: str) -> int | None:
    return text.index(f"({part}") + 1 if part and f"({part}" in text else 0 if text.startswith(part) else None


def _excerpt(head: str, middle: list[Piece], tail: str) -> list[Piece]:
    half = _LONGEST_CHANGE // 2
    pieces = [
        Piece(f"...{head[-_CONTEXT:]}" if head[_CONTEXT + 3 :] else head),
        *(
            Piece(f"{text[:half]} ... {text[-half:]}" if text[_LONGEST_CHANGE + 5 :] else text, is_changed)
            for text, is_changed in middle
        ),
        Piece(f"{tail[:_CONTEXT]}..." if tail[_CONTEXT + 3 :] else tail),
    ]
    return [each for each in pieces if each.text] or [Piece("(nothing)")]
