"""The activities of Variable endpoints."""

from dataclasses import dataclass

from ...model.activities import Activity


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class VariableActivity(Activity):
    """Reads a global variable as a document, or writes one to it."""

    variable: str
    append: bool = False

    @property
    def variables(self) -> tuple[str]:
        return (self.variable,)
