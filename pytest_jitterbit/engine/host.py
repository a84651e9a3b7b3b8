"""One operation as it runs. It is the host of that operation's scripts."""

from collections.abc import Callable, Sequence, Sized
from datetime import tzinfo
from functools import cached_property, lru_cache, partial
from math import isfinite
from random import Random
from typing import TYPE_CHECKING, Any
from uuid import NAMESPACE_URL, uuid5

from ..errors import (
    CacheError,
    JitterbitError,
    OperationError,
    ScriptError,
    UnknownNameError,
    UnsupportedError,
)
from ..model.components import Component, Operation, Script
from ..scheduling.user_code import Unwind
from ..script import Program, compile_script, is_javascript
from ..script.system_variables import SystemVariables, how_to_ignore
from ..script.values import Date, Value, from_python, to_python, to_string
from ..script.variables import Variables
from ..services.cache import Cache
from ..services.clock import HOUR, MILLISECOND, SECOND
from ..services.datastore import Datastore
from ..trace.events import ScriptTraced
from ..trace.results import OperationRun, Status
from .document import Document
from .encodings import read_text
from .logbook import PREFIX, Logbook
from .mocks import StandIn

if TYPE_CHECKING:
    from ..connectors.files.buffers import Buffer
    from .chain import Chain

_MANY_RUNS = 1000
_LARGE = 1000
_MOST_KEPT_BYTES = 300_000_000
CLOUD_RUNTIME = 6 * HOUR
# These describe the running operation, so a caller gets its own back. The error variables carry over.
OWN_VARIABLES = tuple(PREFIX + name for name in ("name", "guid", "info", "warning"))


class Canceled(Unwind):
    def __init__(self, host: "OperationHost", reason: str) -> None:
        self.host = host
        self.reason = reason


class OperationHost(Logbook):
    def __init__(self, chain: "Chain", run: OperationRun, previous: "OperationHost | None") -> None:
        super().__init__(run, chain.variables)
        self.chain = chain
        self.gate = chain.org.scheduler
        self.budget = chain.family.budget
        self.last_error = ""
        # The data from the last source or transformation, and failing that the value of the last script.
        self.documents: list[Document] | None = chain.given if run is chain.first else None
        self.value: Value = None
        self.written: list[Document] = []
        self.inherited = previous.written if previous else chain.stack[-1].written if chain.stack else []
        self.buffers: dict[tuple[Component, str], Buffer] = {}
        self.finish_hooks: list[Callable[[bool], None]] = []
        self.scratch: dict[Any, Any] = {}
        self.actions_canceled = False
        self.nesting: int = chain.stack[-1].nesting if chain.stack else 0
        self._previous = previous.run if previous else None
        self._deadline = 0

    def __repr__(self) -> str:
        return f"<OperationHost of {self.run.name!r}>"

    # Start and end

    def begin(self) -> None:
        run, org, variables = self.run, self.org, self.variables
        run.started_micros = org.clock.micros
        org.trace.events.append(run)
        self.chain.family.runs.append(run)
        longest = round(org.settings.max_operation_runtime_seconds * SECOND)
        longest = min(longest, CLOUD_RUNTIME) if org.settings.cloud else longest
        self._deadline = run.started_micros + min(round(run.operation.timeout_seconds * SECOND), longest)
        variables.update(zip(OWN_VARIABLES, (run.name, operation_guid(run.operation), "", ""), strict=True))
        variables[PREFIX + "project_name"] = self.chain.deployment.project.name
        if previous := self._previous:
            variables[PREFIX + "previous.error"] = previous.failure or ""
            if previous.status.succeeded:
                variables[PREFIX + "previous.success"] = "\n".join(previous.messages)
        self.learn_secrets()
        self.check_canceled()
        run.status = Status.RUNNING
        if org.settings.operation_seconds:
            self.sleep(org.settings.operation_seconds)

    def end(self) -> None:
        self._close(self.success)

    def end_failed(self, error: JitterbitError) -> None:
        """A platform failure is the operation's result. Any other error goes on to the test."""
        self.learn_secrets()
        if not isinstance(error, OperationError):
            self.org.secrets.scrub(error)
            if not hasattr(error, "__notes__"):
                error.add_note(f"  while running {self.run.name!r} on {self.run.agent.label}")
            raise error
        self.run.failure = error.message
        self.run.error_location = self.org.secrets.hide_location(error.location)
        self.variables[PREFIX + "error"] = self.variables[PREFIX + "last_error"] = error.message
        self.last_error = error.message
        self._record(error.message)
        self._close(Status.ERROR)

    def end_canceled(self, reason: str) -> None:
        self.run.failure = reason
        self.run.messages.append(reason)
        self._close(Status.CANCELED)

    def _close(self, status: Status) -> None:
        self.run.status = status
        self.run.ended_micros = self.org.clock.micros
        self.run.final_variables = self.chain.last_kept = self._worth_keeping().snapshot()

    def _worth_keeping(self) -> Variables:
        """A copy of a growing value for each of very many calls would take quadratic time and memory."""
        before = self.chain.last_kept
        if self.run.number <= _MANY_RUNS and self.chain.kept_bytes <= _MOST_KEPT_BYTES:
            for name, (content, size) in self.chain.measured.items():
                if content is self.variables.get(name) and content is not before.get(name):
                    self.chain.kept_bytes += size
            return self.variables
        large = {
            name: f"${name} is large, so it wasn't kept for each of so many runs. Read it from run.variables."
            for name, value in self.variables.items()
            if isinstance(value, Sized) and len(value) > _LARGE and value is not before.get(name)
        }
        kept = {name: value for name, value in self.variables.items() if name not in large}
        return Variables(kept, {**self.variables.unavailable, **large})

    def check_canceled(self) -> None:
        if self.run.status is Status.CANCEL_REQUESTED:
            raise Canceled(self, self.run.failure or "The operation was canceled.")
        if self.org.clock.micros >= self._deadline:
            seconds = (self._deadline - self.run.started_micros) / SECOND
            raise Canceled(self, f"The operation timed out after {seconds:,g} seconds, and was canceled.")

    def sleep(self, seconds: float) -> None:
        if not isfinite(seconds):
            raise OperationError(f"An operation can't wait {seconds} seconds.")
        wake = self.org.clock.micros + round(max(seconds, 0) * SECOND)
        self.gate.sleep_until(min([wake, *(each._deadline for each in self.chain.stack)]))

    # The host of scripts

    @property
    def system(self) -> SystemVariables:
        return SystemVariables(self.variables, self.org.ignored_variables)

    @property
    def zone(self) -> tzinfo:
        return self.org.clock.zone

    @property
    def random(self) -> Random:
        return self.chain.random

    def now(self) -> Date:
        return Date(self.org.clock.micros // MILLISECOND, self.zone)

    def distinct_now(self) -> Date:
        return self.org.distinct_now()

    def caught(self, error: OperationError) -> None:
        self.last_error = self.variables[PREFIX + "last_error"] = error.message

    def call_mock(self, function: str, arguments: Sequence[Value]) -> Value:
        mock = self.mock_for(function)
        assert mock is not None
        return from_python(mock(*map(to_python, arguments)), self.zone)

    def mock_for(self, target: Component | str) -> Callable[..., Any] | None:
        stand_in = self.stand_in(target)
        return partial(stand_in.call, self) if stand_in else None

    def stand_in(self, target: Component | str) -> StandIn | None:
        run, catalog = self.run, self.chain.deployment.project.components
        user, position = run, run.position
        # A mocked operation is "in" the one that calls it or whose action it is.
        if target is run.operation and run.parent:
            user, position = run.parent, run.called_at
        return self.org.mocks.get(target, user.operation, position, catalog)

    def find(self, reference: str, kind: str = "") -> Component:
        """What a script refers to. A wrong reference is a broken script, which `Eval` mustn't hide."""
        try:
            return self.chain.deployment.project.components.find(reference, kind)
        except UnknownNameError as error:
            raise ScriptError(error.message) from None

    def compile(
        self, script: Script, fields: frozenset[str] = frozenset()
    ) -> tuple[Program, set[int] | None]:
        """The program, and the set that takes what it reaches, if scripts are being followed."""
        trace, mocks = self.org.trace, self.org.mocks
        if is_javascript(script.source):
            raise UnsupportedError(
                f"The script {script.name!r} is JavaScript, which isn't run. Stand in for it:\n"
                f"  jitterbit.mock({script.tag!r}, return_value=..., sets={{...}})"
            )
        if mocks.unconfirmed:
            mocks.confirm(script.source)
        mocked = mocks.functions(self.run.operation, self.chain.deployment.project.components)
        program = compile_script(
            script.source, script.full_name, fields=fields, mocked=mocked, traced=trace.follows_scripts
        )
        for key, (hint, location) in program.misspelt.items():
            if key not in self.org.ignored_variables:
                raise ScriptError(f"{hint} {how_to_ignore(key)}", location)
        if not trace.follows_scripts:
            return program, None
        if (script, program) not in self.org.traced:
            hits = self.org.traced[script, program] = set[int]()
            trace.events.append(ScriptTraced(script, program, hits))
        return program, self.org.traced[script, program]

    # Data and services

    def text(self) -> str | None:
        if self.documents is None:
            return None if self.value is None else to_string(self.value)
        return "".join(read_text(self, document) for document in self.documents)

    def replace_data(self, content: str | bytes) -> None:
        """A single source file keeps its name, for `[file]` and `[ext]`."""
        name = self.documents[0].name if self.documents and len(self.documents) == 1 else ""
        self.documents = [Document(content, name)]

    @property
    def cache(self) -> Cache:
        if self.chain.family.test_mode:
            raise CacheError("The cloud cache works only in a running operation, not in test mode.")
        self.org.trace.exercised.add("cache-expiry")
        return self._cache

    @cached_property
    def _cache(self) -> Cache:
        place, report = self.chain.deployment, partial(self.hazard, "cache-expiry")
        return Cache(self.org.cache, place.environment, place.project.name, report, self.chain.shortened)

    @property
    def datastore(self) -> Datastore:
        return self.org.datastore.environment(self.chain.deployment.environment)


def operation_guid(operation: Operation) -> str:
    return operation.id.removeprefix("op.") or guid_of(operation.full_name)


@lru_cache(maxsize=1024)
def guid_of(name: str) -> str:
    return str(uuid5(NAMESPACE_URL, name))
