"""Many reminders on few timers."""

from collections import defaultdict, deque
from collections.abc import Callable
from functools import partial

from ..clock import SimulatedClock


class Reminders:
    """Calls `remind(id)` when a wait ends. Equal waits end in the order they began, so they share a timer."""

    def __init__(self, clock: SimulatedClock, remind: Callable[[str], None]) -> None:
        self._clock = clock
        self._remind = remind
        self._queues: defaultdict[int, deque[tuple[int, str]]] = defaultdict(deque)

    def add(self, wait: int, id: str) -> int:
        """Returns the instant at which the wait ends."""
        instant = self._clock.micros + wait
        queue = self._queues[wait]
        if not queue:
            self._clock.call_at(instant, partial(self._drain, queue))
        queue.append((instant, id))
        return instant

    def _drain(self, queue: deque[tuple[int, str]]) -> None:
        while queue and queue[0][0] <= self._clock.micros:
            self._remind(queue.popleft()[1])
        if queue:
            self._clock.call_at(queue[0][0], partial(self._drain, queue))
