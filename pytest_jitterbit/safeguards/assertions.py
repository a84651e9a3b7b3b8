"""Values that refuse a natural assertion which could never fail, and say how to write it."""

import sys
from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import Any, NoReturn, TypeVar

from ..errors import suggestion, unknown
from .sets import checked_hash

_T = TypeVar("_T")


class StrictEnum(StrEnum):
    """A status. It can be compared only with text that is a status too."""

    __hash__ = checked_hash("status")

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


class Sealed:
    """A public object. Assigning to an attribute that it doesn't have would do nothing, so it is refused."""

    def __setattr__(self, name: str, value: object) -> None:
        is_ours = name[0] == "_" or sys._getframe(1).f_code.co_name == "__init__"
        if not (is_ours or name in vars(self) or hasattr(type(self), name)):
            known = [each for each in dir(self) if each[0] != "_"]
            hint = suggestion(name, known)
            raise AttributeError(
                f"{type(self).__name__} has no attribute {name!r}, so assigning it would do nothing.{hint}"
                " A setting is given as @pytest.mark.jitterbit(name=value)."
            )
        object.__setattr__(self, name, value)


class Searched(list[_T]):
    """A list whose `in` and `count` refuse what could never have been found."""

    def _refuse(self, text: str) -> None:
        """Raise if that is so of a text which wasn't found."""
        raise NotImplementedError

    def __contains__(self, wanted: object) -> bool:
        if not isinstance(wanted, str):
            return super().__contains__(wanted)
        if not (found := any(each == wanted for each in self if isinstance(each, str))):
            self._refuse(wanted)
        return found

    def count(self, wanted: _T) -> int:
        return super().count(wanted) if wanted in self else 0


class Log(Searched[str]):
    """Messages."""

    def _refuse(self, text: str) -> None:
        if any(text in message for message in self):
            raise TypeError(
                f"`in` compares whole messages, and {text!r} is a part of one. "
                f'Write `{text!r} in "\\n".join(run.log)`.'
            )


class Ordered(Searched[_T]):
    """What ran, in an order that may be chance. `mind_order` is called when a test relies on it."""

    def __init__(
        self, items: Iterable[_T], refuse: Callable[[str], object], mind_order: Callable[[], None]
    ) -> None:
        super().__init__(items)
        self._check = refuse
        self._mind_order = mind_order

    def _refuse(self, text: str) -> None:
        self._check(text)

    def __eq__(self, other: object) -> bool:
        self._mind_order()
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __getitem__(self, index: Any) -> Any:
        self._mind_order()
        return super().__getitem__(index)

    def index(self, *arguments: Any) -> int:
        self._mind_order()
        return super().index(*arguments)


class Objects(Searched[_T]):
    """Objects, none of which can equal a text. `instead` is how to look for one."""

    def __init__(self, items: Iterable[_T] = (), instead: str = "") -> None:
        super().__init__(items)
        self._instead = instead

    def _refuse(self, text: str) -> None:
        refuse_text(self._instead, text)


def refuse_text(instead: str, text: str) -> NoReturn:
    raise TypeError(f"This list holds objects, so {text!r} is never in it. Write `{instead}`.")
