"""Values that refuse a natural assertion which could never fail, and say how to write it."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import TypeVar

from .errors import unknown

_T = TypeVar("_T")


class StrictEnum(StrEnum):
    """A status. It can be compared only with text that is a status too."""

    __hash__ = str.__hash__

    def __repr__(self) -> str:
        return repr(self.value)

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self) and isinstance(other, str | int):
            self._require(other, any(other == each.value for each in type(self)))
        return str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __contains__(self, part: object) -> bool:
        self._require(part, any(str(part) in each.value for each in type(self)))
        return str(part) in self.value

    def _require(self, given: object, is_known: bool) -> None:
        if not is_known:
            raise unknown("status", str(given), (each.value for each in type(self)))


class Log(list[str]):
    """Messages. `in` looks for a whole one, so it refuses text that is only a part of one."""

    def __contains__(self, text: object) -> bool:
        if super().__contains__(text):
            return True
        if isinstance(text, str) and any(text in message for message in self):
            raise TypeError(
                f"`in` compares whole messages, and {text!r} is a part of one. "
                f'Write `{text!r} in "\\n".join(run.log)`.'
            )
        return False


class Names(list[str]):
    """Names of things that happened. `check` refuses a name that stands for nothing, which none could be."""

    def __init__(self, names: Iterable[str], check: Callable[[str], object]) -> None:
        super().__init__(names)
        self._check = check

    def __contains__(self, name: object) -> bool:
        if not (found := super().__contains__(name)) and isinstance(name, str):
            self._check(name)
        return found


class Objects(list[_T]):
    """Objects, none of which can equal a text. `instead` is how to look for one."""

    def __init__(self, items: Iterable[_T] = (), instead: str = "") -> None:
        super().__init__(items)
        self._instead = instead

    def __contains__(self, wanted: object) -> bool:
        if isinstance(wanted, str):
            raise TypeError(
                f"This list holds objects, so {wanted!r} is never in it. Write `{self._instead}`."
            )
        return super().__contains__(wanted)
