"""Turns an expression into a term, and checks its names and types on the way."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, reduce
from inspect import Signature, signature
from operator import itemgetter
from typing import Any, TypeVar

from .dialects import SQL_SERVER
from .functions import FUNCTIONS, calculation, cast, condition
from .nodes import Call, Cast, Constant, Name, Node, Parameter, Subquery
from .problems import UndecidedError, differing
from .scopes import Plan, Scope, Term
from .tables import Row, cells, lowered
from .terms import applied, comparable, constant, expecting
from .types import BOOLEAN, DECIMAL, INTEGER, LITERAL, Type, common

_T = TypeVar("_T")

_AGGREGATES = ("COUNT", "SUM", "AVG", "MIN", "MAX")


def term_of(node: Node, scope: Scope) -> Term:
    term = _term_of(node, scope)
    if scope.dialect.empty_is_null and term.type.kind in ("text", "untyped"):
        return applied(lambda value: None if value == "" else value, term.type, term)
    return term


def test_of(node: Node | None, scope: Scope) -> Callable[[Row], bool | None]:
    return condition(term_of(node, scope), scope.dialect) if node else lambda row: True


def _term_of(node: Node, scope: Scope) -> Term:
    if scope.groups and any(are_same(node, group, scope) for group in scope.groups):
        return term_of(node, replace(scope, groups=None))
    match node:
        case Constant():
            return constant(node.value, node.type)
        case Parameter():
            return Term(lambda row: scope.session.parameters[node.number], LITERAL)
        case Name():
            return column_at(*scope.resolve(node.path))
        case Cast():
            return cast(scope, term_of(node.operand, scope), node.type)
        case Subquery():
            return _subquery(node, scope)
    if node.name in _AGGREGATES:
        return _aggregate(node, scope)
    if node.name not in FUNCTIONS or node.distinct:
        raise UndecidedError(f"The function {node.name} isn't simulated.")
    terms = [term_of(each, scope) for each in node.arguments]
    try:
        _signature(node.name).bind(scope, *terms)
    except TypeError:
        raise UndecidedError(f"{node.name} isn't simulated with {len(terms)} arguments.") from None
    try:
        term = FUNCTIONS[node.name](scope, *terms)
    except UndecidedError as error:
        columns = " and ".join(".".join(each.path) for each in node.arguments if isinstance(each, Name))
        raise UndecidedError(f"At {columns}: {error}" if columns else error) from None
    return constant(term.of(()), term.type) if terms and all(each.is_constant for each in terms) else term


@cache
def _signature(name: str) -> Signature:
    return signature(FUNCTIONS[name])


def column_at(scope: Scope, position: int) -> Term:
    field = scope.fields[position - scope.start]
    if scope.groups is not None:
        grouped = [scope.resolve(each.path)[1] for each in scope.groups if isinstance(each, Name)]
        if position not in grouped:
            raise UndecidedError(f"{field.name!r} is neither in GROUP BY nor in an aggregate.")
    scope.reads.append(position)
    return Term(itemgetter(position), field.type)


def are_same(one: Node, other: Node, scope: Scope) -> bool:
    if isinstance(one, Name) and isinstance(other, Name):
        has_same_name = lowered(one.path)[-1] == lowered(other.path)[-1]
        return has_same_name and scope.resolve(one.path)[1] == scope.resolve(other.path)[1]
    if isinstance(one, Call) and isinstance(other, Call) and len(one.arguments) == len(other.arguments):
        pairs = zip(one.arguments, other.arguments, strict=True)
        return (one.name, one.distinct) == (other.name, other.distinct) and all(
            are_same(*p, scope) for p in pairs
        )
    return one == other


def has_aggregate(node: Node | None) -> bool:
    if isinstance(node, Call):
        return node.name in _AGGREGATES or any(map(has_aggregate, node.arguments))
    return isinstance(node, Cast | Subquery) and has_aggregate(node.operand)


def _aggregate(call: Call, scope: Scope) -> Term:
    dialect, first_read = scope.dialect, len(scope.reads)
    if scope.groups is None or len(call.arguments) != 1:
        raise UndecidedError(f"{call.name} takes one argument, and belongs in a select list or in HAVING.")
    term = term_of(call.arguments[0], replace(scope, groups=None))
    if max(scope.reads[first_read:], default=scope.start) < scope.start:
        raise UndecidedError(f"{call.name} of an outer query's column isn't simulated.")
    if call.name in ("SUM", "AVG"):
        term = expecting(term, DECIMAL._replace(guessed=term.type.guessed), dialect)
    term = term._replace(type=term.type.settled)
    summary, result = _summary(call.name, term.type, scope)
    identity, members = dialect.identity(term.type), scope.width - 1

    def of(row: Row) -> Any:
        values = [value for each in row[members] if (value := term.of(each)) is not None]
        if call.distinct:
            values = list({identity(value): value for value in values}.values())
        return summary(values) if values or call.name == "COUNT" else None

    scope.aggregates.append(aggregate := Term(of, result))
    return aggregate


def _summary(name: str, of: Type, scope: Scope) -> tuple[Callable[[list[Any]], Any], Type]:
    dialect = scope.dialect
    if name == "COUNT":
        return len, INTEGER
    if name in ("MIN", "MAX"):
        if of.kind in ("boolean", "binary"):
            raise differing(f"{name} of {of.kind} values")
        return lambda values: (min if name == "MIN" else max)(values, key=dialect.order(of)), of
    add, total = calculation("+", common([of, INTEGER]), of, dialect)
    if name == "SUM":
        return lambda values: reduce(add, values), total
    # Only SQL Server's average of whole numbers is whole.
    divide, result = calculation("/", total, DECIMAL, dialect._replace(divides_wholes=dialect is SQL_SERVER))
    return lambda values: divide(reduce(add, values), len(values)), result


def _subquery(node: Subquery, scope: Scope) -> Term:
    first_read = len(scope.reads)
    plan = scope.session.plan(node.query, scope)
    outer = tuple({at for at in scope.reads[first_read:] if at < scope.width})
    if node.use == "exists":
        return Term(_remembered(plan, outer, bool), BOOLEAN)
    if len(plan.fields) != 1:
        raise UndecidedError("A subquery that stands for a value must have one column.")
    column = Term(itemgetter(0), plan.fields[0].type.settled)
    if node.operand is None:
        return Term(_remembered(plan, outer, _only_value), column.type)
    left, right = comparable(term_of(node.operand, scope), column, scope.dialect)
    left, right = (applied(scope.dialect.identity(left.type), left.type, term) for term in (left, right))
    members = _remembered(plan, outer, lambda rows: set(map(right.of, rows)))

    def contains(row: Row) -> bool | None:
        value, found = left.of(row), members(row)
        if found and (value is None or (value not in found and None in found)):
            return None
        return value in found

    return Term(contains, BOOLEAN)


def _remembered(plan: Plan, outer: tuple[int, ...], use: Callable[[list[Row]], _T]) -> Callable[[Row], _T]:
    """A subquery runs once for each combination of the outer cells that it reads."""
    answers: dict[Row, _T] = {}

    def answer(row: Row) -> _T:
        if (key := cells(row, outer)) not in answers:
            answers[key] = use(plan.rows(row))
        return answers[key]

    return answer


def _only_value(rows: list[Row]) -> Any:
    if len(rows) > 1:
        raise UndecidedError(
            "A subquery gives several rows for one value, which a server refuses if it needs it."
        )
    return rows[0][0] if rows else None
