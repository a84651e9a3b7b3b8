"""Databases."""

from ...engine.api import Connector, Need
from ...model.activities import Endpoint
from ...model.components import Component
from .model import DatabaseQuery


class Databases(Connector):
    def runs(self, component: Component) -> bool:
        is_endpoint = isinstance(component, Endpoint) and component.adapter == "database"
        return is_endpoint or isinstance(component, DatabaseQuery)

    def needs(self, component: Component) -> Need:
        return (super().needs(component) or Need("connection"))._replace(records=True)
