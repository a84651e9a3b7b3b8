"""The syntax tree. Every node has the line and column, from 1, of the token that stands for it."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(slots=True, eq=False)
class Node:
    """A piece of a script's syntax."""

    line: int
    column: int

    def children(self) -> tuple["Node", ...]:
        return ()


@dataclass(slots=True, eq=False)
class String(Node):
    value: str


@dataclass(slots=True, eq=False)
class Constant(Node):
    """A number, `true` or `false`."""

    value: bool | int | float


@dataclass(slots=True, eq=False)
class Name(Node):
    """A local variable, an argument such as `_1`, or a field of a flat source."""

    name: str


@dataclass(slots=True, eq=False)
class Global(Node):
    """`name` is as written, without the `$`."""

    name: str

    @property
    def key(self) -> str:
        return self.name.lower()


@dataclass(slots=True, eq=False)
class Path(Node):
    """A source path, with its brackets if it has them."""

    path: str


@dataclass(slots=True, eq=False)
class Array(Node):
    items: tuple[Node, ...]

    def children(self) -> tuple[Node, ...]:
        return self.items


@dataclass(slots=True, eq=False)
class Call(Node):
    """`name` is as written."""

    name: str
    arguments: tuple[Node, ...]

    def children(self) -> tuple[Node, ...]:
        return self.arguments


@dataclass(slots=True, eq=False)
class Index(Node):
    """`base[key][key]...`"""

    base: Node
    keys: tuple[Node, ...]

    def children(self) -> tuple[Node, ...]:
        return (self.base, *self.keys)


@dataclass(slots=True, eq=False)
class Unary(Node):
    """`-` or `!`."""

    operator: str
    operand: Node

    def children(self) -> tuple[Node, ...]:
        return (self.operand,)


@dataclass(slots=True, eq=False)
class Term(Node):
    """One operator of a `Binary`, and its right operand."""

    operator: str
    operand: Node

    def children(self) -> tuple[Node, ...]:
        return (self.operand,)


@dataclass(slots=True, eq=False)
class Binary(Node):
    """Binary operators of one precedence, applied left to right. It is flat so that length isn't depth."""

    first: Node
    terms: tuple[Term, ...]

    def children(self) -> tuple[Node, ...]:
        return (self.first, *self.terms)


@dataclass(slots=True, eq=False)
class Assignment(Node):
    """`=`, `+=` or `-=`. The target is a `Name`, a `Global`, or an `Index` of either."""

    operator: str
    target: Node
    value: Node

    def children(self) -> tuple[Node, ...]:
        return (self.target, self.value)


@dataclass(slots=True, eq=False)
class Increment(Node):
    """`++` or `--`."""

    operator: str
    target: Node
    prefix: bool

    def children(self) -> tuple[Node, ...]:
        return (self.target,)


@dataclass(slots=True, eq=False)
class Block(Node):
    """Statements joined by `;`. Its value is that of the last."""

    statements: tuple[Node, ...]

    def children(self) -> tuple[Node, ...]:
        return self.statements


def walk(tree: Node) -> Iterator[Node]:
    """Every node, parents first, in the order of the source."""
    pending = [tree]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.children()))


def function_of(node: Node) -> str:
    """The name that it calls, in lower case, or "" if it is no call."""
    return node.name.lower() if isinstance(node, Call) else ""


def variable_of(node: Node) -> Name | Global | None:
    """The variable that writing to this node would change, if it can be written to."""
    base = node.base if isinstance(node, Index) else node
    return base if isinstance(base, Name | Global) else None
