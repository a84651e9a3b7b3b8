"""The operations that are queued or under way."""

from dataclasses import dataclass
from typing import NamedTuple

from ..model.components import Operation
from ..scheduling.scheduler import Scheduler
from ..scheduling.task import Task
from ..services.access import EVERYTHING, Mode
from ..trace.events import CancelRequested, OperationStarted, Status, Trigger
from ..trace.trace import Trace


@dataclass(slots=True, eq=False, repr=False)
class Job:
    """One run of an operation, from the moment that it is queued. `run` is set as it starts."""

    operation: Operation
    chain: Task
    # Its place among the chain's jobs, from 1.
    number: int
    trigger: Trigger
    parent: OperationStarted | None
    # The position of the parent's step that called it.
    called_at: int | None
    queued_micros: int
    status: Status = Status.SUBMITTED
    cancel_reason: str = ""
    run: OperationStarted | None = None

    @property
    def name(self) -> str:
        return self.operation.name


class EndOf(NamedTuple):
    """The end of one run, as shared state. A chain that waits for it can't get ahead of it."""

    chain: str
    number: int


class OperationQueue:
    """What `GetOperationQueue` lists and `WaitForOperation` watches."""

    def __init__(self, gate: Scheduler, trace: Trace) -> None:
        self._trace = trace
        self._gate = gate
        self._jobs: dict[Job, None] = {}

    def before_adding(self, operation: Operation) -> None:
        """Other chains may look between the caller's last access and the change."""
        self._gate.access(("queue", None), Mode.ADD, "started", f"a run of {operation.name!r}")

    def before_removing(self) -> None:
        self._gate.access(("queue", None), Mode.ADD, "left", "the queue")

    def add(self, job: Job) -> None:
        if self._gate.explores and job not in self._jobs:
            self._changed(job)
        self._jobs[job] = None

    def remove(self, job: Job) -> None:
        self._jobs.pop(job, None)
        if self._gate.explores:
            self._changed(job)
            self._gate.touch(EndOf(job.chain.id, job.number), Mode.ADD)

    def cancel(self, job: Job, reason: str) -> None:
        self._gate.touch(EVERYTHING, Mode.WRITE)
        job.status, job.cancel_reason = Status.CANCEL_REQUESTED, reason
        if job.run:
            self._trace.record(CancelRequested(job.run))
        if job.chain is self._gate.current:
            job.chain.resumed()
        elif job.chain.coroutine is not None:
            self._gate.make_ready(job.chain)

    def _changed(self, job: Job) -> None:
        self._gate.touch(("queue", job.operation.full_name), Mode.ADD)
        self._gate.touch(("queue", None), Mode.ADD)

    def look(self, operation: Operation | None = None) -> list[Job]:
        """The runs of one operation, or of all."""
        name = operation.full_name if operation else None
        self._gate.access(("queue", name), Mode.READ, "looked for", f"runs of {name or 'operations'!r}")
        return [job for job in self._jobs if operation in (None, job.operation)]

    def unfinished(self, awaited: list[Job], patience: float) -> list[Job]:
        """Those that haven't ended, for a caller that will go on asking for `patience` microseconds."""
        if patience <= self._gate.max_delay:
            return [job for job in self.look(awaited[0].operation) if job in awaited]
        first, *others = (EndOf(job.chain.id, job.number) for job in awaited)
        self._gate.access(first, Mode.READ, "looked for", f"the end of {awaited[0].name!r}")
        for end in others:
            self._gate.touch(end, Mode.READ)
        return [job for job in awaited if job in self._jobs]
