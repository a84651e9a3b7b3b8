"""All that a connector sees of the engine: the `Host` that it is given, and its base class."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, TypeVar

from ..errors import OperationError, Remedy, UnsupportedError, mock_of, override_of
from ..model.activities import Activity
from ..model.catalog import Catalog
from ..model.components import Component, Operation, Script, Unsupported
from ..model.deployment import Deployment
from ..model.endpoints import EndpointBuilder
from ..model.project import BaseProject
from ..scheduling.scheduler import Scheduler
from ..scheduling.user_code import UserCode
from ..script import Program
from ..script.host import ScriptHost
from ..secrets.known import KnownSecrets
from ..services.agents import SimulatedAgent, SimulatedGroup
from ..services.cache import SimulatedCache
from ..services.clock import SimulatedClock
from ..services.datastore import Datastore
from ..settings import Settings
from ..trace.events import Acted, Event, OperationStarted
from ..trace.hazards import hazard_kind
from ..trace.trace import Trace
from .document import Document, Payload, Record, as_documents
from .mocks import StandIn
from .state import Hook, Lifetime, Scope, State

SCRIPT_ABORTED = hazard_kind("script-aborted", possible_once="a file function was called")

_S = TypeVar("_S", bound=State)
# What makes each kind of endpoint, given a project and a name.
Endpoints = Mapping[str, Callable[[Any, str], EndpointBuilder]]
# A method of an endpoint's builder, with its arguments.
Verb = tuple[str, Mapping[str, object]]


class Host(ScriptHost, Protocol):
    """What a running operation offers to its steps, and to the functions that their scripts call."""

    run: OperationStarted
    # The index of the step under way.
    position: int | None
    payload: Payload
    test_mode: bool
    deployment: Deployment
    settings: Settings
    clock: SimulatedClock
    gate: Scheduler
    agent: SimulatedAgent
    agents: SimulatedGroup
    secrets: KnownSecrets
    user_code: UserCode

    @property
    def cache(self) -> SimulatedCache: ...

    @property
    def datastore(self) -> Datastore: ...

    # Saying what happened

    def log(self, message: str) -> None:
        """Add to the operation's log."""

    def warn(self, message: str) -> None:
        """The same, and a success becomes Success with Warning."""

    def hazard(self, kind: str, message: str, subject: str = "", involves: tuple[str, ...] = ()) -> None:
        """Report something that the platform does silently. The message says how to avoid it."""

    def could_arise(self, kind: str) -> None:
        """Note that a hazard has had its chance, so that a marker may assert its absence."""

    def check_exposure(self, text: str, place: str) -> None:
        """Report any hidden value in a text that people will read."""

    def script_aborted(self, error: OperationError) -> None:
        """Report a failure that ended a script, but not its operation."""

    def record(self, event: Event) -> None:
        """Add to the trace."""

    def act(self) -> Acted:
        """Note the moment of something that `Connector.effects` will list."""

    # Using other components

    def find(self, reference: str, kind: str = "") -> Component:
        """What a script refers to."""

    def compile(self, script: Script, fields: frozenset[str] = ...) -> tuple[Program, set[int] | None]:
        """The program, and the set that takes what it reaches, if scripts are being followed."""

    def connector(self, component: Component) -> "Connector":
        """The one that runs it."""

    def read(self, source: Component) -> list[Document]:
        """Get data from any source, or from its mock."""

    def write(self, target: Component, documents: list[Document]) -> list[Document]:
        """Give data to any target, or to its mock. The result is the response, or else the same list."""

    def text_of(self, document: Document) -> str:
        """Its content, decoded if need be."""

    def call(self, operation: Operation, asynchronous: bool) -> bool:
        """`RunOperation`."""

    def stand_in(self, target: Component | str) -> StandIn | None:
        """What the test has put in the place of a component or a function, here."""

    def mock_for(self, target: Component | str) -> Callable[..., Any] | None:
        """The same, ready to be called."""

    def stop_if_unsupported(self, component: Component) -> None:
        """Stop the test, with the line to add, if only a mock can run it."""

    # Time and state

    def sleep(self, seconds: float) -> None:
        """Let simulated time pass, and other chains run."""

    def check_canceled(self) -> None:
        """Unwind the operation if it, or one that waits for it, was canceled or has timed out."""

    def state(self, kind: type[_S]) -> _S:
        """The one instance that the current step, operation, chain, run or organization has."""

    def at_end(self, hook: Hook, of: Lifetime = Lifetime.OPERATION) -> None:
        """Have `hook(succeeded)` called when the current operation, or another lifetime, ends."""

    def is_under_way(self, chain_id: str, *, or_descendants: bool = False) -> bool:
        """Whether a chain has yet to end. Only a root can be asked about with its descendants."""


class World(Protocol):
    """The organization, between runs. `scope.get` gives a `State` that lasts as long as it does."""

    scope: Scope
    trace: Trace
    user_code: UserCode

    @property
    def datastore(self) -> Datastore: ...


class Effect(NamedTuple):
    """One thing that the outside saw, with the moment at which an operation did it."""

    data: object
    acted: Acted | None


class Note(NamedTuple):
    """An event of a connector's in a few words, for people. `source` is the run that its data came from."""

    event: Event
    run: OperationStarted
    verb: str
    subject: str
    remark: str = ""
    source: OperationStarted | None = None
    is_missing: bool = False


class Need(NamedTuple):
    """What a test must supply for a component. `reason` completes "It can't be run because ..."."""

    what: Literal["mock", "org", "connection", "route"]
    reason: str = ""
    # Whether a mock of it answers with records, rather than with text.
    records: bool = False

    def mock_of(self, component: Component, catalog: Catalog) -> Remedy:
        kind = "activity" if isinstance(component, Activity) else ""
        return mock_of(catalog.name_of(component), kind, [{"name": "value"}] if self.records else "...")


class LastWritten(State):
    """What the chain's latest target step was given."""

    lifetime = Lifetime.CHAIN

    def __init__(self) -> None:
        self.documents: list[Document] = []


class SettingEdit(NamedTuple):
    """Another value for a field of an activity. `kind` names the edit in a few words."""

    kind: str
    setting: str
    value: object

    @classmethod
    def of_appending(cls, appends: bool) -> "SettingEdit":
        return cls("made to overwrite" if appends else "made to append", "append", not appends)


class Feed(NamedTuple):
    """How a generated case gives a step its sample data. Files are supplied as they are found missing."""

    # A "query" is a mock that is asked in SQL.
    by: Literal["", "mock", "query", "route", "variable"] = ""
    # A route's method and URL, or a variable's name.
    address: str = ""
    # The variable with which that URL starts.
    base: str = ""
    # Whether it calls another system, which may fail.
    is_outside: bool = False
    # Overrides, for what the export encrypts.
    settings: Mapping[str, object] = {}
    # What its records have if no transformation says.
    fields: tuple[str, ...] = ()
    # What the reply for a record holds in each case. None leaves a field out.
    accepted: Mapping[str, object] = {}
    refused: Mapping[str, object] = {}
    # Whether the next step gets a route's reply inside an envelope, and so says nothing of its shape.
    is_wrapped: bool = False
    # How many records one call may have, or 0 for any number.
    most_records: int = 0
    # How its queries write an apostrophe inside text.
    apostrophe: str = "''"


class Intent(NamedTuple):
    """What one call is for. One that "adds" can't safely be repeated."""

    does: Literal["reads", "adds", "changes", "deletes"]
    # Its tables, objects or resources. Two calls that share one concern the same records.
    subjects: frozenset[str] = frozenset()


class Connector:
    """Runs one type of step. It keeps nothing itself: what lasts is a `State`.

    Most connectors set `components` and define `read` and `write`. The calls lead down this table, and each
    may be overridden. This base class runs a step of unknown type, which only a mock can answer.

        an operation's step       run_step, and then read_step or write_step
        that, or a script's call  receive or send
        the real thing            read or write
        or its mock               read_mocked or write_mocked, and then call_mock
    """

    components: ClassVar[tuple[type[Component], ...]] = ()
    # Whether what a target gives back is the next step's data.
    responds = True
    # Those that `replace` takes in a case file.
    endpoints: ClassVar[Endpoints] = {}
    # For a step of an export that can't be read, by a word in its adapter's name: the kind of endpoint that
    # could replace it, and the activity as a source and otherwise.
    descriptions: ClassVar[Mapping[str, tuple[str, Verb, Verb]]] = {}

    def runs(self, component: Component) -> bool:
        return isinstance(component, self.components)

    def needs(self, component: Any) -> Need | None:
        """What a test must supply, if anything. Both a run and the check go by this."""
        if isinstance(component, Unsupported):
            return Need("mock", component.reason)
        if isinstance(component, Activity) and component.unsupported:
            return Need("mock", component.unsupported)
        return None

    def edits(self, component: Any) -> Iterable[SettingEdit]:
        """The changes that people make to its settings, for mutation testing to try."""
        return ()

    def feed(self, component: Any) -> Feed:
        """What `--jitterbit-generate` is to supply."""
        is_outside = isinstance(component, Activity) and self.needs(component) is not None
        return Feed("mock", is_outside=True) if is_outside else Feed()

    def intent(self, component: Any, sent: Mapping[str, Any]) -> Intent:
        """For the audit. `sent` is the call as `effects` has it."""
        return Intent("reads" if self.is_source(component) else "changes")

    def objection(self, project: BaseProject, component: Any, field: str, value: object) -> str:
        """What a field of a record must hold, as in "a date", if its system is sure to refuse this value."""
        return ""

    def witness(self, old: Any, new: Any) -> str:
        """For a comparison: a record that only one version of a query selects, in words."""
        return ""

    def effects(self, world: World) -> Mapping[str, object]:
        """Its keys of `jitterbit.effects`. Each has a list or a mapping, whose items may be an `Effect`."""
        return {}

    def notes(self, world: World) -> Iterable[Note]:
        """What the run report says of its events. It describes each `Called` itself."""
        return ()

    def lasts(self, key: str, place: str) -> bool:
        """Whether what one of its effects has under this place outlasts the run, for the outside to see."""
        return True

    def is_source(self, step: Component) -> bool:
        """A source that finds nothing ends its operation."""
        return isinstance(step, Activity) and step.role == "source"

    def run_step(self, host: Host, step: Any) -> None:
        payload = host.payload
        # A step of unknown type is taken for a source until there is data.
        if self.is_source(step) or not (isinstance(step, Activity) or payload.documents):
            payload.documents = self.read_step(host, step)
            return
        given = payload.written = host.state(LastWritten).documents = payload.for_target()
        # Only a response is new data. Otherwise a later script's value can still feed a later target.
        if (response := self.write_step(host, step, given)) is not given:
            payload.documents = response

    def read_step(self, host: Host, source: Any) -> list[Document]:
        """A step sets variables that a script's call doesn't."""
        documents = self.receive(host, source)
        host.system["source.size"] = sum(document.size for document in documents)
        return documents

    def write_step(self, host: Host, target: Any, documents: list[Document]) -> list[Document]:
        return self.send(host, target, documents)

    def receive(self, host: Host, source: Any) -> list[Document]:
        if host.stand_in(source):
            return self.read_mocked(host, source)
        host.stop_if_unsupported(source)
        return self.read(host, source)

    def send(self, host: Host, target: Any, documents: list[Document]) -> list[Document]:
        if host.stand_in(target):
            return self.write_mocked(host, target, documents)
        host.stop_if_unsupported(target)
        return self.write(host, target, documents)

    def read(self, host: Host, source: Any) -> list[Document]:
        """No documents means that nothing was found."""
        raise OperationError(f"{source.name!r} isn't a source.")

    def write(self, host: Host, target: Any, documents: list[Document]) -> list[Document]:
        """Return the responses or, if there are none, the same list."""
        raise OperationError(f"{target.name!r} isn't a target.")

    def read_mocked(self, host: Host, source: Any) -> list[Document]:
        return as_documents(self.call_mock(host, source), source)

    def write_mocked(self, host: Host, target: Any, documents: list[Document]) -> list[Document]:
        results = [self.call_mock(host, target, as_argument(host, document)) for document in documents]
        if not self.responds:
            return documents
        return [
            replace(response, request=request)
            for request, result in zip(documents, results, strict=True)
            for response in as_documents(result, target)
        ]

    def envelope(self, host: Host, component: Any) -> dict[str, object]:
        """What a call tells the other system besides its data, for `effects`."""
        return {}

    def call_mock(self, host: Host, component: Any, *arguments: object) -> Any:
        """Override this to set the variables, and obey the limits, that the real call does."""
        stand_in = host.stand_in(component)
        assert stand_in is not None
        return stand_in.call(host, component, *arguments)

    def notify(self, host: Host, action: Any) -> str:
        """Run it as an operation's action. A failure is only logged, so return its text."""
        if not host.stand_in(action):
            raise UnsupportedError(
                f"The action {action.name!r} of {host.run.name!r} can't be run because {action.reason}:",
                remedies=[override_of(host.run.operation.full_name, on_success=["..."], on_fail=["..."])],
            )
        try:
            self.call_mock(host, action)
        except OperationError as error:
            return error.message
        return ""

    # What a transformation asks of its source

    # Whether its records are flat rows on the platform, rather than a tree.
    gives_rows = False

    def keeps_blanks(self, host: Host) -> bool:
        """Whether a variable of its own says not to trim its text."""
        return False

    def table_reader(self, host: Host, source: Any) -> Callable[[str], list[Record]] | None:
        """What runs a SELECT, for a source that leaves it to the transformation to say what to fetch."""
        return None

    def as_mapped(self, host: Host, document: Document, fields: Iterable[Sequence[str]]) -> Document:
        """For a source that has a say in what mappings read. Each of `fields` leads down from a record."""
        return document

    # What a transformation asks of its target

    # Whether it takes each chunk as a request, rather than all of them together.
    takes_requests = True
    # Whether flat records are a table's rows on the platform, which aren't normalized, rather than a tree.
    takes_rows = False

    def splits_into_files(self, target: Any) -> bool:
        return False

    def adjust_source(self, target: Any, documents: list[Document]) -> list[Document]:
        """For a target that has a say in how the source is read."""
        return documents


def connector_for(component: Component, connectors: Iterable[Connector]) -> Connector:
    """The first that runs it."""
    for connector in connectors:
        if connector.runs(component):
            return connector
    return Connector()


def as_argument(host: Host, document: Document) -> list[Record] | str:
    """What a mock is given: records, or else text."""
    return document.content if isinstance(document.content, list) else host.text_of(document)
