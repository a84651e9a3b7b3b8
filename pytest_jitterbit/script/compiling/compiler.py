"""Compiles a syntax tree to the statements of a Python function. `forms.py` adds the special forms."""

import ast
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeGuard

from ...errors import ScriptError
from ..registry import FUNCTIONS, Builtin, Parameter, no_such_function
from ..running import containers, operators, runtime
from ..running.budget import PLATFORM_CALL_STEPS, steps_of
from ..syntax import nodes
from ..syntax.nodes import Node
from ..syntax.source import Source
from ..usage import Usage
from ..values import to_bool, to_float, to_int, to_string
from .counters import ARITHMETIC
from .emitter import NUMERIC, Code, Emitter, Kind, Operand
from .scope import Scope
from .shortcuts import with_shortcut

# Compiles a call of a special form. The flag says whether the call's value is used.
Form = Callable[["Compiler", nodes.Call, bool], Code]
FORMS: dict[str, Form] = {}

# The length of a sum is checked once it is made, so not too many texts are joined at once.
_MOST_JOINED = 8
_SCALARS = {Kind.TEXT, Kind.BOOL, *NUMERIC}
_KINDS = {"str": Kind.TEXT, "int": Kind.INT, "bool": Kind.BOOL, "float": Kind.SHARED}
_CONVERSIONS: dict[str, Callable[..., Any]] = {
    "str": to_string,
    "int": to_int,
    "float": to_float,
    "bool": to_bool,
    "Date": runtime.date_argument,
    "VariableName": runtime.name_argument,
}


class Probe(NamedTuple):
    """A point that a traced program reports reaching. `branch` is empty for a statement."""

    line: int
    branch: str
    # It tells the statements of one line apart, in Jitterbit Script only.
    column: int = 0


class Place(NamedTuple):
    """What a script can write to: a variable, or an element under keys that are already evaluated."""

    variable: nodes.Name | nodes.Global
    keys: Sequence[Code] = ()


class Compiler:
    """Each method emits the statements that a node needs first, and returns the expression for its value."""

    def __init__(
        self,
        source: Source,
        usage: Usage,
        fields: frozenset[str],
        mocked: frozenset[str],
        traced: bool,
        watched: bool,
    ) -> None:
        self.emit = Emitter()
        self.scope = Scope(self.emit, usage, fields)
        self.probes: list[Probe] = []
        self.loops = 0
        self.in_stuck_loop = False
        self.spends = False
        self._source = source
        self._mocked = mocked
        self._traced = traced
        self._watched = watched

    def error(self, message: str, node: Node) -> ScriptError:
        return self._source.error(message, node.line, node.column)

    def probe(self, node: Node, branch: str = "") -> None:
        if not self._traced:
            return
        emit = self.emit
        report = emit.call(emit.attribute("hits", "add"), emit.constant(len(self.probes)))
        self.probes.append(Probe(node.line, branch, node.column))
        if self.loops:
            # The flag starts as a true value and takes the report's None, so later passes only test it.
            flag = emit.variable()
            emit.if_(emit.name(flag), [emit.assignment([flag], report)])
        else:
            emit.evaluate(report)

    def spend(self, steps: Code) -> None:
        self.spends = True
        self.emit.evaluate(self.emit.call(self.emit.attribute("host", "budget", "spend"), steps))

    def statement(self, node: Node, used: bool = True) -> Code:
        """Like `value`, for a node that coverage counts."""
        if not isinstance(node, nodes.Block):
            self.probe(node)
        return self.value(node) if used else self.discard(node)

    def discard(self, node: Node) -> Code:
        """Run a node for its effects alone. Returns null."""
        code = self.value(node, used=False)
        if not isinstance(node, nodes.Assignment | nodes.Increment):  # Those only read back what they wrote.
            self.emit.evaluate(code)
        return self.emit.constant(None)

    def value(self, node: Node, used: bool = True) -> Code:
        emit = self.emit
        code = emit.shallow(_COMPILERS[type(node)](self, node, used))
        if self._watched and used and not isinstance(node, nodes.String | nodes.Constant):
            return emit.call(emit.attribute("hits", "note"), emit.reference(node), code, kind=code.kind)
        return code

    def values(self, items: Iterable[Node], earlier: Iterable[Operand] = ()) -> list[Code]:
        operands = list(earlier)
        for node in items:
            operands.append(self.emit.due(self.value(node)))
        return self.emit.in_order(operands)

    def truth(self, code: Code) -> Code:
        if code.kind is Kind.COMPARISON:  # The alternative to a bool is an array, which is false.
            return self.emit.is_(code, True)
        return code if code.kind is Kind.BOOL else self.emit.call(to_bool, code, kind=Kind.BOOL)

    def _literal(self, node: nodes.String | nodes.Constant, used: bool) -> Code:
        return self.emit.constant(node.value)

    def _variable(self, node: nodes.Name | nodes.Global, used: bool) -> Code:
        self.emit.move_to(node)
        return self.scope.read(node)

    def _path(self, node: nodes.Path, used: bool) -> Code:
        self.emit.move_to(node)
        return self.scope.source(node.path)

    def _array(self, node: nodes.Array, used: bool) -> Code:
        return self.emit.array([self.emit.shared(item) for item in self.values(node.items)])

    def _block(self, node: nodes.Block, used: bool) -> Code:
        for statement in node.statements[:-1]:
            self.statement(statement, used=False)
        return self.statement(node.statements[-1], used) if node.statements else self.emit.constant(None)

    def _index(self, node: nodes.Index, used: bool) -> Code:
        base, *keys = self.values(node.children())
        self.emit.move_to(node)
        return self._element(base, keys)

    def _element(self, base: Code, keys: Sequence[Code]) -> Code:
        for key in keys:
            base = self.emit.call(containers.element, self.emit.shallow(base), key)
        return base

    def _unary(self, node: nodes.Unary, used: bool) -> Code:
        operand = self.value(node.operand)
        self.emit.move_to(node)
        if node.operator == "-":
            return self.emit.call(operators.negate, operand, kind=Kind.SHARED)
        if operand.kind is Kind.BOOL:
            return self.emit.not_(operand)
        return self.emit.call(operators.logical_not, operand, kind=Kind.COMPARISON)

    def _binary(self, node: nodes.Binary, used: bool) -> Code:
        first = self.value(node.first)
        if node.terms[0].operator in ("&&", "||"):
            return self._logical(first, node.terms)
        return self._apply(first, node.terms)

    def _apply(self, left: Code, terms: Iterable[nodes.Term]) -> Code:
        emit = self.emit
        for term, *others in self._with_texts_grouped(terms):
            earlier = emit.due(emit.shallow(left))
            operand = self._joined([term, *others]) if others else self.value(term.operand)
            left, right = emit.in_order([earlier, emit.due(operand)])
            emit.move_to(term)
            left = self._operate(term.operator, left, right, operators.BINARY[term.operator])
        return left

    def _with_texts_grouped(self, terms: Iterable[nodes.Term]) -> list[list[nodes.Term]]:
        """Whatever `x` is, `x + "a" + Trim(y)` equals `x + ("a" + Trim(y))`, which takes one addition."""
        groups: list[list[nodes.Term]] = []
        is_open = False
        for term in terms:
            adds_text = term.operator == "+" and self._gives_text(term.operand)
            if adds_text and is_open and len(groups[-1]) < _MOST_JOINED:
                groups[-1].append(term)
            else:
                groups.append([term])
            is_open = adds_text
        return groups

    def _gives_text(self, node: Node) -> bool:
        if isinstance(node, nodes.Call) and (key := node.name.lower()) not in self._mocked:
            return key in FUNCTIONS and FUNCTIONS[key].returns == "str"
        return isinstance(node, nodes.String)

    def _joined(self, terms: Iterable[nodes.Term]) -> Code:
        return self.emit.joined(self.values(term.operand for term in terms))

    def _operate(self, sign: str, left: Code, right: Code, general: Callable[..., Any]) -> Code:
        kind = _result_kind(sign, {left.kind, right.kind})
        if self.loops:
            return with_shortcut(self.emit, sign, left, right, general, kind)
        return self.emit.call(general, left, right, kind=kind)

    def _logical(self, first: Code, terms: Iterable[nodes.Term]) -> Code:
        emit = self.emit
        left = self.truth(first)
        for term in terms:
            is_and = term.operator == "&&"
            with self.scope.branch() as statements:
                right = self.truth(self.value(term.operand))
            if statements:
                result = emit.temporary()
                left = emit.assign(result, left)
                emit.if_(left if is_and else emit.not_(left), [*statements, emit.assignment([result], right)])
            else:
                left = emit.shallow(emit.both(ast.And() if is_and else ast.Or(), left, right))
        return left

    def place(self, node: Node) -> Place:
        variable = nodes.variable_of(node)
        if variable is None:
            raise self.error("This must be a variable, or an element of one.", node)
        if not isinstance(node, nodes.Index):
            return Place(variable)
        return Place(variable, [self.emit.hold(self.emit.shared(self.value(key))) for key in node.keys])

    def read(self, place: Place, unset_is_null: bool = False) -> Code:
        return self._element(self.scope.read(place.variable, unset_is_null), place.keys)

    def write(self, place: Place, code: Code) -> Code:
        emit = self.emit
        code = emit.shared(code)
        if not place.keys:
            return self.scope.write(place.variable, code)
        code = emit.hold(code)
        if len(place.keys) > 1:
            return self.change(place, containers.replace, code)
        emit.changes += 1
        collection = self.scope.read(place.variable, unset_is_null=True)
        self.scope.write(place.variable, emit.call(containers.store, collection, place.keys[0], code))
        return code

    def change(self, place: Place, change: containers.Change, *arguments: Code) -> Code:
        """Apply a change to what a place holds. Returns the change's result."""
        emit = self.emit
        emit.changes += 1
        held = [emit.hold(emit.shared(argument)) for argument in arguments]
        current = self.scope.read(place.variable, unset_is_null=True)
        outcome = emit.temporary()
        keys = emit.array(list(place.keys))
        emit.assign(outcome, emit.call(containers.modify, current, keys, emit.reference(change), *held))
        self.scope.write(place.variable, emit.item(outcome, 0))
        return emit.item(outcome, 1)

    def _assignment(self, node: nodes.Assignment, used: bool) -> Code:
        place = self.place(node.target)
        value = node.value
        if node.operator != "=":
            self.emit.move_to(node.target)
            terms = (nodes.Term(node.line, node.column, node.operator[0], value),)
            return self._accumulate(node, place, self.read(place), terms, used)
        if _appends(value, node.target):
            return self._accumulate(node, place, self.value(value.first), value.terms, used)
        code = self.value(value)
        self.emit.move_to(node)
        return self.write(place, code)

    def _accumulate(
        self, node: Node, place: Place, first: Code, terms: Sequence[nodes.Term], used: bool
    ) -> Code:
        """`place = first + ...`, where `first` is probably what the place holds.

        Where this may be repeated, a string is set aside while the rest is added up, and then extended.
        """
        emit = self.emit
        may_grow = first.kind not in NUMERIC and (self.loops or isinstance(place.variable, nodes.Global))
        is_counting = all(
            isinstance(term.operand, nodes.Constant) and term.operand.value == 1 for term in terms
        )
        # The result is read back, and a write to an array's element may have been ignored.
        if (
            not may_grow
            or is_counting
            or (used and place.keys)
            or any(term.operator != "+" for term in terms)
        ):
            total = self._apply(first, terms)
            emit.move_to(node)
            return self.write(place, total)
        start, box = emit.temporary(), emit.temporary()
        first = emit.assign(start, first)
        emit.if_(
            emit.has_type(first, str),
            [emit.assignment([box], emit.array([first])), emit.assignment([start], emit.constant(""))],
            [emit.assignment([box], emit.constant(None))],
        )
        rest = emit.hold(self._apply(first, terms))
        emit.move_to(node)
        with self.scope.branch() as extended:
            self.write(place, emit.constant(None))
            whole = emit.temporary()
            self.write(
                place, emit.assign(whole, emit.call(runtime.extend, emit.name(box), rest, kind=Kind.SHARED))
            )
            emit.assign(whole, emit.constant(None))
        with self.scope.branch() as replaced:
            self.write(place, rest)
        emit.if_(emit.name(box), extended, replaced)
        return self.read(place)

    def _increment(self, node: nodes.Increment, used: bool) -> Code:
        emit = self.emit
        place = self.place(node.target)
        emit.move_to(node)
        old = self.read(place)
        if used and not node.prefix:
            old = emit.hold(old)
        step = emit.constant(1 if node.operator == "++" else -1)
        new = self.write(place, self._operate("+", old, step, operators.increment))
        return old if used and not node.prefix else new

    def _call(self, node: nodes.Call, used: bool) -> Code:
        emit = self.emit
        key = node.name.lower()
        function = self._function(node)
        if key in FORMS:
            return FORMS[key](self, node, used)
        is_mocked = key in self._mocked
        steps = steps_of(function, self.loops > 0) if function and not is_mocked else PLATFORM_CALL_STEPS
        if steps:
            emit.move_to(node)
            self.spend(emit.constant(steps))
        operands = []
        for index, argument in enumerate(node.arguments):
            parameter = function.parameter(index) if function else Parameter()
            if parameter.type == "VariableName" and isinstance(argument, nodes.Global):
                code = emit.constant(argument.key)
            else:
                code = self.value(argument)
                emit.move_to(node)
                if function is None or is_mocked:
                    code = emit.shared(code)
                else:
                    code = self._converted(code, parameter, function)
            operands.append(emit.due(code))
        arguments = emit.in_order(operands)
        emit.move_to(node)
        if function is None or is_mocked:
            emit.changes += 1
            return emit.call(emit.attribute("host", "call_mock"), emit.constant(key), emit.array(arguments))
        if function.takes_host:
            # The host may run other scripts, which may change a global's collection.
            emit.changes += not function.reads_only
            arguments.insert(0, emit.name("host"))
        assert function.function is not None
        return emit.call(function.function, *arguments, kind=_KINDS.get(function.returns, Kind.ANY))

    def _function(self, node: nodes.Call) -> Builtin | None:
        """The function that is called. None for one that is unknown but mocked."""
        function = FUNCTIONS.get(node.name.lower())
        if function is None and node.name.lower() not in self._mocked:
            raise no_such_function(node.name, self._source.location(node.line, node.column))
        if function is not None and not function.accepts(count := len(node.arguments)):
            raise self.error(function.wrong_count(count), node)
        return function

    def _converted(self, code: Code, parameter: Parameter, function: Builtin) -> Code:
        emit = self.emit
        convert = _CONVERSIONS.get(parameter.type)
        if convert is None:
            return code if function.reads_only else emit.shared(code)
        if parameter.type != "float" and code.kind is _KINDS.get(parameter.type):
            return code
        context = [emit.name("host")] if parameter.type == "Date" else []
        if parameter.nullable:
            return emit.call(runtime.unless_null, emit.reference(convert), code, *context, kind=Kind.SHARED)
        return emit.call(convert, code, *context, kind=Kind.SHARED)


def _result_kind(sign: str, operands: set[Kind]) -> Kind:
    if sign in operators.COMPARISONS:
        return Kind.BOOL if operands <= NUMERIC else Kind.COMPARISON
    if sign in ARITHMETIC and operands <= NUMERIC:
        return Kind.NUMBER
    return Kind.TEXT if sign == "+" and Kind.TEXT in operands and operands <= _SCALARS else Kind.SHARED


def _appends(value: Node, target: Node) -> TypeGuard[nodes.Binary]:
    """Whether the value is a sum that starts with the target's variable."""
    if not isinstance(value, nodes.Binary) or value.terms[0].operator != "+":
        return False
    written, read = nodes.variable_of(target), nodes.variable_of(value.first)
    return written is not None and read is not None and written.name.lower() == read.name.lower()


_COMPILERS: dict[type[Node], Callable[[Compiler, Any, bool], Code]] = {
    nodes.String: Compiler._literal,
    nodes.Constant: Compiler._literal,
    nodes.Name: Compiler._variable,
    nodes.Global: Compiler._variable,
    nodes.Path: Compiler._path,
    nodes.Array: Compiler._array,
    nodes.Block: Compiler._block,
    nodes.Index: Compiler._index,
    nodes.Unary: Compiler._unary,
    nodes.Binary: Compiler._binary,
    nodes.Assignment: Compiler._assignment,
    nodes.Increment: Compiler._increment,
    nodes.Call: Compiler._call,
}
