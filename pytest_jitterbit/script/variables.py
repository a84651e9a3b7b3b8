"""The global variables of a chain."""

from collections.abc import Iterable, Mapping

from ..errors import Missing, Remedy, UnsupportedError
from .running.containers import Prefix, prefix_of
from .values import OwnedArray, OwnedDictionary, Value, share

_OWNED = frozenset((OwnedArray, OwnedDictionary))
_QUICKLY_COPIED = 100


def variable_key(name: str) -> str:
    """The key of the global with this name, written with or without its `$`."""
    return name.removeprefix("$").lower()


def is_internal(name: str) -> bool:
    """Whether the platform keeps this global for the code that its wizards write. No test has to give it."""
    return variable_key(name).startswith("__salesforce.")


class Variables(dict[str, Value]):
    """Globals by lower-case name, without the `$`. One that is unset reads as null.

    `unavailable` holds a message or a remedy for each variable that has a value which we can't know, and a
    `Prefix` for each that hasn't been copied yet.
    """

    __slots__ = ("unavailable",)

    def __init__(
        self,
        values: Mapping[str, Value] | Iterable[tuple[str, Value]] = (),
        unavailable: Mapping[str, str | Remedy | Prefix] | None = None,
    ) -> None:
        self.update(values)
        self.unavailable = {} if unavailable is None else unavailable

    def __missing__(self, key: str) -> Value:
        if key not in self.unavailable:
            return None
        if isinstance(absent := self.unavailable[key], Prefix):
            return absent.value()
        if isinstance(absent, Remedy):
            message = (
                f"The export doesn't give the value of the project variable {absent.name!r}. Supply one:"
            )
            raise UnsupportedError(message, missing=Missing("variable", key), remedies=[absent])
        raise UnsupportedError(absent, missing=Missing("variable", key))

    def complete(self) -> "Variables":
        """The same, with the copies made that were put off. Call this before listing them."""
        if put_off := {key for key, absent in self.unavailable.items() if isinstance(absent, Prefix)}:
            self.update((key, self[key]) for key in sorted(put_off))
            self.unavailable = {key: why for key, why in self.unavailable.items() if key not in put_off}
        return self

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

    def for_another_chain(self) -> "Variables":
        """A snapshot that spares a loop of asynchronous calls from copying a growing collection for each."""
        prefixes = {
            key: prefix
            for key, value in self.items()
            if type(value) in _OWNED and len(value) > _QUICKLY_COPIED and (prefix := prefix_of(value))  # type: ignore[arg-type]
        }
        rest = ((key, value) for key, value in self.items() if key not in prefixes)
        return (Variables(rest, {**self.unavailable, **prefixes}) if prefixes else self).snapshot()
