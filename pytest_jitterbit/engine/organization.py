"""The state that all runs share."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from ..errors import OperationError, UnknownNameError, value_for
from ..model.components import Component, Encrypted, Script
from ..model.deployment import Deployment
from ..model.project import BaseProject
from ..scheduling.chooser import Chooser
from ..scheduling.scheduler import Scheduler
from ..scheduling.user_code import UserCode
from ..script import Program
from ..script.notations.zones import zone
from ..script.system_variables import how_to_ignore, misspelling
from ..script.values import Date, from_python
from ..script.variables import Variables, variable_key
from ..services.access import Mode
from ..services.agents import SimulatedGroup
from ..services.cache import CacheStore, Entries
from ..services.clock import MILLISECOND, SimulatedClock
from ..services.datastore import Datastore, Environment
from ..settings import Settings
from ..trace.trace import Trace
from .api import Connector, connector_for
from .mocks import Mocks
from .queue import OperationQueue
from .snapshots import KeptData
from .state import Scope

# Given projects and the name of a storage, it gives the fields that their activities refer to.
FieldFinder = Callable[[list[BaseProject], str], set[str]]


class Organization:
    """All that a test's runs share: the services, the deployed projects, the mocks and the trace."""

    def __init__(
        self,
        settings: Settings,
        chooser: Chooser,
        trace: Trace,
        connectors: Sequence[Connector],
        find_fields: FieldFinder,
    ) -> None:
        self.settings = settings
        self.chooser = chooser
        self.trace = trace
        self.connectors = connectors
        self._find_fields = find_fields
        try:
            self.clock = SimulatedClock(settings.now, zone(settings.timezone))
        except OperationError as error:
            raise ValueError(f"The setting timezone is wrong. {error}") from None
        self.ignored_variables = {
            variable_key(name) for name in settings.ignored_variables.replace(",", " ").split()
        }
        self.scheduler = Scheduler(self.clock, chooser, self.trace.secrets.hide)
        self.queue = OperationQueue(self.scheduler, trace)
        self.user_code = UserCode(self.clock, self.scheduler, settings.max_script_steps)
        self.agents = SimulatedGroup(settings, self.clock, self.scheduler)
        self.cache = CacheStore(self.clock, self.scheduler, settings.cache_calls_per_minute)
        # The entries that runs wrote or renewed.
        self.cache_changes: Entries = {}
        self.kept_data = KeptData()
        self.mocks = Mocks()
        self.deployments: list[Deployment] = []
        self.scope = Scope()
        self.reports_unseen_failures = True
        self.ended_chains: set[str] = set()
        self.traced: dict[tuple[Script, Program], set[int]] = {}
        self._connector_of: dict[Component, Connector] = {}
        self._last_distinct_ms = -(2**63)

    @cached_property
    def datastore(self) -> Datastore:
        settings = self.settings
        name, tier = settings.environment, settings.datastore_tier
        return Datastore(Environment(self.clock, self.scheduler, name, tier, self._fields_in_use))

    def _fields_in_use(self, environment: str, storage: str) -> set[str]:
        here = [each.project for each in self.deployments if each.environment == environment]
        return self._find_fields(here, storage)

    def connector(self, component: Component) -> Connector:
        if component not in self._connector_of:
            self._connector_of[component] = connector_for(component, self.connectors)
        return self._connector_of[component]

    def distinct_now(self) -> Date:
        self.scheduler.touch("distinct time", Mode.WRITE)
        self._last_distinct_ms = max(self._last_distinct_ms + 1, self.clock.micros // MILLISECOND)
        return Date(self._last_distinct_ms, self.clock.zone)

    def refuse_misspelt(self, key: str) -> None:
        if key.startswith("jit") and key not in self.ignored_variables and (hint := misspelling(key)):
            raise UnknownNameError(f"{hint} {how_to_ignore(key)}")

    def starting_variables(self, project: BaseProject, given: Mapping[str, object]) -> Variables:
        values, unavailable = {}, {}
        for name, value in (*project.variables.items(), *given.items()):
            key = variable_key(name)
            self.refuse_misspelt(key)
            if isinstance(value, Encrypted):
                unavailable[key] = value_for(name)
            else:
                values[key] = from_python(value, self.clock.zone)
        self.trace.secrets.invented.add(project._is_invented)
        self.trace.secrets.names.update(map(variable_key, project.hidden))
        return self.trace.secrets.watching(Variables(values, unavailable))
