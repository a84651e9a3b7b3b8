"""HTTP."""

from ...engine.api import Connector, Need
from .model import HttpRequest


class Http(Connector):
    components = (HttpRequest,)

    def needs(self, component: HttpRequest) -> Need:
        return super().needs(component) or Need("route")
