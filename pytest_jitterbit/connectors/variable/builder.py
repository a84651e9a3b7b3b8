"""Describes the activities of Variable endpoints in Python."""

from ...model.activities import Endpoint, TextOptions
from ...model.catalog import Catalog
from ...model.endpoints import EndpointBuilder
from .model import VariableActivity


class VariableEndpoint(EndpointBuilder):
    def __init__(self, catalog: Catalog, endpoint: Endpoint, variable: str) -> None:
        super().__init__(catalog, endpoint)
        self._variable = variable

    def read(self, *, ignore_first: int = 0, name: str | None = None) -> VariableActivity:
        text = TextOptions(ignore_first=ignore_first)
        return self._add(VariableActivity, "Read", "source", name, variable=self._variable, text=text)

    def write(
        self, *, append: bool = False, write_headers: bool = False, name: str | None = None
    ) -> VariableActivity:
        text = TextOptions(write_headers=write_headers)
        return self._add(
            VariableActivity, "Write", "target", name, variable=self._variable, append=append, text=text
        )
