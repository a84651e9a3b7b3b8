"""Reads the smallest parts of a statement: names, numbers and types."""

from collections.abc import Sequence

from ....formats.cursor import TokenCursor
from ....formats.sql import Token
from .nodes import Path
from .problems import UndecidedError
from .types import MOST_DIGITS, NAMED, Type

_RESERVED = frozenset(
    """
    ALL AND ANY AS ASC BETWEEN BY CASE CHECK COMMIT CONNECT CONSTRAINT CREATE CROSS DEFAULT DELETE DESC
    DISTINCT DROP ELSE END EXCEPT EXISTS FALSE FETCH FOR FOREIGN FROM FULL GROUP HAVING IN INNER INSERT
    INTERSECT INTO IS ISNULL JOIN LEFT LIKE LIMIT MINUS NATURAL NOT NOTNULL NULL OFFSET ON OR ORDER OUTER
    PRIMARY RIGHT ROLLBACK SELECT SET TABLE THEN TRUE UNION UNIQUE UPDATE USER USING VALUES WHEN WHERE WITH
    """.split()  # noqa: SIM905
)


class Reader(TokenCursor):
    def __init__(self, sql: str, tokens: Sequence[Token]) -> None:
        super().__init__(tokens, tokens[-1].end)
        self.sql = sql

    def unexpected(self, wanted: str = "") -> UndecidedError:
        """It doesn't say what was wanted, since a server may take much else."""
        rest = self.sql[self.next.start : self.tokens[-1].start]
        place = f"from {rest!r:.60} on" if rest else "to its end"
        return UndecidedError(
            f"It can't be read {place}: that is a syntax error, or SQL that isn't simulated."
        )

    @property
    def is_at_name(self) -> bool:
        token = self.next
        is_word = token.kind == "word" and (token.text[0].isalpha() or token.text[0] == "_")
        return token.kind == "quoted" or (is_word and token.key not in _RESERVED)

    def name(self) -> str:
        if not self.is_at_name:
            raise self.unexpected()
        return self.advance().value

    def names(self) -> list[str]:
        return self.enclosed(lambda: self.listed(self.name))

    def path(self) -> Path:
        return tuple(self.listed(self.name, "."))

    def alias(self) -> str:
        return self.name() if self.take("AS") or self.is_at_name else ""

    def whole(self) -> int:
        if not (self.next.kind == "number" and self.next.text.isdigit() and len(self.next.text) < 19):
            raise self.unexpected()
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
                raise self.unexpected()
            return bare._replace(size=size, scale=scale)
        return bare._replace(size=size, national=self.take("CHAR", "BYTE") == "CHAR" or bare.national)
