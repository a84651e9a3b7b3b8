"""An org as tests see it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ..access import Mode
from .api import OrgApi
from .results import Refusal
from .soql import parse_query
from .writing import Writing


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
            writing = Writing(self._store, table)
            for number, record in enumerate(records, 1):
                try:
                    ids.append(writing.add(record))
                except Refusal as refusal:
                    reason = refusal.error.message
                    raise ValueError(f"Record {number} can't be added to {table.name}: {reason}.") from None
        return ids

    def reject(self, object: str, rule: Callable[[dict[str, Any]], str | None]) -> None:
        """Refuse the inserts, updates and upserts for which `rule` returns text, such as "CODE: message".

        The rule is given the whole record as it would be saved, and returns `None` to accept it.
        """
        if not callable(rule):
            raise TypeError(f"A rule is a function that takes a record, not {rule!r}.")
        table = self._store.table_to_read(object)
        with self._store.call(table, Mode.WRITE, "added a rule for"):
            table.rules.append(rule)

    def records(self, object: str) -> list[dict[str, Any]]:
        """Copies of an object's records, oldest first, each with its `Id` and its three timestamps."""
        table = self._store.table_to_read(object)
        with self._store.call(table, Mode.READ, "read"):
            return [table.spelled(row.values) for row in table.rows.values()]

    def query(self, soql: str) -> Any:
        """The list of records that a SOQL query selects, or for `SELECT COUNT()` their number."""
        if not isinstance(soql, str):
            raise TypeError(f"A query is SOQL text, not {soql!r}.")
        result = self._api.query(soql)
        return result.size if parse_query(soql).is_count else result.records
