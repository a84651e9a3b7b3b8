"""Our own limits. The platform's are unknown, so passing one stops the test and `Eval` can't catch it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from ...errors import ScriptError, SimulationError

MAX_SOURCE_LENGTH = 2_000_000
MAX_NESTING = 250
REGEX_SECONDS = 2.0
# These two are settings. Functions are given no host to ask, so each chain sets its own as it starts.
max_text_length = ContextVar("max_text_length", default=150_000_000)
max_array_length = ContextVar("max_array_length", default=10_000_000)

_FRAMES_PER_LEVEL = 32
# Going through a collection takes about as long as going through this many elements.
_ELEMENTS_PER_COLLECTION = 10
# Parsing a piece of text takes several times as long as making an element.
_ELEMENTS_PER_PIECE = 5
_SCALARS = frozenset((str, int, float, bool, type(None)))


class ScriptTooLargeError(ScriptError):
    """A script is too long or too deeply nested for our parser. The platform may accept it."""


@contextmanager
def room_to_recurse() -> Iterator[None]:
    """Lets the parser and the compiler reach `MAX_NESTING`, however deep the caller's stack is."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + MAX_NESTING * _FRAMES_PER_LEVEL)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def _past_limit(what: str, limit: int, setting: ContextVar[int]) -> SimulationError:
    return SimulationError(
        f"{what} is past the simulator's limit of {limit:,}. "
        f"If that is meant, raise the setting {setting.name}."
    )


def check_text_length(length: int) -> None:
    if length > (limit := max_text_length.get()):
        raise _past_limit(f"A string of {length:,} characters", limit, max_text_length)


def check_array_length(length: int) -> None:
    if length > (limit := max_array_length.get()):
        raise _past_limit(f"An array of {length:,} elements", limit, max_array_length)


def check_pieces(text: str, marks: str = "") -> None:
    """Call this before taking a text apart at these characters, or else at every one."""
    limit = max_array_length.get() // _ELEMENTS_PER_PIECE
    if len(text) > limit and (pieces := sum(map(text.count, marks)) if marks else len(text)) > limit:
        raise _past_limit(f"A text of {pieces:,} pieces", limit, max_array_length)


def check_nested_size(value: object) -> None:
    """Call this before going through a whole value. Copies are shared, so a vast one may take no memory."""
    if isinstance(value, list | dict):
        _nested_size(value, {})


def _nested_size(collection: list[Any] | dict[str, Any], known: dict[int, int]) -> int:
    size = _ELEMENTS_PER_COLLECTION + len(collection)
    items = collection.values() if isinstance(collection, dict) else collection
    if not _SCALARS.issuperset(map(type, items)):
        for item in items:
            if isinstance(item, (list, dict)):
                size += known.get(id(item)) or _nested_size(item, known)
    if size > (limit := 2 * max_array_length.get()):
        raise SimulationError(
            f"A collection, with all those inside it, is past the simulator's limit of "
            f"{limit:,} elements. Look for a loop that puts a collection into itself, or raise the setting "
            "max_array_length."
        )
    known[id(collection)] = size
    return size
