"""Tokens to a syntax tree."""

from ...errors import ScriptError
from ..running.limits import MAX_NESTING, MAX_SOURCE_LENGTH, ScriptTooLargeError, room_to_recurse
from ..values import to_number
from . import nodes
from .lexer import Token, string_value, tokenize
from .nodes import Node
from .source import Source

_LEVELS = (("||", "|"), ("&&", "&"), ("<", ">", "<=", ">=", "==", "!="), ("+", "-"), ("*", "/"), ("^",))
_PRECEDENCE = {operator: level for level, operators in enumerate(_LEVELS, 1) for operator in operators}
_SYNONYMS = {"|": "||", "&": "&&"}
_AFTER_BLOCK = frozenset((",", ")", "}", "close", "end"))
_BOOLS = {"true": True, "false": False}


def check_source_length(source: Source) -> None:
    if len(source.text) > MAX_SOURCE_LENGTH:
        raise ScriptTooLargeError(
            f"The script is longer than the simulator's limit of {MAX_SOURCE_LENGTH:,} characters.",
            source.location(1, 1),
        )


def parse(source: Source) -> nodes.Block:
    """The tree of a script, with or without its tags. Bad syntax raises a located `ScriptError`."""
    check_source_length(source)
    with room_to_recurse():
        return Parser(source, tokenize(source)).script()


class Parser:
    """Reads one script by recursive descent."""

    def __init__(self, source: Source, tokens: list[Token]) -> None:
        self._source = source
        self._rest = iter(tokens)
        self._token = next(self._rest)
        self._depth = 0

    def _error(self, message: str, token: Token | None = None) -> ScriptError:
        token = token or self._token
        return self._source.error(message, token.line, token.column)

    def _advance(self) -> Token:
        token = self._token
        self._token = next(self._rest, token)
        return token

    def _unexpected(self, wanted: str) -> ScriptError:
        token = self._token
        found = "the end of the script" if token.kind in ("end", "close") else f"{token.text!r:.60}"
        return self._error(f"Expected {wanted}, but found {found}.")

    def _close(self, opening: Token, kind: str, wanted: str) -> None:
        if self._token.kind in ("end", "close") and kind != self._token.kind:
            raise self._error(f"This {opening.text!r} has no closing {kind!r}.", opening)
        if self._token.kind != kind:
            raise self._unexpected(wanted)
        self._advance()

    def script(self) -> nodes.Block:
        if self._token.kind not in ("text", "open"):
            return nodes.Block(1, 1, self._code("end"))
        parts: list[Node] = []
        while self._token.kind != "end":
            token = self._advance()
            if token.kind == "open":
                parts.append(nodes.Block(token.line, token.column, self._code("close")))
            elif not token.text.isspace():
                parts.append(nodes.String(token.line, token.column, token.text))
        if len(parts) == 1 and isinstance(parts[0], nodes.Block):
            return parts[0]
        terms = tuple(nodes.Term(part.line, part.column, "+", _as_text(part)) for part in parts)
        return nodes.Block(1, 1, (nodes.Binary(1, 1, nodes.String(1, 1, ""), terms),))

    def _code(self, end: str) -> tuple[Node, ...]:
        code = None if self._token.kind in ("end", "close") else self._block()
        if self._token.kind != end:
            if self._token.kind == "end":
                raise self._error("Missing closing tag </trans>.")
            if self._token.kind == "close":
                raise self._error("This </trans> has no opening <trans>.")
            raise self._unexpected("an operator or ';'")
        self._advance()
        return () if code is None else code.statements if isinstance(code, nodes.Block) else (code,)

    def _block(self) -> Node:
        first = self._token
        statements = [self._expression()]
        while self._token.kind == ";":
            self._advance()
            if self._token.kind in _AFTER_BLOCK:
                break
            statements.append(self._expression())
        if len(statements) == 1:
            return statements[0]
        return nodes.Block(first.line, first.column, tuple(statements))

    def _expression(self, lowest: int = 0) -> Node:
        """Operators of precedence `lowest` and above. Assignment has precedence 0."""
        left = self._operand()
        while (level := _PRECEDENCE.get(self._token.kind, -1)) >= lowest:
            terms = []
            while _PRECEDENCE.get(self._token.kind) == level:
                sign = self._advance()
                operand = self._expression(level + 1)
                terms.append(nodes.Term(sign.line, sign.column, _SYNONYMS.get(sign.kind, sign.kind), operand))
            left = nodes.Binary(left.line, left.column, left, tuple(terms))
        if lowest or self._token.kind not in ("=", "+=", "-="):
            return left
        operator = self._advance()
        if nodes.variable_of(left) is None:
            raise self._error(
                f"The left hand side of the assignment operator '{operator.kind}' must be a local or global "
                "data element, such as x=... or $x=...",
                operator,
            )
        self._descend()
        value = self._expression()
        self._depth -= 1
        return nodes.Assignment(operator.line, operator.column, operator.kind, left, value)

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise ScriptTooLargeError(
                f"The script is nested past the simulator's limit of {MAX_NESTING} levels.",
                self._source.location(self._token.line, self._token.column),
            )

    def _operand(self) -> Node:
        self._descend()
        token = self._token
        if token.kind in ("!", "-", "++", "--"):
            node = self._prefixed(self._advance())
        else:
            node = self._primary()
            if self._token.kind == "[":
                node = self._indexed(node)
            if self._token.kind in ("++", "--"):
                node = self._increment(self._advance(), node, prefix=False)
        self._depth -= 1
        return node

    def _prefixed(self, operator: Token) -> Node:
        kind, line, column = operator.kind, operator.line, operator.column
        if kind == "!":
            return nodes.Unary(line, column, kind, self._expression(_PRECEDENCE["^"]))
        operand = self._operand()
        if kind != "-":
            return self._increment(operator, operand, prefix=True)
        if isinstance(operand, nodes.Constant) and not isinstance(operand.value, bool):
            return nodes.Constant(line, column, -operand.value)
        return nodes.Unary(line, column, kind, operand)

    def _increment(self, operator: Token, target: Node, prefix: bool) -> Node:
        kind = operator.kind
        if nodes.variable_of(target) is None:
            raise self._error(f"Invalid argument to operator {kind}: it must be a variable.", operator)
        if isinstance(target, nodes.Index) and not prefix:
            raise self._error(f"The platform has no {kind} after an element. Put it before.", operator)
        return nodes.Increment(operator.line, operator.column, kind, target, prefix)

    def _indexed(self, base: Node) -> Node:
        keys = []
        while self._token.kind == "[":
            opening = self._advance()
            keys.append(self._expression())
            self._close(opening, "]", "']'")
        return nodes.Index(base.line, base.column, base, tuple(keys))

    def _primary(self) -> Node:
        if self._token.kind not in ("name", "string", "number", "global", "path", "(", "{", "["):
            raise self._unexpected("a value")
        token = self._advance()
        kind, text, line, column = token.kind, token.text, token.line, token.column
        if kind == "name":
            if self._token.kind == "(":
                return nodes.Call(line, column, text, self._items(self._advance(), ")"))
            truth = _BOOLS.get(text.lower())
            return nodes.Name(line, column, text) if truth is None else nodes.Constant(line, column, truth)
        if kind == "string":
            return nodes.String(line, column, string_value(text))
        if kind == "number":
            return nodes.Constant(line, column, to_number(text))
        if kind == "global":
            return nodes.Global(line, column, text[1:])
        if kind == "path":
            return nodes.Path(line, column, text)
        if kind == "{":
            return nodes.Array(line, column, self._items(token, "}"))
        if kind == "(":
            inner = self._block()
            self._close(token, ")", "an operator or ')'")
            return inner
        if self._token.kind not in ("path", "name"):
            raise self._unexpected("a source path after '[' (an array is written {1, 2})")
        path = self._advance().text
        self._close(token, "]", "']'")
        return nodes.Path(line, column, f"[{path}]")

    def _items(self, opening: Token, closing: str) -> tuple[Node, ...]:
        items = []
        if self._token.kind not in (closing, "end", "close"):
            items.append(self._block())
            while self._token.kind == ",":
                self._advance()
                items.append(self._block())
        self._close(opening, closing, f"an operator, ';', ',' or '{closing}'")
        return tuple(items)


def _as_text(node: Node) -> Node:
    return nodes.Call(node.line, node.column, "String", (node,))
