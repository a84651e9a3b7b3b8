"""The record of everything that happened. Results, markers, coverage and reports all read it."""

from bisect import bisect
from collections import defaultdict
from typing import TypeVar

from ..safeguards.assertions import Log
from ..secrets.known import KnownSecrets
from ..services.clock import SECOND
from .events import (
    CancelRequested,
    Event,
    Logged,
    OperationEnded,
    OperationStarted,
    RunEnded,
    Status,
    StepFinished,
)
from .hazards import Hazard

_E = TypeVar("_E", bound=Event)


class Trace:
    """One organization's events in order, with the indexes that spare views a search."""

    def __init__(self, follows_scripts: bool = False, watches_values: bool = False) -> None:
        self.follows_scripts = follows_scripts or watches_values
        self.watches_values = watches_values
        self.events: list[Event] = []
        self.secrets = KnownSecrets()
        # The kinds of hazard that had a chance to arise.
        self.exercised: set[str] = set()
        # Those that may have arisen unseen, each with the reason.
        self.doubts: dict[str, str] = {}
        self.hazards: list[Hazard] = []
        self.runs: list[OperationStarted] = []
        self.runs_by_root: defaultdict[str, list[OperationStarted]] = defaultdict(list)
        self.messages: defaultdict[OperationStarted, list[str]] = defaultdict(Log)
        self.steps: defaultdict[OperationStarted, list[StepFinished]] = defaultdict(list)
        self.endings: dict[OperationStarted, OperationEnded] = {}
        self.endings_by_root: dict[str, RunEnded] = {}
        self._canceled: set[OperationStarted] = set()
        self._moments: dict[Event, int] = {}

    def record(self, event: Event) -> None:
        self.events.append(event)
        if type(event) is Logged:
            self.messages[event.run].append(event.message)
        elif type(event) is StepFinished:
            self.steps[event.run].append(event)
        elif type(event) is OperationStarted:
            self.runs.append(event)
            self.runs_by_root[event.chain.root].append(event)
        elif type(event) is OperationEnded:
            self.endings[event.run] = event
        elif type(event) is RunEnded:
            self.endings_by_root[event.root] = event
        elif type(event) is Hazard:
            self.hazards.append(event)
        elif type(event) is CancelRequested:
            self._canceled.add(event.run)

    def of(self, kind: type[_E]) -> list[_E]:
        return [each for each in self.events if isinstance(each, kind)]

    def moment_of(self, event: Event) -> int:
        """Its place among the events."""
        if event not in self._moments:
            self._moments = {each: at for at, each in enumerate(self.events)}
        return self._moments[event]

    def step_around(self, event: Event, run: OperationStarted) -> StepFinished | None:
        """The step of that run during which it came about. An action's has none."""
        steps = self.steps[run]
        at = bisect(steps, self.moment_of(event), key=self.moment_of)
        return steps[at] if at < len(steps) else None

    def status_of(self, run: OperationStarted) -> Status:
        if ending := self.endings.get(run):
            return ending.status
        return Status.CANCEL_REQUESTED if run in self._canceled else Status.RUNNING

    def seconds_taken(self, run: OperationStarted) -> float:
        """0 until it has ended."""
        return (self.endings.get(run, run).micros - run.micros) / SECOND
