"""The activities of databases, and how a test describes them."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...model.activities import Activity
from ...model.endpoints import EndpointBuilder


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DatabaseQuery(Activity):
    """Reads rows. With no `sql`, the transformation after it says which tables, as in Design Studio."""

    sql: str = ""

    @property
    def bracketed(self) -> tuple[str]:
        return ("sql",)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DatabaseWrite(Activity):
    """Writes records to one table. `action` is "insert", "update" or "upsert"."""

    fixed = ("action", "table", "keys", "quotes_words")

    action: str = ""
    table: str = ""
    keys: tuple[str, ...] = ()
    # Quotes make letter case count on some databases, so the plain words in a script's call go without.
    quotes_words: bool = True

    @property
    def subject(self) -> str:
        return f"{self.action} {self.table}".strip()


class DatabaseEndpoint(EndpointBuilder):
    """A database, whose connection the test supplies."""

    adapter = "database"

    def query(self, sql: str, *, name: str | None = None) -> DatabaseQuery:
        return self._add(DatabaseQuery, "Query", "source", name, sql=sql)

    def insert(self, table: str, *, name: str | None = None) -> DatabaseWrite:
        """Adds a row for each record."""
        return self._write("Insert", table, (), name)

    def update(self, table: str, keys: str | Sequence[str], *, name: str | None = None) -> DatabaseWrite:
        """Changes the rows whose `keys` columns equal a record's."""
        return self._write("Update", table, _columns(keys), name)

    def upsert(self, table: str, keys: str | Sequence[str], *, name: str | None = None) -> DatabaseWrite:
        """Updates, or inserts a record whose keys match no row."""
        return self._write("Upsert", table, _columns(keys), name)

    def _write(self, verb: str, table: str, keys: tuple[str, ...], name: str | None) -> DatabaseWrite:
        if not (isinstance(table, str) and table.strip(". ")):
            raise ValueError(f'table is a name, such as "stock" or "sales.stock", not {table!r}.')
        return self._add(DatabaseWrite, verb, "target", name, action=verb.lower(), table=table, keys=keys)


def _columns(keys: str | Sequence[str]) -> tuple[str, ...]:
    columns = tuple(keys) if isinstance(keys, list | tuple) else (keys,)
    names = tuple(each for each in columns if isinstance(each, str) and each)
    if not names or names != columns:
        raise ValueError(f'keys names the columns that find a row, as in keys=["sku"]. It was {keys!r}.')
    return names
