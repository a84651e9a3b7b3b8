"""A call that can be suspended, on a greenlet.

Threads would also do, but a `sqlite3` connection refuses to work on another thread. Plain greenlets confuse
coverage.py, whose tracer keeps one stack of frames, so each one gets a tracer of its own, as threads do.
"""

import sys
import threading
from collections.abc import Callable
from contextvars import copy_context

from greenlet import getcurrent, greenlet


class Coroutine:
    """A function that runs until it suspends itself, and goes on from there when it is resumed."""

    def __init__(self, function: Callable[[], None]) -> None:
        self._function = function
        self._greenlet = greenlet(self._main)
        self._greenlet.gr_context = copy_context()
        self._tracer = threading.gettrace() or sys.gettrace()

    @property
    def is_current(self) -> bool:
        return getcurrent() is self._greenlet

    @property
    def done(self) -> bool:
        return self._greenlet.dead

    def resume(self) -> None:
        """Run it until it suspends or ends. Its exception, if any, is raised here."""
        self._greenlet.parent = getcurrent()
        _switch(self._greenlet.switch)

    def suspend(self) -> None:
        assert self._greenlet.parent is not None
        _switch(self._greenlet.parent.switch)

    def close(self) -> None:
        """Unwind it with `GreenletExit`."""
        _switch(self._greenlet.throw)

    def _main(self) -> None:
        if self._tracer is None:
            self._function()
            return
        sys.settrace(self._tracer)
        try:
            self._function()
        finally:
            # From Python 3.12, the caller's frames are instrumented again only if tracing was off.
            sys.settrace(None)


def _switch(switch: Callable[[], object]) -> None:
    tracer = sys.gettrace()
    if tracer is None:
        switch()
        return
    sys.settrace(None)
    try:
        switch()
    finally:
        sys.settrace(tracer)
