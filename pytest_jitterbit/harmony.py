"""`Harmony`: one simulated organization."""

import warnings
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from datetime import timedelta
from functools import cached_property, partial, wraps
from os import PathLike, fspath
from types import TracebackType
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, cast

from .connectors import CONNECTORS
from .connectors.api.exchange import ApiCall
from .connectors.api.reply import ApiReply
from .connectors.api.request import Fields, Request
from .connectors.database.statements import Connections
from .connectors.datastore import fields_in_use
from .connectors.email import Outbox, SentEmail
from .connectors.files.functions import TEST_MODE_LIMIT
from .connectors.salesforce.orgs import Orgs
from .engine.chain import Chain
from .engine.document import Document, as_documents
from .engine.host import CACHE_EXPIRY, OperationHost
from .engine.mocks import StandIn
from .engine.organization import Organization
from .engine.runner import AgentChoice, Driver, GivenVariables, Runner, Timetable
from .errors import HazardWarning, ScriptError, ScriptFailedError, SimulationError
from .formats.sizes import cut_text
from .model.components import Component, Operation, Script
from .model.deployment import Deployment
from .model.endpoints import EndpointBuilder
from .model.project import read_script
from .model.transformation import Transformation
from .project import Project, load_project
from .safeguards.assertions import Objects, Sealed
from .safeguards.watching import announce
from .scheduling.chooser import Chooser
from .script.values import to_python
from .secrets.masking import as_shown
from .services.cache import Cache, SimulatedCache
from .services.clock import to_seconds
from .services.datastore import Datastore
from .services.files import Remote
from .settings import Settings, check_settings
from .trace.hazards import Hazard, Hazards, describe_alike, group_alike
from .trace.results import Run
from .trace.trace import Trace

if TYPE_CHECKING:
    from unittest.mock import Mock

    from responses import RequestsMock

    from .services.salesforce.org import Org

ProjectSource = Project | str | PathLike[str]
_P = ParamSpec("_P")


def _with_parameters_of(
    model: Callable[_P, object],
) -> Callable[[Callable[..., None]], Callable[Concatenate[Any, _P], None]]:
    """Show editors, type checkers and `help` another's parameters, so that they are written once."""
    return wraps(model.__init__, assigned=(), updated=())


class Harmony(Runner, Sealed):
    """One simulated organization, with its projects, agents, clock and services.

    It is the `jitterbit` fixture. Without pytest, use it as `with Harmony(**settings) as jitterbit:`.
    """

    @_with_parameters_of(Settings)
    def __init__(
        self, *, chooser: Chooser | None = None, trace: Trace | None = None, **settings: Any
    ) -> None:
        check_settings(settings)
        self.settings = Settings(**settings)
        self.trace = trace or Trace()
        self._org = Organization(self.settings, chooser or Chooser(), self.trace, CONNECTORS, fields_in_use)
        super().__init__(Driver(self._org, partial(announce, self)))
        self.runner = Runner(self._driver)
        self.clock = self._org.clock.public
        self.agents = self._org.agents.public
        self.deploy(cast(ProjectSource, self.settings.project or Project()))
        self._reported: set[Chain] = set()
        announce(self)

    def __repr__(self) -> str:
        return f"<Harmony running {self.project.name!r}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, traceback: TracebackType | None
    ) -> None:
        try:
            if kind is None:
                self.check_finished()
                if not announce(self):
                    for alike in group_alike(self.hazards).values():
                        warnings.warn(describe_alike(alike), HazardWarning, stacklevel=2)
        finally:
            self.close()

    def call_api(
        self,
        operation: str | Operation,
        method: str = "GET",
        *,
        json: object = None,
        form: Fields | None = None,
        body: str | bytes | None = None,
        params: Fields | None = None,
        headers: Fields | None = None,
        timeout_seconds: float = 30,
        variables: GivenVariables = None,
        agent: AgentChoice = None,
        project: Project | str | None = None,
    ) -> ApiReply:
        """Call an operation as an API. Asynchronous work doesn't delay the reply, but is run to its end."""
        if not timeout_seconds > 0:
            raise ValueError(f"timeout_seconds must be positive, not {timeout_seconds!r}.")
        request = Request(method, json, body, form, params, headers)
        deployment = self._driver.deployment(project)
        operation = deployment.operation(operation)
        given = request.variables(operation.name)
        chain, run = self._driver.launch(deployment, operation, variables, agent)
        chain.variables.update(given)
        chain.serves_api = True
        call = ApiCall(chain.scope, request, self._org.clock.micros, timeout_seconds)
        self._driver.complete(chain)
        return call.reply(self.trace, chain.id, run)

    def check_finished(self) -> None:
        """Fail if something was set up that can't have had any effect."""
        self._org.user_code.check_finished()
        self._refuse(self._driver.undriven, "was started but never driven. Call jitterbit.settle().")
        if not self.closed:
            self._refuse(
                [chain for chain in self._driver.unfinished if chain.family.trigger != "schedule"],
                "hasn't ended, so the rest of its work was never run. Call jitterbit.settle(), or "
                "jitterbit.close() to drop it on purpose.",
            )
        self._org.mocks.check_applied(self.projects)

    def _refuse(self, chains: list[Chain], problem: str) -> None:
        """A chain is reported once, though both a test's body and its teardown are checked."""
        if new := [chain for chain in chains if chain not in self._reported]:
            self._reported.update(self._driver.unfinished)
            names = ", ".join(dict.fromkeys(repr(chain.first.name) for chain in new))
            raise SimulationError(f"{names} {problem}")

    def close(self) -> None:
        """Drop the chains that haven't ended. Nothing can be run afterwards."""
        self._driver.close()

    @property
    def closed(self) -> bool:
        return self._driver.closed

    @property
    def unfinished(self) -> list[str]:
        """The first operation of each chain that is queued or under way, or was when it was closed."""
        return [chain.first.name for chain in self._driver.unfinished]

    def frozen(self, freezer: Any = None) -> AbstractContextManager[None]:
        """Show the simulated time to all code in a `with` block, through a new freeze or the one given."""
        mirror = self._org.user_code.mirror
        return mirror.showing() if freezer is None else mirror.driving(freezer)

    @cached_property
    def cache(self) -> Cache:
        """The cloud cache, as the project under test sees it."""

        def report(message: str) -> None:
            self.trace.record(Hazard(CACHE_EXPIRY, "", message))

        return Cache(SimulatedCache(self._org.cache, self.settings.environment, self.project.name, report))

    @property
    def datastore(self) -> Datastore:
        """The environment's Cloud Datastore."""
        return self._org.datastore

    @property
    def http(self) -> "RequestsMock":
        """The routes that answer HTTP activities, and Python steps that use `requests`."""
        return self._org.user_code.network.routes

    @property
    def hazards(self) -> list[Hazard]:
        """Every hazard so far."""
        return Hazards(self.trace.hazards)

    @property
    def outbox(self) -> list[SentEmail]:
        """Every e-mail so far."""
        return self._org.scope.get(Outbox)

    @property
    def effects(self) -> dict[str, Any]:
        """All that the runs did so far, as plain data with secrets masked."""
        from .effects import effects_of

        return effects_of(self._org)

    @property
    def runs(self) -> list[Run]:
        """Every run so far, scheduled ones included."""
        return Objects(self._driver.runs, '"Load" in jitterbit.runs[0]')

    @property
    def project(self) -> Project:
        """The project under test. To change it, use the `project` setting."""
        return cast(Project, self._org.deployments[0].project)

    @property
    def projects(self) -> list[Project]:
        """The project under test, and those deployed beside it."""
        return [cast(Project, each.project) for each in self._org.deployments]

    def deploy(self, project: ProjectSource, environment: str = "") -> Project:
        """Add a project or an export, and return this organization's copy of it."""
        if isinstance(project, str | PathLike):
            project = load_project(project)
        if not isinstance(project, Project):
            raise TypeError(f"Expected a Project or the path of an export, not {project!r}.")
        deployment = Deployment(project.copy(), project, environment or self.settings.environment)
        for other in self._org.deployments:
            if (other.project.name, other.environment) == (project.name, deployment.environment):
                raise ValueError(f"A project named {project.name!r} is already in {other.environment!r}.")
        self._org.deployments.append(deployment)
        return cast(Project, deployment.project)

    def evaluate(
        self,
        source: str | PathLike[str] | Script,
        variables: GivenVariables = None,
        *,
        agent: AgentChoice = None,
        test_mode: bool = False,
        project: Project | str | None = None,
    ) -> Any:
        """Run a script as a one-step operation, and return its value. Any failure raises `ScriptError`."""
        if isinstance(source, PathLike):
            source = Script(fspath(source), read_script(source), fspath(source))
        script = Script("script", source) if isinstance(source, str) else source
        if test_mode and cut_text(script.source, TEST_MODE_LIMIT) != script.source:
            raise ScriptError("In test mode, a script may be 50 KB (51,200 bytes) at most.")
        value = self._run_alone(script, variables, agent, project, test_mode).payload.value
        return cut_text(value, TEST_MODE_LIMIT) if test_mode and isinstance(value, str) else to_python(value)

    def transform(self, name: str | Component, data: object = None, variables: GivenVariables = None) -> str:
        """Run one transformation on text, bytes, a file or records, and return its output as text."""
        step = self.project.components.find(name, "transformation") if isinstance(name, str) else name
        if data and isinstance(step, Transformation) and step.source is None:
            raise ValueError(f"{step.name!r} has no source schema, so it would ignore the data.")
        if isinstance(data, PathLike):
            with open(data, "rb") as file:
                data = file.read()
        documents = None if data is None else as_documents(data, step)
        host = self._run_alone(step, variables, documents=documents)
        return host.payload.text(host.text_of) or ""

    def _run_alone(
        self,
        step: Component,
        variables: GivenVariables,
        agent: AgentChoice = None,
        project: Project | str | None = None,
        test_mode: bool = False,
        documents: list[Document] | None = None,
    ) -> OperationHost:
        operation, deployment = Operation(step.name, (step,)), self._driver.deployment(project)
        chain, run = self._driver.launch(deployment, operation, variables, agent, "evaluate", test_mode)
        chain.payload.documents = documents
        self._driver.complete(chain)
        if not run.status.succeeded:
            raise ScriptFailedError(as_shown(run.error or ""), run.operations[0].error_location)
        return chain.first_host

    def mock(
        self,
        name: str | Component | EndpointBuilder,
        return_value: object = None,
        side_effect: object = None,
        *,
        duration: float | timedelta = 0,
        sets: Mapping[str, object] | None = None,
        kind: str = "",
        operation: str | Operation | None = None,
        project: Project | str | None = None,
    ) -> "Mock":
        """Replace an operation, script, transformation, activity, e-mail or function.

        :param side_effect: as for `Mock`. An `OperationError` is a platform failure.
        :param duration: the simulated seconds that each call takes.
        :param sets: globals that each successful call assigns.
        :param kind: narrows an ambiguous name: "operation", "script", "source", "function" and so on.
        :param operation: the only operation in which the mock applies.
        :param project: the deployed project in which to look for the names.
        """
        from unittest.mock import Mock

        name = name.tag if isinstance(name, EndpointBuilder) else name
        if not isinstance(name, str | Component):
            raise TypeError(f"mock() takes a component or its name, not {name!r}.")
        label = name if isinstance(name, str) else name.name
        # With no spec, a made-up attribute such as `called_once` would be true.
        mock = Mock(name=label, spec_set=[], return_value=return_value, side_effect=side_effect)
        deployment = self._driver.deployment(project)
        only_in = None if operation is None else deployment.operation(operation)
        stand_in = StandIn(label, mock, to_seconds(duration), sets or {}, only_in)
        self._org.mocks.add(name, stand_in, kind, [deployment.project] if project else self.projects)
        return mock

    def connect(self, name: str | EndpointBuilder, connection: Any) -> None:
        """Bind a database endpoint, or a Design Studio source or target, to a DB-API connection."""
        name = name if isinstance(name, str) else name.name
        components = [each for project in self.projects for each in project.components]
        self._org.scope.get(Connections).bind(name, connection, components)

    def remote(self, name: str | EndpointBuilder) -> Remote:
        """An FTP server or file share, by the name of its endpoint, its host or one of its activities."""
        from .connectors.files.staging import remote_named

        return remote_named(name if isinstance(name, str) else name.name, self.projects, self._org)

    def stage(self, source: str, files: Mapping[str, str | bytes] | str | bytes) -> None:
        """Put files where a source looks, or text in the variable that it reads.

        Text with no name becomes one file, which is named after the source's filter.
        """
        from .connectors.files.staging import find_source, stage

        stage(find_source(source, self.project), files, self.project, self._org)

    def salesforce(self, name: str | EndpointBuilder | Component | None = None) -> "Org":
        """The org of a Salesforce endpoint or activity, or of the only endpoint. It starts empty."""
        reference = name.tag if isinstance(name, EndpointBuilder | Component) else name
        return self._org.scope.get(Orgs).open(reference, self.projects, self._org.clock, self._org.scheduler)

    def enable_schedules(self, *operations: str | Operation, project: Project | str | None = None) -> None:
        """From now on, these operations (or all that have a schedule) run as the clock passes their times."""
        deployment = self._driver.deployment(project)
        for operation in self._scheduled(deployment, operations):
            self._timetable.enable(deployment, operation)

    def disable_schedules(self, *operations: str | Operation, project: Project | str | None = None) -> None:
        """Undo `enable_schedules`, for these operations or for all."""
        deployment = self._driver.deployment(project)
        for operation in self._scheduled(deployment, operations):
            self._timetable.disable(deployment, operation)

    @cached_property
    def _timetable(self) -> Timetable:
        return Timetable(self._driver)

    def _scheduled(self, deployment: Deployment, named: tuple[str | Operation, ...]) -> list[Operation]:
        every = [each for each in deployment.project.operations.values() if each.schedule]
        if not (named or every):
            raise ValueError(f"No operation of {deployment.project.name!r} has a schedule.")
        return [deployment.operation(each) for each in named] or every


def organization_of(harmony: Harmony) -> Organization:
    """For the plugin's own use. It is no attribute, so that tests don't come to rely on it."""
    return harmony._org
