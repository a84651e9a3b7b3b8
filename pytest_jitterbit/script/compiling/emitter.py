"""Builds the `ast` of one Python function. Script text enters it only as constants, never as a name."""

import ast
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache
from itertools import count
from typing import Any

from ..syntax.nodes import Node
from ..values import share

# Python refuses 20 nested loops and `try` blocks, and overflows its stack on a deep expression.
_MAX_BLOCKS = 12
_MAX_DEPTH = 25

_LOAD, _STORE = ast.Load(), ast.Store()
_TEMPORARY = "temporary"


class Kind(IntEnum):
    """What is known of a value before the script runs. Only one of kind `ANY` may need sharing."""

    ANY = auto()
    SHARED = auto()
    COMPARISON = auto()
    BOOL = auto()
    INT = auto()
    NUMBER = auto()
    TEXT = auto()


NUMERIC = frozenset((Kind.INT, Kind.NUMBER))


@dataclass(slots=True)
class Code:
    """An expression that is still to be evaluated."""

    expr: ast.expr
    kind: Kind = Kind.ANY
    depth: int = 0

    @property
    def is_read(self) -> bool:
        """Whether it only reads a constant or a variable, so that it may be repeated."""
        return isinstance(self.expr, ast.Name | ast.Constant | ast.Subscript)


# An expression, with the number of statements and of changes that had been emitted when it was due.
Operand = tuple[Code, int, int]

_CONSTANT_KINDS: dict[type, Kind] = {bool: Kind.BOOL, int: Kind.INT, float: Kind.NUMBER, str: Kind.TEXT}


class Emitter:
    """Collects the statements of the function that a script is being compiled to.

    It knows Python, and the compiler knows Jitterbit Script. An expression is passed around as `Code`, and
    statements are added to `statements`, which `into` redirects for the body of a branch or a loop.
    """

    def __init__(self) -> None:
        self.statements: list[ast.stmt] = []
        self.namespace: dict[str, Any] = {"__builtins__": {}}
        # The function's own variables, which a nested function has to declare.
        self.variables: list[str] = []
        # Counts the emitted steps that may change a collection in place.
        self.changes = 0
        # A node's Python position is its script position, so a frame says where the script is.
        self.at: dict[str, Any] = {"lineno": 1, "col_offset": 0}
        self._references: dict[int, Code] = {}
        self._numbers = count()
        self._blocks = 0

    def move_to(self, node: Node) -> None:
        self.at = {"lineno": node.line, "col_offset": node.column - 1}

    def constant(self, value: bool | int | float | str | None) -> Code:
        return Code(ast.Constant(value, **self.at), _CONSTANT_KINDS.get(type(value), Kind.SHARED))

    def name(self, name: str, kind: Kind = Kind.ANY) -> Code:
        return Code(ast.Name(name, _LOAD, **self.at), kind)

    def reference(self, target: object) -> Code:
        """A Python object, which the function finds among its globals."""
        if id(target) not in self._references:
            name = f"helper{next(self._numbers)}"
            self.namespace[name] = target
            self._references[id(target)] = self.name(name, Kind.SHARED)
        return self._references[id(target)]

    def variable(self) -> str:
        self.variables.append(f"local{next(self._numbers)}")
        return self.variables[-1]

    def temporary(self) -> str:
        return f"{_TEMPORARY}{next(self._numbers)}"

    def combine(self, expr: ast.expr, kind: Kind, *parts: Code) -> Code:
        depth = 0
        for part in parts:
            if part.depth > depth:
                depth = part.depth
        return Code(expr, kind, depth + 1)

    def call(self, function: Callable[..., Any] | Code, *arguments: Code, kind: Kind = Kind.ANY) -> Code:
        callee = function if isinstance(function, Code) else self.reference(function)
        expr = ast.Call(callee.expr, [argument.expr for argument in arguments], [], **self.at)
        return self.combine(expr, kind, *arguments)

    def array(self, items: list[Code]) -> Code:
        return self.combine(ast.List([item.expr for item in items], _LOAD, **self.at), Kind.SHARED, *items)

    def joined(self, texts: list[Code]) -> Code:
        pieces: list[ast.expr] = [ast.FormattedValue(each.expr, -1, None, **self.at) for each in texts]
        return self.combine(ast.JoinedStr(pieces, **self.at), Kind.TEXT, *texts)

    def item(self, container: str, key: str | int) -> Code:
        return Code(ast.Subscript(self.name(container).expr, self.constant(key).expr, _LOAD, **self.at))

    def attribute(self, owner: str, *names: str) -> Code:
        expr = self.name(owner).expr
        for name in names:
            expr = ast.Attribute(expr, name, _LOAD, **self.at)
        return Code(expr)

    def choose(self, test: Code, then: Code, otherwise: Code) -> Code:
        expr = ast.IfExp(test.expr, then.expr, otherwise.expr, **self.at)
        return self.combine(expr, common_kind(then, otherwise), test, then, otherwise)

    def compare(self, left: Code, operator: ast.cmpop, right: Code) -> Code:
        return self.combine(
            ast.Compare(left.expr, [operator], [right.expr], **self.at), Kind.BOOL, left, right
        )

    def is_(self, code: Code, singleton: object) -> Code:
        if isinstance(code.expr, ast.Constant):  # Python warns of `is` with a literal.
            return self.constant(code.expr.value is singleton)
        is_literal = singleton is None or isinstance(singleton, bool)
        other = Code(ast.Constant(singleton, **self.at)) if is_literal else self.reference(singleton)  # type: ignore[arg-type]
        return self.compare(code, ast.Is(), other)

    def has_type(self, code: Code, expected: type) -> Code:
        return self.is_(self.call(type, code), expected)

    def not_(self, code: Code) -> Code:
        return self.combine(ast.UnaryOp(ast.Not(), code.expr, **self.at), Kind.BOOL, code)

    def both(self, operator: ast.boolop, left: Code, right: Code) -> Code:
        return self.combine(ast.BoolOp(operator, [left.expr, right.expr], **self.at), Kind.BOOL, left, right)

    def shared(self, code: Code) -> Code:
        return self.call(share, code, kind=Kind.SHARED) if code.kind is Kind.ANY else code

    def assignment(self, names: list[str], code: Code) -> ast.stmt:
        return ast.Assign([ast.Name(name, _STORE, **self.at) for name in names], code.expr, **self.at)

    def assign(self, name: str, code: Code) -> Code:
        self.statements.append(self.assignment([name], code))
        return self.name(name, code.kind)

    def assign_item(self, container: str, key: str, code: Code) -> None:
        target = ast.Subscript(self.name(container).expr, self.constant(key).expr, _STORE, **self.at)
        self.statements.append(ast.Assign([target], code.expr, **self.at))

    def evaluate(self, code: Code) -> None:
        """Evaluate for the side effects alone."""
        # Reading a global can fail, if its value is unavailable.
        if not isinstance(code.expr, ast.Name | ast.Constant):
            self.statements.append(ast.Expr(code.expr, **self.at))

    def hold(self, code: Code) -> Code:
        """Evaluate now, for use at any later point."""
        return code if _is_fixed(code) else self.assign(self.temporary(), code)

    def shallow(self, code: Code) -> Code:
        return self.hold(code) if code.depth > _MAX_DEPTH else code

    def due(self, code: Code) -> Operand:
        return code, len(self.statements), self.changes

    def in_order(self, operands: list[Operand]) -> list[Code]:
        """The operands, each with the value that it had when due, whatever has been emitted since."""
        codes = []
        for code, position, changes in reversed(operands):
            if changes != self.changes:
                code = self.shared(code)
            if position != len(self.statements) and not _is_fixed(code):
                name = self.temporary()
                self.statements.insert(position, self.assignment([name], code))
                code = self.name(name, code.kind)
            codes.append(code)
        return codes[::-1]

    @contextmanager
    def into(self, statements: list[ast.stmt]) -> Iterator[list[ast.stmt]]:
        outer, self.statements = self.statements, statements
        yield statements
        self.statements = outer

    def if_(self, test: Code, then: list[ast.stmt], otherwise: list[ast.stmt] | None = None) -> None:
        self.statements.append(ast.If(test.expr, self._filled(then), otherwise or [], **self.at))

    def break_(self) -> ast.stmt:
        return ast.Break(**self.at)

    def for_(self, passes: Code, body: list[ast.stmt], exhausted: list[ast.stmt], counter: str = "_") -> None:
        target = ast.Name(counter, _STORE, **self.at)
        self.statements.append(ast.For(target, passes.expr, self._filled(body), exhausted, **self.at))

    def try_(self, body: list[ast.stmt], caught: type[Exception], handler: list[ast.stmt]) -> None:
        clause = ast.ExceptHandler(self.reference(caught).expr, None, handler, **self.at)
        self.statements.append(ast.Try(self._filled(body), [clause], [], [], **self.at))

    def caught(self) -> Code:
        """The exception that is being handled. Naming it with `as` would take Python longer to compile."""
        return self.call(sys.exception)

    def _filled(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        return statements or [ast.Pass(**self.at)]

    @contextmanager
    def room_for_block(self, result: str) -> Iterator[None]:
        """Surrounds a loop or a `try`, and moves it to a nested function where Python would refuse it."""
        outer = self._blocks
        if outer < _MAX_BLOCKS:
            self._blocks += 1
            yield
        else:
            self._blocks = 1
            self.assign(result, self.constant(None))
            with self.into([ast.Nonlocal([result], **self.at)]) as body:
                yield
            if self.variables:
                body.insert(0, ast.Nonlocal(list(self.variables), **self.at))
            self.statements.append(function("def nested(): pass", body))
            self.evaluate(self.call(self.name("nested")))
        self._blocks = outer


def function(template: str, body: list[ast.stmt]) -> ast.FunctionDef:
    """The definition in a fixed template, with this body in place of its `pass`."""
    definition = copy(_definition(template))
    definition.body = [*definition.body[:-1], *body]
    return definition


@cache
def _definition(template: str) -> ast.FunctionDef:
    definition = ast.parse(template).body[0]
    assert isinstance(definition, ast.FunctionDef)
    return definition


def common_kind(*codes: Code) -> Kind:
    kinds = {code.kind for code in codes}
    return kinds.pop() if len(kinds) == 1 else Kind.ANY if Kind.ANY in kinds else Kind.SHARED


def _is_fixed(code: Code) -> bool:
    expr = code.expr
    return isinstance(expr, ast.Constant) or (isinstance(expr, ast.Name) and expr.id.startswith(_TEMPORARY))
