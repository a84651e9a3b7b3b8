"""Run Jitterbit integrations offline, inside pytest.

pytest imports this package at every start, so each name is imported only when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .connectors.api.reply import ApiReply as ApiReply
    from .connectors.email import SentEmail as SentEmail
    from .engine.context import Context as Context
    from .engine.runner import Runner as Runner
    from .errors import CacheError as CacheError
    from .errors import DatastoreError as DatastoreError
    from .errors import ExplorationError as ExplorationError
    from .errors import ExportError as ExportError
    from .errors import HazardWarning as HazardWarning
    from .errors import JitterbitError as JitterbitError
    from .errors import OperationError as OperationError
    from .errors import ReplyError as ReplyError
    from .errors import ScriptError as ScriptError
    from .errors import ScriptFailedError as ScriptFailedError
    from .errors import SimulationError as SimulationError
    from .errors import SoapFault as SoapFault
    from .errors import UnknownNameError as UnknownNameError
    from .errors import UnsupportedError as UnsupportedError
    from .exploration.scenario import explore as explore
    from .exploration.search import Exploration as Exploration
    from .harmony import Harmony as Harmony
    from .model.components import Chunking as Chunking
    from .model.components import Invoke as Invoke
    from .model.decisions import Decision as Decision
    from .model.hand_written import Csv as Csv
    from .model.schedule import Schedule as Schedule
    from .project import Project as Project
    from .project import load_project as load_project
    from .services.agents import Agent as Agent
    from .services.agents import AgentGroup as AgentGroup
    from .services.cache import Cache as Cache
    from .services.clock import Clock as Clock
    from .services.datastore import Datastore as Datastore
    from .services.datastore import Field as Field
    from .services.datastore import Item as Item
    from .services.datastore import ItemStatus as ItemStatus
    from .trace.events import Status as Status
    from .trace.hazards import Hazard as Hazard
    from .trace.results import OperationRun as OperationRun
    from .trace.results import Run as Run

_MODULES = {
    ".engine.context": "Context",
    ".connectors.api.reply": "ApiReply",
    ".connectors.email": "SentEmail",
    ".trace.results": "OperationRun Run",
    ".trace.events": "Status",
    ".engine.runner": "Runner",
    ".trace.hazards": "Hazard",
    ".errors": (
        "CacheError DatastoreError ExplorationError ExportError HazardWarning JitterbitError "
        "OperationError ReplyError ScriptError ScriptFailedError SimulationError UnknownNameError "
        "SoapFault UnsupportedError"
    ),
    ".exploration.scenario": "explore",
    ".exploration.search": "Exploration",
    ".harmony": "Harmony",
    ".model.components": "Chunking Invoke",
    ".model.decisions": "Decision",
    ".model.hand_written": "Csv",
    ".project": "Project load_project",
    ".model.schedule": "Schedule",
    ".services.agents": "Agent AgentGroup",
    ".services.cache": "Cache",
    ".services.clock": "Clock",
    ".services.datastore": "Datastore Field Item ItemStatus",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}
__all__ = list(_HOMES)


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)
