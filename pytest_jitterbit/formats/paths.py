"""Jitterbit's notation for a place in a document, such as `orders$order.line#2.sku$`."""

import re
from functools import lru_cache
from typing import NamedTuple

_PART = re.compile(r"[^$.#]+(?:#\d*)?[$.]?")
_PUNCTUATION = re.compile(r"[^\w:]")


class PathPart(NamedTuple):
    """One name in a path, with the punctuation that follows it.

    `mark` is "$" for an element, "." for one that repeats and "" for an attribute or a column. `pick` is ""
    after a bare `#`, the digits of `#2`, and otherwise None. In a target, it numbers a copy.
    """

    name: str
    mark: str
    pick: str | None = None

    @property
    def repeats(self) -> bool:
        return self.mark == "."


# The one node of a flat structure.
ROW = PathPart("", ".")


@lru_cache(maxsize=65_536)
def parse_path(path: str) -> tuple[PathPart, ...]:
    return tuple(map(_part, _PART.findall(path.strip("[]"))))


@lru_cache(maxsize=16384)
def _part(text: str) -> PathPart:
    name, picks, pick = text.rstrip("$.").partition("#")
    return PathPart(name, text[-1] if text[-1] in "$." else "", pick if picks else None)


@lru_cache(maxsize=16384)
def path_name(name: str) -> str:
    """A name as paths write it."""
    return _PUNCTUATION.sub("?", name)
