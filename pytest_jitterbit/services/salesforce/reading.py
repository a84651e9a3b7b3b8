"""Runs a query: finds its rows, puts them in order and builds what is selected."""

from collections.abc import Callable, Sequence
from typing import Any

from . import naming
from .field_types import FieldType, type_of
from .filters import build_filter, key_reader
from .paths import Route, find_children, find_route, parent_table
from .soql import Path, Query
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
        self._order = [(find_route(store, table, each.field), each) for each in query.order]
        self._readers = self._field_readers(table, query.fields)
        for child in query.children:
            name, _ = table.children.get(child.object.lower(), (child.object, ""))
            self._readers[name] = self._children_reader(child)

    def rows(self) -> list[Row]:
        return self._page(self._filter.rows(self._table))

    def record(self, row: Row) -> dict[str, Any]:
        return {name: read(row) for name, read in self._readers.items()}

    def _page(self, rows: list[Row]) -> list[Row]:
        for route, ordering in reversed(self._order):
            keys = dict(zip(rows, map(key_reader(route, _sorting_type(route, rows)), rows), strict=True))
            nulls = [row for row in rows if keys[row] is None]
            rows = [row for row in rows if keys[row] is not None]
            rows.sort(key=keys.__getitem__, reverse=ordering.descending)
            rows = rows + nulls if ordering.nulls_last else nulls + rows
        return rows[self._query.offset :][: self._query.limit]

    def _field_readers(self, table: Table, paths: Sequence[Path]) -> dict[str, _Reader]:
        by_first_name: dict[tuple[str, bool], list[Path]] = {}
        for path in paths:
            by_first_name.setdefault((path[0].lower(), len(path) > 1), []).append(path)
        readers = {}
        for (key, is_parent), group in by_first_name.items():
            if is_parent:
                link = table.link(group[0][0])
                above = self._field_readers(parent_table(self._store, link), [path[1:] for path in group])
                readers[link.relationship or group[0][0]] = self._parent_reader(link.name.lower(), above)
            else:
                readers[table.field(group[0][0]).name] = _field_reader(key)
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
            return list(map(reading.record, reading._page(list(filter(reading._filter.accepts, rows)))))

        return read_children


def _field_reader(key: str) -> _Reader:
    if key in naming.ADDRESSES:
        return lambda row: row.values.get(key) or _address(row, key.removesuffix("address"))
    default = False if key == "isdeleted" else None
    return lambda row: row.values.get(key, default)


def _address(row: Row, prefix: str) -> dict[str, Any] | None:
    parts = {part: row.values.get(prefix + part.lower()) for part in naming.ADDRESS_PARTS}
    return parts if any(value is not None for value in parts.values()) else None


def _sorting_type(route: Route, rows: list[Row]) -> FieldType:
    """Without a schema, a value that isn't text shows the field's type."""
    if route.type:
        return route.type
    kinds = {type_of(route.read(row)) for row in rows}
    if kinds & {FieldType.DATE, FieldType.DATETIME}:
        return FieldType.DATETIME
    return next((kind for kind in (FieldType.BOOLEAN, FieldType.NUMBER) if kind in kinds), FieldType.TEXT)
