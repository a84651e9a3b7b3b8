"""What a test reads after a run."""

from collections.abc import Iterator, Mapping, MutableMapping
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal

from ..errors import Location, SimulationError, UnknownNameError, suggestion
from ..guards import Log, Names, Objects, StrictEnum
from ..model.components import Operation
from ..script.values import from_python, to_python
from ..script.variables import Variables, variable_key
from ..services.agents import Agent

if TYPE_CHECKING:
    from ..engine.chain import Chain
    from ..engine.organization import Organization
    from .events import Hazard

Link = Literal["start", "evaluate", "schedule", "call", "async call", "on success", "on fail"]


class Status(StrictEnum):
    SUBMITTED = "Submitted"
    PENDING = "Pending"
    RUNNING = "Running"
    CANCEL_REQUESTED = "Cancel Requested"
    CANCELED = "Canceled"
    SUCCESS = "Success"
    SUCCESS_WITH_INFO = "Success with Info"
    SUCCESS_WITH_WARNING = "Success with Warning"
    SUCCESS_WITH_CHILD_ERROR = "Success with Child Error"
    ERROR = "Error"

    def __bool__(self) -> bool:
        raise TypeError("A status is neither true nor false. Write `status.succeeded`.")

    @property
    def succeeded(self) -> bool:
        return self.startswith("Success")

    @property
    def ended(self) -> bool:
        return self.succeeded or self in (Status.ERROR, Status.CANCELED)


class VariablesView(MutableMapping[str, Any]):
    """Globals as plain Python values. Names ignore case and a leading `$`. System variables aren't listed."""

    def __init__(self, variables: Variables, org: "Organization") -> None:
        self._variables = variables
        self._org = org

    def __getitem__(self, name: str) -> Any:
        with self._org.python.errors_reach_the_test():
            value = self._variables[variable_key(name)]
        if variable_key(name) not in self._variables:
            raise UnknownNameError(f"The variable {name!r} isn't set.{suggestion(name, self)}")
        return to_python(value)

    def __setitem__(self, name: str, value: object) -> None:
        self._variables[variable_key(name)] = from_python(value, self._org.clock.zone)

    def __delitem__(self, name: str) -> None:
        del self._variables[variable_key(name)]

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._variables if not name.startswith("jitterbit."))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return False
        return dict(self) == {variable_key(name): value for name, value in other.items()}

    def __repr__(self) -> str:
        return self._org.secrets.show(self)


class OperationRun:
    """One run of one operation.

    `began` says that its first step started, which a mocked operation's never does. `finished` says that its
    last step ran, and `fired` which of its actions fired, if any.
    """

    def __init__(
        self, operation: Operation, chain: "Chain", parent: "OperationRun | None", link: Link
    ) -> None:
        self.operation = operation
        self.name = operation.name
        self.chain = chain
        self.parent = parent
        self.link = link
        # The index of the step under way, and of the parent's step that started this run.
        self.position: int | None = None
        self.called_at = parent.position if parent else None
        self.status = Status.SUBMITTED
        # The platform's own text, which scripts read. Tests read `error` and `log`, which are masked.
        self.failure: str | None = None
        self.messages: list[str] = Log()
        self.error_location: Location | None = None
        self._masked_log: tuple[int, list[str]] = 0, Log()
        self.began = self.finished = False
        self.mocked = False
        self.fired: Literal["on success", "on fail"] | None = None
        self.queued_micros = self.started_micros = self.ended_micros = chain.org.clock.micros
        self.final_variables = chain.variables
        self.number = chain.next_number()

    def __repr__(self) -> str:
        error = f": {self.error!r}" if self.error else ""
        return f"<{self.name!r} {self.status} on {self.agent.label}{error}>"

    @property
    def error(self) -> str | None:
        return self.failure and self.chain.org.secrets.hide_values(self.failure)

    @property
    def log(self) -> list[str]:
        secrets = self.chain.org.secrets
        if not secrets:
            return self.messages
        # A secret that is learnt later may be in an earlier message.
        if self._masked_log[0] != len(secrets):
            self._masked_log = len(secrets), Log()
        masked = self._masked_log[1]
        masked += map(secrets.hide_values, self.messages[len(masked) :])
        return masked

    @property
    def agent(self) -> Agent:
        assert self.chain.agent is not None
        return self.chain.agent

    @property
    def variables(self) -> VariablesView:
        """The globals as they stood when it ended."""
        return VariablesView(self.final_variables, self.chain.org)

    @property
    def hazards(self) -> list["Hazard"]:
        return self.chain.org.trace.hazards_of(lambda run: run is self)

    @property
    def started(self) -> datetime:
        return self.chain.org.clock.to_datetime(self.started_micros)

    @property
    def ended(self) -> datetime:
        return self.chain.org.clock.to_datetime(self.ended_micros)


class Run:
    """A chain with all its asynchronous descendants. It can be read once they have ended."""

    def __init__(self, root: "Chain") -> None:
        self._root = root

    def __repr__(self) -> str:
        if not self.done:
            return f"<Run of {self._root.first.name!r}, not ended>"
        return f"<Run of {self._root.first!r}>"

    def __bool__(self) -> bool:
        raise TypeError("A run is neither true nor false. Write `run.status.succeeded`.")

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str | bool):
            raise TypeError(f"A run never equals {other!r}. Compare `run.status`.")
        return isinstance(other, Run) and other._root is self._root

    def __hash__(self) -> int:
        return hash(self._root)

    @property
    def done(self) -> bool:
        return self._root.family.done

    def _ended(self) -> "Chain":
        name = self._root.first.name
        if self._root.family.abandoned:
            raise SimulationError(
                f"The run of {name!r} was abandoned, after an error or at the end of the test."
            )
        if not self.done:
            raise SimulationError(
                f"The run of {name!r} hasn't ended. Call jitterbit.settle() before reading it."
            )
        return self._root

    @property
    def operations(self) -> list[OperationRun]:
        """Every operation that ran, in the order in which they started."""
        return Objects(self._ended().family.runs, '"Load" in run')

    @property
    def names(self) -> list[str]:
        return Names((run.name for run in self.operations), self._root.deployment.check_operation)

    def __iter__(self) -> Iterator[OperationRun]:
        return iter(self.operations)

    def _runs_of(self, operation: str | Operation) -> list[OperationRun]:
        # Looked up in the project, so that a misspelt name can't satisfy `not in`.
        found = self._root.deployment.operation(operation)
        return [run for run in self.operations if run.operation is found]

    def __contains__(self, operation: str | Operation) -> bool:
        return bool(self._runs_of(operation))

    def __getitem__(self, operation: str | Operation) -> OperationRun:
        """The latest run of that operation."""
        if runs := self._runs_of(operation):
            return runs[-1]
        raise UnknownNameError(f"{operation!r} didn't run. These did: {list(dict.fromkeys(self.names))}.")

    @property
    def variables(self) -> VariablesView:
        """The globals of the first chain, at its end."""
        return VariablesView(self._ended().variables, self._root.org)

    @property
    def hazards(self) -> list["Hazard"]:
        family = self._ended().family
        return self._root.org.trace.hazards_of(lambda run: run.chain.family is family)

    @property
    def status(self) -> Status:
        return self._ended().first.status

    @property
    def error(self) -> str | None:
        return self._ended().first.error

    @property
    def log(self) -> list[str]:
        return self._ended().first.log

    @property
    def agent(self) -> Agent:
        return self._ended().first.agent
