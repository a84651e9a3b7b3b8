"""What SOQL forbids in a query that is well formed."""

from collections.abc import Sequence
from typing import NamedTuple

from ..naming import relationship_of
from .nodes import Condition, Junction, Path, Query, Term
from .problems import malformed, refused

AGGREGATES = {"AVG", "COUNT", "COUNT_DISTINCT", "MAX", "MIN", "SUM"}

_MAX_SUBQUERIES = 2
_MAX_CHILDREN = 20
_MAX_RELATIONSHIPS = 55
_NEVER_IN_SUBQUERIES = {"activityhistory", "attachment", "event", "note", "openactivity", "task"}


class Use(NamedTuple):
    """A term, and where it is written."""

    term: Term
    start: int


def check_subqueries(query: Query, *, is_child: bool) -> None:
    """SOQL allows far less after IN than SQL does."""
    joins = [(each, each.subquery) for each in query.comparisons() if each.subquery]
    for number, (comparison, subquery) in enumerate(joins, 1):
        if comparison not in _required(query.where):
            problem = "can't be under OR or NOT"
        elif is_child:
            problem = "can't be in a child query"
        elif not (_holds_ids(comparison.field) and _holds_ids(subquery.fields[0])):
            problem = "compares ids, each in a field of its own object"
        elif subquery.object.lower() == query.object.lower():
            problem = "must be of another object"
        elif subquery.object.lower() in _NEVER_IN_SUBQUERIES:
            problem = f"can't be of {subquery.object}"
        elif number > _MAX_SUBQUERIES:
            problem = f"may occur {_MAX_SUBQUERIES} times at most"
        else:
            continue
        raise malformed(f"a subquery after IN {problem}", query.soql, comparison.start)


def _required(condition: Condition | None) -> list[Condition | None]:
    if isinstance(condition, Junction) and condition.operator == "AND":
        return [each for part in condition.parts for each in _required(part)]
    return [condition]


def _holds_ids(field: Path) -> bool:
    return len(field) == 1 and (field[0].lower() == "id" or relationship_of(field[0]) is not None)


def check_relationships(query: Query) -> None:
    if len(query.children) > _MAX_CHILDREN:
        raise refused(f"it has {_MAX_CHILDREN} child queries at most", query.soql, "SELECT")
    paths = [*query.fields, *(each.field for each in query.comparisons())]
    paths += [each.field for each in query.order]
    parents = {".".join(path[:end]).lower() for path in paths for end in range(1, len(path))}
    if len(parents) > _MAX_RELATIONSHIPS:
        raise malformed(f"it names {_MAX_RELATIONSHIPS} parents at most", query.soql, 0)
    if query.limit != 1 and any(child.offset for child in query.children):
        raise refused("a child query has an OFFSET only if its parent has LIMIT 1", query.soql, "OFFSET")


def check_grouping(soql: str, keys: Sequence[Use], others: Sequence[Use]) -> None:
    """`keys` are in GROUP BY, and `others` in SELECT, HAVING and ORDER BY."""
    grouped = {term.key for term, _ in keys}
    for term, start in keys:
        if term.function in AGGREGATES:
            raise malformed(f"GROUP BY can't use {term.function}", soql, start)
    for term, start in others:
        name = ".".join(term.field)
        if term.function not in AGGREGATES and grouped.isdisjoint((term.key, name.lower())):
            raise malformed(f"{name} must be in GROUP BY or in an aggregate function", soql, start)
