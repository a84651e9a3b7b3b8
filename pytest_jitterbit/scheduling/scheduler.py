"""Runs chains one at a time, and moves the clock when all of them are blocked."""

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from math import inf

from ..errors import SimulationError
from ..services.access import OUTSIDE, Access, Expiry, Gate, Mode
from ..services.clock import SimulatedClock
from .chooser import Chooser
from .coroutine import Coroutine
from .task import Task


@dataclass
class _Hold:
    """Keeps a ready task back for some `rounds` after the one that it would have been in."""

    since: int
    rounds: int
    missed_its_own: bool


class Scheduler(Gate):
    """Gives tasks their turns. A round lasts until every task has ended or blocked, and takes no time."""

    def __init__(self, clock: SimulatedClock, chooser: Chooser, hide: Callable[[str], str]) -> None:
        self._hide = hide
        self._clock = clock
        self._chooser = chooser
        self.explores = chooser.explores
        self._ready: deque[Task] = deque()
        self._sleeping: dict[Task, object] = {}
        self._held: dict[Task, _Hold] = {}
        self.running: Task | None = None
        self.max_delay = chooser.max_delay

    @property
    def current(self) -> Task | None:
        """The task that is calling, or None for the test's own code."""
        task = self.running
        return task if task and task.coroutine and task.coroutine.is_current else None

    def make_ready(self, task: Task) -> None:
        """Let a new task start, or wake one that is asleep."""
        if task.coroutine is None or self._sleeping.pop(task, None):
            if self.explores and (current := self.current):
                current.acted = True
                task.late = max(task.late, current.late)
                self._chooser.enable(task, current)
            if not self._hold(task):
                self._ready.append(task)

    def _hold(self, task: Task) -> bool:
        """Keep a ready task back, if the chooser wants to, until its rounds or its time have run out."""
        if task.late >= self.max_delay or not (rounds := self._chooser.delay(task)):
            return False
        hold = self._held[task] = _Hold(self._clock.micros, rounds, self.running is not None)
        self._clock.call_at(hold.since + self.max_delay - task.late, partial(setattr, hold, "rounds", 0))
        return True

    def _release_held(self) -> None:
        others_are_ready = bool(self._ready) or any(hold.rounds == 0 for hold in self._held.values())
        for task, hold in list(self._held.items()):
            hold.rounds -= others_are_ready and hold.missed_its_own
            hold.missed_its_own = True
            if hold.rounds <= 0:
                del self._held[task]
                task.late += self._clock.micros - hold.since
                self._ready.append(task)

    def discard(self, task: Task) -> None:
        """Forget a task, unwinding it if it has begun."""
        self._sleeping.pop(task, None)
        self._held.pop(task, None)
        if task in self._ready:
            self._ready.remove(task)
        if task.coroutine is not None and not task.coroutine.done:
            task.coroutine.close()

    def run_until(self, done: Callable[[], bool], stuck: Callable[[], str]) -> None:
        self._run_ready()
        while not done():
            if not (self._sleeping or self._held):
                raise SimulationError(stuck())
            self._clock.step(inf)
            self._run_ready()

    def run_to(self, micros: int) -> None:
        self._run_ready()
        while self._clock.step(micros):
            if self._ready or self._held:
                self._run_ready()
        self._clock.jump(micros)

    def _run_ready(self) -> None:
        ready = self._ready
        if self.explores:
            if self._held:
                self._release_held()
            self._chooser.begin_round(self._clock.micros)
        while ready:
            index = self._chooser.pick(ready) if self.explores else 0
            task = self.running = ready[index]
            del ready[index]
            task.acted = False
            if task.coroutine is None:
                task.coroutine = Coroutine(task.run)
            try:
                task.coroutine.resume()
            finally:
                self.running = None

    def sleep_until(self, micros: int) -> None:
        """Block the calling task until then, or until something wakes it."""
        task = self._caller()
        nap = self._sleeping[task] = object()
        self._clock.call_at(micros, partial(self._wake, task, nap))
        self._give_way(task)

    def _wake(self, task: Task, nap: object) -> None:
        if self._sleeping.get(task) is nap:
            self.make_ready(task)

    def _caller(self) -> Task:
        if (task := self.current) is None:
            raise SimulationError(
                "Only a running step can wait. Its context is of no use once it has returned."
            )
        return task

    def _give_way(self, task: Task) -> None:
        assert task.coroutine is not None
        task.coroutine.suspend()
        if task.python_depth:
            self.touch(OUTSIDE, Mode.WRITE)
        task.resumed()

    def access(self, resource: Hashable, mode: Mode, verb: str, subject: str) -> None:
        if self.explores and (task := self.current):
            access = Access(resource, mode, verb, self._hide(subject))
            if task.acted and (self._ready or self.max_delay):
                task.pending = access
                if not self._hold(task):
                    self._ready.appendleft(task)
                self._give_way(task)
                task.pending = None
            task.acted = True
            self._chooser.note(task, access)

    def touch(self, resource: Hashable, mode: Mode) -> None:
        if self.explores and (task := self.current):
            self._chooser.note(task, Access(resource, mode))

    def valid_until(self, micros: int) -> None:
        if micros - self._clock.micros <= self.max_delay:
            self.touch(Expiry(micros), Mode.READ)

    def leave_unvaried(self, what: str) -> None:
        self._chooser.leave_unvaried(what)

    def fault(self, kind: str, description: str) -> bool:
        task = self.current if self.explores else None
        return task is not None and self._chooser.fault(task, kind, self._hide(description))
