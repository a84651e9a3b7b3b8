"""A parsed query. Names are spelled as they were written, less any alias before them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple, TypeAlias

from .periods import Period

# Relationships, and then a field: ("Account", "Owner", "Name").
Path: TypeAlias = tuple[str, ...]
# Names, each with those below it. A field has none.
Tree: TypeAlias = dict[str, "Tree"]


class LikePattern(NamedTuple):
    """The runs of characters between a pattern's `%` signs. In a run, `None` stands for `_`."""

    runs: tuple[tuple[str | None, ...], ...]

    def compile(self) -> re.Pattern[str]:
        first, *others = ("".join(re.escape(each) if each else "." for each in run) for run in self.runs)
        # Taking each run at its first place, and never going back, keeps many wildcards cheap.
        middle = "".join(f"(?>.*?{run})" for run in others[:-1])
        return re.compile(first + middle + (f".*{others[-1]}" if others else ""), re.DOTALL | re.IGNORECASE)


class Literal(NamedTuple):
    """A value in a filter. It was written as `soql[start:end]`, with its quotes."""

    value: str | bool | Decimal | date | Period | LikePattern | None
    start: int
    end: int


class Comparison(NamedTuple):
    """A test of one field, written as `soql[start:end]`.

    `operator` is =, !=, <, <=, >, >=, LIKE, IN or NOT IN. The last two have a list or else a subquery.
    """

    field: Path
    operator: str
    literals: tuple[Literal, ...]
    subquery: "Query | None"
    start: int
    end: int


class Junction(NamedTuple):
    """Conditions joined by AND, or by OR."""

    operator: str
    parts: tuple["Condition", ...]


class Negation(NamedTuple):
    """NOT, and its condition."""

    part: "Condition"


Condition: TypeAlias = Comparison | Junction | Negation


class Ordering(NamedTuple):
    """One item of ORDER BY."""

    field: Path
    descending: bool
    nulls_last: bool


class Term(NamedTuple):
    """A field, or a function of one such as SUM(Amount), in a query that groups."""

    function: str
    field: Path

    @property
    def key(self) -> str:
        """Its name as a field of the groups, by which HAVING and ORDER BY refer to it."""
        path = ".".join(self.field)
        return (f"{self.function}({path})" if self.function else path).lower()


class Grouping(NamedTuple):
    """`keys` are those of GROUP BY, and `terms` all that the query uses outside WHERE."""

    selected: tuple[Term, ...]
    keys: tuple[Term, ...]
    terms: tuple[Term, ...]
    having: Condition | None


@dataclass(frozen=True)
class Query:
    """One SELECT. In a child query, `object` is the relationship. `soql` is the outermost query's text.

    With `grouping`, `fields` are the names under which its selected terms arrive.
    """

    soql: str
    object: str
    fields: tuple[Path, ...]
    children: tuple["Query", ...]
    where: Condition | None
    order: tuple[Ordering, ...]
    limit: int | None
    offset: int
    grouping: Grouping | None = None

    @property
    def is_count(self) -> bool:
        return not self.fields and not self.children

    def selects(self, path: Sequence[str]) -> bool:
        """Whether anything arrives at a path such as ["Account", "Name"] or ["Contacts", "Email"]."""
        selection = self.selection
        for name in path:
            if name.lower() not in selection:
                return False
            if not (selection := selection[name.lower()]):
                break  # The parts of a compound field, such as an address, come with it.
        return True

    def comparisons(self) -> Iterator[Comparison]:
        """Those of this query's own filter, in order. Child queries and subqueries have theirs."""
        pending = [self.where] if self.where else []
        while pending:
            match pending.pop():
                case Junction(_, parts):
                    pending += reversed(parts)
                case Negation(part):
                    pending.append(part)
                case comparison:
                    yield comparison

    @cached_property
    def selection(self) -> Tree:
        """Its names are in lower case."""
        fields = tree_of(map(str.lower, path) for path in self.fields)
        return fields | {child.object.lower(): child.selection for child in self.children}


def tree_of(paths: Iterable[Iterable[str]]) -> Tree:
    tree: Tree = {}
    for path in paths:
        level = tree
        for name in path:
            level = level.setdefault(name, {})
    return tree
