"""What each type of step does. Each connector has a folder or a file, and a place in the list below."""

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


def need_of(component: Component) -> Need | None:
    """What its connector says that a test must supply."""
    return connector_for(component, CONNECTORS).needs(component)
