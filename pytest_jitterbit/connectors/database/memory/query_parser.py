"""Reads queries and expressions."""

from dataclasses import replace
from decimal import Decimal
from itertools import count

from .nodes import Call, Cast, Constant, Name, Node, Ordering, Parameter, Query, Select, Source, Subquery
from .problems import differing
from .reading import Reader
from .types import (
    BIGINT,
    BINARY,
    BOOLEAN,
    DATE,
    DECIMAL,
    INTEGER,
    LITERAL,
    TIMESTAMP,
    convert,
    is_number,
)

NULL = Constant(None, LITERAL)
_WORDS = {"NULL": NULL, "TRUE": Constant(True, BOOLEAN), "FALSE": Constant(False, BOOLEAN)}
_CLOCKS = ("CURRENT_TIMESTAMP", "CURRENT_DATE", "CURRENT_TIME", "LOCALTIMESTAMP", "SYSDATE", "SYSTIMESTAMP")
_JOINS = (
    *("JOIN", "INNER JOIN", "CROSS JOIN", ","),
    *(f"{side} {outer}JOIN" for side in ("LEFT", "RIGHT", "FULL") for outer in ("", "OUTER ")),
)
_TESTS = ("BETWEEN", "NOT BETWEEN", "LIKE", "NOT LIKE", "IN", "NOT IN", "IS NULL", "IS NOT NULL")
_LONGEST_LIST = 1000


class QueryParser(Reader):
    """`parameters` numbers the markers of a target's statement. Other SQL has none."""

    parameters: "count[int] | None" = None

    @property
    def is_at_query(self) -> bool:
        return self.next.key in ("SELECT", "WITH")

    def query(self) -> Query:
        named = dict(self.listed(self._named_query)) if self.take("WITH") else {}
        first, top = self._select()
        query = Query(named, first, limit=top)
        while top is None and (operator := self.take("UNION ALL", "UNION", "EXCEPT", "MINUS", "INTERSECT")):
            query.others.append((operator, self._select(may_have_top=False)[0]))
        if len(operators := {each for each, _ in query.others}) > 1 and "INTERSECT" in operators:
            raise differing("whether INTERSECT comes before UNION and EXCEPT")
        if self.take("ORDER BY"):
            query.order = self.listed(self._ordering)
        if top is None:
            self._limits(query)
        return query

    def _named_query(self) -> tuple[str, Query]:
        name = self.name()
        self.expect("AS")
        return name.lower(), self.enclosed(self.query)

    def _limits(self, query: Query) -> None:
        if self.take("LIMIT"):
            query.limit = self.whole()
        if self.take("OFFSET"):
            query.offset = self.whole()
            self.take("ROWS", "ROW")
        if query.limit is None and self.take("FETCH FIRST", "FETCH NEXT"):
            query.limit = self.whole() if self.next.kind == "number" else 1
            self.expect("ROWS ONLY", "ROW ONLY")

    def _select(self, may_have_top: bool = True) -> tuple[Select, int | None]:
        self.expect("SELECT")
        distinct, top = self.take("DISTINCT", "ALL") == "DISTINCT", None
        if may_have_top and (self.peek(1).kind == "number" or self.peek(1).key == "(") and self.take("TOP"):
            top = self.enclosed(self.whole) if self.next.key == "(" else self.whole()
        select = Select(self.listed(self._item), distinct)
        if self.take("FROM") and not self.take("DUAL"):
            select.sources = self._sources()
        select.where = self.where()
        if self.take("GROUP BY"):
            select.groups = self.listed(self.expression)
        if self.take("HAVING"):
            select.having = self.expression()
        return select, top

    def _item(self) -> tuple[Node, str]:
        if self.take("*"):
            return Name(("*",)), ""
        item = self.expression()
        if isinstance(item, Call) and item.name == "=":
            raise differing("whether `a = b` in a select list names a column")
        return item, self.alias()

    def _sources(self) -> list[Source]:
        sources = [self._source()]
        while join := self.take(*_JOINS):
            sources.append(source := self._source())
            source.join = "INNER" if join in ("JOIN", "CROSS JOIN") else join.split()[0]
            if join not in (",", "CROSS JOIN"):
                self.expect("ON")
                source.on = self.expression()
        if any(each.join == "," for each in sources[1:]) and any(each.on for each in sources):
            raise differing("commas beside JOIN … ON")
        return sources

    def _source(self) -> Source:
        if self.next.key == "(":
            query = self.enclosed(self.query)
            self.take("AS")
            return Source(query, self.name())
        source = Source(self.path(), self.alias())
        self.take("WITH ( NOLOCK )")
        return source

    def where(self) -> Node | None:
        return self.expression() if self.take("WHERE") else None

    def _ordering(self) -> Ordering:
        key, direction = self.expression(), self.take("ASC", "DESC")
        nulls = self.take("NULLS FIRST", "NULLS LAST")
        return Ordering(key, direction == "DESC", nulls == "NULLS FIRST" if nulls else None)

    def expression(self) -> Node:
        return _joined("OR", self.listed(lambda: _joined("AND", self.listed(self._negation, "AND")), "OR"))

    def _negation(self) -> Node:
        return Call("NOT", (self._negation(),)) if self.take("NOT") else self._predicate()

    def _predicate(self) -> Node:
        left = self.sum()
        if operator := self.take("=", "<>", "!=", "<", "<=", ">", ">="):
            return Call(operator.replace("!=", "<>"), (left, self.sum()))
        if not (phrase := self.take(*_TESTS)):
            return left
        test = self._test(phrase.replace("NOT ", ""), left)
        return Call("NOT", (test,)) if "NOT " in phrase else test

    def _test(self, name: str, left: Node) -> Node:
        if name == "BETWEEN":
            low = self.sum()
            self.expect("AND")
            return Call("AND", (Call(">=", (left, low)), Call("<=", (left, self.sum()))))
        if name == "LIKE":
            return Call(name, (left, self.sum(), *([self.sum()] if self.take("ESCAPE") else [])))
        return self.enclosed(lambda: self._membership(left)) if name == "IN" else Call(name, (left,))

    def _membership(self, left: Node) -> Node:
        if self.is_at_query:
            return Subquery("in", self.query(), left)
        if len(items := self.listed(self.sum)) > _LONGEST_LIST:
            raise differing(f"a list of more than {_LONGEST_LIST:,} values")
        return _joined("OR", [Call("=", (_settled(left), item)) for item in items])

    def sum(self) -> Node:
        left = self._product()
        while operator := self.take("+", "-", "||"):
            left = Call(operator, (left, self._product()))
        return left

    def _product(self) -> Node:
        left = self._signed()
        while operator := self.take("*", "/", "%"):
            left = Call(operator, (left, self._signed()))
        return left

    def _signed(self) -> Node:
        if sign := self.take("-", "+"):
            return Call(sign, (Constant(0, INTEGER), _settled(self._signed())))
        operand = self._operand()
        while self.take("::"):
            operand = Cast(operand, self.type())
        return operand

    def _operand(self) -> Node:
        if self.next.kind in ("number", "string"):
            return self._literal()
        if self.next.key == "(":
            return self.enclosed(
                lambda: Subquery("value", self.query()) if self.is_at_query else self.expression()
            )
        if self.parameters and self.take("?"):
            return Parameter(next(self.parameters))
        if word := self.take(*_WORDS, *_CLOCKS):
            return _WORDS.get(word) or Call(word)
        if self.peek(1).kind == "string" and (word := self.take("DATE", "TIMESTAMP")):
            return Cast(self._literal(), DATE if word == "DATE" else TIMESTAMP)
        if self.take("CASE"):
            return self._case()
        if self.take("EXISTS"):
            return Subquery("exists", self.enclosed(self.query))
        if self.peek(1).key == "(" and (self.is_at_name or self.next.key in ("LEFT", "RIGHT", "ISNULL")):
            name = self.advance().text.upper()
            return self.enclosed(lambda: self._call(name))
        path = [self.name()]
        while path[-1] != "*" and self.take("."):
            path.append(self.take("*") or self.name())
        return Name(tuple(path))

    def _literal(self) -> Constant:
        text = self.next.text
        if is_number(text):
            number = convert(Decimal(self.advance().text), DECIMAL)
            for each in (INTEGER, BIGINT):
                if "." not in text and int(number) in (each.whole or ()):
                    return Constant(int(number), each)
            return Constant(number, DECIMAL)
        if text[0] in "Xx" and len(text) % 2 and not text[2:-1].strip("0123456789abcdefABCDEF"):
            return Constant(bytes.fromhex(self.advance().text[2:-1]), BINARY)
        # A quote that stands alone in it was taken for one that a backslash escapes.
        if not text.lstrip("Nn").startswith("'") or "'" in text.lstrip("Nn")[1:-1].replace("''", ""):
            raise self.unexpected()
        return Constant(self.advance().value, LITERAL)

    def _case(self) -> Node:
        subject = None if self.next.key == "WHEN" else _settled(self.expression())
        arguments: list[Node] = []
        while (self.take if arguments else self.expect)("WHEN"):
            condition = self.expression()
            self.expect("THEN")
            arguments += [Call("=", (subject, condition)) if subject else condition, self.expression()]
        arguments.append(self.expression() if self.take("ELSE") else NULL)
        self.expect("END")
        return Call("CASE", tuple(arguments))

    def _call(self, name: str) -> Node:
        if name == "CAST":
            operand = self.expression()
            self.expect("AS")
            return Cast(operand, self.type())
        if name == "EXTRACT":
            part = self.expect("YEAR FROM", "MONTH FROM", "DAY FROM")
            return Call(part.split()[0], (self.expression(),))
        if self.next.key == ")" and name != "COUNT":
            return Call(name)
        if name == "COUNT" and self.take("*"):
            return Call(name, (Constant(1, INTEGER),))
        distinct = bool(self.take("DISTINCT"))
        arguments = self.listed(self.expression)
        while name == "SUBSTRING" and self.take("FROM" if len(arguments) == 1 else "FOR"):
            arguments.append(self.expression())
        return Call(name, tuple(arguments), distinct)


def _settled(node: Node) -> Node:
    """Where a literal has no one operand to take its type from, it is text."""
    return replace(node, type=node.type.settled) if isinstance(node, Constant) else node


def _joined(operator: str, operands: list[Node]) -> Node:
    return Call(operator, tuple(operands)) if len(operands) > 1 else operands[0]
