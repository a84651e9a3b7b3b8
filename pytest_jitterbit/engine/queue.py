"""The runs that are queued or under way."""

from ..model.components import Operation
from ..services.access import Gate, Mode
from .results import OperationRun


class OperationQueue:
    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._runs: dict[OperationRun, None] = {}

    def add(self, run: OperationRun) -> None:
        if run not in self._runs:
            self._runs[run] = None
            self._changed(run)

    def remove(self, run: OperationRun) -> None:
        self._runs.pop(run, None)
        self._changed(run)

    def _changed(self, run: OperationRun) -> None:
        self._gate.touch(("queue", run.operation.full_name), Mode.ADD)
        self._gate.touch(("queue", None), Mode.ADD)

    def look(self, operation: Operation | None = None) -> list[OperationRun]:
        """The runs of one operation, or of all."""
        name = operation.full_name if operation else None
        self._gate.access(("queue", name), Mode.READ, "looked for", f"runs of {name or 'operations'!r}")
        return [run for run in self._runs if operation in (None, run.operation)]
