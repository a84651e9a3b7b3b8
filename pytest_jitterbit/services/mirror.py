"""Shows the simulated time to Python code, through freezegun."""

import datetime
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import SimulationError
from .clock import SimulatedClock
from .timeless import TimelessModules

# freezegun gives real time to code within five frames of these. That keeps --durations true.
_REAL_TIME = ["_pytest.timing"]
# pytest and we have our own clocks, so neither needs patching.
_UNPATCHED = ["_pytest.", "pytest_jitterbit."]
_TIMELESS = TimelessModules()


class Mirror:
    """Makes `datetime.now()` and `time.time()` give the simulated time, inside `showing` or `driving`.

    The clock doesn't know of it, so call `sync` before Python code runs.
    """

    def __init__(self, clock: SimulatedClock) -> None:
        self._clock = clock
        self._freeze: Any = None
        self._shown = 0

    @property
    def active(self) -> bool:
        return self._freeze is not None

    @contextmanager
    def showing(self) -> Iterator[None]:
        from freezegun import freeze_time

        now = self._utc(self._clock.micros)
        # Only the outermost freeze scans modules, and only the innermost says who gets real time.
        patching = freeze_time(now, ignore=_UNPATCHED + _TIMELESS.prefixes(), real_asyncio=True)
        with patching, freeze_time(now, ignore=_REAL_TIME) as frozen, self.driving(frozen):
            yield

    @contextmanager
    def driving(self, freeze: Any) -> Iterator[None]:
        """Move a freeze that is already in force, because a second one would hide it."""
        self._freeze = freeze
        self._show()
        try:
            yield
        finally:
            self._freeze = None

    def sync(self) -> None:
        if self._freeze is not None and self._shown != self._clock.micros:
            self._show()

    def check(self) -> None:
        if self._freeze is not None and datetime.datetime.now(datetime.UTC) != self._utc(self._shown):
            raise SimulationError(
                "Another freeze has changed the time, but nothing expires unless the simulated clock moves. "
                "Use frozen_clock.advance() or frozen_clock.move_to() instead."
            )

    def _show(self) -> None:
        self._shown = self._clock.micros
        self._freeze.move_to(self._utc(self._shown))

    def _utc(self, micros: int) -> datetime.datetime:
        return self._clock.to_datetime(micros).astimezone(datetime.UTC)
