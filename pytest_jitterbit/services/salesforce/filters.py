"""Turns a WHERE clause into a test of rows, and a quick way to those that may pass it."""

import operator
from collections.abc import Callable, Collection, Iterator
from datetime import date, timedelta
from itertools import chain
from typing import Any, NamedTuple

from ...errors import SimulationError
from ..clock import SECOND
from .field_types import FieldType, Value, comparable, to_text, type_of
from .ids import is_id
from .paths import Route, find_route
from .soql import Comparison, Condition, Junction, LikePattern, Literal, Negation, Period, Query
from .soql.problems import malformed, unsupported
from .store import Store
from .table import MISFIT, Row, Table, oldest_first

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
# The type of literal that each type of field takes, where the two differ.
_LITERAL_TYPES = {FieldType.ID: FieldType.TEXT, FieldType.INTEGER: FieldType.NUMBER}

# Rows, with a `None` for each look-up, so that every step of a search takes about as long.
_Steps = Iterator[Row | None]
_Search = Callable[[], _Steps]


class Filter(NamedTuple):
    """`search` gives every row that `accepts`, and maybe others. Without it, any row may pass."""

    accepts: Callable[[Row], bool]
    search: _Search | None = None

    def rows(self, table: Table) -> list[Row]:
        """The rows that pass, oldest first."""
        if self.search is None:
            return list(filter(self.accepts, table.rows.values()))
        return list(filter(self.accepts, oldest_first(set(filter(None, self.search())))))


def build_filter(store: Store, table: Table, query: Query) -> Filter:
    if query.where is None:
        return Filter(lambda row: True)
    return _Builder(store, table, query.soql).condition(query.where)


def key_reader(route: Route, kind: FieldType) -> Callable[[Row], Any]:
    """Reads a row's field, and makes it `comparable`."""
    is_text = kind is FieldType.TEXT

    def read(row: Row) -> Any:
        value = route.read(row)
        # Dates and booleans take no quotes. A number may have been meant for a text field, such as a code.
        if not (is_text and isinstance(value, bool | date)):
            try:
                return comparable(value, kind, route.store.zone)
            except ValueError:
                pass
        raise SimulationError(
            f"The query takes the field {route.key!r} for a {kind} field, but for the {row.table.name} "
            f"{row.id} it holds {value!r}. Salesforce would have refused the query or the record."
        )

    return read


class _Builder:
    """Builds the filters of one query's conditions. As in SOQL, each is true or false, and never unknown."""

    def __init__(self, store: Store, table: Table, soql: str) -> None:
        self._store = store
        self._table = table
        self._soql = soql

    def condition(self, condition: Condition) -> Filter:
        match condition:
            case Negation(part):
                return _negated(self.condition(part))
            case Junction(word, parts):
                return (_all_of if word == "AND" else _any_of)([self.condition(part) for part in parts])
            case Comparison(operator="!=" | "NOT IN"):
                return _negated(self._comparison(condition))
            case _:
                return self._comparison(condition)

    def _comparison(self, comparison: Comparison) -> Filter:
        route = find_route(self._store, self._table, comparison.field)
        if comparison.subquery:
            return self._among(route, FieldType.ID, self._ids(comparison.subquery))
        filters = []
        wanted: dict[FieldType, set[Any]] = {}
        for literal in comparison.literals:
            value = literal.value
            if isinstance(value, LikePattern):
                filters.append(self._like(route, value, literal))
            elif isinstance(value, Period):
                filters.append(self._within(route, comparison.operator, value, literal))
            elif value is None or value == "":
                if comparison.operator in _ORDERS:
                    raise unsupported(f"{comparison.operator} with null or ''", self._soql, literal.start)
                filters.append(self._null(route))
            else:
                kind = self._kind(route, value, literal)
                key = comparable(value, kind, self._store.zone)
                if comparison.operator in _ORDERS:
                    return _ordered(route, kind, comparison.operator, key)
                wanted.setdefault(kind, set()).add(key)
        return _any_of(filters + [self._among(route, kind, keys) for kind, keys in wanted.items()])

    def _kind(self, route: Route, value: Value, literal: Literal) -> FieldType:
        """The type as which a field is compared with a literal: the field's, or else the literal's."""
        kind = type_of(value)
        if route.type is None:
            return FieldType.ID if isinstance(value, str) and self._store.row(value) else kind
        self._require(route, literal, _LITERAL_TYPES.get(route.type, route.type) is kind)
        if route.type is FieldType.ID and not (is_id(to_text(value)) or self._store.row(value)):
            raise malformed(
                f"{value!r} isn't an id, which has 15 or 18 characters", self._soql, literal.start
            )
        return route.type

    def _require(self, route: Route, literal: Literal, fits: bool) -> None:
        if not fits:
            text = self._soql[literal.start : literal.end]
            problem = f"the {route.type} field {route.key!r} can't be compared with {text}"
            raise malformed(problem, self._soql, literal.start)

    def _like(self, route: Route, pattern: LikePattern, literal: Literal) -> Filter:
        self._require(route, literal, route.type in (None, FieldType.TEXT))
        matches = pattern.compile().fullmatch
        return Filter(lambda row: (value := route.read(row)) is not None and bool(matches(to_text(value))))

    def _within(self, route: Route, symbol: str, period: Period, literal: Literal) -> Filter:
        self._require(route, literal, route.type in (None, FieldType.DATE, FieldType.DATETIME))
        kind = route.type or FieldType.DATETIME
        start, stop = (comparable(day, kind, self._store.zone) for day in period.days(self._today()))
        if symbol in ("<", ">="):
            return _ordered(route, kind, symbol, start)
        if symbol in (">", "<="):
            return _ordered(route, kind, ">=" if symbol == ">" else "<", stop)
        return _all_of([_ordered(route, kind, ">=", start), _ordered(route, kind, "<", stop)])

    def _today(self) -> date:
        store = self._store
        today = store.clock.now.date()
        midnight = comparable(today + timedelta(days=1), FieldType.DATETIME, store.zone)
        store.gate.valid_until(int(midnight) * SECOND)
        return today

    def _null(self, route: Route) -> Filter:
        # For a checkbox, null means false.
        candidates = self._among(route, FieldType.TEXT, {None, "false"}).search
        return Filter(lambda row: (value := route.read(row)) is None or value is False, candidates)

    def _ids(self, subquery: Query) -> set[Any]:
        self._store.touch(table := self._store.table_to_read(subquery.object))
        read = key_reader(find_route(self._store, table, subquery.fields[0]), FieldType.ID)
        return set(map(read, build_filter(self._store, table, subquery).rows(table))) - {None}

    def _among(self, route: Route, kind: FieldType, keys: set[Any]) -> Filter:
        read = key_reader(route, kind)
        # A row without a parent reads as null, and no index of parents leads to it.
        can_search = not route.links or comparable(None, kind, self._store.zone) not in keys

        def search() -> _Steps:
            # Misfits are included so that they are reported, as they are without an index.
            return self._search([self._table], (*route.links, route.key), kind, [*keys, MISFIT])

        return Filter(lambda row: read(row) in keys, search if can_search else None)

    def _search(
        self, tables: Collection[Table], path: tuple[str, ...], kind: FieldType, keys: list[Any]
    ) -> _Steps:
        wanted: Iterator[Any] = iter(keys)
        if len(path) > 1:
            holders = [table for table in self._store.tables.values() if path[1] in table.fields]
            wanted = (parent.id.lower() for parent in self._search(holders, path[1:], kind, keys) if parent)
            kind = FieldType.ID
        for key in wanted:
            for table in tables:
                yield from table.find(path[0], kind, key)
            yield None


def _ordered(route: Route, kind: FieldType, symbol: str, bound: Any) -> Filter:
    read, holds = key_reader(route, kind), _ORDERS[symbol]
    return Filter(lambda row: (key := read(row)) is not None and holds(key, bound))


def _negated(part: Filter) -> Filter:
    return Filter(lambda row: not part.accepts(row))


def _any_of(parts: list[Filter]) -> Filter:
    if len(parts) == 1:
        return parts[0]
    searches = [part.search for part in parts if part.search]
    return Filter(
        lambda row: any(part.accepts(row) for part in parts),
        (lambda: chain.from_iterable(each() for each in searches)) if len(searches) == len(parts) else None,
    )


def _all_of(parts: list[Filter]) -> Filter:
    searches = [part.search for part in parts if part.search]
    return Filter(
        lambda row: all(part.accepts(row) for part in parts),
        (lambda: _shortest([each() for each in searches])) if searches else None,
    )


def _shortest(searches: list[_Steps]) -> _Steps:
    """Advances the searches in step until one ends, so a wide one costs no more than the narrowest."""
    found: list[list[Row | None]] = [[] for _ in searches]
    while True:
        for search, rows in zip(searches, found, strict=True):
            try:
                rows.append(next(search))
            except StopIteration:
                return iter(rows)
