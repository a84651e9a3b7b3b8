"""Runs a query: finds its rows, puts them in order and builds what is selected."""

from collections.abc import Callable, Sequence
from typing import Any

from ...formats.grouping import by_key
from . import naming
from .field_types import FieldType
from .filters import build_filter
from .ordering import Pager
from .paths import asks_for_type, find_children, parent_table, type_at
from .schema import FieldSchema
from .soql.nodes import Path, Query
from .store import Store
from .table import Row, Table, oldest_first

_Reader = Callable[[Row], Any]


class Reading:
    """A query, bound to its object. Every name is checked here, whether or not there are records."""

    def __init__(self, store: Store, table: Table, query: Query) -> None:
        self._store = store
        self._table = table
        self._query = query
        self._filter = build_filter(store, table, query)
        self._pager = Pager(store, table, query)
        self._readers = self._field_readers(table, query.fields)
        for child in query.children:
            name, _ = table.children.get(child.object.lower(), (child.object, ""))
            self._readers[name] = self._children_reader(child)

    def rows(self, include_deleted: bool) -> list[Row]:
        return self._pager.page(self._filter.rows(self._table, include_deleted))

    def record(self, row: Row) -> dict[str, Any]:
        return {name: read(row) for name, read in self._readers.items()}

    def _field_readers(self, table: Table, paths: Sequence[Path]) -> dict[str, _Reader]:
        by_first_name = by_key(((path[0].lower(), len(path) > 1), path) for path in paths)
        readers, soql = {}, self._query.soql
        for (key, is_parent), group in by_first_name.items():
            if is_parent:
                link = table.link(group[0][0], soql)
                above = self._readers_above(link, [path[1:] for path in group])
                readers[link.relationship or group[0][0]] = self._parent_reader(link.name.lower(), above)
            else:
                field = table.field_to_read(group[0][0], soql)
                readers[field.name] = _field_reader(key, table.when_unset(field))
        return readers

    def _readers_above(self, link: FieldSchema, paths: Sequence[Path]) -> dict[str, _Reader]:
        store = self._store
        stored = [path for path in paths if not asks_for_type(link, path[0], self._query.soql)]
        readers = self._field_readers(parent_table(store, link), stored)
        if len(stored) < len(paths):
            readers["Type"] = lambda parent: type_at(store, parent.id)
        return readers

    def _parent_reader(self, link: str, readers: dict[str, _Reader]) -> _Reader:
        def read_parent(row: Row) -> dict[str, Any] | None:
            parent = self._store.row(row.values.get(link))
            return None if parent is None else {name: read(parent) for name, read in readers.items()}

        return read_parent

    def _children_reader(self, query: Query) -> _Reader:
        table, link = find_children(self._store, self._table, query.object)
        reading = Reading(self._store, table, query)

        def read_children(row: Row) -> list[dict[str, Any]]:
            rows = oldest_first(table.find(link, FieldType.ID, row.id.lower()))
            return list(map(reading.record, reading._pager.page(list(filter(reading._filter.accepts, rows)))))

        return read_children


def _field_reader(key: str, unset: bool | None) -> _Reader:
    if key in naming.ADDRESSES:
        return lambda row: row.values.get(key) or _address(row, key.removesuffix("address"))
    return lambda row: unset if (value := row.values.get(key)) is None else value


def _address(row: Row, prefix: str) -> dict[str, Any] | None:
    parts = {part: row.values.get(prefix + part.lower()) for part in naming.ADDRESS_PARTS}
    return parts if any(value is not None for value in parts.values()) else None
