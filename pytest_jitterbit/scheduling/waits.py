"""Makes the ways in which Python waits pass simulated time. Under the freeze, a real wait might never end."""

import asyncio
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from selectors import DefaultSelector
from types import BuiltinFunctionType
from typing import Any, NoReturn
from unittest.mock import patch

import freezegun.api

from ..errors import SimulationError, UnsupportedError
from ..services.clock import SECOND, SimulatedClock
from ..services.internals import no_running_loop, running_selector
from ..services.rebinding import Rebinder
from .scheduler import Scheduler

# The real seconds that other threads get to end a wait: those that may be working for the step, and others.
_PATIENCE = 5.0
_GLANCE = 0.02
_STEPS_A_READ = 100
# Windows' own kind of event loop waits where we can't pass simulated time.
_LOOP_MAKERS = (asyncio, asyncio.events) if sys.platform == "win32" else ()
_Real = Callable[..., Any]


def _selector_loop(real: _Real) -> asyncio.AbstractEventLoop:
    return asyncio.SelectorEventLoop()


class _Sleep:
    """Stands in for `time.sleep`. There is only one, because a module imported during a run keeps it."""

    def __init__(self) -> None:
        self._rebinder = Rebinder()
        self._runs: list[Waits] = []
        self._originals: list[_Real] = []

    def __call__(self, seconds: float) -> None:
        for waits in self._runs:
            if waits.in_chain:
                return waits.pass_time(seconds)
        (self._originals[0] if self._originals else time.sleep)(seconds)
        return None

    @contextmanager
    def serving(self, waits: "Waits") -> Iterator[None]:
        self._runs.append(waits)
        self._originals.append(time.sleep)
        try:
            # Anything but the built-in is a patch, the test's or ours.
            is_real = isinstance(time.sleep, BuiltinFunctionType)
            with self._rebinder.replacing(time.sleep, self) if is_real else patch.object(time, "sleep", self):
                yield
        finally:
            self._runs.pop()
            self._originals.pop()


_SLEEP = _Sleep()


class Waits:
    """Only a chain's own waits are changed. Those of the test and of other threads stay real."""

    def __init__(
        self,
        clock: SimulatedClock,
        scheduler: Scheduler,
        on_error: Callable[[BaseException], None],
        max_steps: int,
    ) -> None:
        self._clock = clock
        self._scheduler = scheduler
        self._on_error = on_error
        self._most_reads = max_steps // _STEPS_A_READ
        # How often the clock has been read since it moved, or since the user's code was called.
        self.reads = self._read_at = 0
        # An event loop's time is a float, which couldn't hold microseconds since 1970 exactly.
        self._origin = clock.micros
        self._earlier_threads: set[threading.Thread] = set()
        self._real_wait = threading.Condition.wait

    @property
    def in_chain(self) -> bool:
        return self._scheduler.current is not None

    @contextmanager
    def simulating(self) -> Iterator[None]:
        self._earlier_threads = set(threading.enumerate())
        waits: list[tuple[object, str, _Real]] = [
            (threading.Event, "wait", self._wait_for_event),
            (threading.Condition, "wait", self._wait_for_thread),
            (threading.Thread, "join", self._join),
            (freezegun.api, "get_current_time", self._read_time),
            (asyncio.SelectorEventLoop, "time", self._loop_time),
            (DefaultSelector, "select", self._select),
            *((module, "new_event_loop", _selector_loop) for module in _LOOP_MAKERS),
        ]
        with ExitStack() as patches:
            patches.enter_context(_SLEEP.serving(self))
            for owner, name, simulated in waits:
                patches.enter_context(
                    patch.object(owner, name, self._in_chains(getattr(owner, name), simulated))
                )
            yield

    def _in_chains(self, real: _Real, simulated: _Real) -> _Real:
        def method(*arguments: Any, **keywords: Any) -> Any:
            if not self.in_chain:
                return real(*arguments, **keywords)
            return simulated(real, *arguments, **keywords)

        return method

    def pass_time(self, seconds: float) -> None:
        """The chains that run meanwhile share this thread, and may start event loops of their own."""
        with no_running_loop():
            self._clock.public.advance(seconds=seconds)

    def _real_seconds(self, timeout: float | None) -> float:
        """How long other threads get before simulated time passes, or the wait is refused."""
        threads = set(threading.enumerate()) - {threading.current_thread()}
        if timeout is None:
            return _PATIENCE if threads else 0
        if threads - self._earlier_threads:
            return min(timeout, _PATIENCE)
        # A pool from before the run may be at work. Daemons are mostly other plugins' servers.
        return 0 if all(thread.daemon for thread in threads) else min(timeout, _GLANCE)

    def _wait_for_event(self, real: _Real, event: threading.Event, timeout: float | None = None) -> bool:
        if timeout is None:
            return bool(real(event))
        with patch.object(threading.Condition, "wait", self._real_wait):
            real(event, self._real_seconds(timeout))
        # Another chain may set it, so it is looked at every second.
        while timeout > 0 and not event.is_set():
            self.pass_time(min(timeout, 1))
            timeout -= 1
        return event.is_set()

    def _wait_for_thread(self, real: _Real, condition: object, timeout: float | None = None) -> bool:
        """Queues and futures wait here. They hold a lock and read real time, so this can't be simulated."""
        if timeout is not None and timeout <= 0:
            return bool(real(condition, timeout))
        return bool(real(condition, self._real_seconds(None))) or self._refuse()

    def _join(self, real: _Real, thread: threading.Thread, timeout: float | None = None) -> None:
        real(thread, _PATIENCE if timeout is None else min(timeout, _PATIENCE))
        if thread.is_alive():
            if timeout is None:
                self._refuse()
            self.pass_time(max(timeout, 0))

    def _read_time(self, real: _Real) -> Any:
        """Time stands still until something sleeps, so a loop that only watches it would never end."""
        task = self._scheduler.running
        if self._read_at != self._clock.micros:
            self._read_at, self.reads = self._clock.micros, 0
        self.reads += bool(task and task.in_users_code)
        if self.reads > self._most_reads:
            self.reads = 0
            error = SimulationError(
                f"Python code in a run read the time {self._most_reads:,} times, and simulated time "
                "passes only in a wait. Put time.sleep() in its loop or, if it does end, raise the setting "
                "max_script_steps."
            )
            self._on_error(error)
            raise error
        return real()

    def _loop_time(self, real: _Real, loop: object) -> float:
        return (self._clock.micros - self._origin) / SECOND

    def _select(self, real: _Real, selector: DefaultSelector, timeout: float | None = None) -> Any:
        """An event loop with nothing to do waits here until its next timer."""
        if timeout == 0 or running_selector() is not selector:
            return real(selector, timeout)
        # The loop has one socket of its own. Any other is a connection that the test handed over.
        has_connections = len(selector.get_map()) > 1
        seconds = min(timeout or _PATIENCE, _PATIENCE) if has_connections else self._real_seconds(timeout)
        if events := real(selector, seconds):
            return events
        if timeout is None:
            self._refuse()
        self.pass_time(max(timeout, 1 / SECOND))
        return []

    def _refuse(self) -> NoReturn:
        error = UnsupportedError(
            "Python code in a run waited for a thread, a queue or a future, and nothing ended the wait. "
            "Such a wait can't pass simulated time. Use time.sleep(), asyncio.sleep() or Event.wait(seconds)."
        )
        self._on_error(error)
        raise error
