"""A project in an environment."""

from dataclasses import dataclass
from typing import cast

from .components import Operation
from .project import BaseProject


@dataclass(frozen=True)
class Deployment:
    """A project as one organization runs it. `project` is that organization's copy of `original`."""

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
