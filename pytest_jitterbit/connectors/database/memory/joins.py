"""Finds the rows of FROM and WHERE."""

from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from .expressions import term_of, test_of
from .nodes import Call, Cast, Constant, Name, Node, Parameter, Query, Source
from .problems import UndecidedError, differing
from .scopes import Field, Plan, Scope, Term, fields_of
from .tables import Row, Rows, Table, lowered
from .terms import coerced
from .types import common

_TESTS = ("AND", "OR", "NOT", "IS NULL", "LIKE", "=", "<>", "<", "<=", ">", ">=")

Finder = Callable[[Rows, Row], list[int]]


class _Relation(NamedTuple):
    fields: list[Field]
    rows: Callable[[Row], Rows]


class _Step(NamedTuple):
    """One source, and how it joins those before it, which end at the cell `start`."""

    relation: _Relation
    join: str
    start: int
    find: Finder
    fits: Callable[[Row], bool | None]
    risks: list[Term]


def joined(
    sources: list[Source], where: Node | None, outer: Scope
) -> tuple[Scope, Callable[[Row], list[Row]]]:
    relations = [_relation(source, outer) for source in sources]
    names = [relation.fields[0].table for relation in relations]
    if len(set(names)) < len(names):
        raise UndecidedError("A table is in FROM twice under one name.")
    whole = outer.inner([field for relation in relations for field in relation.fields])
    keeps_all = any(source.join in ("RIGHT", "FULL") for source in sources)
    scopes = [outer.inner(fields) for fields in accumulate(relation.fields for relation in relations)]
    conditions = [(where, whole), *zip((source.on for source in sources), scopes, strict=True)]
    is_wanted, *fitting = (test_of(node, within) for node, within in conditions)
    steps = []
    for source, relation, scope, fits in zip(sources, relations, scopes, fitting, strict=True):
        start = scope.width - len(relation.fields)
        equal = list(_equalities(source.on, scope, start, scope.width))
        if source.join == "FULL" and not equal:
            raise differing("a FULL JOIN that isn't on equal columns")
        if not keeps_all and source.join != "LEFT":
            equal += _equalities(where, whole, start, scope.width)
        risks = [risk for node, within in conditions for risk in _risks(node, within, start, scope.width)]
        steps.append(_Step(relation, source.join, start, _finder(equal), fits, risks))

    def rows(around: Row) -> list[Row]:
        found = [around := around[: outer.width]]
        for step in steps:
            found = list(_extended(found, step, around))
        return list(filter(is_wanted, found))

    return whole, rows


def numbers_where(table: Table, where: Node | None, scope: Scope) -> Callable[[], list[int]]:
    """The rows that an UPDATE or a DELETE is about."""
    is_wanted, find = test_of(where, scope), _finder(list(_equalities(where, scope, 0, scope.width)))
    risks = list(_risks(where, scope, 0, scope.width))

    def numbers() -> list[int]:
        _rehearse(risks, table.rows, 0)
        return [number for number in find(table.rows, ()) if is_wanted(table.rows.by_number[number])]

    return numbers


def _relation(source: Source, outer: Scope) -> _Relation:
    if isinstance(source.table, Query):
        return _derived(outer.session.plan(source.table, outer), (source.alias,))
    name = (source.alias,) if source.alias else source.table
    if plan := outer.named.get(".".join(source.table).lower()):
        return _derived(plan, name)
    found = outer.session.catalog.find(source.table)
    if isinstance(found, Query):
        return _derived(outer.session.plan(found, Scope(outer.session, outer.dialect)), name)
    return _Relation(fields_of(found, name), lambda around: found.rows)


def _derived(plan: Plan, name: tuple[str, ...]) -> _Relation:
    fields = [Field(lowered(name), each.name, each.type.settled) for each in plan.fields]
    return _Relation(fields, lambda around: Rows([each.type for each in fields], plan.rows(around)))


def _extended(lefts: list[Row], step: _Step, around: Row) -> Iterator[Row]:
    rows, matched = step.relation.rows(around), set()
    _rehearse(step.risks, rows, step.start)
    for left in lefts:
        numbers = [number for number in step.find(rows, left) if step.fits(left + rows.by_number[number])]
        matched.update(numbers)
        yield from (left + rows.by_number[number] for number in numbers)
        if not numbers and step.join in ("LEFT", "FULL"):
            yield left + (None,) * len(step.relation.fields)
    if step.join in ("RIGHT", "FULL"):
        blank = around + (None,) * (step.start - len(around))
        yield from (blank + row for number, row in rows.by_number.items() if number not in matched)


def _risks(node: Node | None, scope: Scope, start: int, end: int) -> Iterator[Term]:
    """The calculations in a condition that need only one source's row."""
    if isinstance(node, Call) and node.name in _TESTS:
        for each in node.arguments:
            yield from _risks(each, scope, start, end)
    elif isinstance(node, Call | Cast):
        first_read = len(scope.reads)
        term = term_of(node, scope)
        if (reads := scope.reads[first_read:]) and all(start <= at < end for at in reads):
            yield term


def _rehearse(risks: list[Term], rows: Rows, start: int) -> None:
    """A server may work these out for any row, even one that another condition rules out."""
    for term in risks:
        for row in rows.by_number.values():
            term.of((None,) * start + row)


def _equalities(node: Node | None, scope: Scope, start: int, end: int) -> Iterator[tuple[int, Term]]:
    """Each column of one source that the condition needs to equal something known before that source."""
    if isinstance(node, Call) and node.name == "AND":
        for each in node.arguments:
            yield from _equalities(each, scope, start, end)
    elif isinstance(node, Call) and node.name == "=":
        for column, value in (node.arguments, node.arguments[::-1]):
            if not (isinstance(column, Name) and start <= (at := scope.resolve(column.path)[1]) < end):
                continue
            is_earlier = isinstance(value, Name) and scope.resolve(value.path)[1] < start
            if is_earlier or isinstance(value, Constant | Parameter):
                own, term = term_of(column, scope).type, term_of(value, scope)
                if (shared := common([own, term.type])).kind == own.kind and not shared.bits:
                    yield at - start, coerced(term, shared, scope.dialect)


def _finder(equalities: list[tuple[int, Term]]) -> Finder:
    """It narrows the search by an index. The whole condition is still to be tested."""
    positions = tuple(position for position, _ in equalities)

    def find(rows: Rows, left: Row) -> list[int]:
        values = [term.of(left) for _, term in equalities]
        return [] if None in values else rows.like(positions, values)

    return find
