"""Schedules, as they run."""

from functools import partial

from ..errors import UnsupportedError
from ..model.components import Operation, Unsupported
from ..model.deployment import Deployment
from ..script.zones import zone
from .chain import Chain
from .runner import Driver


class Timetable:
    """Starts the operations whose schedules are enabled, as the clock passes their times."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        # Timers can't be cancelled, so each checks that its token is still the current one.
        self._enabled: dict[tuple[Deployment, Operation], object] = {}

    def enable(self, deployment: Deployment, operation: Operation) -> None:
        schedule, clock = operation.schedule, self._driver.org.clock
        if schedule is None:
            raise ValueError(f"{operation.name!r} has no schedule.")
        if isinstance(schedule, Unsupported):
            raise UnsupportedError(
                f"The schedule of {operation.name!r} can't be run because {schedule.reason}."
            )
        times = schedule.times_after(clock.now, zone(schedule.timezone) if schedule.timezone else clock.zone)
        token = self._enabled[deployment, operation] = object()

        def arm(last: Chain | None) -> None:
            if due := next(times, None):
                clock.call_at(clock.to_micros(due), partial(fire, last))

        def fire(last: Chain | None) -> None:
            if self._enabled.get((deployment, operation)) is token:
                still_going = last is not None and not (last.ended or last.family.abandoned)
                arm(last if still_going else launch(last))

        def launch(last: Chain | None) -> Chain:
            chain, _ = self._driver.launch(deployment, operation, trigger="schedule")
            if last:
                self._driver.org.chooser.enable(chain, last)
            return chain

        arm(None)

    def disable(self, deployment: Deployment, operation: Operation) -> None:
        self._enabled.pop((deployment, operation), None)
