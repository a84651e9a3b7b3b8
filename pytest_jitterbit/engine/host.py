"""One operation as it runs."""

import sys
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from math import inf, isfinite
from random import Random
from typing import TYPE_CHECKING, Any
from uuid import NAMESPACE_URL, uuid5

from ..errors import (
    CacheError,
    JitterbitError,
    Location,
    OperationError,
    ScriptError,
    SimulationError,
    SoapFault,
    UnknownNameError,
)
from ..formats.sizes import cut_text
from ..model.components import Component, Operation, Script
from ..scheduling.user_code import Unwind
from ..script import Program, compile_script, current_location
from ..script.system_variables import SystemVariables, how_to_ignore
from ..script.values import Date, Value, from_python, to_int, to_python, to_string
from ..script.variables import Variables
from ..script.watch import Watch
from ..services.access import Mode
from ..services.cache import SimulatedCache
from ..services.clock import MILLISECOND, SECOND
from ..services.datastore import Datastore
from ..trace.events import Acted, Event, Logged, OperationEnded, OperationStarted, ScriptTraced, Status
from ..trace.hazards import Hazard, hazard_kind
from .api import SCRIPT_ABORTED, Connector
from .document import Document, Payload
from .encodings import read_text
from .mocks import StandIn
from .queue import Job
from .state import Hook, Lifetime, Scope, State
from .stops import needs_mock

if TYPE_CHECKING:
    from .chain import Chain

CACHE_EXPIRY = hazard_kind("cache-expiry", possible_once="an operation used the cloud cache")
LOG_TRUNCATION = hazard_kind("log-truncation", possible_once="a message was logged")
SECRET_EXPOSED = hazard_kind(
    "secret-exposed", possible_once="a message was logged or sent while a hidden variable had a telling value"
)

_DEFAULT_NESTING = 10
_DEEPEST = 500
_FRAMES_A_LEVEL = 40
_CLOUD_SECONDS = 6 * 3600
LOG_LIMIT = 50 * 1024
PREFIX = "jitterbit.operation."
# These describe the running operation, so a caller gets its own back. The error variables carry over.
OWN_VARIABLES = _NAME, _GUID, _INFO, _WARNING = [PREFIX + key for key in ("name", "guid", "info", "warning")]
_PROJECT_NAME = PREFIX + "project_name"


class Canceled(Unwind):
    """Unwinds a chain as far as the operation that was canceled, or that timed out."""

    def __init__(self, host: "OperationHost", reason: str) -> None:
        self.host = host
        self.reason = reason


class OperationHost:
    """One operation, from its start to its last action. `api.Host` describes what its steps may use."""

    position: int | None = None
    last_error = ""
    # The snapshot after the latest step, unless a hook may have changed the globals since.
    after_steps: Variables | None = None
    began = finished = actions_canceled = child_failed = _warned = _informed = False

    def __init__(self, chain: "Chain", job: Job, payload: Payload) -> None:
        org = self.org = chain.org
        self.chain, self.job, self.payload = chain, job, payload
        self.settings, self.clock, self.zone = org.settings, org.clock, org.clock.zone
        self.gate, self.user_code, self.secrets = org.scheduler, org.user_code, org.trace.secrets
        self.agent, self.agents, self.deployment = chain.started.agent, org.agents, chain.deployment
        self.variables = chain.variables
        self.budget, self.test_mode = chain.family.budget, chain.family.test_mode
        self.scopes = Scope(), Scope(), chain.scope, chain.family.scope, org.scope
        self.nesting: int = chain.stack[-1].nesting if chain.stack else 0
        self._reported: set[Hazard] = set()
        self.mock = self.mock_for(job.operation)
        self.run = job.run = OperationStarted(
            job.operation,
            chain.started,
            job.parent,
            job.trigger,
            org.clock.micros,
            bool(self.mock),
            self.variables,
            self.snapshot(),
        )
        self._deadline = self.run.micros + round(self._seconds_allowed() * SECOND)

    def _seconds_allowed(self) -> float:
        settings, job = self.settings, self.job
        seconds = min(settings.max_operation_runtime_seconds, _CLOUD_SECONDS if settings.cloud else inf)
        is_api = self.chain.serves_api and job is self.chain.first
        if is_api and (settings.cloud or not settings.enable_api_timeout):
            return seconds
        return min(seconds, job.operation.timeout_seconds)

    def __repr__(self) -> str:
        return f"<OperationHost of {self.run.name!r}>"

    # Start and end

    def begin(self, previous: OperationEnded | None) -> None:
        """`previous` is the end of the operation whose action this one is."""
        operation, variables = self.run.operation, self.variables
        self.org.trace.record(self.run)
        variables[_NAME], variables[_GUID] = operation.name, operation_guid(operation)
        variables[_INFO] = variables[_WARNING] = ""
        variables[_PROJECT_NAME] = self.deployment.project.name
        if previous:
            variables[PREFIX + "previous.error"] = previous.error or ""
            if previous.status.succeeded:
                variables[PREFIX + "previous.success"] = "\n".join(
                    self.org.trace.messages.get(previous.run, ())
                )
        self.secrets.learn(variables)
        self.check_own_cancellation()
        self.job.status = Status.RUNNING
        if self.settings.operation_seconds:
            self.sleep(self.settings.operation_seconds)

    def end(self) -> None:
        if self.child_failed:
            self._close(Status.SUCCESS_WITH_CHILD_ERROR)
        elif self._warned:
            self._close(Status.SUCCESS_WITH_WARNING)
        else:
            self._close(Status.SUCCESS_WITH_INFO if self._informed else Status.SUCCESS)

    def end_failed(self, error: JitterbitError) -> None:
        """A platform failure is the operation's result. Any other error goes on to the test."""
        self.secrets.learn(self.variables)
        if not isinstance(error, OperationError):
            self.secrets.scrub(error)
            if not hasattr(error, "__notes__"):
                error.add_note(f"  while running {self.run.name!r} on {self.agent.label}")
            raise error
        self.variables[PREFIX + "error"] = error.message
        self.caught(error)
        self._add_to_log(error.message)
        status = Status.SOAP_FAULT if isinstance(error, SoapFault) else Status.ERROR
        self._close(status, error.message, self.secrets.hide_location(error.location))

    def end_canceled(self, reason: str) -> None:
        self.record(Logged(self.run, reason))
        self._close(Status.CANCELED, reason)

    def _close(self, status: Status, error: str | None = None, location: Location | None = None) -> None:
        variables = self.after_steps if error is None and self.after_steps else self.snapshot()
        self.ending = OperationEnded(
            self.run, status, error, location, self.clock.micros, self.began, self.finished, variables
        )
        self.org.trace.record(self.ending)

    def snapshot(self) -> Variables:
        return self.chain.snapshots.take(self.variables, self.job.number)

    # Saying what happened

    def log(self, message: str) -> None:
        self._informed = True
        if to_int(self.variables[PREFIX + "log_level"] or 1) < 2:
            self._add_to_log(message, "info")

    def warn(self, message: str) -> None:
        self._warned = True
        if to_int(self.variables[PREFIX + "log_level"] or 1) < 3:
            self._add_to_log(message, "warning")

    def _add_to_log(self, message: str, level: str = "") -> None:
        trace = self.org.trace
        trace.exercised.add(LOG_TRUNCATION)
        kept = cut_text(message, LOG_LIMIT)
        if len(kept) < len(message):
            self.hazard(LOG_TRUNCATION, "A log message was cut at 50 KB. Write long text to a file instead.")
        trace.record(Logged(self.run, kept))
        if self.secrets.names:
            self.check_exposure(kept, "the operation log")
        if level:
            # Taking the text out lets Python grow it in place.
            text = to_string(self.variables.pop(PREFIX + level, ""))
            text += f"\n{kept}" if text else kept
            self.variables[PREFIX + level] = text

    def hazard(self, kind: str, message: str, subject: str = "", involves: tuple[str, ...] = ()) -> None:
        self.secrets.learn(self.variables)
        if location := current_location():
            message += f" ({location.script}, line {location.line})"
        hazard = Hazard(kind, self.run.name, self.secrets.hide_values(message), self.run, subject, involves)
        # A loop would otherwise repeat it thousands of times.
        if hazard not in self._reported:
            self._reported.add(hazard)
            self.record(hazard)

    def could_arise(self, kind: str) -> None:
        self.org.trace.exercised.add(kind)

    def check_exposure(self, text: str, place: str) -> None:
        self.secrets.learn(self.variables)
        for name in self.secrets.perhaps_exposed_in(text):
            self.org.trace.doubts[SECRET_EXPOSED] = (
                f"The value of the hidden variable ${name} is in {place}, but it is too short or common to "
                "tell from chance. Give it a longer one for this test."
            )
        if self.secrets.can_be_exposed:
            self.could_arise(SECRET_EXPOSED)
            for name in sorted(set(self.secrets.exposed_in(text))):
                self.hazard(
                    SECRET_EXPOSED,
                    f"The value of the hidden variable ${name} went into {place}, where the platform "
                    "shows it as it is. Leave it out of the text.",
                )

    def script_aborted(self, error: OperationError) -> None:
        where = f" at {error.location.script}, line {error.location.line}" if error.location else ""
        self.warn(error.message)
        self.hazard(
            SCRIPT_ABORTED,
            f"A script stopped{where}, and its operation went on with only a warning: {error.message} "
            "To fail the operation, wrap the call in Eval(..., RaiseError(GetLastError())).",
        )

    def act(self) -> Acted:
        self.record(acted := Acted(self.run))
        return acted

    def record(self, event: Event) -> None:
        self.org.trace.record(event)

    # Using other components

    def find(self, reference: str, kind: str = "") -> Component:
        """A wrong reference is a broken script, which `Eval` mustn't hide."""
        try:
            return self.deployment.project.components.find(reference, kind)
        except UnknownNameError as error:
            raise ScriptError(error.message) from None

    def compile(
        self, script: Script, fields: frozenset[str] | None = None
    ) -> tuple[Program, set[int] | None]:
        trace, mocks = self.org.trace, self.org.mocks
        if mocks.unconfirmed:
            mocks.confirm(script.source)
        mocked = mocks.functions(self.run.operation, self.deployment.project.components)
        program = compile_script(
            script.source,
            script.full_name,
            fields=fields,
            mocked=mocked,
            traced=trace.follows_scripts,
            watched=trace.watches_values,
        )
        for key, (hint, location) in program.misspelt.items():
            if key not in self.org.ignored_variables:
                raise ScriptError(f"{hint} {how_to_ignore(key)}", location)
        if not trace.follows_scripts:
            return program, None
        if (script, program) not in self.org.traced:
            hits = self.org.traced[script, program] = Watch() if trace.watches_values else set[int]()
            trace.record(ScriptTraced(script, program, hits))
        return program, self.org.traced[script, program]

    def connector(self, component: Component) -> Connector:
        return self.org.connector(component)

    def read(self, source: Component) -> list[Document]:
        return self.org.connector(source).receive(self, source)

    def write(self, target: Component, documents: list[Document]) -> list[Document]:
        return self.org.connector(target).send(self, target, documents)

    def text_of(self, document: Document) -> str:
        return read_text(self, document)

    def call(self, operation: Operation, asynchronous: bool) -> bool:
        return self.chain.call(self, operation, asynchronous)

    def nest(self, callee: str) -> None:
        """Go one `RunScript` or `RunOperation` deeper. The caller takes one from `nesting` afterwards."""
        limit = to_int(self.variables["jitterbit.scripting.nesting.max"] or 0)
        limit = limit if limit > 0 else _DEFAULT_NESTING
        if self.nesting >= limit:
            raise OperationError(
                f"Calling {callee!r} would exceed the maximum nesting of {limit} RunScript and "
                "RunOperation calls. Look for runaway recursion, or raise $jitterbit.scripting.nesting.max."
            )
        if self.nesting >= _DEEPEST:
            raise SimulationError(
                f"Calls to {callee!r} are nested {_DEEPEST} deep, which looks like runaway recursion."
            )
        room = sys.getrecursionlimit()
        if self.nesting > _DEFAULT_NESTING and room < _DEEPEST * _FRAMES_A_LEVEL:
            sys.setrecursionlimit(_DEEPEST * _FRAMES_A_LEVEL)
            self.user_code.patches.callback(sys.setrecursionlimit, room)
        self.nesting += 1

    def stand_in(self, target: Component | str) -> StandIn | None:
        job = self.job
        user, position = job.operation, self.position
        # A mocked operation is "in" the one that calls it or whose action it is.
        if target is user and job.parent:
            user, position = job.parent.operation, job.called_at
        return self.org.mocks.get(target, user, position, self.deployment.project.components)

    def mock_for(self, target: Component | str) -> Callable[..., Any] | None:
        stand_in = self.stand_in(target)
        return partial(stand_in.call, self, target) if stand_in else None

    def stop_if_unsupported(self, component: Component) -> None:
        need = self.org.connector(component).needs(component)
        if need and need.what == "mock":
            raise needs_mock(component, need, self.deployment.project.components, self.org.connectors)

    # Time and state

    def sleep(self, seconds: float) -> None:
        if not isfinite(seconds):
            raise OperationError(f"An operation can't wait {seconds} seconds.")
        wake = self.clock.micros + round(max(seconds, 0) * SECOND)
        self.gate.sleep_until(min([wake, *(each._deadline for each in self.chain.stack)]))

    def check_canceled(self) -> None:
        self.chain.check_canceled()

    def check_own_cancellation(self) -> None:
        if self.job.status is Status.CANCEL_REQUESTED:
            raise Canceled(self, self.job.cancel_reason)
        if self.clock.micros >= self._deadline:
            seconds = (self._deadline - self.run.micros) / SECOND
            raise Canceled(self, f"The operation timed out after {seconds:,g} seconds, and was canceled.")

    def state(self, kind: type[State]) -> Any:
        return self.scopes[kind.lifetime].get(kind)

    def at_end(self, hook: Hook, of: Lifetime = Lifetime.OPERATION) -> None:
        self.scopes[of].hooks.append(hook)

    def is_under_way(self, chain_id: str, *, or_descendants: bool = False) -> bool:
        self.gate.touch(("family" if or_descendants else "chain", chain_id), Mode.READ)
        return chain_id not in (self.org.trace.endings_by_root if or_descendants else self.org.ended_chains)

    @property
    def cache(self) -> SimulatedCache:
        if self.test_mode:
            raise CacheError("The cloud cache works only in a running operation, not in test mode.")
        self.could_arise(CACHE_EXPIRY)
        return self._cache

    @cached_property
    def _cache(self) -> SimulatedCache:
        org, place, report = self.org, self.deployment, partial(self.hazard, CACHE_EXPIRY)
        return SimulatedCache(
            org.cache, place.environment, place.project.name, report, self.chain.shortened, org.cache_changes
        )

    @property
    def datastore(self) -> Datastore:
        return self.org.datastore.environment(self.deployment.environment)

    # The host of scripts

    @property
    def system(self) -> SystemVariables:
        return SystemVariables(self.variables, self.org.ignored_variables)

    @property
    def random(self) -> Random:
        return self.chain.random

    @property
    def javascript_max_iterations(self) -> int:
        return self.settings.javascript_max_iterations

    def now(self) -> Date:
        return Date(self.clock.micros // MILLISECOND, self.zone)

    def distinct_now(self) -> Date:
        return self.org.distinct_now()

    def caught(self, error: OperationError) -> None:
        self.last_error = self.variables[PREFIX + "last_error"] = error.message

    def call_mock(self, function: str, arguments: Sequence[Value]) -> Value:
        mock = self.mock_for(function)
        assert mock is not None
        return from_python(mock(*map(to_python, arguments)), self.zone)


def operation_guid(operation: Operation) -> str:
    """Not the export's id, which would make each export behave differently."""
    return guid_of(operation.full_name)


@lru_cache(maxsize=1024)
def guid_of(name: str) -> str:
    return str(uuid5(NAMESPACE_URL, name))
