"""Steps through the tokens of one statement."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ....formats.sql import Token
from .nodes import Path
from .problems import UndecidedError
from .types import MOST_DIGITS, NAMED, Type

_T = TypeVar("_T")

_RESERVED = frozenset(
    """
    ALL AND ANY AS ASC BETWEEN BY CASE CHECK COMMIT CONNECT CONSTRAINT CREATE CROSS DEFAULT DELETE DESC
    DISTINCT DROP ELSE END EXCEPT EXISTS FALSE FETCH FOR FOREIGN FROM FULL GROUP HAVING IN INNER INSERT
    INTERSECT INTO IS ISNULL JOIN LEFT LIKE LIMIT MINUS NATURAL NOT NOTNULL NULL OFFSET ON OR ORDER OUTER
    PRIMARY RIGHT ROLLBACK SELECT SET TABLE THEN TRUE UNION UNIQUE UPDATE USER USING VALUES WHEN WHERE WITH
    """.split()  # noqa: SIM905
)


class Reader:
    def __init__(self, sql: str, tokens: Sequence[Token]) -> None:
        self.sql = sql
        self._tokens = [*tokens, *[Token("end", "", tokens[-1].end, "", 0)] * 2]
        self._at = 0

    @property
    def next(self) -> Token:
        return self._tokens[self._at]

    @property
    def after_next(self) -> Token:
        return self._tokens[self._at + 1]

    def advance(self) -> Token:
        if (token := self.next).kind == "end":
            raise self.unreadable()
        self._at += 1
        return token

    def unreadable(self) -> UndecidedError:
        rest = self.sql[self.next.start : self._tokens[-1].start]
        place = f"from {rest!r:.60} on" if rest else "to its end"
        return UndecidedError(
            f"It can't be read {place}: that is a syntax error, or SQL that isn't simulated."
        )

    def take(self, *phrases: str) -> str:
        """Passes the first of the phrases that comes next, and gives it."""
        key = self.next.key
        for phrase in phrases if key else ():
            if phrase.startswith(key):
                keys = phrase.split()
                if [token.key for token in self._tokens[self._at : self._at + len(keys)]] == keys:
                    self._at += len(keys)
                    return phrase
        return ""

    def expect(self, *phrases: str) -> str:
        if not (phrase := self.take(*phrases)):
            raise self.unreadable()
        return phrase

    def listed(self, read: Callable[[], _T], separator: str = ",") -> list[_T]:
        items = [read()]
        while self.take(separator):
            items.append(read())
        return items

    def enclosed(self, read: Callable[[], _T]) -> _T:
        self.expect("(")
        inner = read()
        self.expect(")")
        return inner

    @property
    def is_at_name(self) -> bool:
        token = self.next
        is_word = token.kind == "word" and (token.text[0].isalpha() or token.text[0] == "_")
        return token.kind == "quoted" or (is_word and token.key not in _RESERVED)

    def name(self) -> str:
        if not self.is_at_name:
            raise self.unreadable()
        return self.advance().value

    def names(self) -> list[str]:
        return self.enclosed(lambda: self.listed(self.name))

    def path(self) -> Path:
        return tuple(self.listed(self.name, "."))

    def alias(self) -> str:
        return self.name() if self.take("AS") or self.is_at_name else ""

    def whole(self) -> int:
        if not (self.next.kind == "number" and self.next.text.isdigit() and len(self.next.text) < 19):
            raise self.unreadable()
        return int(self.advance().text)

    def type(self) -> Type:
        found = NAMED[self.expect(*sorted(NAMED, key=len, reverse=True))]
        if not (found.whole or found.bits) and self.take("("):
            found = self._sized(found)
            self.expect(")")
        self.take("WITHOUT TIME ZONE")
        return found

    def _sized(self, bare: Type) -> Type:
        if self.take("MAX"):
            return bare
        size = self.whole()
        if bare.kind == "timestamp":
            return bare._replace(scale=size)
        if bare.kind == "number":
            scale = self.whole() if self.take(",") else 0
            if not scale <= size <= MOST_DIGITS:
                raise self.unreadable()
            return bare._replace(size=size, scale=scale)
        return bare._replace(size=size, national=self.take("CHAR", "BYTE") == "CHAR" or bare.national)
