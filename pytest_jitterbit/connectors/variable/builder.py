"""Describes the activities of Variable endpoints in Python."""

from ...model.activities import TextOptions
from ...model.endpoints import EndpointBuilder, HasComponents
from .model import VariableActivity


class VariableEndpoint(EndpointBuilder):
    """One global variable, which names the endpoint unless it has a `name` of its own."""

    def __init__(self, project: HasComponents, variable: str, name: str) -> None:
        self._variable = variable.removeprefix("$")
        super().__init__(project, name or self._variable, "variable")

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
