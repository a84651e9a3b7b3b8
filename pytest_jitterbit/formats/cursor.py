"""Steps through the tokens of SQL or of SOQL."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import TypeVar

from .sql import Token

_T = TypeVar("_T")


class TokenCursor(ABC):
    """What their parsers share. A phrase is some keys with spaces between them, such as "ORDER BY"."""

    def __init__(self, tokens: Iterable[Token], end: int) -> None:
        self.tokens = [*tokens, *[Token("end", "", end, "", 0)] * 2]
        self._at = 0

    @abstractmethod
    def unexpected(self, wanted: str) -> Exception:
        """The error for a next token that isn't what is `wanted`."""

    @property
    def next(self) -> Token:
        return self.tokens[self._at]

    def peek(self, offset: int) -> Token:
        """1 is the token after the next, and -1 the one that was just passed."""
        return self.tokens[self._at + offset]

    def advance(self) -> Token:
        self._at += 1
        return self.peek(-1)

    def take(self, *phrases: str) -> str:
        """Passes the first of the phrases that comes next, and gives it."""
        key = self.next.key
        for phrase in phrases if key else ():
            if phrase.startswith(key):
                keys = phrase.split()
                if [token.key for token in self.tokens[self._at : self._at + len(keys)]] == keys:
                    self._at += len(keys)
                    return phrase
        return ""

    def expect(self, *phrases: str) -> str:
        if not (phrase := self.take(*phrases)):
            raise self.unexpected(" or ".join(map(repr, phrases)))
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
