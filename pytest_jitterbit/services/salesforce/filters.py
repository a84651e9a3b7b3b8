"""Turns a WHERE clause into a test of rows, and a quick way to those that may pass it."""

import operator
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from datetime import date, timedelta, tzinfo
from itertools import chain
from typing import Any, NamedTuple

from ...errors import SimulationError
from ..clock import SECOND
from .field_types import FieldType, Value, comparable, is_storable, ordinal, to_text, type_of
from .ids import is_id
from .keys import doubt_case
from .paths import Route, find_route
from .soql.nodes import Comparison, Condition, Junction, LikePattern, Literal, Negation, Query
from .soql.periods import Period
from .soql.problems import malformed, unsupported
from .store import Store
from .table import MISFIT, Row, Table, oldest_first

_DATES = (FieldType.DATE, FieldType.DATETIME)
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

    def rows(self, table: Table, include_deleted: bool = False) -> list[Row]:
        """The rows that pass, oldest first."""
        if include_deleted:
            return oldest_first([*self.rows(table), *filter(self.accepts, table.recycle_bin)])
        if self.search is None:
            return list(filter(self.accepts, table.rows.values()))
        return list(filter(self.accepts, oldest_first(set(filter(None, self.search())))))


def build_filter(store: Store, table: Table, query: Query) -> Filter:
    if query.where is None:
        return Filter(lambda row: True)
    return _Builder(store, table, query.soql).condition(query.where)


def key_reader(
    route: Route, kind: FieldType, make_key: Callable[[Value, FieldType, tzinfo], Any] = comparable
) -> Callable[[Row], Any]:
    """Reads a row's field, and makes it `comparable` or `ordinal`."""
    is_text = kind is FieldType.TEXT

    def read(row: Row) -> Any:
        with suppress(ValueError):
            value = route.read(row)
            # Dates and booleans take no quotes. A number may have been meant for text, such as a code.
            if not (is_text and isinstance(value, bool | date)):
                return make_key(value, kind, route.store.zone)
        stored = route._replace(derive=None).read(row)
        raise SimulationError(
            f"The query takes the field {route.key!r} for a {kind} field, but for the {row.table.name} "
            f"{row.id} it holds {stored!r}. Salesforce would have refused the query or the record."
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
        route = find_route(self._store, self._table, comparison.field, self._soql)
        self._check_operator(route, comparison)
        if comparison.subquery:
            return self._among(route, FieldType.ID, self._ids(route, comparison, comparison.subquery))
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
                if comparison.operator in _ORDERS:
                    return _ordered(route, kind, comparison.operator, value)
                wanted.setdefault(kind, set()).add(comparable(value, kind, self._store.zone))
        found = _any_of(filters + [self._among(route, kind, keys) for kind, keys in wanted.items()])
        if route.field.is_external_id and FieldType.TEXT in wanted:
            return _minding_case(found, route, {each.value for each in comparison.literals})
        return found

    def _check_operator(self, route: Route, comparison: Comparison) -> None:
        field, symbol = route.field, comparison.operator
        is_unordered = field.domain == "multipicklist" or route.apparent_type is FieldType.BOOLEAN
        if not field.filterable:
            raise malformed(f"a filter can't use the field {field.name}", self._soql, comparison.start)
        if is_unordered and symbol in (*_ORDERS, "LIKE"):
            raise malformed(f"{symbol} can't be used on the field {field.name}", self._soql, comparison.start)

    def _kind(self, route: Route, value: Value, literal: Literal) -> FieldType:
        """The type as which a field is compared with a literal: the field's, or else the literal's."""
        kind = type_of(value)
        if isinstance(value, date) and not is_storable(value):
            raise malformed("a date is from the year 1700 to 4000", self._soql, literal.start)
        if route.type is None:
            self._require(route, literal, kind not in _DATES or route.apparent_type in (None, kind))
            return FieldType.ID if isinstance(value, str) and self._store.row(value) else kind
        self._require(route, literal, _LITERAL_TYPES.get(route.type, route.type) is kind)
        if route.type is FieldType.ID and not (is_id(to_text(value)) or self._store.row(value)):
            raise malformed(
                f"{value!r} isn't an id, which has 15 or 18 characters and keeps its case",
                self._soql,
                literal.start,
            )
        return route.type

    def _require(self, route: Route, literal: Literal, fits: bool) -> None:
        if not fits:
            text = self._soql[literal.start : literal.end]
            problem = f"the {route.apparent_type} field {route.key!r} can't be compared with {text}"
            raise malformed(problem, self._soql, literal.start)

    def _like(self, route: Route, pattern: LikePattern, literal: Literal) -> Filter:
        self._require(route, literal, route.type in (None, FieldType.TEXT))
        matches = pattern.compile().fullmatch
        return Filter(lambda row: (value := route.read(row)) is not None and bool(matches(to_text(value))))

    def _within(self, route: Route, symbol: str, period: Period, literal: Literal) -> Filter:
        self._require(route, literal, route.type in (None, *_DATES))
        within = _between(route, symbol, *period.days(self._today()))
        if period.unit != "WEEK":
            return within
        from_monday = _between(route, symbol, *period.days(self._today(), from_monday=True))

        def accepts(row: Row) -> bool:
            if within.accepts(row) != from_monday.accepts(row):
                self._store.doubt(
                    f"{self._soql[literal.start : literal.end]} took a week to start on Sunday. In a locale "
                    "where it starts on Monday, the query finds other records. Filter by dates instead."
                )
            return within.accepts(row)

        return Filter(accepts)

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

    def _ids(self, outer: Route, comparison: Comparison, subquery: Query) -> set[Any]:
        self._store.touch(table := self._store.known_table(subquery.object))
        inner = find_route(self._store, table, subquery.fields[0], self._soql)
        if len({_object_named_by(outer), _object_named_by(inner)} - {""}) > 1:
            raise malformed("a subquery after IN selects ids of another object", self._soql, comparison.start)
        read = key_reader(inner, FieldType.ID)
        return set(map(read, build_filter(self._store, table, subquery).rows(table))) - {None}

    def _among(self, route: Route, kind: FieldType, keys: set[Any]) -> Filter:
        read = key_reader(route, kind)
        # A row without a parent reads as null, and no index of parents leads to it.
        finds_orphans = route.links and comparable(None, kind, self._store.zone) in keys
        can_search = not (finds_orphans or route.derive)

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


def _object_named_by(ids: Route) -> str:
    """In lower case, or "" if it may be any."""
    if ids.key == "id":
        return ids.table.key
    return "" if ids.field.is_polymorphic else (ids.field.parent or "").lower()


def _minding_case(found: Filter, route: Route, spellings: Collection[object]) -> Filter:
    def accepts(row: Row) -> bool:
        if (
            (is_found := found.accepts(row))
            and isinstance(text := route.read(row), str)
            and text not in spellings
        ):
            doubt_case(route.store, route.field)
        return is_found

    return found._replace(accepts=accepts)


def _between(route: Route, symbol: str, start: date, stop: date) -> Filter:
    """Compares with the days from `start` up to `stop`."""
    kind = route.type or FieldType.DATETIME
    if symbol in ("<", ">="):
        return _ordered(route, kind, symbol, start)
    if symbol in (">", "<="):
        return _ordered(route, kind, ">=" if symbol == ">" else "<", stop)
    return _all_of([_ordered(route, kind, ">=", start), _ordered(route, kind, "<", stop)])


def _ordered(route: Route, kind: FieldType, symbol: str, value: Value) -> Filter:
    read, holds = key_reader(route, kind, ordinal), _ORDERS[symbol]
    bound = ordinal(value, kind, route.store.zone)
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
