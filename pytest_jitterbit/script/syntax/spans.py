"""Where each node of a script starts and ends, for tools that change its text."""

from collections.abc import Callable
from typing import NamedTuple

from ..running.limits import room_to_recurse
from .lexer import Token, tokenize
from .nodes import Block, Node
from .parser import Parser
from .source import Source


class Span(NamedTuple):
    """Offsets in a `Source`'s text."""

    start: int
    end: int


class Spans(Parser):
    """Parses a script to its `tree`. `spans[node]` is the text of an expression, with any parentheses."""

    def __init__(self, source: Source) -> None:
        self._tokens = tokenize(source)
        super().__init__(source, self._tokens)
        self._indexes = {(token.line, token.column): index for index, token in enumerate(self._tokens)}
        # For each node, its first token and the one after its last: once for each rule that returned it.
        self._ranges: dict[Node, list[tuple[int, int]]] = {}
        with room_to_recurse():
            self.tree = self.script()

    def __contains__(self, node: Node) -> bool:
        """Text outside the tags gives nodes that no code stands for."""
        return node in self._ranges

    def __getitem__(self, node: Node) -> Span:
        return self._span(*self._ranges[node][-1])

    def bare(self, node: Node) -> Span:
        """Without the parentheses around it."""
        return self._span(*self._ranges[node][0])

    def with_semicolon(self, statement: Node) -> Span:
        first, after = self._ranges[statement][-1]
        return self._span(first, after + 1)

    def token(self, node: Node) -> Span:
        """The one token that stands for the node, such as its operator."""
        return self._span(index := self._index(node), index + 1)

    def _index(self, place: Node | Token) -> int:
        return self._indexes[place.line, place.column]

    def _span(self, first: int, after: int) -> Span:
        last = self._tokens[after - 1]
        return Span(self._tokens[first].offset, last.offset + len(last.text))

    def _noted(self, rule: Callable[[], Node], only: type[Node] = Node) -> Node:
        first, node = self._index(self._token), rule()
        if isinstance(node, only):
            self._ranges.setdefault(node, []).append((first, self._index(self._token)))
        return node

    def _block(self) -> Node:
        return self._noted(super()._block, only=Block)

    def _expression(self, lowest: int = 0) -> Node:
        rule = super()._expression
        return self._noted(lambda: rule(lowest))

    def _operand(self) -> Node:
        return self._noted(super()._operand)
