"""The one simulated clock. It counts whole microseconds since 1970 and jumps instead of sleeping."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta, tzinfo
from heapq import heappop, heappush
from itertools import count

from ..safeguards.assertions import Sealed

MILLISECOND = 1_000
SECOND = 1_000 * MILLISECOND
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def to_seconds(length: float | timedelta) -> float:
    if not isinstance(length, int | float | timedelta):
        raise TypeError(f"Expected a number of seconds or a timedelta, not {length!r}.")
    return length.total_seconds() if isinstance(length, timedelta) else length


class SimulatedClock:
    """The time of one organization, and the timers that wait on it.

    Services read `micros` and set timers with `call_at`. The scheduler calls `step` when every chain is
    waiting. Tests are given `public`.
    """

    def __init__(self, start: datetime | str, zone: tzinfo = UTC) -> None:
        self.zone = zone
        self.micros = self.to_micros(start)
        # The scheduler takes this over, so that operations run at the instants that a move passes.
        self.travel: Callable[[int], None] = self.jump
        self._timers: list[tuple[int, int, Callable[[], object]]] = []
        self._order = count()
        self.public = Clock(self)

    @property
    def now(self) -> datetime:
        return self.to_datetime(self.micros)

    def to_datetime(self, micros: int) -> datetime:
        return (_EPOCH + timedelta(microseconds=micros)).astimezone(self.zone)

    def to_micros(self, when: datetime | str) -> int:
        moment = datetime.fromisoformat(str(when))
        return (moment.replace(tzinfo=moment.tzinfo or self.zone) - _EPOCH) // _MICROSECOND

    def call_at(self, micros: int, callback: Callable[[], object]) -> None:
        """Timers can't be cancelled: a callback checks that it is still wanted."""
        heappush(self._timers, (micros, next(self._order), callback))

    def step(self, limit: float) -> bool:
        """Go to the next instant with timers, if it is no later than `limit`, and fire them."""
        timers = self._timers
        if not timers or timers[0][0] > limit:
            return False
        self.micros = now = max(self.micros, timers[0][0])
        while timers and timers[0][0] <= now:
            heappop(timers)[2]()
        return True

    def jump(self, target: int) -> None:
        while self.step(target):
            pass
        self.micros = target


class Clock(Sealed):
    """The simulated time: the `frozen_clock` fixture, and `jitterbit.clock`.

    It stands still until the test moves it or an operation waits, and then it jumps, so a month passes as
    quickly as a second. Whatever falls due on the way happens in order: expiry, cleanup, retries, schedules
    and the end of a `Sleep`. It never goes back. To start at another time, use the `now` setting.
    """

    def __init__(self, clock: SimulatedClock) -> None:
        self._clock = clock

    def __repr__(self) -> str:
        return f"<Clock at {self.now.isoformat()}>"

    @property
    def now(self) -> datetime:
        """The simulated time, in the agents' zone."""
        return self._clock.now

    def advance(self, delta: timedelta | None = None, /, **parts: float) -> None:
        """Move on by a `timedelta`, or by its keywords (`days=30`), firing whatever falls due on the way."""
        if not isinstance(delta, timedelta) and (delta is not None or not parts):
            raise TypeError("advance() takes a timedelta or its keywords, as in advance(minutes=30).")
        self._move(self._clock.micros + ((delta or timedelta()) + timedelta(**parts)) // _MICROSECOND)

    def move_to(self, when: datetime | str) -> None:
        """Move on to a `datetime` or an ISO string. One without a zone is in the agents' zone."""
        self._move(self._clock.to_micros(when))

    def _move(self, target: int) -> None:
        if target < self._clock.micros:
            earlier = self._clock.to_datetime(target)
            raise ValueError(
                f"The clock never goes back: it is {self.now}, and {earlier} is earlier. "
                "To start earlier, use the `now` setting."
            )
        self._clock.travel(target)
