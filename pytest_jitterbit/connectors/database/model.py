"""The activities of databases."""

from dataclasses import dataclass

from ...model.activities import Activity


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DatabaseQuery(Activity):
    """With no `sql`, the transformation that follows says which tables to read, as in Design Studio."""

    sql: str = ""
