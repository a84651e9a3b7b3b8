"""The state that all runs share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, cast

from ..connectors.datastore.model import DatastoreActivity
from ..errors import OperationError, UnknownNameError
from ..guards import Objects
from ..masking import Secrets
from ..model.components import Encrypted, Operation, Script
from ..model.project import BaseProject
from ..scheduling.chooser import Chooser
from ..scheduling.scheduler import Scheduler
from ..scheduling.user_code import UserCode
from ..script import Program
from ..script.system_variables import how_to_ignore, misspelling
from ..script.values import Date, from_python
from ..script.variables import Variables, variable_key
from ..script.zones import zone
from ..services.access import Mode
from ..services.agents import AgentGroup
from ..services.cache import CacheStore
from ..services.clock import MILLISECOND, Clock
from ..services.datastore import Datastore
from ..services.disk import Disk
from ..services.files import Remote
from ..settings import Settings
from ..trace.events import Trace
from .mocks import Mocks
from .placeholders import fill
from .secrets import KnownSecrets


@dataclass(frozen=True)
class Deployment:
    """`project` is this organization's copy of `original`."""

    project: BaseProject
    original: BaseProject
    environment: str

    def operation(self, operation: str | Operation) -> Operation:
        if isinstance(operation, Operation):
            return self.project.components.current(operation)
        if not isinstance(operation, str):
            raise TypeError(f"Expected an operation or its name, not {operation!r}.")
        return cast(Operation, self.project.components.find(operation, "operation"))

    def check_operation(self, name: str) -> None:
        """Unlike `operation`, this accepts a name that several share."""
        if not self.project.components.matches(name, "operation"):
            self.operation(name)


@dataclass(frozen=True)
class SentEmail:
    to: str
    subject: str
    body: str
    sender: str = ""
    cc: str = ""
    bcc: str = ""
    reply_to: str = ""
    attachments: Mapping[str, bytes] = field(default_factory=dict)
    _secrets: Secrets = field(default_factory=Secrets, compare=False)

    def __repr__(self) -> str:
        return self._secrets.hide(f"<E-mail to {self.to!r}, subject {self.subject!r}, body {self.body!r}>")


class Organization:
    def __init__(self, settings: Settings, chooser: Chooser, trace: Trace) -> None:
        self.settings = settings
        self.chooser = chooser
        self.trace = trace
        try:
            self.clock = Clock(settings.now, zone(settings.timezone))
        except OperationError as error:
            raise ValueError(f"The setting timezone is wrong. {error}") from None
        self.ignored_variables = {
            variable_key(name) for name in settings.ignored_variables.replace(",", " ").split()
        }
        self.secrets = KnownSecrets()
        self.scheduler = Scheduler(self.clock, chooser, self.secrets.hide)
        self.python = UserCode(self.clock, self.scheduler)
        self.agents = AgentGroup(settings, self.clock, self.scheduler)
        self.cache = CacheStore(self.clock, self.scheduler, settings.cache_calls_per_minute)
        self.mocks = Mocks()
        self.deployments: list[Deployment] = []
        self.outbox = Objects[SentEmail](instead='"text" in jitterbit.outbox[0].body')
        self.connections: dict[str, Any] = {}
        # Files with data still in a WriteFile buffer, and the operation that holds it.
        self.unflushed: dict[tuple[Disk, str], str] = {}
        self.traced: dict[tuple[Script, Program], set[int]] = {}
        self._remotes: dict[str, Remote] = {}
        self._last_distinct_ms = -(2**63)

    @cached_property
    def datastore(self) -> Datastore:
        settings = self.settings
        datastore = Datastore(self.clock, self.scheduler, settings.environment, settings.datastore_tier)
        datastore.referenced = partial(self._fields_in_use, settings.environment)
        return datastore

    def deploy(self, deployment: Deployment) -> None:
        self.deployments.append(deployment)
        if (environment := deployment.environment) != self.settings.environment:
            self.datastore.environment(environment).referenced = partial(self._fields_in_use, environment)

    def _fields_in_use(self, environment: str, storage: str) -> set[str]:
        here = [each.project for each in self.deployments if each.environment == environment]
        steps = (
            step for project in here for operation in project.operations.values() for step in operation.steps
        )
        used = (step for step in steps if isinstance(step, DatastoreActivity) and step.storage == storage)
        return {name for activity in used for name in activity.filters}

    def remote(self, server: str | Encrypted, variables: Variables) -> Remote:
        """Servers whose names are encrypted can't be told apart, so they are taken to be one."""
        name = "the encrypted server" if isinstance(server, Encrypted) else fill(server, variables)
        if name not in self._remotes:
            self._remotes[name] = Remote(name, self.clock, self.scheduler)
        return self._remotes[name]

    def distinct_now(self) -> Date:
        self.scheduler.touch("distinct time", Mode.WRITE)
        self._last_distinct_ms = max(self._last_distinct_ms + 1, self.clock.micros // MILLISECOND)
        return Date(self._last_distinct_ms, self.clock.zone)

    def starting_variables(self, project: BaseProject, given: Mapping[str, object]) -> Variables:
        values, unavailable = {}, {}
        for name, value in (*project.variables.items(), *given.items()):
            key = variable_key(name)
            if key.startswith("jit") and key not in self.ignored_variables and (hint := misspelling(key)):
                raise UnknownNameError(f"{hint} {how_to_ignore(key)}")
            if isinstance(value, Encrypted):
                unavailable[key] = (
                    f"The export doesn't give the value of the project variable {name!r}. Supply one:\n"
                    f'  load_project(..., variables={{"{name}": "..."}})'
                )
            else:
                values[key] = from_python(value, self.clock.zone)
        self.secrets.names.update(map(variable_key, project.hidden))
        variables = Variables(values, unavailable)
        self.secrets.learn(variables)
        return variables
