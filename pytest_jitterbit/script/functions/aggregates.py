"""The instance functions, which take an array or a source path with `#`."""

from collections.abc import Callable, Hashable
from functools import reduce
from typing import Any

from ...errors import OperationError
from ..registry import Trait, builtin
from ..running.limits import check_nested_size
from ..running.operators import add, less
from ..running.summaries import SMALL, remembered, summary_of
from ..values import Value, csv_quote, join, to_number, to_string, type_name
from .general import in_list

_TEXTS = {str, type(None)}
_NUMBERS = {int, float, type(None)}


def _instances(values: Value) -> list[Any]:
    return values if isinstance(values, list) else [] if values is None else [values]


def _aggregated(aggregate: Callable[..., Value], values: Value, *details: Hashable) -> Value:
    return remembered(_innermost, _instances(values), aggregate, *details)


def _innermost(items: list[Any], aggregate: Callable[..., Value], *details: Hashable) -> Value:
    """An array of arrays is aggregated at its innermost level, so that nested calls climb the hierarchy."""
    if items and all(isinstance(item, list) for item in items):
        check_nested_size(items)
        return [_aggregated(aggregate, item, *details) for item in items]
    return aggregate(items, *details)


def _present(items: list[Any]) -> list[Any]:
    return [item for item in items if item is not None]


@builtin("Count", assumed="Empty text counts.", reads_only=True)
def count(values: Value) -> Value:
    """The number of values that aren't null."""
    return _aggregated(_count, values)


def _count(items: list[Any]) -> int:
    return len(items) - (items.count(None) if len(items) <= SMALL else summary_of(items).nulls)


@builtin("Sum", expects="float", assumed="Strings are joined, as `+` joins them.", reads_only=True)
def total(values: Value) -> Value:
    """The total of values of one type, skipping nulls. No values give 0."""
    return _aggregated(_total, values)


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


def _extreme(items: list[Any], beats: Callable[[Value, Value], Value]) -> Value:
    candidates: list[Value] = _present(items) or [None]
    return reduce(lambda old, new: new if beats(new, old) is True else old, candidates)


def _is_larger(new: Value, old: Value) -> Any:
    return less(old, new)


@builtin("Max", assumed="Nulls are skipped, and no values give null.")
def maximum(values: Value) -> Value:
    """The largest value."""
    return _aggregated(_extreme, values, _is_larger)


@builtin("Min", assumed="Nulls are skipped, and no values give null.")
def minimum(values: Value) -> Value:
    """The smallest value."""
    return _aggregated(_extreme, values, less)


@builtin("SumString", reads_only=True)
def sum_string(values: Value, delimiter: str = ";", omit_last: bool = False) -> Value:
    """The values as text, each followed by the delimiter."""
    return _aggregated(_joined, values, delimiter, omit_last)


def _joined(items: list[Any], delimiter: str, omit_last: bool) -> str:
    return join(delimiter, map(to_string, items if omit_last else [*items, ""]))


@builtin("SumCSV", assumed="A value with a double quote is quoted too.", reads_only=True)
def sum_csv(values: Value) -> Value:
    """The values as one CSV record."""
    return _aggregated(_csv_record, values)


def _csv_record(items: list[Any]) -> str:
    return join(",", map(_csv_field, items))


def _csv_field(value: Value) -> str:
    text = to_string(value)
    return csv_quote(text) if any(special in text for special in ',"\r\n') else text


@builtin("Exist", Trait.TESTS)
def exist(value: Value, values: Value) -> bool:
    """Whether the value occurs."""
    return _position(value, _instances(values)) > 0


def _position(value: Value, items: list[Any]) -> int:
    """`InList`, through an index where equality is that of texts or of numbers throughout."""
    if len(items) > SMALL and type(value) in (str, int, float) and value == value:
        summary = summary_of(items)
        if type(value) is str and summary.types <= _TEXTS:
            return summary.position(value, str)
        if summary.types <= (_NUMBERS if type(value) is str else _NUMBERS | _TEXTS):
            return summary.position(value, to_number)
    return in_list(value, *items)


@builtin("FindByPos", assumed="Out of range gives null, and a table gives a row.", reads_only=True)
def find_by_position(position: int, values: Value) -> Value:
    """The value at a position, from 1. A negative one counts from the end."""
    items: list[Value] = _instances(values)
    return items[position - (position > 0)] if 0 < abs(position) <= len(items) else None


@builtin("FindValue", reads_only=True)
def find_value(value: Value, keys: Value, values: Value) -> Value:
    """The entry of `values` at the position where `keys` has the value, or null."""
    return find_by_position(_position(value, _instances(keys)), values)


@builtin("ResolveOneOf", reads_only=True)
def resolve_one_of(values: Value) -> Value:
    """The first value that isn't null."""
    return next((item for item in _instances(values) if item is not None), None)
