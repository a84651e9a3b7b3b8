"""The instance functions, which take an array or a source path with `#`."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from ...errors import OperationError
from ..limits import check_nested_size
from ..operators import add, less
from ..registry import builtin
from ..values import Value, csv_quote, join, to_string, type_name
from .general import in_list


def _instances(values: Value) -> list[Any]:
    return values if isinstance(values, list) else [] if values is None else [values]


def _innermost(aggregate: Callable[[list[Any]], Value], values: Value) -> Value:
    """An array of arrays is aggregated at its innermost level, so that nested calls climb the hierarchy."""
    items = _instances(values)
    if items and all(isinstance(item, list) for item in items):
        check_nested_size(items)
        return [_innermost(aggregate, item) for item in items]
    return aggregate(items)


def _present(items: list[Any]) -> list[Any]:
    return [item for item in items if item is not None]


@builtin("Count", assumed="Empty text counts.", reads_only=True)
def count(values: Value) -> Value:
    """The number of values that aren't null."""
    return _innermost(lambda items: len(items) - items.count(None), values)


@builtin("Sum", assumed="Strings are joined, as `+` joins them.", reads_only=True)
def total(values: Value) -> Value:
    """The total of values of one type, skipping nulls. No values give 0."""
    return _innermost(_total, values)


def _total(items: list[Any]) -> Value:
    present = _present(items)
    types = {type_name(item) for item in present}
    if types == {"string"}:
        return join("", present)
    if (items and not present) or not types <= {"int", "double"}:
        found = " and ".join(sorted(types)) or "only null"
        raise OperationError(f"Sum needs all numbers or all strings, but got {found}.")
    result: Value = reduce(add, present, 0)
    return result


def _extreme(beats: Callable[[Value, Value], Value], values: Value) -> Value:
    def best(items: list[Any]) -> Value:
        candidates: list[Value] = _present(items) or [None]
        return reduce(lambda old, new: new if beats(new, old) is True else old, candidates)

    return _innermost(best, values)


@builtin("Max", assumed="Nulls are skipped, and no values give null.")
def maximum(values: Value) -> Value:
    """The largest value."""
    return _extreme(lambda new, old: less(old, new), values)


@builtin("Min", assumed="Nulls are skipped, and no values give null.")
def minimum(values: Value) -> Value:
    """The smallest value."""
    return _extreme(less, values)


@builtin("SumString", reads_only=True)
def sum_string(values: Value, delimiter: str = ";", omit_last: bool = False) -> Value:
    """The values as text, each followed by the delimiter."""
    ending = [] if omit_last else [""]
    return _innermost(lambda items: join(delimiter, map(to_string, items + ending)), values)


@builtin("SumCSV", assumed="A value with a double quote is quoted too.", reads_only=True)
def sum_csv(values: Value) -> Value:
    """The values as one CSV record."""
    return _innermost(lambda items: join(",", map(_csv_field, items)), values)


def _csv_field(value: Value) -> str:
    text = to_string(value)
    return csv_quote(text) if any(special in text for special in ',"\r\n') else text


@builtin("Exist")
def exist(value: Value, values: Value) -> bool:
    """Whether the value occurs."""
    return in_list(value, *_instances(values)) > 0


@builtin("FindByPos", assumed="Out of range gives null, and a table gives a row.", reads_only=True)
def find_by_position(position: int, values: Value) -> Value:
    """The value at a position, from 1. A negative one counts from the end."""
    items: list[Value] = _instances(values)
    return items[position - (position > 0)] if 0 < abs(position) <= len(items) else None


@builtin("FindValue", reads_only=True)
def find_value(value: Value, keys: Value, values: Value) -> Value:
    """The entry of `values` at the position where `keys` has the value, or null."""
    return find_by_position(in_list(value, *_instances(keys)), values)


@builtin("ResolveOneOf", reads_only=True)
def resolve_one_of(values: Value) -> Value:
    """The first value that isn't null."""
    return next((item for item in _instances(values) if item is not None), None)
