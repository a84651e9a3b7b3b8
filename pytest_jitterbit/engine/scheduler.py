"""Runs chains one at a time, and moves the clock when all of them are blocked."""

from collections import deque
from collections.abc import Callable, Hashable
from functools import partial
from math import inf

from ..errors import SimulationError
from ..services.access import OUTSIDE, Access, Gate, Mode
from ..services.clock import Clock
from .chooser import Chooser
from .coroutine import Coroutine


class Task:
    """One thread of control. Its `id` says who started it, and so is the same under every schedule."""

    def __init__(self, id: str) -> None:
        self.id = id
        self.coroutine: Coroutine | None = None
        # The access that it was about to make when it gave way.
        self.pending: Access | None = None
        # Whether it has done anything that others can see since it last got a turn.
        self.acted = False
        self.python_depth = 0

    @property
    def label(self) -> str:
        raise NotImplementedError

    def run(self) -> None:
        raise NotImplementedError

    def resumed(self) -> None:
        """Called on the task whenever it goes on after giving way."""


class Scheduler(Gate):
    def __init__(self, clock: Clock, chooser: Chooser, hide: Callable[[str], str]) -> None:
        self._hide = hide
        self._clock = clock
        self._chooser = chooser
        self._explores = chooser.explores
        self._ready: deque[Task] = deque()
        self._sleeping: dict[Task, object] = {}
        self._running: Task | None = None

    @property
    def current(self) -> Task | None:
        """The task that is calling, or None for the test's own code."""
        task = self._running
        return task if task and task.coroutine and task.coroutine.is_current else None

    def make_ready(self, task: Task) -> None:
        """Let a new task start, or wake one that is asleep."""
        if task.coroutine is None or self._sleeping.pop(task, None):
            self._ready.append(task)
            if self._explores and (current := self.current):
                current.acted = True
                self._chooser.enable(task)

    def discard(self, task: Task) -> None:
        """Forget a task, unwinding it if it has begun."""
        self._sleeping.pop(task, None)
        if task in self._ready:
            self._ready.remove(task)
        if task.coroutine is not None and not task.coroutine.done:
            task.coroutine.close()

    def run_until(self, done: Callable[[], bool], stuck: Callable[[], str]) -> None:
        self._run_ready()
        while not done():
            if not self._sleeping:
                raise SimulationError(stuck())
            self._clock.step(inf)
            self._run_ready()

    def run_to(self, micros: int) -> None:
        self._run_ready()
        while self._clock.step(micros):
            if self._ready:
                self._run_ready()
        self._clock.jump(micros)

    def _run_ready(self) -> None:
        ready = self._ready
        if self._explores:
            self._chooser.barrier()
        while ready:
            index = self._chooser.pick(ready) if self._explores else 0
            task = self._running = ready[index]
            del ready[index]
            task.acted = False
            if task.coroutine is None:
                task.coroutine = Coroutine(task.run)
            try:
                task.coroutine.resume()
            finally:
                self._running = None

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
        if self._explores and (task := self.current):
            access = Access(resource, mode, verb, self._hide(subject))
            if task.acted and self._ready:
                task.pending = access
                self._ready.appendleft(task)
                self._give_way(task)
                task.pending = None
            task.acted = True
            self._chooser.note(task, access)

    def touch(self, resource: Hashable, mode: Mode) -> None:
        if self._explores and (task := self.current):
            self._chooser.note(task, Access(resource, mode))

    def fault(self, kind: str, description: str) -> bool:
        task = self.current if self._explores else None
        return task is not None and self._chooser.fault(task, kind, self._hide(description))
