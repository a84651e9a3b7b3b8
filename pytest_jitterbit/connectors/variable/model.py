"""The activities of Variable endpoints."""

from dataclasses import dataclass

from ...model.activities import Activity


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class VariableActivity(Activity):
    variable: str
    append: bool = False
