"""The shorter forms of a SELECT in SQL or in SOQL: with a field or a condition left out.

It works on tokens, since a stored query may hold placeholders or any database's dialect.
"""

from collections.abc import Iterator
from itertools import dropwhile, pairwise, takewhile

from .sql import Token, select_list, tokenize

_AFTER_WHERE = ("GROUP", "HAVING", "ORDER", "LIMIT", "OFFSET", "FETCH", "FOR", "WITH", "UNION", ";")

_Span = tuple[int, int]


def shorter_queries(query: str) -> Iterator[tuple[str, str]]:
    """Each after the kind of edit that makes it."""
    fields = _with_separators([(item.start, item.end) for item in select_list(query)])
    for kind, spans in (("field", fields), ("filter", _conditions(query))):
        for start, end in spans:
            yield f"dropped query {kind}", f"{query[:start]} {query[end:]}".rstrip()


def _with_separators(spans: list[_Span]) -> list[_Span]:
    """The first of several goes with the separator after it, and any other with the one before it."""
    later = [(before[1], span[1]) for before, span in pairwise(spans)]
    return [(spans[0][0], spans[1][0]), *later] if later else []


def _conditions(query: str) -> list[_Span]:
    rest = dropwhile(lambda token: token.depth or token.key != "WHERE", tokenize(query))
    clause = list(takewhile(lambda token: token.depth or token.key not in _AFTER_WHERE, rest))
    conditions: list[list[Token]] = [[]]
    in_range = False
    for token in clause[1:]:
        key = "" if token.depth else token.key
        if key in ("AND", "OR") and not in_range:
            conditions.append([])
        else:
            conditions[-1].append(token)
        in_range = key == "BETWEEN" or (in_range and key != "AND")
    spans = [(each[0].start, each[-1].end) for each in conditions if each]
    return [(clause[0].start, clause[-1].end)] if len(spans) == 1 else _with_separators(spans)
