"""Values and counts, as they suit a message."""

from collections.abc import Sequence
from reprlib import Repr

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
