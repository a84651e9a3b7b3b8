"""An org as tests see it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ..access import Mode
from .api import OrgApi
from .filters import build_filter
from .results import Refusal
from .schema import FieldSchema, ObjectSchema
from .soql.parser import parse_query
from .table import Row, Rule, Table
from .writing import Writing, user_named


class Org:
    """A Salesforce org in memory. Names of objects and fields ignore case."""

    def __init__(self, api: OrgApi) -> None:
        self._api = api
        self._store = api.store

    def __repr__(self) -> str:
        sizes = {table.name: len(table.rows) for table in self._store.tables.values() if table.rows}
        return f"<Salesforce org {self._store.name!r}: {sizes}>"

    def add(self, object: str, records: Iterable[Mapping[str, object]]) -> list[str]:
        """Put records in the org, whatever its rules say, and return their ids.

        A record may have its own `Id`, `CreatedDate`, `LastModifiedDate` and `SystemModstamp`, and may name a
        parent by an external id: `{"Account": {"Code__c": "A1"}}`.
        """
        if isinstance(records, Mapping | str):
            raise TypeError(f"add() takes a list of records, as in add({object!r}, [{{...}}]).")
        records = list(records)
        table = self._store.table(object)
        ids: list[str] = []
        with self._store.call(table, Mode.WRITE, "added"):
            writing = Writing(self._store, table, trims=False)
            for number, record in enumerate(records, 1):
                try:
                    ids.append(writing.add(record))
                except Refusal as refusal:
                    reason = refusal.error.message
                    raise ValueError(f"Record {number} can't be added to {table.name}: {reason}.") from None
        return ids

    def add_fields(self, object: str, *names: str) -> None:
        """Say that an object has these fields, although the export's schema of it doesn't."""
        if not all(isinstance(name, str) and name.isidentifier() for name in names):
            raise ValueError(f"A field is given by its API name, such as 'Code__c', not as in {names!r}.")
        schema = ObjectSchema(object, [FieldSchema(name) for name in names], complete=False)
        self._store.table(object).describe(schema)

    def run_as(self, username: str) -> None:
        """Make operations write as the User with this Username, who is added if need be."""
        if not (isinstance(username, str) and username):
            raise ValueError(f"run_as() takes the Username of a User, not {username!r}.")
        if not user_named(self._store, username):
            self.add("User", [{"Username": username}])
        self._api.username = username

    def reject(self, object: str, rule: Rule | str, *, where: str = "") -> None:
        """Refuse the inserts, updates and upserts for which `rule` returns text, such as "CODE: message".

        The rule is given the whole record as it would be saved, and returns `None` to accept it. It may also
        be the text itself. `where` is a SOQL condition that limits it to some records.
        """
        if not (callable(rule) or (isinstance(rule, str) and rule)):
            raise TypeError(f"A rule is a function that takes a record, or an error's text, not {rule!r}.")
        table = self._store.known_table(object)
        with self._store.call(table, Mode.WRITE, "added a rule for"):
            applies = self._condition(table, where) if where else lambda _: True
            judge = rule if callable(rule) else lambda _: rule
            table.rules.append(lambda record: judge(record) if applies(record) else None)

    def _condition(self, table: Table, where: str) -> Callable[[dict[str, Any]], bool]:
        query = parse_query(f"SELECT Id FROM {table.name} WHERE {where}")
        if query.grouping or query.order or query.limit is not None or query.offset:
            raise ValueError(f"where= takes a condition, with no ORDER BY, LIMIT or OFFSET: {where!r}.")
        build_filter(self._store, table, query)  # A wrong name is refused at once.

        def holds(record: dict[str, Any]) -> bool:
            row = Row(table, record["Id"], 0)
            row.values = {name.lower(): value for name, value in record.items()}
            return bool(build_filter(self._store, table, query).accepts(row))

        return holds

    def records(self, object: str) -> list[dict[str, Any]]:
        """Copies of an object's records, oldest first, each with its `Id` and its three timestamps."""
        table = self._store.known_table(object)
        with self._store.call(table, Mode.READ, "read"):
            return [table.spelled(row.values) for row in table.rows.values()]

    def query(self, soql: str) -> Any:
        """The list of records that a SOQL query selects, or for `SELECT COUNT()` their number."""
        if not isinstance(soql, str):
            raise TypeError(f"A query is SOQL text, not {soql!r}.")
        result = self._api.query(soql)
        return result.size if parse_query(soql).is_count else result.records
