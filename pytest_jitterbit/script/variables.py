"""The global variables of a chain."""

from collections.abc import Iterable, Mapping

from ..errors import Missing, Remedy, UnsupportedError
from .values import OwnedArray, OwnedDictionary, Value, share

_OWNED = frozenset((OwnedArray, OwnedDictionary))


def variable_key(name: str) -> str:
    """The key of the global with this name, written with or without its `$`."""
    return name.removeprefix("$").lower()


def is_internal(name: str) -> bool:
    """Whether the platform keeps this global for the code that its wizards write. No test has to give it."""
    return variable_key(name).startswith("__salesforce.")


class Variables(dict[str, Value]):
    """Globals by lower-case name, without the `$`. One that is unset reads as null.

    `unavailable` holds a message or a remedy for each variable that has a value which we can't know.
    """

    __slots__ = ("unavailable",)

    def __init__(
        self,
        values: Mapping[str, Value] | Iterable[tuple[str, Value]] = (),
        unavailable: Mapping[str, str | Remedy] | None = None,
    ) -> None:
        self.update(values)
        self.unavailable = {} if unavailable is None else unavailable

    def __missing__(self, key: str) -> Value:
        if key not in self.unavailable:
            return None
        if isinstance(absent := self.unavailable[key], Remedy):
            message = (
                f"The export doesn't give the value of the project variable {absent.name!r}. Supply one:"
            )
            raise UnsupportedError(message, missing=Missing("variable", key), remedies=[absent])
        raise UnsupportedError(absent, missing=Missing("variable", key))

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
