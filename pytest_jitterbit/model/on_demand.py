"""Fields whose values are slow to make and seldom all needed."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

_T = TypeVar("_T")


class OnDemand(Generic[_T]):
    """A dataclass field that may be given a function, which is called when the field is first read."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, instance: object, value: _T | Callable[[], _T]) -> None:
        vars(instance)[self._name] = value

    def __get__(self, instance: object, owner: type) -> _T:
        if instance is None:
            raise AttributeError(f"{self._name} has no default.")
        held: Any = vars(instance)[self._name]
        if callable(held):
            held = vars(instance)[self._name] = held()
        return held  # type: ignore[no-any-return]
