"""Values and counts, as they suit a message."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from operator import eq
from pathlib import Path
from reprlib import Repr
from typing import TypeVar

_T = TypeVar("_T")
_REPR = Repr()
_REPR.maxstring = _REPR.maxother = 200
_REPR.maxdict, _REPR.maxlist, _REPR.maxlevel = 100, 10, 3
brief = _REPR.repr


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def first_few(names: Sequence[str], most: int | None, between: str = ", ") -> str:
    """As in "a, b and 3 more". With no `most`, they are all named."""
    shown = names[:most]
    return between.join(shown) + (f" and {len(names) - len(shown)} more" if len(shown) < len(names) else "")


def cut_short(items: list[_T], most: int, more: Callable[[int], _T]) -> list[_T]:
    """The first few, and what `more` makes of the number left out. Just one is shown rather than counted."""
    return items if len(items) <= most + 1 else [*items[:most], more(len(items) - most)]


def shared_start(one: Iterable[object], other: Iterable[object]) -> int:
    """How many items are alike before the first that differs."""
    return sum(takewhile(bool, map(eq, one, other)))


def shown_from(folder: Path, path: Path) -> Path:
    """One that lies outside the folder stays whole."""
    return path.relative_to(folder) if path.is_relative_to(folder) else path
