"""An org as operations see it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from ..access import Gate, Mode
from ..clock import SimulatedClock
from .deleting import delete
from .field_types import Value
from .reading import Reading
from .results import SaveResult
from .schema import ObjectSchema
from .soql import parse_query
from .store import Store
from .writing import Records, Writing, user_named

_ANY_USER = "005000000000000AAA"


class QueryResult(NamedTuple):
    """A parent is a dict or `None`, and children are a list. For COUNT(), there is only a `size`."""

    records: list[dict[str, Any]]
    size: int


class OrgApi:
    """The calls that an org takes. Each write gives one result for each record, in order.

    Relative dates, and times that state no zone, are in the clock's. Writes are stamped with the id of the
    User whose Username is `username`, if the org has one. With `clear_nulls`, a field that is `None` or "" is
    cleared, and otherwise it is left alone. The caller limits a call's size, as it does for mocks.
    """

    def __init__(
        self, clock: SimulatedClock, gate: Gate, name: str, schemas: Iterable[ObjectSchema] = ()
    ) -> None:
        self.store = Store(clock, gate, name, schemas)
        self.username: str | None = None

    def query(self, soql: str) -> QueryResult:
        query = parse_query(soql)
        table = self.store.table_to_read(query.object)
        with self.store.call(table, Mode.READ, "queried"):
            reading = Reading(self.store, table, query)
            rows = reading.rows()
            return QueryResult([] if query.is_count else list(map(reading.record, rows)), len(rows))

    def insert(self, object: str, records: Records, *, all_or_none: bool = False) -> list[SaveResult]:
        with self._writing(object, "inserted", clear_nulls=True) as writing:
            return writing.insert(records, all_or_none)

    def update(
        self, object: str, records: Records, *, clear_nulls: bool = True, all_or_none: bool = False
    ) -> list[SaveResult]:
        with self._writing(object, "updated", clear_nulls) as writing:
            return writing.save_by_key(records, "Id", all_or_none, creates=False)

    def upsert(
        self,
        object: str,
        external_id: str,
        records: Records,
        *,
        clear_nulls: bool = True,
        all_or_none: bool = False,
    ) -> list[SaveResult]:
        with self._writing(object, "upserted", clear_nulls) as writing:
            return writing.save_by_key(records, external_id, all_or_none, creates=True)

    def delete(self, object: str, ids: Iterable[Value], *, all_or_none: bool = False) -> list[SaveResult]:
        table = self.store.table(object)
        with self.store.call(table, Mode.WRITE, "deleted"):
            return delete(self.store, table, ids, all_or_none)

    def log_in(self) -> str:
        """The id of the user who makes the calls."""
        users = self.store.table("User")
        with self.store.call(users, Mode.READ, "looked up"):
            user = user_named(self.store, self.username)
        return user.id if user else _ANY_USER

    @contextmanager
    def _writing(self, object: str, verb: str, clear_nulls: bool) -> Iterator[Writing]:
        table = self.store.table(object)
        with self.store.call(table, Mode.WRITE, verb):
            yield Writing(self.store, table, clear_nulls=clear_nulls, username=self.username)
