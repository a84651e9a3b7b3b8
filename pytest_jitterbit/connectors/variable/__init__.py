"""Variable endpoints."""

from ...engine.api import Connector
from .model import VariableActivity


class VariableEndpoints(Connector):
    components = (VariableActivity,)
