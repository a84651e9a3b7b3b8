"""What can happen in a run. Connectors add their own events, so a view skips those that it doesn't know."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar, dataclass_transform

from ..errors import Location
from ..model.components import Component, Operation, Script, Step
from ..model.deployment import Deployment
from ..safeguards.assertions import StrictEnum
from ..script import Program
from ..script.values import Value
from ..script.variables import Variables
from ..services.agents import SimulatedAgent
from ..services.clock import SimulatedClock

Condition = Literal["on success", "on fail", "on SOAP fault"]
# What made an operation run.
Trigger = Literal["start", "evaluate", "schedule", "call", "async call"] | Condition


class Status(StrictEnum):
    """An operation's status, in the vendor's spelling."""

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
    SOAP_FAULT = "SOAP Fault"

    def __bool__(self) -> bool:
        raise TypeError("A status is neither true nor false. Write `status.succeeded`.")

    @property
    def succeeded(self) -> bool:
        return self.startswith("Success")

    @property
    def failed(self) -> bool:
        return self in (Status.ERROR, Status.SOAP_FAULT)

    @property
    def ended(self) -> bool:
        return self.succeeded or self.failed or self is Status.CANCELED


class Event:
    """Something that happened. Its text isn't masked, so it has no `repr` that a traceback could show."""

    __slots__ = ()


_E = TypeVar("_E", bound=Event)


@dataclass_transform(eq_default=False, frozen_default=True)
def event(kind: type[_E]) -> type[_E]:
    """Only mypy keeps these frozen. Python's own check would add a tenth to the time of an operation."""
    return dataclass(slots=True, eq=False, repr=False)(kind)


@event
class ChainStarted(Event):
    """The identity of a chain. `root` is the id of the one that the test or a schedule started."""

    id: str
    root: str
    deployment: Deployment
    agent: SimulatedAgent
    clock: SimulatedClock

    @property
    def is_asynchronous(self) -> bool:
        return self.id != self.root


@event
class OperationStarted(Event):
    """The identity of one run of an operation.

    `variables` are its chain's globals, which go on changing, and `initial` is how they stood at its start.
    """

    operation: Operation
    chain: ChainStarted
    parent: "OperationStarted | None"
    trigger: Trigger
    micros: int
    mocked: bool
    variables: Variables
    initial: Variables

    @property
    def name(self) -> str:
        return self.operation.name

    @property
    def agent(self) -> SimulatedAgent:
        return self.chain.agent


class Shown(Protocol):
    """A document, which is made into text only if someone asks."""

    def shown(self) -> str: ...


class Dropped:
    """Stands for data that a test had too much of to keep."""


# Documents, or a script's value.
StepData = tuple[Shown, ...] | Dropped | Value


@event
class StepFinished(Event):
    """A step is over. `position` counts from 0. A step that hasn't `completed` ended its operation."""

    run: OperationStarted
    position: int
    completed: bool
    input: StepData
    output: StepData
    variables: Variables

    @property
    def step(self) -> Step:
        return self.run.operation.steps[self.position]

    @property
    def number(self) -> int:
        """As the designer counts."""
        return self.run.operation.number_of(self.position)


@event
class Logged(Event):
    """A message went into an operation's log."""

    run: OperationStarted
    message: str


@event
class Acted(Event):
    """An operation did something that the outside can see. Its place in the trace tells the step."""

    run: OperationStarted


@event
class Requested(Acted):
    """An activity sent a request, which its connector lists among the effects."""

    activity: Component


@event
class Called(Acted):
    """A mock or an outside system was called. The envelope is all that it received, as plain data."""

    name: str
    envelope: Mapping[str, object]
    # The component that a mock stood in for.
    replaced: Component | None = None


@event
class FoundNothing(Event):
    """A source looked for a file, and would have taken one called `path`.

    With no `place`, that is in the source's own folder. Otherwise it starts at the top of that place.
    """

    run: OperationStarted
    source: Component
    place: str
    path: str


@event
class CancelRequested(Event):
    """The operation will be canceled at its next turn."""

    run: OperationStarted


@event
class OperationEnded(Event):
    """`began` says that its first step started, and `finished` that its last one ran."""

    run: OperationStarted
    status: Status
    error: str | None
    location: Location | None
    micros: int
    began: bool
    finished: bool
    variables: Variables


@event
class ActionFired(Event):
    """An operation's outcome led to another operation, or to an e-mail."""

    run: OperationStarted
    condition: Condition
    target: Component


@event
class RunEnded(Event):
    """A chain and all its asynchronous descendants have ended, or were dropped."""

    root: str
    abandoned: bool


@event
class ScriptTraced(Event):
    """`hits` goes on filling with the indexes of the `program.probes` that are reached."""

    script: Script
    program: Program
    hits: set[int]
