"""Values and counts, as they suit a message."""

from reprlib import Repr

_REPR = Repr()
_REPR.maxstring = _REPR.maxother = 200
_REPR.maxdict, _REPR.maxlist, _REPR.maxlevel = 100, 10, 3
brief = _REPR.repr


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
