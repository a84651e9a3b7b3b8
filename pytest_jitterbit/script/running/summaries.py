"""Remembers what functions have worked out about large collections, since loops and mappings ask again."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from ..values import Value

# A smaller collection is as quickly gone through.
SMALL = 20
_MOST_KEPT = 100
_MOST_ELEMENTS = 1_000_000

_Answer = TypeVar("_Answer")


class Summary:
    """What is known of one collection, which may have been added to but hasn't changed otherwise."""

    def __init__(self, collection: Any) -> None:
        # Holding it keeps its id from being used again.
        self._collection = collection
        self.length = 0
        self.nulls = 0
        self.types: set[type] = set()
        self._answers: dict[Hashable, Any] = {}
        self._indexes: dict[Callable[[Value], Hashable], tuple[dict[Hashable, int], int]] = {}

    def catch_up(self) -> None:
        if self.length < len(self._collection):
            if isinstance(self._collection, list):
                added = self._collection[self.length :]
                self.nulls += added.count(None)
                self.types.update(map(type, added))
            self.length = len(self._collection)
            self._answers.clear()

    def answer(self, question: Callable[..., _Answer], *details: Hashable) -> _Answer:
        """`question(collection, *details)`"""
        if (key := (question, details)) not in self._answers:
            self._answers[key] = question(self._collection, *details)
        answer: _Answer = self._answers[key]
        return answer

    def position(self, value: Value, convert: Callable[[Value], Hashable]) -> int:
        """Of the first element that converts to the same as the value, from 1, or else 0."""
        index, indexed = self._indexes.get(convert) or ({}, 0)
        for position, element in enumerate(self._collection[indexed:], indexed + 1):
            if element is not None:
                index.setdefault(convert(element), position)
        self._indexes[convert] = index, self.length
        return index.get(convert(value), 0)


# By the collection's id. The one that was used last comes last.
_summaries: dict[int, Summary] = {}


def summary_of(collection: list[Any] | dict[str, Any]) -> Summary:
    summary = _summaries.pop(id(collection), None)
    if summary is None:
        summary = Summary(collection)
        while _is_full():
            del _summaries[next(iter(_summaries))]
    _summaries[id(collection)] = summary
    summary.catch_up()
    return summary


def _is_full() -> bool:
    # One mapping may well use a few arrays, however large they are.
    if len(_summaries) <= 3:
        return False
    return len(_summaries) >= _MOST_KEPT or sum(each.length for each in _summaries.values()) > _MOST_ELEMENTS


def remembered(question: Callable[..., _Answer], collection: Any, *details: Hashable) -> _Answer:
    """`question(collection, *details)`, worked out once for as long as the collection stays the same."""
    if len(collection) <= SMALL:
        return question(collection, *details)
    return summary_of(collection).answer(question, *details)


def forget(collection: object) -> None:
    """Call this on replacing an array's element, or removing a dictionary's key, in place."""
    _summaries.pop(id(collection), None)
