"""Deletion, and what it does to the records that point at a deleted one."""

from collections.abc import Iterable, Iterator

from ..access import Mode
from .field_types import FieldType, Value
from .naming import CASCADES, OBSTACLES, is_custom
from .results import Refusal, SaveResult, attempt, conclude
from .store import Store
from .table import Row
from .writing import existing_row, stamps


class Deleting:
    """One call that deletes records, which may be of any objects. A `hard` one skips the recycle bin."""

    def __init__(self, store: Store, *, hard: bool = False) -> None:
        self._store = store
        self._hard = hard
        self._chosen: set[Row] = set()
        # Records of any object may point at these.
        store.consult(None)
        self._links = [
            (table, key)
            for table in store.tables.values()
            for key, field in table.fields.items()
            if table.rows and field.relationship and field.type in (None, FieldType.ID)
        ]

    def delete(self, ids: Iterable[Value], all_or_none: bool) -> list[SaveResult]:
        return conclude(self._remove, attempt(self._choose, ids), all_or_none)

    def _choose(self, id: Value) -> Row:
        row = existing_row(self._store, None, id)
        if row in self._chosen:
            raise Refusal("ENTITY_IS_DELETED", f"Id: {row.id} occurs earlier in the call", "Id")
        row.table.check_allows("delete")
        self._check_unhindered(row)
        self._chosen.add(row)
        return row

    def _check_unhindered(self, row: Row) -> None:
        for child, key in self._children(row):
            if (child.table.key, key) in OBSTACLES and child not in self._chosen:
                raise Refusal("DELETE_FAILED", f"The {child.table.name} {child.id} belongs to {row.id}")
            if (child.table.key, key) in CASCADES:
                self._check_unhindered(child)

    def _children(self, row: Row) -> Iterator[tuple[Row, str]]:
        for table, key in self._links:
            yield from ((child, key) for child in list(table.find(key, FieldType.ID, row.id.lower())))

    def _remove(self, row: Row) -> SaveResult:
        store = self._store
        if not store.row(row.id):
            return SaveResult(row.id)  # It went with its parent, earlier in the call.
        store.touch(row.table, Mode.WRITE)
        store.remove(row, None if self._hard else stamps(store))
        for child, key in self._children(row):
            if (child.table.key, key) in CASCADES:
                self._remove(child)
                continue
            store.touch(child.table, Mode.WRITE)
            store.put(child.table, child.id, {**child.values, key: None})
            if is_custom(key):
                store.doubt(
                    f"Deleting a {row.table.name} record cleared {child.table.name}."
                    f"{child.table.fields[key].name}. Depending on that field's settings, Salesforce may "
                    "delete those records too, or refuse. Delete or move them first."
                )
        return SaveResult(row.id)
