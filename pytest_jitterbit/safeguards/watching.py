"""Lets a test runner learn of the projects and organizations that a test makes for itself."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

# It says whether a test is running, whose end will judge what it was told of.
Watcher = Callable[[object], bool]

# A test may reach `Harmony()` from any thread, with nothing in hand that leads to its runner.
_watcher: Watcher | None = None


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    global _watcher
    outer, _watcher = _watcher, watcher
    try:
        yield
    finally:
        _watcher = outer


def announce(subject: object) -> bool:
    """Say that a project or an organization is in use, and return whether a test will answer for it."""
    return _watcher is not None and _watcher(subject)
