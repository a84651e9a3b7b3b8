"""What a statement in SQL or in SOQL is for, and the edits of a SELECT: a field or a condition left out.

It works on tokens, since a stored query may hold placeholders or any database's dialect.
"""

from collections.abc import Iterator
from itertools import dropwhile, pairwise, takewhile

from ..engine.api import Intent, SettingEdit
from ..formats.sql import Token, select_list, tokenize

_AFTER_WHERE = ("GROUP", "HAVING", "ORDER", "LIMIT", "OFFSET", "FETCH", "FOR", "WITH", "UNION", ";")
# With one of these, an INSERT allows for a row that is there already.
_CONDITIONAL = ("EXISTS", "CONFLICT", "DUPLICATE", "IGNORE", "REPLACE", "MERGE", "UPDATE", "DELETE")

_Span = tuple[int, int]


def query_edits(setting: str, query: str) -> Iterator[SettingEdit]:
    fields = _with_separators([(item.start, item.end) for item in select_list(query)])
    for kind, spans in (("field", fields), ("filter", _conditions(query))):
        for start, end in spans:
            yield SettingEdit(f"dropped query {kind}", setting, f"{query[:start]} {query[end:]}".rstrip())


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


def tables_in(statement: str) -> frozenset[str]:
    """In lower case, and without their schemas."""
    tokens, names = tokenize(statement), set()
    for at, token in enumerate(tokens[1:], 1):
        if tokens[at - 1].key in ("FROM", "JOIN", "INTO", "UPDATE") and token.is_name:
            while tokens[at + 2 :] and tokens[at + 1].key == ".":
                at += 2
            names.add(tokens[at].value.lower())
    return frozenset(names)


def statement_intent(statement: str) -> Intent:
    keys, tables = {token.key for token in tokenize(statement)}, tables_in(statement)
    if "INSERT" in keys and keys.isdisjoint(_CONDITIONAL):
        return Intent("adds", tables)
    if keys & {"DELETE", "TRUNCATE"}:
        return Intent("deletes", tables)
    return Intent(
        "reads" if "SELECT" in keys and keys.isdisjoint(("INSERT", "UPDATE")) else "changes", tables
    )
