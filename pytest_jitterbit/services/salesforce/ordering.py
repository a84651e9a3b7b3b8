"""ORDER BY, OFFSET and LIMIT."""

import re
from collections.abc import Sequence
from typing import Any

from .field_types import FieldType, ordinal, shape_of, to_text, type_of
from .filters import key_reader
from .paths import Route, find_route
from .soql.nodes import Query
from .soql.problems import refused
from .store import Store
from .table import Row, Table

# A code such as 007 is text.
_AMOUNT = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?", re.ASCII)


class Pager:
    """Puts a query's rows in order, and takes those that it asks for."""

    def __init__(self, store: Store, table: Table, query: Query) -> None:
        self._query = query
        self._order = [(find_route(store, table, each.field, query.soql), each) for each in query.order]
        for route, _ in self._order:
            if not route.field.sortable:
                raise refused(f"ORDER BY can't use the field {route.field.name}", query.soql, route.key)

    def page(self, rows: list[Row]) -> list[Row]:
        for route, ordering in reversed(self._order):
            keys = sort_keys(route, rows)
            nulls = [row for row in rows if row not in keys]
            nulls_last = ordering.nulls_last and _sorting_type(route, rows) is not FieldType.ID
            rows = sorted(keys, key=keys.__getitem__, reverse=ordering.descending)
            rows = rows + nulls if nulls_last else nulls + rows
        return rows[self._query.offset :][: self._query.limit]


def sort_keys(route: Route, rows: Sequence[Row]) -> dict[Row, Any]:
    """What each row is sorted by. One whose field is null is left out."""
    kind, field = _sorting_type(route, rows), route.field
    read = key_reader(route, kind, ordinal)
    keys = {row: key for row in rows if (key := read(row)) is not None}
    if field.choices:
        places = {choice.upper(): place for place, choice in enumerate(field.choices)}
        return {row: (places.get(key, len(places)), key) for row, key in keys.items()}
    if field.domain == "picklist" and len(set(keys.values())) > 1:
        route.store.doubt(
            f"The picklist {field.name} was sorted as text, but Salesforce follows the order of its values, "
            "which the export lacks. Sort by another field."
        )
    if route.type is None and kind is FieldType.TEXT and _may_be_numbers(sorted(keys.values())):
        route.store.doubt(
            f"The digits in {field.name} were sorted as text, with 10 before 9. If it is a number field, "
            "Salesforce does otherwise, so give the org numbers."
        )
    return keys


def _sorting_type(route: Route, rows: Sequence[Row]) -> FieldType:
    """Without a schema, the values show the field's type."""
    if route.type:
        return route.type
    values = [value for value in map(route.read, rows) if value is not None]
    kinds = set(map(type_of, values))
    if kinds & {FieldType.DATE, FieldType.DATETIME}:
        return FieldType.DATETIME
    if kind := next((kind for kind in (FieldType.BOOLEAN, FieldType.NUMBER) if kind in kinds), None):
        return kind
    texts = list(map(to_text, values))
    if all(map(_AMOUNT.fullmatch, texts)) and not all(map(str.isdecimal, texts)):
        return FieldType.NUMBER
    if all(map(shape_of, values)):
        return FieldType.DATETIME
    return FieldType.ID if all(map(route.store.row, values)) else FieldType.TEXT


def _may_be_numbers(ordered: list[str]) -> bool:
    """Whether these texts are all digits, and would be in another order as numbers."""
    return all(map(_AMOUNT.fullmatch, ordered)) and ordered != sorted(ordered, key=float)
