"""Turns a query into a plan."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from ....formats.grouping import by_key
from .dialects import Dialect
from .expressions import are_same, has_aggregate, term_of, test_of
from .joins import joined
from .nodes import Call, Cast, Constant, Name, Node, Ordering, Query, Select
from .problems import UndecidedError, differing
from .scopes import Field, Plan, Scope, Term
from .tables import Row
from .terms import unified
from .types import Type


def plan_of(query: Query, outer: Scope) -> Plan:
    for name, each in query.named.items():
        plan = plan_of(each, Scope(outer.session, outer.dialect, named=outer.named))
        outer = replace(outer, named={**outer.named, name: plan})
    if query.others:
        plan = _select(query.first, [], outer)[0]
        for operator, select in query.others:
            plan = _combined(operator, plan, _select(select, [], outer)[0], outer.dialect)
        if None in (found := [_output_position(each.key, plan.fields) for each in query.order]):
            raise UndecidedError(
                "After UNION, ORDER BY takes only the names or numbers of the result's columns."
            )
        width, positions = len(plan.fields), [at for at in found if at is not None]
    else:
        plan, width, positions = _select(query.first, query.order, outer)
    keys = [
        _sort_key(at, plan.fields[at].type, each, outer.dialect)
        for at, each in zip(positions, query.order, strict=True)
    ]

    def rows(around: Row) -> list[Row]:
        found = plan.rows(around)
        for key, ordering in zip(keys[::-1], query.order[::-1], strict=True):
            found.sort(key=key, reverse=ordering.descending)
        return [row[:width] for row in found[query.offset :][: query.limit]]

    return Plan(plan.fields[:width], rows)


def _select(select: Select, order: list[Ordering], outer: Scope) -> tuple[Plan, int, list[int]]:
    """Also the number of its own columns, and those to sort by. Any that only ORDER BY needs come last."""
    scope, found = joined(select.sources, select.where, outer)
    nodes = [*(node for node, _ in select.items), *(each.key for each in order)]
    if select.groups or select.having or any(map(has_aggregate, nodes)):
        found = _grouped(found, select.groups, scope)
        scope = replace(scope, groups=select.groups)
    columns = [column for node, alias in select.items for column in _columns(node, alias, scope)]
    fields, terms = (
        [Field((), name, term.type, term if term.is_constant else None) for _, name, term in columns],
        [term for *_, term in columns],
    )
    width, positions = len(columns), []
    for ordering in order:
        same = (at for at, (node, *_) in enumerate(columns) if are_same(node, ordering.key, scope))
        if (at := _output_position(ordering.key, fields[:width])) is None and (
            at := next(same, None)
        ) is None:
            if select.distinct:
                raise UndecidedError("With DISTINCT, ORDER BY takes only what is selected.")
            at = len(terms)
            terms.append(term_of(ordering.key, scope))
            fields.append(Field((), "", terms[-1].type))
        positions.append(at)
    if select.distinct:
        fields = [each._replace(type=each.type.settled) for each in fields]
    is_wanted, identity = (
        test_of(select.having, scope),
        _identity([each.type for each in fields], scope.dialect),
    )

    def rows(around: Row) -> list[Row]:
        made = [tuple([term.of(row) for term in terms]) for row in found(around) if is_wanted(row)]
        return _distinct(made, identity) if select.distinct else made

    return Plan(fields, rows), width, positions


def _columns(node: Node, alias: str, scope: Scope) -> list[tuple[Node, str, Term]]:
    if not (isinstance(node, Name) and node.path[-1] == "*"):
        return [(node, alias or _name_of(node), term_of(node, scope))]
    if alias or not (positions := scope.matching(node.path)):
        raise UndecidedError(f"{'.'.join(node.path)} stands for no columns here.")
    fields = [scope.fields[at - scope.start] for at in positions]
    names = [Name((*each.table, each.name)) for each in fields]
    return [(name, name.path[-1], term_of(name, scope)) for name in names]


def _name_of(node: Node) -> str:
    """Servers name other columns as they like. These are PostgreSQL's names."""
    if isinstance(node, Cast):
        return _name_of(node.operand)
    if isinstance(node, Name):
        return node.path[-1]
    return node.name.lower() if isinstance(node, Call) and node.name[0].isalpha() else "?column?"


def _output_position(key: Node, fields: list[Field]) -> int | None:
    if isinstance(key, Constant):
        if type(key.value) is not int or not 0 < key.value <= len(fields):
            raise UndecidedError(f"The result has no column {key.value!r} to sort by.")
        return key.value - 1
    if (
        isinstance(key, Call)
        and all(isinstance(each, Constant) for each in key.arguments)
        and not has_aggregate(key)
    ):
        raise differing("sorting by a constant")
    if not (isinstance(key, Name) and len(key.path) == 1):
        return None
    if len(found := [at for at, each in enumerate(fields) if each.name.lower() == key.path[0].lower()]) > 1:
        raise UndecidedError(f"More than one column is named {key.path[0]!r}.")
    return found[0] if found else None


def _sort_key(position: int, of: Type, ordering: Ordering, dialect: Dialect) -> Callable[[Row], Any]:
    order = dialect.order(of.settled)
    is_low = (
        dialect.nulls_are_low if ordering.nulls_first is None else ordering.nulls_first != ordering.descending
    )
    return lambda row: (-1 if is_low else 1,) if row[position] is None else (0, order(row[position]))


def _identity(types: Sequence[Type], dialect: Dialect) -> Callable[[Iterable[Any]], Row]:
    keys = [dialect.identity(each) for each in types]
    return lambda row: tuple([None if v is None else key(v) for key, v in zip(keys, row, strict=True)])


def _distinct(rows: Iterable[Row], identity: Callable[[Row], Row]) -> list[Row]:
    firsts: dict[Row, Row] = {}
    for row in rows:
        firsts.setdefault(identity(row), row)
    return list(firsts.values())


def _grouped(
    found: Callable[[Row], list[Row]], nodes: list[Node], scope: Scope
) -> Callable[[Row], list[Row]]:
    terms = [term_of(node, scope) for node in nodes]
    if any(term.is_constant for term in terms):
        raise differing("GROUP BY a constant or a column's number")
    identity = _identity([term.type for term in terms], scope.dialect)

    def rows(around: Row) -> list[Row]:
        groups = by_key((identity(term.of(row) for term in terms), row) for row in found(around))
        if not (groups or nodes):
            return [(*around[: scope.start], *[None] * len(scope.fields), [])]
        made = [(*members[0], members) for members in groups.values()]
        # A server works out every aggregate, and meets its faults, before HAVING drops any group.
        for row, aggregate in product(made, scope.aggregates):
            aggregate.of(row)
        return made

    return rows


def _combined(operator: str, left: Plan, right: Plan, dialect: Dialect) -> Plan:
    if len(left.fields) != len(right.fields):
        raise UndecidedError(f"The two sides of {operator} have different numbers of columns.")
    pairs = [
        unified([side.fields[at].at(at) for side in (left, right)], dialect) for at in range(len(left.fields))
    ]
    fields = [Field((), field.name, pair[0].type) for field, pair in zip(left.fields, pairs, strict=True)]
    identity = _identity([each.type for each in fields], dialect)

    def rows(around: Row) -> list[Row]:
        ours, theirs = (
            [tuple([pair[side].of(row) for pair in pairs]) for row in plan.rows(around)]
            for side, plan in enumerate((left, right))
        )
        if operator.startswith("UNION"):
            return _distinct(ours + theirs, identity) if operator == "UNION" else ours + theirs
        others = set(map(identity, theirs))
        return _distinct(
            (row for row in ours if (identity(row) in others) == (operator == "INTERSECT")), identity
        )

    return Plan(fields, rows)
