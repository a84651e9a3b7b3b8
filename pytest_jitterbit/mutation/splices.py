"""Edits of a script's text, and the rules that both languages share."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from ..script.registry import Trait, function_named, has_trait
from ..script.syntax.spans import Span
from ..services.cache import DEFAULT_EXPIRY

# Stands for no statement in particular: any use of the script.
ANYWHERE = (0, 0)
BOUNDARIES = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_PAIRS = {"==": "!=", "===": "!==", "&&": "||", "&": "|", "+": "-", "*": "/", "+=": "-=", "++": "--"}
_OPERATORS = _PAIRS | {new: old for old, new in _PAIRS.items()} | {"^": "*", "%": "*"}


class Splice(NamedTuple):
    """Puts `text` where `span` is. `statement` is the line and column of the probe that a run meets first."""

    kind: str
    span: Span
    text: str
    statement: tuple[int, int] = ANYWHERE
    is_wording: bool = False

    def applied_to(self, source: str) -> str:
        """Later lines keep their numbers, which errors and hazards quote."""
        start, end = self.span
        lost_lines = source.count("\n", start, end) - self.text.count("\n")
        return source[:start] + self.text + "\n" * lost_lines + source[end:]


def operator_splices(source: str, span: Span) -> Iterator[Splice]:
    sign = source[slice(*span)]
    if sign in BOUNDARIES:
        yield Splice("moved boundary", span, BOUNDARIES[sign])
    elif other := _OPERATORS.get(sign):
        # Without spaces, `a+-1` would become `a--1`, and `a*/*note*/b` a comment.
        is_crowded = not set(source[span.start - 1] + source[span.end : span.end + 1]).isdisjoint("+-*/")
        yield Splice("changed operator", span, f" {other} " if is_crowded else other)


def changed_constant(span: Span, value: bool | float) -> Splice:
    text = str(not value).lower() if isinstance(value, bool) else f"{Decimal(str(value)) + 1:f}"
    return Splice("changed constant", span, text)


def changed_text(span: Span) -> Splice:
    """A letter goes before the closing quote."""
    return Splice("changed constant", Span(span.end - 1, span.end - 1), "X")


def cache_splices(source: str, function: str, arguments: Sequence[Span]) -> Iterator[Splice]:
    """Edits of the expiry and the scope, which a call may have left out."""
    required = function_named(function).position("seconds") if has_trait(function, Trait.USES_CACHE) else None
    if required is None or len(arguments) < required:
        return
    seconds, scope = (*arguments[required:], None, None)[:2]
    end = Span(arguments[-1].end, arguments[-1].end)
    given = source[slice(*seconds)] if seconds else ""
    half = (int(given) if given.isdecimal() and int(given) > 1 else DEFAULT_EXPIRY) // 2
    yield Splice("changed cache expiry", seconds or end, str(half) if seconds else f", {half}")
    if scope is None:
        yield Splice("changed cache scope", end, ', "env"' if seconds else f', {DEFAULT_EXPIRY}, "env"')
    else:
        is_shared = source[slice(*scope)].strip("\"'").lower() == "env"
        yield Splice("changed cache scope", scope, '"project"' if is_shared else '"env"')
