"""Reads a query. Every token is either understood or refused."""

from collections.abc import Callable
from functools import lru_cache
from typing import NoReturn, TypeVar

from ..naming import child_objects, relationship_of
from .nodes import Comparison, Condition, Junction, Literal, Negation, Ordering, Path, Query
from .problems import malformed, unsupported
from .tokens import Token, read_literal, read_pattern, tokenize

_Item = TypeVar("_Item")

_MAX_LENGTH = 100_000
_MAX_OFFSET = 2_000
_MAX_PARENTS = 5
_MAX_SUBQUERIES = 2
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
    "GROUP": "GROUP BY",
    "HAVING": "HAVING",
    "INCLUDES": "INCLUDES",
    "UPDATE": "UPDATE TRACKING and UPDATE VIEWSTAT",
    "USING": "USING SCOPE",
    "WITH": "WITH",
}
_FUNCTIONS = {
    *("AVG", "COUNT", "COUNT_DISTINCT", "MAX", "MIN", "SUM", "GROUPING", "FIELDS", "FORMAT", "TOLABEL"),
    *("CONVERTCURRENCY", "CONVERTTIMEZONE", "DISTANCE", "CALENDAR_MONTH", "CALENDAR_QUARTER"),
    *("CALENDAR_YEAR", "DAY_IN_MONTH", "DAY_IN_WEEK", "DAY_IN_YEAR", "DAY_ONLY", "FISCAL_MONTH"),
    *("FISCAL_QUARTER", "FISCAL_YEAR", "HOUR_IN_DAY", "WEEK_IN_MONTH", "WEEK_IN_YEAR"),
}


@lru_cache(maxsize=256)
def parse_query(soql: str) -> Query:
    """Raises `ScriptError` for malformed SOQL, and `UnsupportedError` for what isn't simulated."""
    if len(soql) > _MAX_LENGTH:
        raise malformed(f"it is longer than {_MAX_LENGTH:,} characters", soql, _MAX_LENGTH)
    return _Parser(soql).parse()


def _check_subqueries(query: Query) -> None:
    """SOQL allows far less after IN than SQL does."""
    joins = [(each, each.subquery) for each in query.comparisons() if each.subquery]
    for number, (comparison, subquery) in enumerate(joins, 1):
        if comparison not in _required(query.where):
            problem = "can't be under OR or NOT"
        elif not (_holds_ids(comparison.field) and _holds_ids(subquery.fields[0])):
            problem = "compares ids, each in a field of its own object"
        elif subquery.object.lower() == query.object.lower():
            problem = "must be of another object"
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


class _Parser:
    """Recursive descent over one query's tokens."""

    def __init__(self, soql: str) -> None:
        self._soql = soql
        self._tokens = tokenize(soql)
        self._index = 0
        self._depth = 0

    def parse(self) -> Query:
        query = self._query()
        if self._next.kind != "end":
            self._fail("the end of the query")
        return query

    def _query(self, *, is_child: bool = False) -> Query:
        self._expect("SELECT")
        items = self._select_list()
        self._expect("FROM")
        object, aliases = self._source(is_child)
        fields = self._fields([item for item in items if isinstance(item, Token)], aliases)
        children = tuple(item for item in items if isinstance(item, Query))
        where = self._condition(aliases) if self._accept("WHERE") else None
        if not items and self._is_at("ORDER", "BY"):
            raise malformed("COUNT() has no ORDER BY", self._soql, self._next.start)
        order = self._list(lambda: self._ordering(aliases)) if self._accept("ORDER", "BY") else ()
        limit = self._whole_number(2**31 - 1) if self._accept("LIMIT") else None
        offset = self._whole_number(_MAX_OFFSET) if self._accept("OFFSET") else 0
        query = Query(self._soql, object, fields, children, where, order, limit, offset)
        _check_subqueries(query)
        return query

    def _select_list(self) -> tuple[Token | Query, ...]:
        if not self._depth and self._accept("COUNT", "(", ")"):
            return ()
        return self._list(self._select_item)

    def _select_item(self) -> Token | Query:
        if self._next.word == "TYPEOF":
            self._unsupported("TYPEOF")
        if self._next.word == "(":
            return self._parenthesized(lambda: self._query(is_child=True))
        name = self._name("a field")
        # A field can have an alias in a query with GROUP BY, which is then the thing to report.
        if self._next.kind == "name" and self._next.word != "FROM":
            groups = (each for each in self._tokens[self._index :] if each.word == "GROUP")
            if group := next(groups, None):
                raise unsupported("GROUP BY", self._soql, group.start)
        return name

    def _source(self, is_child: bool) -> tuple[str, set[str]]:
        """The object or relationship, and the names in lower case that may stand before its fields."""
        token = self._name("an object")
        if token.text.count(".") > is_child:
            raise malformed(f"{token.text} isn't the name of an object", self._soql, token.start)
        object = token.text.rpartition(".")[2]
        aliases = [object, *(child_objects(object) if is_child else ())]
        if self._accept("AS") or (self._at_name and self._next.word not in _CLAUSES):
            aliases.append(self._name("an alias").text)
        if self._next.word == ",":
            self._unsupported("more than one name after FROM")
        return object, {alias.lower() for alias in aliases}

    def _fields(self, tokens: list[Token], aliases: set[str]) -> tuple[Path, ...]:
        fields: dict[str, Path] = {}
        for token in tokens:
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
        operator = self._next.word
        while self._next.word in ("AND", "OR"):
            if self._next.word != operator:
                raise malformed("AND and OR can be mixed only with parentheses", self._soql, self._next.start)
            self._take()
            parts.append(self._operand(aliases))
        return Junction(operator, tuple(parts)) if len(parts) > 1 else parts[0]

    def _operand(self, aliases: set[str]) -> Condition:
        negated = self._accept("NOT")
        if self._next.word == "(":
            operand = self._parenthesized(lambda: self._condition(aliases))
        else:
            operand = self._comparison(aliases)
        return Negation(operand) if negated else operand

    def _comparison(self, aliases: set[str]) -> Comparison:
        field = self._name("a field")
        literals: tuple[Literal, ...] = ()
        subquery = None
        operator = self._next.word
        if self._accept("IN") or self._accept("NOT", "IN"):
            operator = "IN" if operator == "IN" else "NOT IN"
            if self._is_at("(", "SELECT"):
                subquery = self._parenthesized(self._subquery)
            else:
                literals = self._parenthesized(lambda: self._list(self._literal))
        elif self._accept("LIKE"):
            if self._next.kind != "text":
                self._fail("a pattern in single quotes")
            literals = (read_pattern(self._take(), self._soql),)
        elif operator in _OPERATORS:
            operator = self._take().word.replace("<>", "!=")
            literals = (self._literal(),)
        else:
            self._fail("an operator, such as =, LIKE or IN")
        end = self._tokens[self._index - 1].end
        return Comparison(self._path(field, aliases), operator, literals, subquery, field.start, end)

    def _subquery(self) -> Query:
        start = self._next.start
        query = self._query()
        if query.children or len(query.fields) != 1 or len(query.fields[0]) != 1:
            raise malformed("a subquery after IN selects one field of its own object", self._soql, start)
        if query.order or query.limit is not None or query.offset:
            raise malformed("a subquery after IN has no ORDER BY, LIMIT or OFFSET", self._soql, start)
        if any(each.subquery for each in query.comparisons()):
            raise malformed("a subquery after IN has no subquery of its own", self._soql, start)
        return query

    def _literal(self) -> Literal:
        literal = read_literal(self._next, self._soql)
        if literal is None:
            self._fail("a value, such as 'text', 5, true, null, TODAY, 2025-01-31 or 2025-01-31T09:30:00Z")
        self._take()
        return literal

    def _ordering(self, aliases: set[str]) -> Ordering:
        field = self._path(self._name("a field"), aliases)
        descending = not self._accept("ASC") and self._accept("DESC")
        nulls_last = not self._accept("NULLS", "FIRST") and self._accept("NULLS", "LAST")
        return Ordering(field, descending, nulls_last)

    def _whole_number(self, most: int) -> int:
        text = self._next.text
        if not (text.isascii() and text.isdigit() and len(text) <= 10 and int(text) <= most):
            self._fail(f"a whole number up to {most:,}")
        return int(self._take().text)

    def _name(self, what: str) -> Token:
        if not self._at_name:
            self._fail(what)
        if self._next.word in _FUNCTIONS and self._tokens[self._index + 1].word == "(":
            self._unsupported(f"{self._next.text}(...)")
        return self._take()

    def _list(self, read: Callable[[], _Item]) -> tuple[_Item, ...]:
        items = [read()]
        while self._accept(","):
            items.append(read())
        return tuple(items)

    def _parenthesized(self, read: Callable[[], _Item]) -> _Item:
        if self._depth == _MAX_NESTING:
            self._unsupported(f"more than {_MAX_NESTING} levels of parentheses")
        self._expect("(")
        self._depth += 1
        item = read()
        self._depth -= 1
        self._expect(")")
        return item

    @property
    def _next(self) -> Token:
        return self._tokens[self._index]

    @property
    def _at_name(self) -> bool:
        token = self._next
        return token.kind == "name" and token.word not in _RESERVED and ":" not in token.word

    def _take(self) -> Token:
        self._index += 1
        return self._tokens[self._index - 1]

    def _is_at(self, *words: str) -> bool:
        return self._next.word == words[0] and words == tuple(
            token.word for token in self._tokens[self._index : self._index + len(words)]
        )

    def _accept(self, *words: str) -> bool:
        if found := self._is_at(*words):
            self._index += len(words)
        return found

    def _expect(self, word: str) -> None:
        if not self._accept(word):
            self._fail(repr(word))

    def _fail(self, expected: str) -> NoReturn:
        token = self._next
        if token.word in _UNSUPPORTED:
            self._unsupported(_UNSUPPORTED[token.word])
        found = "the end" if token.kind == "end" else repr(token.text[:60])
        raise malformed(f"expected {expected}, but found {found}", self._soql, token.start)

    def _unsupported(self, what: str) -> NoReturn:
        raise unsupported(what, self._soql, self._next.start)
