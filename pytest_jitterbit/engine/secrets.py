"""Keeps hidden variables and authorization headers out of everything that is shown."""

from bisect import insort
from collections.abc import Iterator, Mapping
from urllib.parse import quote, quote_plus

from ..errors import JitterbitError

MASK = "********"
# Masking a shorter value would garble unrelated text, and the pattern of masks would give it away.
_SHORTEST = 3
_KEPT_IN_URLS = "!#$%&'()*+,/:;=?@[]~"


class Secrets:
    def __init__(self) -> None:
        self.names: set[str] = set()
        self._values: set[str] = set()
        self._spellings: list[str] = []

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def add(self, value: str) -> None:
        if len(value) >= _SHORTEST and value not in self._values:
            self._values.add(value)
            escaped = value.encode(errors="replace")
            in_urls = (quote(escaped), quote_plus(escaped), quote(escaped, _KEPT_IN_URLS), value.lower())
            for spelling in {value, repr(value)[1:-1], *in_urls}:
                insort(self._spellings, spelling, key=lambda text: (-len(text), text))

    def hide(self, text: str) -> str:
        for spelling in self._spellings:
            text = text.replace(spelling, MASK)
        return text

    def show(self, variables: Mapping[str, object]) -> str:
        return self.hide(repr({name: MASK if name in self.names else variables[name] for name in variables}))

    def scrub(self, error: JitterbitError) -> None:
        if self._spellings:
            error.message = self.hide(error.message)
            error.args = (error.message,)
            error.__cause__, error.__suppress_context__ = None, True
            if error.location:
                error.location = error.location._replace(text=self.hide(error.location.text))
