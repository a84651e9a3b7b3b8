"""What a user can ask of a search."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from math import inf

from ..errors import unknown
from ..services.clock import SECOND, to_seconds

FAULT_KINDS = ("cache", "http", "salesforce", "agent", "cleanup")


@dataclass(frozen=True)
class Options:
    """The arguments of the marker. `max_faults` is for one schedule, and `seed` steers the sampling."""

    max_runs: int = 200
    faults: Sequence[str] = ()
    max_faults: int = 1
    seed: int | None = None
    max_delay: float | timedelta = 60

    def __post_init__(self) -> None:
        if isinstance(self.faults, str):
            object.__setattr__(self, "faults", (self.faults,))
        for kind in self.faults:
            if kind not in FAULT_KINDS:
                raise unknown("fault", kind, FAULT_KINDS)
        if not all(type(number) is int and number > 0 for number in (self.max_runs, self.max_faults)):
            raise ValueError("max_runs and max_faults are whole numbers, 1 or more.")
        if not isinstance(self.seed, int | None):
            raise TypeError(f"seed is a whole number, not {self.seed!r}.")
        delay = self.max_delay
        is_length = type(delay) in (int, float) or isinstance(delay, timedelta)
        if not (is_length and 0 <= to_seconds(delay) < inf):
            raise ValueError(f"max_delay is a number of seconds or a timedelta, 0 or more, not {delay!r}.")

    @property
    def max_delay_micros(self) -> int:
        return round(to_seconds(self.max_delay) * SECOND)
