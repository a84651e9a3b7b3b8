"""An org as operations see it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from ..access import Gate, Mode
from ..clock import SimulatedClock
from .deleting import Deleting
from .field_types import Value
from .filters import build_filter
from .grouping import aggregate
from .reading import Reading
from .results import SaveResult
from .schema import ObjectSchema
from .soql.parser import parse_query
from .store import Store
from .writing import Records, Writing, user_named

ANY_USER = "005000000000000AAA"


class QueryResult(NamedTuple):
    """A parent is a dict or `None`, and children are a list. For COUNT(), there is only a `size`."""

    records: list[dict[str, Any]]
    size: int


class OrgApi:
    """The calls that an org takes. Each write gives one result for each record, in order.

    Relative dates, and times that state no zone, are in the clock's. Writes are stamped with the id of the
    User whose Username is `username`, if the org has one. Their `options` are those of `Writing`. The caller
    limits a call's size, as it does for mocks.
    """

    def __init__(
        self,
        clock: SimulatedClock,
        gate: Gate,
        name: str,
        schemas: Iterable[ObjectSchema] = (),
        is_meant: Callable[[str], bool] = bool,
    ) -> None:
        self.store = Store(clock, gate, name, schemas, is_meant)
        self.username: str | None = None

    def query(self, soql: str, *, include_deleted: bool = False) -> QueryResult:
        query = parse_query(soql)
        table = self.store.known_table(query.object)
        with self.store.call(table, Mode.READ, "queried"):
            if query.grouping:
                rows = build_filter(self.store, table, query).rows(table, include_deleted)
                groups = aggregate(self.store, table, query, query.grouping, rows)
                return QueryResult(groups, len(groups))
            reading = Reading(self.store, table, query)
            rows = reading.rows(include_deleted)
            return QueryResult([] if query.is_count else list(map(reading.record, rows)), len(rows))

    def insert(self, object: str, records: Records, **options: bool) -> list[SaveResult]:
        with self._writing(object, "inserted", options) as writing:
            return writing.insert(records)

    def update(self, object: str, records: Records, **options: bool) -> list[SaveResult]:
        with self._writing(object, "updated", options) as writing:
            return writing.save_by_key(records, "Id", creates=False)

    def upsert(self, object: str, external_id: str, records: Records, **options: bool) -> list[SaveResult]:
        with self._writing(object, "upserted", options) as writing:
            return writing.save_by_key(records, external_id, creates=True)

    def delete(
        self, object: str, ids: Iterable[Value], *, all_or_none: bool = False, hard: bool = False
    ) -> list[SaveResult]:
        """The ids may be of any object, since Salesforce isn't told which one the activity names."""
        with self.store.call(self.store.table(object), Mode.WRITE, "deleted"):
            return Deleting(self.store, hard=hard).delete(ids, all_or_none)

    def log_in(self) -> str:
        """The id of the user who makes the calls."""
        users = self.store.table("User")
        with self.store.call(users, Mode.READ, "looked up"):
            user = user_named(self.store, self.username)
        return user.id if user else ANY_USER

    @contextmanager
    def _writing(self, object: str, verb: str, options: dict[str, bool]) -> Iterator[Writing]:
        table = self.store.known_table(object, loosely=False)
        with self.store.call(table, Mode.WRITE, verb):
            yield Writing(self.store, table, self.username, **options)
