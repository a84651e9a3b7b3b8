"""The activities of databases."""

from dataclasses import dataclass

from ...model.activities import Activity


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DatabaseQuery(Activity):
    """Reads rows. With no `sql`, the transformation after it says which tables, as in Design Studio."""

    sql: str = ""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DatabaseWrite(Activity):
    """Writes records to one table. `action` is "insert", "update" or "upsert"."""

    fixed = ("action", "table", "keys", "quotes_words")

    action: str = ""
    table: str = ""
    keys: tuple[str, ...] = ()
    # Quotes make letter case count on some databases, so the plain words in a script's call go without.
    quotes_words: bool = True
