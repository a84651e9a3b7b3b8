"""The activities of databases."""

from dataclasses import dataclass

from ...model.activities import Activity


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DatabaseQuery(Activity):
    """Reads rows. With no `sql`, the transformation after it says which tables, as in Design Studio."""

    sql: str = ""
