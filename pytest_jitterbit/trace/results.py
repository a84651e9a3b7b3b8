"""What a test reads after a run."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime, tzinfo
from functools import partial
from typing import Any, NoReturn

from ..errors import Location, SimulationError, UnknownNameError, suggestion
from ..model.activities import Activity
from ..model.components import Invoke, Operation, Step
from ..safeguards.assertions import Log, Objects, Ordered, Sealed, refuse_text
from ..script.values import from_python, to_python, to_string
from ..script.variables import Variables, variable_key
from ..secrets.known import KnownSecrets
from ..secrets.masking import MaskedText
from ..services.agents import Agent
from .events import Dropped, OperationStarted, Status, StepData, StepFinished
from .hazards import Hazard, Hazards
from .trace import Trace


class VariablesView(MutableMapping[str, Any]):
    """Globals as plain Python values. Names ignore case and a leading `$`. System variables aren't listed."""

    def __init__(
        self,
        variables: Variables,
        secrets: KnownSecrets,
        zone: tzinfo,
        around_reads: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        self._variables = variables
        self._secrets = secrets
        self._zone = zone
        self._around_reads = around_reads

    def __getitem__(self, name: str) -> Any:
        with self._around_reads():
            value = self._variables.complete()[variable_key(name)]
        if variable_key(name) not in self._variables:
            raise UnknownNameError(f"The variable {name!r} isn't set.{suggestion(name, self)}")
        return to_python(value)

    def __setitem__(self, name: str, value: object) -> None:
        self._variables[variable_key(name)] = from_python(value, self._zone)

    def __delitem__(self, name: str) -> None:
        del self._variables.complete()[variable_key(name)]

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._variables.complete() if not name.startswith("jitterbit."))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return False
        return dict(self) == {variable_key(name): value for name, value in other.items()}

    def __repr__(self) -> str:
        return self._secrets.show(self)


class _Result(Sealed):
    """A run of a chain or of an operation, which tests often mistake for its status."""

    __hash__ = object.__hash__

    def __bool__(self) -> NoReturn:
        raise TypeError("A run is neither true nor false. Write `run.status.succeeded`.")

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str | bool):
            raise TypeError(f"A run never equals {other!r}. Compare `run.status`.")
        return other is self


def changed_variables(before: Variables, after: Variables) -> Variables:
    """Those of `after` that are new or different."""
    before, after = before.complete(), after.complete()
    changed = (
        (name, value)
        for name, value in after.items()
        if name not in before or (value is not before[name] and repr(value) != repr(before[name]))
    )
    return Variables(changed, after.unavailable)


def shown_data(data: StepData) -> str | None:
    if isinstance(data, Dropped):
        return "(not kept, because the test made too much data)"
    if isinstance(data, tuple):
        return "".join(document.shown() for document in data)
    return None if data is None else to_string(data)


def step_name(step: Step) -> str:
    named = step.operation if isinstance(step, Invoke) else step
    return named if isinstance(named, str) else named.name


def step_kind(step: Step) -> str:
    return "invoke" if isinstance(step, Invoke) else step.role if isinstance(step, Activity) else step.kind


class StepRun:
    """One step of an operation's run, with the data that went in and came out. Its text isn't masked."""

    def __init__(self, trace: Trace, finished: StepFinished) -> None:
        self._trace = trace
        self._finished = finished

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name!r}, step {self._finished.number}>"

    @property
    def name(self) -> str:
        return step_name(self._finished.step)

    @property
    def kind(self) -> str:
        """ "source", "target", "call", "transformation", "script", "invoke", "email" or "component"."""
        return step_kind(self._finished.step)

    @property
    def input(self) -> str | None:
        return self._text(self._finished.input)

    @property
    def output(self) -> str | None:
        return self._text(self._finished.output)

    @property
    def variables(self) -> VariablesView:
        """The globals that it changed, itself or through the operations that it called."""
        run, position = self._finished.run, self._finished.position
        before = self._trace.steps[run][position - 1].variables if position else run.initial
        changed = changed_variables(before, self._finished.variables)
        return VariablesView(changed, self._trace.secrets, run.chain.clock.zone)

    def _text(self, data: StepData) -> str | None:
        if isinstance(data, Dropped):
            raise SimulationError(f"The data of {self.name!r} wasn't kept, because the test made too much.")
        return shown_data(data)


class MaskedLog(Log):
    """Like its messages, it is masked only in its `repr`."""

    def __str__(self) -> str:
        return repr([str.__str__(each) for each in self])

    def __repr__(self) -> str:
        return MaskedText(super().__repr__(), str(self))


class OperationRun(_Result):
    """One run of one operation, as the trace has it. Its text is masked."""

    def __init__(self, trace: Trace, run: OperationStarted) -> None:
        self._trace = trace
        self._run = run
        self._ending = trace.endings.get(run)
        self._masked_log: list[str] | None = None
        self._secrets_known = 0

    def __repr__(self) -> str:
        error = f": {self.error!r}" if self.error else ""
        return f"<{self.name!r} {self.status} on {self._run.agent.label}{error}>"

    @property
    def name(self) -> str:
        return self._run.name

    @property
    def status(self) -> Status:
        return self._trace.status_of(self._run)

    @property
    def error(self) -> str | None:
        error = self._ending.error if self._ending else None
        return error and self._trace.secrets.shown(error)

    @property
    def error_location(self) -> Location | None:
        """The place in a script at which it failed."""
        return self._ending.location if self._ending else None

    @property
    def log(self) -> list[str]:
        messages, secrets = self._trace.messages[self._run], self._trace.secrets
        # A secret that is learnt later may be in an earlier message.
        if self._secrets_known != len(secrets):
            self._secrets_known = len(secrets)
            self._masked_log = MaskedLog(map(secrets.shown, messages))
        return self._masked_log or messages

    @property
    def agent(self) -> Agent:
        return self._run.agent.public

    @property
    def steps(self) -> list[StepRun]:
        """Those that started, in order."""
        steps = (StepRun(self._trace, each) for each in self._trace.steps[self._run])
        return Objects(steps, '"Load" in [step.name for step in run["Orders"].steps]')

    @property
    def variables(self) -> VariablesView:
        """The globals as they stood when it ended."""
        kept = (self._ending or self._run).variables
        return VariablesView(kept, self._trace.secrets, self._run.chain.clock.zone)

    @property
    def hazards(self) -> list[Hazard]:
        return Hazards(hazard for hazard in self._trace.hazards if hazard.run is self._run)

    @property
    def started(self) -> datetime:
        return self._run.chain.clock.to_datetime(self._run.micros)

    @property
    def ended(self) -> datetime:
        return self._run.chain.clock.to_datetime((self._ending or self._run).micros)


class Run(_Result):
    """A chain with all its asynchronous descendants. It can be read once they have ended."""

    def __init__(self, trace: Trace, root: str, name: str, mind_order: Callable[[], None]) -> None:
        self._mind_order = mind_order
        self._trace = trace
        self._root = root
        self._name = name
        self._views: dict[OperationStarted, OperationRun] = {}

    def __repr__(self) -> str:
        runs = self._trace.runs_by_root[self._root]
        return (
            f"<Run of {self._view(runs[0])!r}>"
            if self.done and runs
            else f"<Run of {self._name!r}, not ended>"
        )

    @property
    def done(self) -> bool:
        return self._root in self._trace.endings_by_root

    @property
    def _runs(self) -> list[OperationStarted]:
        if (ending := self._trace.endings_by_root.get(self._root)) is None:
            raise SimulationError(
                f"The run of {self._name!r} hasn't ended. Call jitterbit.settle() before reading it."
            )
        if ending.abandoned:
            raise SimulationError(
                f"The run of {self._name!r} was abandoned, after an error or at the end of the test."
            )
        return self._trace.runs_by_root[self._root]

    def _view(self, run: OperationStarted) -> OperationRun:
        if run not in self._views:
            self._views[run] = OperationRun(self._trace, run)
        return self._views[run]

    @property
    def operations(self) -> list[OperationRun]:
        """Every operation that ran, in the order in which they started."""
        return Ordered(map(self._view, self._runs), partial(refuse_text, '"Load" in run'), self._mind_order)

    @property
    def names(self) -> list[str]:
        check = self._runs[0].chain.deployment.check_operation
        return Ordered((run.name for run in self._runs), check, self._mind_order)

    def __iter__(self) -> Iterator[OperationRun]:
        return iter(self.operations)

    def _runs_of(self, operation: str | Operation) -> list[OperationStarted]:
        # Looked up in the project, so that a misspelt name can't satisfy `not in`.
        found = self._runs[0].chain.deployment.operation(operation)
        return [run for run in self._runs if run.operation is found]

    def __contains__(self, operation: str | Operation) -> bool:
        return bool(self._runs_of(operation))

    def __getitem__(self, operation: str | Operation) -> OperationRun:
        """The latest run of that operation."""
        if runs := self._runs_of(operation):
            return self._view(runs[-1])
        raise UnknownNameError(f"{operation!r} didn't run. These did: {list(dict.fromkeys(self.names))}.")

    @property
    def variables(self) -> VariablesView:
        """The globals of the first chain, at its end."""
        first = self._runs[0]
        return VariablesView(first.variables, self._trace.secrets, first.chain.clock.zone)

    @property
    def hazards(self) -> list[Hazard]:
        root = self._runs[0].chain.root
        return Hazards(each for each in self._trace.hazards if each.run and each.run.chain.root == root)

    @property
    def status(self) -> Status:
        return self._trace.status_of(self._runs[0])

    @property
    def error(self) -> str | None:
        return self._view(self._runs[0]).error

    @property
    def log(self) -> list[str]:
        return self._view(self._runs[0]).log

    @property
    def agent(self) -> Agent:
        return self._runs[0].agent.public


def root_of(run: Run) -> OperationStarted:
    """For our own tools. Tests aren't shown it."""
    return run._runs[0]
