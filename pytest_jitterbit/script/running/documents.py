"""Keeps documents parsed, since scripts pick values from one in a loop."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import Any

_KEPT_OF_A_SIZE = 4


def keeping_recent(parse: Callable[[Any], Any]) -> Callable[[str | bytes], Any]:
    """Only texts of like length compete for room, so the parts of a document never push it out."""
    parsers: defaultdict[int, Callable[[Any], Any]] = defaultdict(lambda: lru_cache(_KEPT_OF_A_SIZE)(parse))
    return lambda text: parsers[len(text).bit_length() // 2](text)
