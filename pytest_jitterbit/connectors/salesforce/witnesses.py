"""Finds a record that only one of two filters selects."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from itertools import islice, product

from ...errors import JitterbitError
from ...services.access import Gate
from ...services.clock import SimulatedClock
from ...services.salesforce.api import OrgApi
from ...services.salesforce.field_types import Value, to_text
from ...services.salesforce.org import Org
from ...services.salesforce.soql.nodes import Comparison, Condition, Junction, LikePattern, Negation, Query
from ...services.salesforce.soql.periods import Period
from .selection import understood

_MOST_RECORDS = 500


def witness(old: str, new: str) -> str:
    """In words. There is none for a filter with a subquery, a relative date or a placeholder."""
    before, after = understood(old), understood(new)
    if not (before and after) or before.object != after.object or "[" in old + new:
        return ""
    tests = [*before.comparisons(), *after.comparisons()]
    if any(each.subquery or isinstance(each.literals[0].value, Period) for each in tests):
        return ""
    try:
        records = _Records(tests)
        first, second = records.selected(before, before.where), records.selected(after, after.where)
    except (JitterbitError, ValueError):
        return ""
    found = ((first - second, "is no longer"), (second - first, "is now"))
    return " ".join(f"A record with {records.shown(ids)} {verb} selected." for ids, verb in found if ids)


class _Records:
    """An org with a record for each combination of the values that some tests tell apart."""

    def __init__(self, tests: list[Comparison]) -> None:
        values: dict[str, dict[Value, None]] = defaultdict(dict)
        self._names = {_key(each): ".".join(each.field) for each in tests}
        for test in tests:
            values[_key(test)] |= dict.fromkeys(each for at in test.literals for each in _around(at.value))
        # A parent's field becomes one of the record's own.
        self._columns = {key: f"F{number}__c" for number, key in enumerate(values)}
        rows = list(islice(product(*values.values()), _MOST_RECORDS))
        self._org = Org(OrgApi(SimulatedClock("2025-01-01"), Gate(), "Filters"))
        self._org.add_fields("Sample__c", *self._columns.values())
        ids = self._org.add(
            "Sample__c", (dict(zip(self._columns.values(), row, strict=True)) for row in rows)
        )
        self._rows = dict(zip(ids, rows, strict=True))

    def selected(self, query: Query, condition: Condition | None) -> set[str]:
        match condition:
            case Negation(part):
                return self._rows.keys() - self.selected(query, part)
            case Junction(word, parts):
                first, *others = (self.selected(query, each) for each in parts)
                return first.intersection(*others) if word == "AND" else first.union(*others)
            case Comparison(start=start, end=end):
                test = re.sub(r"^[\w.]+", self._columns[_key(condition)], query.soql[start:end])
                return {each["Id"] for each in self._org.query(f"SELECT Id FROM Sample__c WHERE {test}")}
        return set(self._rows)

    def shown(self, ids: set[str]) -> str:
        """The first of them."""
        row = next(row for each, row in self._rows.items() if each in ids)
        pairs = zip(self._names.values(), row, strict=True)
        return ", ".join(f"{name} = {_written(value)}" for name, value in pairs)


def _written(value: Value) -> str:
    return "null" if value is None else repr(value) if isinstance(value, str) else to_text(value)


def _key(test: Comparison) -> str:
    return ".".join(test.field).lower()


def _around(value: Value | LikePattern | Period) -> Iterator[Value]:
    """A value that fits a literal, and some that don't."""
    match value:
        case bool():
            yield from (value, not value)
        case Decimal():
            yield from (value, value + 1, value - 1)
        case date():
            yield from (value, value + timedelta(days=1), value - timedelta(days=1))
        case LikePattern(runs):
            yield from ("".join(each or "x" for run in runs for each in run) or "x", "other")
        case str() | None:
            yield from (value, "other")
