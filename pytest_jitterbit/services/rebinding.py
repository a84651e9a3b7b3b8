"""Replaces a built-in function under every name that it has been given."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import CellType, FunctionType
from typing import Any, NamedTuple


class _Place(NamedTuple):
    """Somewhere that holds a function."""

    get: Callable[[], object]
    set: Callable[[Any], None]


class Rebinder:
    """Finds the names by searching memory. That is slow, so it is repeated only if references were added."""

    def __init__(self) -> None:
        self._places: list[_Place] = []
        # Kept alive, since the end of one would hide a new reference from the count.
        self._holders: list[Any] = []
        # The references that were left last time, once all the known places had been changed.
        self._others = -1

    @contextmanager
    def replacing(self, function: object, replacement: object) -> Iterator[None]:
        changed = _swap(self._places, function, replacement)
        try:
            if sys.getrefcount(function) != self._others:
                self._holders.clear()
                self._holders = gc.get_referrers(function)
                changed += _swap(_places_in(self._holders, function), function, replacement)
                self._places = changed
                self._others = sys.getrefcount(function)
            yield
        finally:
            _swap(changed, replacement, function)


def _swap(places: list[_Place], old: object, new: object) -> list[_Place]:
    changed = []
    for place in places:
        if place.get() is old:
            place.set(new)
            changed.append(place)
    return changed


def _places_in(holders: list[Any], function: object) -> list[_Place]:
    """Globals, closures, default arguments, partials, and the attributes of classes and objects."""
    # A class's dictionary and a tuple of defaults can be changed only through their owners.
    owned = [each for each in holders if type(each) is tuple or (type(each) is dict and "__module__" in each)]
    places = []
    for holder in [*holders, *(gc.get_referrers(*owned) if owned else ())]:
        if type(holder) is CellType:
            places.append(_attribute(holder, "cell_contents"))
        elif type(holder) is FunctionType:
            places += [_default(holder, index) for index in range(len(holder.__defaults__ or ()))]
        elif type(holder) is partial:
            places.append(_partial(holder))
        elif issubclass(type(holder), type):
            places += [_attribute(holder, name) for name, value in vars(holder).items() if value is function]
        elif not any(holder is each for each in owned):
            entries = holder if type(holder) is dict else getattr(holder, "__dict__", {})
            places += [_entry(entries, key) for key, value in list(entries.items()) if value is function]
    return places


def _attribute(owner: object, name: str) -> _Place:
    def get() -> object:
        try:
            return getattr(owner, name, None)
        except ValueError:  # A variable of a closure has been deleted.
            return None

    return _Place(get, partial(setattr, owner, name))


def _entry(entries: dict[Any, Any], key: object) -> _Place:
    return _Place(partial(entries.get, key), partial(entries.__setitem__, key))


def _partial(holder: Any) -> _Place:
    """Its `func` is read-only, except to unpickling."""
    return _Place(
        lambda: holder.func,
        lambda value: holder.__setstate__((value, holder.args, holder.keywords, vars(holder))),
    )


def _default(function: FunctionType, index: int) -> _Place:
    def set(value: object) -> None:
        defaults = function.__defaults__ or ()
        function.__defaults__ = (*defaults[:index], value, *defaults[index + 1 :])

    return _Place(lambda: (function.__defaults__ or ())[index], set)
