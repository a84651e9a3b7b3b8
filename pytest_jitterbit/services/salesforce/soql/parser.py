"""Reads a query. Every token is either understood or refused."""

from collections.abc import Callable
from functools import lru_cache
from itertools import count
from typing import NamedTuple, TypeVar

from ....formats.cursor import TokenCursor
from ....formats.sql import Token
from ..naming import child_objects
from .nodes import Comparison, Condition, Grouping, Junction, Literal, Negation, Ordering, Path, Query, Term
from .problems import malformed, unsupported
from .rules import AGGREGATES, Use, check_grouping, check_relationships, check_subqueries
from .tokens import read_literal, read_pattern, tokenize

_Item = TypeVar("_Item")

_MAX_LENGTH = 100_000
_MAX_OFFSET = 2_000
_MAX_PARENTS = 5
# Our own limit, which keeps the parser within Python's stack.
_MAX_NESTING = 50

_OPERATORS = {"=", "!=", "<>", "<", "<=", ">", ">="}
_RESERVED = {
    *("AND", "ASC", "DESC", "EXCLUDES", "FIRST", "FROM", "HAVING", "IN", "INCLUDES", "LAST", "LIKE"),
    *("LIMIT", "NOT", "NULL", "NULLS", "OR", "SELECT", "WHERE", "WITH"),
}
# What may follow an object's name, and so isn't an alias.
_CLAUSES = {"ORDER", "OFFSET", "GROUP", "FOR", "USING", "UPDATE", "ALL"}
_UNSUPPORTED = {
    "ALL": "ALL ROWS",
    "EXCLUDES": "EXCLUDES",
    "FOR": "FOR UPDATE, FOR VIEW and FOR REFERENCE",
    "INCLUDES": "INCLUDES",
    "UPDATE": "UPDATE TRACKING and UPDATE VIEWSTAT",
    "USING": "USING SCOPE",
    "WITH": "WITH",
}
_DATE_FUNCTIONS = {
    *("CALENDAR_MONTH", "CALENDAR_QUARTER", "CALENDAR_YEAR", "DAY_IN_MONTH", "DAY_IN_WEEK", "DAY_IN_YEAR"),
    *("DAY_ONLY", "HOUR_IN_DAY", "WEEK_IN_MONTH", "WEEK_IN_YEAR"),
}
_OTHER_FUNCTIONS = {
    *("CONVERTCURRENCY", "CONVERTTIMEZONE", "CUBE", "DISTANCE", "FIELDS", "FISCAL_MONTH", "FISCAL_QUARTER"),
    *("FISCAL_YEAR", "FORMAT", "GROUPING", "ROLLUP", "TOLABEL"),
}


@lru_cache(maxsize=256)
def parse_query(soql: str) -> Query:
    """Raises `ScriptError` for malformed SOQL, and `UnsupportedError` for what isn't simulated."""
    if len(soql) > _MAX_LENGTH:
        raise malformed(f"it is longer than {_MAX_LENGTH:,} characters", soql, _MAX_LENGTH)
    return _Parser(soql).parse()


class _Written(NamedTuple):
    """A term as it stands in the text. In SELECT it comes before the names that may stand before a field."""

    function: str
    field: Token
    start: int
    alias: Token | None = None


class _Parser(TokenCursor):
    """Recursive descent over one query's tokens."""

    def __init__(self, soql: str) -> None:
        super().__init__(tokenize(soql), len(soql))
        self._soql = soql
        self._depth = 0
        # While HAVING or ORDER BY of a query that groups is read, the terms so far.
        self._uses: list[Use] | None = None

    def parse(self) -> Query:
        query = self._query()
        if self.next.kind != "end":
            raise self.unexpected("the end of the query")
        return query

    def _query(self, *, is_child: bool = False) -> Query:
        self.expect("SELECT")
        is_outermost = not self._depth
        items = self._select_list()
        self.expect("FROM")
        object, aliases = self._source(is_child)
        written = [item for item in items if isinstance(item, _Written)]
        children = tuple(item for item in items if isinstance(item, Query))
        where = self._condition(aliases) if self.take("WHERE") else None
        if not items and self.next.key in ("ORDER", "GROUP"):
            raise malformed(f"COUNT() has no {self.next.key} BY", self._soql, self.next.start)
        grouping = None
        if self.next.key == "GROUP" or any(each.function for each in written):
            if children or not is_outermost:
                raise malformed("only the outermost query, with no child query, can aggregate", self._soql, 0)
            grouping, order = self._grouping(written, aliases)
            fields = self._column_names(written)
        else:
            fields, order = self._fields(written, aliases), self._order(aliases)
        limit = self._whole_number(2**31 - 1) if self.take("LIMIT") else None
        offset = self._whole_number(_MAX_OFFSET) if self.take("OFFSET") else 0
        query = Query(self._soql, object, fields, children, where, order, limit, offset, grouping)
        check_subqueries(query, is_child=is_child)
        check_relationships(query)
        return query

    def _grouping(self, written: list[_Written], aliases: set[str]) -> tuple[Grouping, tuple[Ordering, ...]]:
        keys = self.listed(lambda: self._use(self._term(), aliases)) if self.take("GROUP BY") else []
        selected = [self._use(each, aliases) for each in written]
        uses = self._uses = [*selected]
        having = self._condition(aliases) if keys and self.take("HAVING") else None
        order = self._order(aliases)
        self._uses = None
        check_grouping(self._soql, keys, uses)
        if not keys and self.next.key == "LIMIT":
            raise malformed("an aggregate has a LIMIT only with GROUP BY", self._soql, self.next.start)
        terms = [tuple(use.term for use in each) for each in (selected, keys, (*keys, *uses))]
        return Grouping(terms[0], terms[1], terms[2], having), order

    def _column_names(self, written: list[_Written]) -> tuple[Path, ...]:
        """A function with no alias is numbered, and a parent's field loses the path to it."""
        names: dict[str, str] = {}
        numbers = count()
        for function, field, start, alias in written:
            implied = f"expr{next(numbers)}" if function and not alias else field.text.rpartition(".")[2]
            name = alias.text if alias else implied
            if name.lower() in names:
                raise malformed(f"{name} is selected twice, so one needs an alias", self._soql, start)
            names[name.lower()] = name
        return tuple((name,) for name in names.values())

    def _term(self) -> _Written:
        first = self.next
        if first.key not in (*AGGREGATES, *_DATE_FUNCTIONS) or self.peek(1).key != "(":
            return _Written("", self._name("a field"), first.start)
        self.advance()
        return _Written(first.key, self.enclosed(lambda: self._name("a field")), first.start)

    def _use(self, written: _Written, aliases: set[str]) -> Use:
        return Use(Term(written.function, self._path(written.field, aliases)), written.start)

    def _field(self, aliases: set[str]) -> Path:
        """What a condition or an ordering is about: a field of the records, or a term of the groups."""
        if self._uses is None:
            return self._path(self._name("a field"), aliases)
        self._uses.append(use := self._use(self._term(), aliases))
        return (use.term.key,)

    def _select_list(self) -> list[_Written | Query]:
        if not self._depth and self.take("COUNT ( )"):
            return []
        return self.listed(self._select_item)

    def _select_item(self) -> _Written | Query:
        if self.next.key == "TYPEOF":
            raise self._unsupported("TYPEOF")
        if self.next.key == "(":
            return self.enclosed(lambda: self._query(is_child=True))
        term = self._term()
        # Only a query that groups has aliases, so anywhere else a second name is a missing comma.
        groups = term.function or (self._at_name and any(each.key == "GROUP" for each in self.tokens))
        return term._replace(alias=self.advance()) if groups and self._at_name else term

    def _source(self, is_child: bool) -> tuple[str, set[str]]:
        """The object or relationship, and the names in lower case that may stand before its fields."""
        token = self._name("an object")
        if token.text.count(".") > is_child:
            raise malformed(f"{token.text} isn't the name of an object", self._soql, token.start)
        object = token.text.rpartition(".")[2]
        aliases = [object, *(child_objects(object) if is_child else ())]
        if self.take("AS") or (self._at_name and self.next.key not in _CLAUSES):
            aliases.append(self._name("an alias").text)
        if self.next.key == ",":
            raise self._unsupported("more than one name after FROM")
        return object, {alias.lower() for alias in aliases}

    def _fields(self, written: list[_Written], aliases: set[str]) -> tuple[Path, ...]:
        fields: dict[str, Path] = {}
        for _, token, _, alias in written:
            if alias:
                raise malformed("a field has an alias only with GROUP BY", self._soql, alias.start)
            path = self._path(token, aliases)
            if fields.setdefault(".".join(path).lower(), path) is not path:
                raise malformed(f"{token.text} is selected twice", self._soql, token.start)
        return tuple(fields.values())

    def _path(self, token: Token, aliases: set[str]) -> Path:
        names = token.text.split(".")
        if len(names) > 1 and names[0].lower() in aliases:
            del names[0]
        if len(names) > _MAX_PARENTS + 1:
            raise malformed(f"a field can be {_MAX_PARENTS} parents away at most", self._soql, token.start)
        return tuple(names)

    def _condition(self, aliases: set[str]) -> Condition:
        parts = [self._operand(aliases)]
        operator = self.next.key
        while self.next.key in ("AND", "OR"):
            if self.next.key != operator:
                raise malformed("AND and OR can be mixed only with parentheses", self._soql, self.next.start)
            self.advance()
            parts.append(self._operand(aliases))
        return Junction(operator, tuple(parts)) if len(parts) > 1 else parts[0]

    def _operand(self, aliases: set[str]) -> Condition:
        negated = self.take("NOT")
        if self.next.key == "(":
            operand = self.enclosed(lambda: self._condition(aliases))
        else:
            operand = self._comparison(aliases)
        return Negation(operand) if negated else operand

    def _comparison(self, aliases: set[str]) -> Comparison:
        start = self.next.start
        field = self._field(aliases)
        literals: tuple[Literal, ...] = ()
        subquery = None
        if operator := self.take("IN", "NOT IN"):
            if (self.next.key, self.peek(1).key) == ("(", "SELECT") and self._uses is None:
                subquery = self.enclosed(self._subquery)
            else:
                literals = tuple(self.enclosed(lambda: self.listed(self._literal)))
        elif operator := self.take("LIKE"):
            if self.next.kind != "text":
                raise self.unexpected("a pattern in single quotes")
            literals = (read_pattern(self.advance(), self._soql),)
        elif operator := self.take(*_OPERATORS).replace("<>", "!="):
            literals = (self._literal(),)
        else:
            raise self.unexpected("an operator, such as =, LIKE or IN")
        return Comparison(field, operator, literals, subquery, start, self.peek(-1).end)

    def _subquery(self) -> Query:
        start = self.next.start
        query = self._query()
        if query.children or len(query.fields) != 1 or len(query.fields[0]) != 1:
            raise malformed("a subquery after IN selects one field of its own object", self._soql, start)
        if query.order or query.limit is not None or query.offset:
            raise malformed("a subquery after IN has no ORDER BY, LIMIT or OFFSET", self._soql, start)
        if any(each.subquery for each in query.comparisons()):
            raise malformed("a subquery after IN has no subquery of its own", self._soql, start)
        return query

    def _literal(self) -> Literal:
        literal = read_literal(self.next, self._soql)
        if literal is None:
            raise self.unexpected(
                "a value, such as 'text', 5, true, null, TODAY, 2025-01-31 or 2025-01-31T09:30:00Z"
            )
        self.advance()
        return literal

    def _order(self, aliases: set[str]) -> tuple[Ordering, ...]:
        return tuple(self.listed(lambda: self._ordering(aliases))) if self.take("ORDER BY") else ()

    def _ordering(self, aliases: set[str]) -> Ordering:
        field = self._field(aliases)
        direction, nulls = self.take("ASC", "DESC"), self.take("NULLS FIRST", "NULLS LAST")
        return Ordering(field, direction == "DESC", nulls == "NULLS LAST")

    def _whole_number(self, most: int) -> int:
        text = self.next.text
        if not (text.isascii() and text.isdigit() and len(text) <= 10 and int(text) <= most):
            raise self.unexpected(f"a whole number up to {most:,}")
        return int(self.advance().text)

    def _name(self, what: str) -> Token:
        if not self._at_name:
            raise self.unexpected(what)
        if self.peek(1).key == "(":
            if (word := self.next.key) in AGGREGATES:
                raise malformed(f"{word} can't be used here", self._soql, self.next.start)
            if word in _DATE_FUNCTIONS or word in _OTHER_FUNCTIONS:
                raise self._unsupported(f"{self.next.text}(...)")
        return self.advance()

    def enclosed(self, read: Callable[[], _Item]) -> _Item:
        if self._depth == _MAX_NESTING:
            raise self._unsupported(f"more than {_MAX_NESTING} levels of parentheses")
        self._depth += 1
        item = super().enclosed(read)
        self._depth -= 1
        return item

    @property
    def _at_name(self) -> bool:
        token = self.next
        return token.kind == "name" and token.key not in _RESERVED and ":" not in token.key

    def unexpected(self, wanted: str) -> Exception:
        token = self.next
        if token.key in _UNSUPPORTED:
            return self._unsupported(_UNSUPPORTED[token.key])
        found = "the end" if token.kind == "end" else repr(token.text[:60])
        return malformed(f"expected {wanted}, but found {found}", self._soql, token.start)

    def _unsupported(self, what: str) -> Exception:
        return unsupported(what, self._soql, self.next.start)
