"""Spares a run, or a search of many, most of Python's garbage collections."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collecting_garbage_seldom() -> Iterator[None]:
    """Code that makes many objects would set off search after search of all that it keeps."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
