"""The global variables of a chain."""

from collections.abc import Iterable, Mapping

from ..errors import Missing, UnsupportedError
from .values import OwnedArray, OwnedDictionary, Value, share

_OWNED = frozenset((OwnedArray, OwnedDictionary))


def variable_key(name: str) -> str:
    """The key of the global with this name, written with or without its `$`."""
    return name.removeprefix("$").lower()


class Variables(dict[str, Value]):
    """Globals by lower-case name, without the `$`. One that is unset reads as null.

    `unavailable` holds the message to raise for each variable that has a value which we can't know.
    """

    __slots__ = ("unavailable",)

    def __init__(
        self,
        values: Mapping[str, Value] | Iterable[tuple[str, Value]] = (),
        unavailable: Mapping[str, str] | None = None,
    ) -> None:
        self.update(values)
        self.unavailable = unavailable or {}

    def __missing__(self, key: str) -> None:
        if key in self.unavailable:
            raise UnsupportedError(self.unavailable[key], missing=Missing("variable", key))

    def __repr__(self) -> str:
        # Values may be secrets, and pytest prints this in tracebacks.
        return f"<Variables: {len(self)} set>"

    def snapshot(self) -> "Variables":
        """A copy that later changes on either side don't reach."""
        # This runs after each step, and most globals are scalars.
        if not _OWNED.isdisjoint(map(type, self.values())):
            for value in self.values():
                if type(value) in _OWNED:
                    share(value)
        return Variables(self, self.unavailable)
