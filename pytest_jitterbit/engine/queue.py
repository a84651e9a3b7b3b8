"""The runs that are queued or under way."""

from typing import NamedTuple

from ..model.components import Operation
from ..scheduling.scheduler import Scheduler
from ..services.access import Mode
from ..trace.results import OperationRun


class EndOf(NamedTuple):
    """The end of one run, as shared state. A chain that waits for it can't get ahead of it."""

    chain: str
    number: int


class OperationQueue:
    """What `GetOperationQueue` lists and `WaitForOperation` watches."""

    def __init__(self, gate: Scheduler) -> None:
        self._gate = gate
        self._runs: dict[OperationRun, None] = {}

    def before_adding(self, operation: Operation) -> None:
        """Other chains may look between the caller's last access and the change."""
        self._gate.access(("queue", None), Mode.ADD, "started", f"a run of {operation.name!r}")

    def before_removing(self) -> None:
        self._gate.access(("queue", None), Mode.ADD, "left", "the queue")

    def add(self, run: OperationRun) -> None:
        if run not in self._runs:
            self._runs[run] = None
            self._changed(run)

    def remove(self, run: OperationRun) -> None:
        self._runs.pop(run, None)
        self._changed(run)
        self._gate.touch(EndOf(run.chain.id, run.number), Mode.ADD)

    def _changed(self, run: OperationRun) -> None:
        self._gate.touch(("queue", run.operation.full_name), Mode.ADD)
        self._gate.touch(("queue", None), Mode.ADD)

    def look(self, operation: Operation | None = None) -> list[OperationRun]:
        """The runs of one operation, or of all."""
        name = operation.full_name if operation else None
        self._gate.access(("queue", name), Mode.READ, "looked for", f"runs of {name or 'operations'!r}")
        return [run for run in self._runs if operation in (None, run.operation)]

    def unfinished(self, awaited: list[OperationRun], patience: float) -> list[OperationRun]:
        """Those that haven't ended, for a caller that will go on asking for `patience` microseconds."""
        if patience <= self._gate.max_delay:
            return [run for run in self.look(awaited[0].operation) if run in awaited]
        first, *others = (EndOf(run.chain.id, run.number) for run in awaited)
        self._gate.access(first, Mode.READ, "looked for", f"the end of {awaited[0].name!r}")
        for end in others:
            self._gate.touch(end, Mode.READ)
        return [run for run in awaited if run in self._runs]
