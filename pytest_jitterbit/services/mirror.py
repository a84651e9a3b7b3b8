"""Shows the simulated time to Python code, through freezegun."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from ..errors import SimulationError
from .clock import SimulatedClock

# freezegun skips these when it scans for things to patch, and gives real time to code within five frames of
# them. So only packages that never call the user's code directly can be listed. Skipping them makes a freeze
# faster, and skipping pytest's timer keeps --durations true.
_IGNORED = [
    "_pytest.timing",
    "pytest_jitterbit.check",
    "pytest_jitterbit.exports",
    "pytest_jitterbit.model",
    "pytest_jitterbit.reports",
    "pytest_jitterbit.script",
    "pytest_jitterbit.connectors.files",
    *(f"_pytest.{name}" for name in ("_code", "_io", "_py.", "assertion", "config", "mark")),
    *(f"{name}." for name in ("charset_normalizer", "encodings", "idna", "packaging", "pygments", "yaml")),
]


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

        freeze = freeze_time(self._utc(self._clock.micros), ignore=_IGNORED, real_asyncio=True)
        with freeze as frozen, self.driving(frozen):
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
        if self._freeze is not None and datetime.now(UTC) != self._utc(self._shown):
            raise SimulationError(
                "Another freeze has changed the time, but nothing expires unless the simulated clock moves. "
                "Use frozen_clock.advance() or frozen_clock.move_to() instead."
            )

    def _show(self) -> None:
        self._shown = self._clock.micros
        self._freeze.move_to(self._utc(self._shown))

    def _utc(self, micros: int) -> datetime:
        return self._clock.to_datetime(micros).astimezone(UTC)
