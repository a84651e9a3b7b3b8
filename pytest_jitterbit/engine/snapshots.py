"""Keeps the variables and the data of each step, without letting a long run fill the memory with them."""

from ..script.values import Value, share
from ..script.variables import Variables
from ..trace.events import Dropped, StepData
from .document import Document
from .state import KnownSizes

_MANY_RUNS = 1000
_LARGE = 1000
_SIZED = (str, bytes, list, dict)
_MOST_KEPT_BYTES = 300_000_000
_BYTES_PER_ITEM = 200


class Snapshots:
    """The copies of one chain's globals. A large value that is still in the latest costs nothing to keep."""

    def __init__(self, variables: Variables, sizes: KnownSizes) -> None:
        self._latest = variables
        self._sizes = sizes
        self._kept_bytes = 0

    def take(self, variables: Variables, run_number: int) -> Variables:
        if run_number > _MANY_RUNS or self._kept_bytes > _MOST_KEPT_BYTES:
            variables = self._without_large(variables)
        elif self._sizes:
            for name, (content, size) in self._sizes.items():
                if content is variables.get(name) and content is not self._latest.get(name):
                    self._kept_bytes += size
        self._latest = variables.snapshot()
        return self._latest

    def _without_large(self, variables: Variables) -> Variables:
        """A copy of a growing value for each of very many calls would take quadratic time and memory."""
        latest = self._latest
        large = {
            name: f"${name} is large, so it wasn't kept for each of so many runs. Read it from run.variables."
            for name, value in variables.items()
            if value is not latest.get(name) and isinstance(value, _SIZED) and len(value) > _LARGE
        }
        if not large:
            return variables
        kept = {name: value for name, value in variables.items() if name not in large}
        return Variables(kept, {**variables.unavailable, **large})


class KeptData:
    """Holds on to the data of an organization's steps. After too much, it holds only what is small."""

    def __init__(self) -> None:
        self._kept_bytes = 0

    def documents(self, documents: list[Document]) -> StepData:
        return tuple(documents) if self._fits(sum(_weight(each.content) for each in documents)) else Dropped()

    def value(self, value: Value) -> StepData:
        return share(value) if self._fits(_weight(value)) else Dropped()

    def _fits(self, size: int) -> bool:
        if size > _LARGE:
            self._kept_bytes += size
        return size <= _LARGE or self._kept_bytes <= _MOST_KEPT_BYTES


def _weight(content: object) -> int:
    """Roughly the bytes that it takes."""
    if isinstance(content, (list, dict)):
        return len(content) * _BYTES_PER_ITEM
    return len(content) if isinstance(content, str) or type(content) is bytes else 0
