"""What markers are judged on."""

from collections.abc import Mapping
from typing import TypeVar

from ..harmony import Harmony
from ..trace.events import Event, OperationStarted
from ..trace.hazards import Hazard

_E = TypeVar("_E", bound=Event)


class Evidence:
    """What happened in all the organizations of a test. Each comes with the number of events to pass over."""

    def __init__(self, harmonies: Mapping[Harmony, int]) -> None:
        self._events = {harmony: harmony.trace.events[start:] for harmony, start in harmonies.items()}
        self.hazards = self.of(Hazard) if any(each.trace.hazards for each in harmonies) else []
        self.projects = [project for harmony in harmonies for project in harmony.projects]
        self.unfinished = [name for harmony in harmonies for name in harmony.unfinished]

    def of(self, kind: type[_E]) -> list[_E]:
        return [event for events in self._events.values() for event in events if type(event) is kind]

    def runs(self) -> dict[OperationStarted, Harmony]:
        """Each run of an operation, with the organization that it was in."""
        return {
            event: harmony
            for harmony, events in self._events.items()
            for event in events
            if isinstance(event, OperationStarted)
        }

    def could_arise(self, kind: str) -> bool:
        return any(kind in harmony.trace.exercised for harmony in self._events)
