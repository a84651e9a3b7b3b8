"""What each type of step does. Each connector has a folder or a file, and a place in the list below."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from inspect import getmembers, isclass
from typing import Any

from ..engine.api import Connector, Need, connector_for
from ..model.components import Component
from ..transform.step import Transformations
from .api import Apis
from .database import Databases
from .datastore import CloudDatastore
from .email import Mail
from .files import FileStorage
from .http import Http
from .outside import OutsideSystems
from .previous import PreviousOperation
from .salesforce import Salesforce, WizardResponses
from .variable import VariableEndpoints

# A component goes to the first that runs it, so one that builds on another comes before it.
CONNECTORS: list[Connector] = [
    Transformations(),
    FileStorage(),
    VariableEndpoints(),
    Http(),
    Databases(),
    CloudDatastore(),
    Mail(),
    PreviousOperation(),
    Salesforce(),
    WizardResponses(),
    Apis(),
    OutsideSystems(),
]


def connector_of(component: Component) -> Connector:
    return connector_for(component, CONNECTORS)


def need_of(component: Component) -> Need | None:
    """What its connector says that a test must supply."""
    return connector_of(component).needs(component)


@cache
def declared_in(submodule: str, *bases: type) -> tuple[Any, ...]:
    """The subclasses that each connector's module defines, or else that module of its package.

    They are found rather than listed, so that only a test that needs them pays for importing them.
    """
    found = []
    for name in dict.fromkeys(type(each).__module__ for each in CONNECTORS):
        module = import_module(name)
        if hasattr(module, "__path__") and find_spec(f"{name}.{submodule}"):
            module = import_module(f"{name}.{submodule}")
        found += [each for _, each in getmembers(module, isclass) if each.__module__ == module.__name__]
    return tuple(each for each in found if issubclass(each, bases))
