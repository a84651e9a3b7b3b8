"""Deletion, and what it does to the records that point at a deleted one."""

from collections.abc import Iterable

from ..access import Mode
from .field_types import FieldType, Value
from .naming import CASCADES
from .results import Refusal, SaveResult, attempt, conclude
from .store import Store
from .table import Row, Table
from .writing import existing_row


def delete(store: Store, table: Table, ids: Iterable[Value], all_or_none: bool) -> list[SaveResult]:
    chosen: set[Row] = set()

    def choose(id: Value) -> Row:
        row = existing_row(store, table, id)
        if row in chosen:
            raise Refusal("ENTITY_IS_DELETED", f"Id: {row.id} occurs earlier in the call", "Id")
        chosen.add(row)
        return row

    # Records of any object may point at these.
    store.consult(None)
    links = [
        (each, key)
        for each in store.tables.values()
        for key, field in each.fields.items()
        if each.rows and field.type is FieldType.ID and key != "id"
    ]
    return conclude(lambda row: _remove(store, row, links), attempt(choose, ids), all_or_none)


def _remove(store: Store, row: Row, links: list[tuple[Table, str]]) -> SaveResult:
    store.remove(row)
    for table, key in links:
        for child in list(table.find(key, FieldType.ID, row.id.lower())):
            store.touch(table, Mode.WRITE)
            if (table.key, key) in CASCADES:
                _remove(store, child, links)
            else:
                store.put(table, child.id, {**child.values, key: None})
    return SaveResult(row.id)
