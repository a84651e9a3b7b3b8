"""Keeps the variables and the data of each step, without letting a long run fill the memory with them."""

from itertools import islice
from typing import Any

from ..script.values import OwnedArray, OwnedDictionary, Value, share
from ..script.variables import Variables
from ..trace.events import Dropped, StepData
from .document import Document

_MANY_RUNS = 1000
_LARGE = 1000
_KEPT_OF_TOO_MANY = 200
_MOST_KEPT_BYTES = 300_000_000
_ALWAYS_KEPT_BYTES = 30_000_000
_MOST_COPIES = 30
_BYTES_PER_RECORD = 200
_BYTES_PER_ELEMENT = 40
_OWNED = frozenset((OwnedArray, OwnedDictionary))
_SIZED = _OWNED | {str, bytes, list, dict}
_NOT_KEPT = "wasn't kept for each of so many steps. Read it from run.variables."


class Allowance:
    """Room for copies of large values. A copy of a growing one for each step would take quadratic memory."""

    def __init__(self) -> None:
        self._kept_bytes = 0

    def admits(self, size: int) -> bool:
        room = min(max(_ALWAYS_KEPT_BYTES, _MOST_COPIES * size), _MOST_KEPT_BYTES)
        if fits := self._kept_bytes + size <= room:
            self._kept_bytes += size
        return fits


class _LeftOut(dict[str, Any]):
    """Stands for the names of too many globals to list."""

    def __contains__(self, name: object) -> bool:
        return True

    def __missing__(self, name: str) -> str:
        return f"There are over {_LARGE:,} globals, so ${name} {_NOT_KEPT}"


class Snapshots:
    """The copies of one chain's globals. A large value that is still in the latest costs nothing to keep."""

    def __init__(self, variables: Variables) -> None:
        self._latest = variables
        self._allowance = Allowance()

    def take(self, variables: Variables, run_number: int) -> Variables:
        is_early, latest = run_number <= _MANY_RUNS, self._latest
        too_many = len(variables) > _LARGE and not self._allowance.admits(len(variables) * _BYTES_PER_ELEMENT)
        kept = dict(islice(variables.items(), _KEPT_OF_TOO_MANY)) if too_many else variables
        large = {
            name: f"${name} is large, so it {_NOT_KEPT}"
            for name, value in kept.items()
            if (len(value) > _LARGE if type(value) is str else type(value) in _SIZED)
            and value is not latest.get(name)
            and (size := _size_if_large(value))
            and not (is_early and self._allowance.admits(size))
        }
        if large or too_many:
            small = {name: value for name, value in kept.items() if name not in large}
            variables = Variables(small, (_LeftOut if too_many else dict)({**variables.unavailable, **large}))
        self._latest = variables.snapshot()
        return self._latest


def _size_if_large(value: Any) -> int:
    """Roughly the bytes that its next change will copy, or 0. Those inside it count if they are changing."""
    if len(value) > _LARGE:
        return len(value) * (1 if isinstance(value, str | bytes) else _BYTES_PER_ELEMENT)
    if type(value) not in _OWNED:
        return 0
    items = value.values() if isinstance(value, dict) else value
    return sum(
        _size_if_large(item)
        for item in items
        if type(item) is str or (type(item) in _OWNED and item.owner is value.token)
    )


class KeptData:
    """Holds on to the data of an organization's steps. After too much, it holds only what is small."""

    def __init__(self) -> None:
        self._kept_bytes = 0
        self._for_values = Allowance()

    def documents(self, documents: list[Document]) -> StepData:
        return tuple(documents) if self._fits(sum(_weight(each.content) for each in documents)) else Dropped()

    def value(self, value: Value) -> StepData:
        size = _size_if_large(value) if type(value) in _SIZED else 0
        return share(value) if not size or (self._for_values.admits(size) and self._fits(size)) else Dropped()

    def _fits(self, size: int) -> bool:
        if size > _LARGE:
            self._kept_bytes += size
        return size <= _LARGE or self._kept_bytes <= _MOST_KEPT_BYTES


def _weight(content: object) -> int:
    """Roughly the bytes that it takes."""
    if isinstance(content, (list, dict)):
        return len(content) * _BYTES_PER_RECORD
    return len(content) if isinstance(content, str) or type(content) is bytes else 0
