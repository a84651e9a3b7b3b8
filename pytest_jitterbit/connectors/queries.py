"""What a statement in SQL or in SOQL is for, and the edits of a SELECT: a field or a condition left out.

It works on tokens, since a stored query may hold placeholders or any database's dialect.
"""

from collections.abc import Iterator

from ..engine.api import Intent, SettingEdit
from ..formats.queries import shorter_queries
from ..formats.sql import tokenize

# With one of these, an INSERT allows for a row that is there already.
_CONDITIONAL = ("EXISTS", "CONFLICT", "DUPLICATE", "IGNORE", "REPLACE", "MERGE", "UPDATE", "DELETE")


def query_edits(setting: str, query: str) -> Iterator[SettingEdit]:
    return (SettingEdit(kind, setting, shorter) for kind, shorter in shorter_queries(query))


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
