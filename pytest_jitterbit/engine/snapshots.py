"""Keeps each operation's final variables, without letting a long chain fill the memory with them."""

from collections.abc import Sized

from ..script.variables import Variables
from .state import KnownSizes

_MANY_RUNS = 1000
_LARGE = 1000
_MOST_KEPT_BYTES = 300_000_000


class Snapshots:
    """The copies of one chain's globals. A large value that is still in the latest costs nothing to keep."""

    def __init__(self, variables: Variables, sizes: KnownSizes) -> None:
        self._latest = variables
        self._sizes = sizes
        self._kept_bytes = 0

    def take(self, variables: Variables, run_number: int) -> Variables:
        if run_number > _MANY_RUNS or self._kept_bytes > _MOST_KEPT_BYTES:
            variables = self._without_large(variables)
        else:
            for name, (content, size) in self._sizes.items():
                if content is variables.get(name) and content is not self._latest.get(name):
                    self._kept_bytes += size
        self._latest = variables.snapshot()
        return self._latest

    def _without_large(self, variables: Variables) -> Variables:
        """A copy of a growing value for each of very many calls would take quadratic time and memory."""
        large = {
            name: f"${name} is large, so it wasn't kept for each of so many runs. Read it from run.variables."
            for name, value in variables.items()
            if isinstance(value, Sized) and len(value) > _LARGE and value is not self._latest.get(name)
        }
        kept = {name: value for name, value in variables.items() if name not in large}
        return Variables(kept, {**variables.unavailable, **large})
