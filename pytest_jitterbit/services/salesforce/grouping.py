"""Aggregates and GROUP BY. Each group becomes a row of a new table, which HAVING and ORDER BY then read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Any

from ...errors import UnsupportedError
from .field_types import FieldType, Value, convert
from .filters import build_filter, key_reader
from .ordering import Pager, sort_keys
from .paths import Route, find_route
from .schema import FieldSchema, ObjectSchema
from .soql.nodes import Grouping, Query, Term
from .soql.problems import refused
from .store import Store
from .table import Row, Table

_MAX_GROUPS = 2_000
_NUMBERS = (FieldType.INTEGER, FieldType.NUMBER)
_DATE_PARTS: dict[str, Callable[[datetime], int | date]] = {
    "CALENDAR_YEAR": lambda moment: moment.year,
    "CALENDAR_QUARTER": lambda moment: (moment.month + 2) // 3,
    "CALENDAR_MONTH": lambda moment: moment.month,
    "WEEK_IN_YEAR": lambda moment: (moment.timetuple().tm_yday + 6) // 7,
    "WEEK_IN_MONTH": lambda moment: (moment.day + 6) // 7,
    "DAY_IN_YEAR": lambda moment: moment.timetuple().tm_yday,
    "DAY_IN_MONTH": lambda moment: moment.day,
    "DAY_IN_WEEK": lambda moment: moment.isoweekday() % 7 + 1,
    "DAY_ONLY": datetime.date,
    "HOUR_IN_DAY": lambda moment: moment.hour,
}


def aggregate(
    store: Store, table: Table, query: Query, grouping: Grouping, rows: Sequence[Row]
) -> list[dict[str, Any]]:
    """A record for each group of the rows that passed WHERE."""
    routes = {term: _route(store, table, term, query.soql) for term in grouping.terms}
    for term in grouping.keys:
        _check_key(term, routes[term], query.soql)
    groups: dict[tuple[Any, ...], list[Row]] = {} if grouping.keys else {(): []}
    readers = [_equality_reader(routes[term]) for term in grouping.keys]
    for row in rows:
        groups.setdefault(tuple(read(row) for read in readers), []).append(row)

    results = Table(store.name, "AggregateResult", store.zone)
    results.describe(ObjectSchema(results.name, [_column(*each) for each in routes.items()]))
    for number, members in enumerate(groups.values()):
        results.put(str(number), {term.key: _value(term, route, members) for term, route in routes.items()})
    kept = build_filter(store, results, replace(query, where=grouping.having)).rows(results)
    page = Pager(store, results, query).page(kept)
    if len(page) > _MAX_GROUPS:
        raise UnsupportedError(
            f"The query has {len(page):,} groups, and Salesforce can't send more than {_MAX_GROUPS:,}, since "
            "groups come in one batch. Add a filter or a LIMIT."
        )
    names = [name for (name,) in query.fields]
    return [
        {name: row.values[term.key] for name, term in zip(names, grouping.selected, strict=True)}
        for row in page
    ]


def _route(store: Store, table: Table, term: Term, soql: str) -> Route:
    route = find_route(store, table, term.field, soql)
    if term.function and not _takes(term.function, route):
        raise refused(f"{term.function} can't take the field {route.field.name}", soql, term.function)
    if part := _DATE_PARTS.get(term.function):
        kind = FieldType.DATE if term.function == "DAY_ONLY" else FieldType.INTEGER
        return route._replace(field=FieldSchema(term.key, kind), derive=lambda value: part(_in_utc(value)))
    return route


def _in_utc(value: Value) -> Any:
    return convert(value, FieldType.DATETIME, UTC)


def _takes(function: str, route: Route) -> bool:
    kind = route.apparent_type
    if function in ("DAY_ONLY", "HOUR_IN_DAY"):
        return kind in (None, FieldType.DATETIME)
    if function in _DATE_PARTS:
        return kind in (None, FieldType.DATE, FieldType.DATETIME)
    if function in ("SUM", "AVG"):
        return kind in (None, *_NUMBERS)
    return route.field.sortable and kind is not FieldType.BOOLEAN


def _check_key(term: Term, route: Route, soql: str) -> None:
    is_continuous = not term.function and route.apparent_type in (FieldType.NUMBER, FieldType.DATETIME)
    if is_continuous or not route.field.sortable:
        raise refused(f"GROUP BY can't use the field {route.field.name}", soql, route.key)


def _equality_reader(route: Route) -> Callable[[Row], Any]:
    return key_reader(route, route.apparent_type or FieldType.TEXT)


def _column(term: Term, route: Route) -> FieldSchema:
    if term.function.startswith("COUNT"):
        return FieldSchema(term.key, FieldType.INTEGER)
    if term.function in ("SUM", "AVG"):
        return FieldSchema(term.key, FieldType.NUMBER)
    return replace(route.field, name=term.key)


def _value(term: Term, route: Route, rows: list[Row]) -> Value:
    match term.function:
        case "COUNT":
            return sum(route.read(row) is not None for row in rows)
        case "COUNT_DISTINCT":
            return len(set(map(_equality_reader(route), rows)) - {None})
        case "MIN" | "MAX":
            keys = sort_keys(route, rows)
            pick = min if term.function == "MIN" else max
            return route.read(pick(keys, key=keys.__getitem__)) if keys else None
        case "SUM" | "AVG":
            numbers = [each for each in map(key_reader(route, FieldType.NUMBER), rows) if each is not None]
            if not numbers:
                return None
            if term.function == "AVG":
                return float(sum(numbers) / len(numbers))
            return int(sum(numbers)) if route.type is FieldType.INTEGER else float(sum(numbers))
    value = route.read(rows[0])
    return False if value is None and route.apparent_type is FieldType.BOOLEAN else value
