"""The edits of a SELECT, in SQL or in SOQL: a field left out, or a condition of its WHERE.

It works on words, since a stored query may hold placeholders or any database's dialect.
"""

import re
from collections.abc import Collection, Iterator
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from ..engine.api import SettingEdit

_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"[^"]*+"|\[[^\]]*+\]|--.*|/\*(?s:.*?)\*/|[\w.$]++|\S""")
_AFTER_WHERE = ("group", "having", "order", "limit", "offset", "fetch", "for", "with", "union", ";", "")
_DEPTH = {"(": 1, "case": 1, ")": -1, "end": -1}


class _Word(NamedTuple):
    text: str
    start: int
    end: int


def query_edits(setting: str, query: str) -> Iterator[SettingEdit]:
    words = [*_outermost_words(query), _Word("", len(query), len(query))]
    fields = _marks(words, "select", (",",), ("from",))
    conditions = _marks(words, "where", ("and", "or"), _AFTER_WHERE)
    for kind, marks in (("field", fields if len(fields) > 2 else []), ("filter", conditions)):
        for number, (opening, closing) in enumerate(pairwise(marks)):
            # The first of several goes with the separator after it. Any other goes with the word before it.
            leads = number == 0 and len(marks) > 2
            head, tail = (opening.end, closing.end) if leads else (opening.start, closing.start)
            yield SettingEdit(f"dropped query {kind}", setting, f"{query[:head]} {query[tail:]}".rstrip())


def _outermost_words(query: str) -> Iterator[_Word]:
    depth, in_range = 0, False
    for match in _TOKEN.finditer(query):
        text = match[0].lower()
        depth += _DEPTH.get(text, 0)
        if depth == 0 and not (in_range and text == "and"):
            yield _Word(text, *match.span())
        in_range = text == "between" or (in_range and text != "and")


def _marks(words: list[_Word], first: str, separators: Collection[str], ends: Collection[str]) -> list[_Word]:
    """The word that opens a clause, the separators in it, and the word that ends it."""
    rest = list(dropwhile(lambda word: word.text != first, words))
    clause = list(takewhile(lambda word: word.text not in ends, rest))
    inner = [word for word in clause if word.text in separators]
    return [clause[0], *inner, rest[len(clause)]] if 0 < len(clause) < len(rest) else []
