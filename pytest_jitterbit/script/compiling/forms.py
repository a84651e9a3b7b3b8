"""The special forms: functions that evaluate an argument only when they need it, or that take a variable."""

import ast
from collections.abc import Callable
from operator import mul
from typing import Any

from ...errors import OperationError
from ..registry import ALL_ARGUMENTS, FIRST_ARGUMENT, LATER_ARGUMENTS, Trait, declare
from ..running import budget, changes, containers, runtime
from ..syntax import nodes
from ..values import to_result
from .compiler import FORMS, Compiler, Form, Place
from .emitter import Code, Kind, common_kind

_Branch = tuple[list[ast.stmt], Code]


def _form(name: str, signature: str, **facts: Any) -> Callable[[Form], Form]:
    def register(form: Form) -> Form:
        declare(name, signature, form.__doc__ or "", None, **facts)
        FORMS[name.lower()] = form
        return form

    return register


def _either(compiler: Compiler, test: Code, then: _Branch, otherwise: _Branch, used: bool) -> Code:
    emit = compiler.emit
    if used and not then[0] and not otherwise[0]:
        return emit.choose(test, then[1], otherwise[1])
    result = emit.temporary()
    if used:
        for statements, code in (then, otherwise):
            statements.append(emit.assignment([result], code))
    emit.if_(test, then[0], otherwise[0])
    return emit.name(result, common_kind(then[1], otherwise[1]))


@_form("If", "condition, then, otherwise?", conditions=FIRST_ARGUMENT, branches=LATER_ARGUMENTS)
def _if(compiler: Compiler, call: nodes.Call, used: bool) -> Code:
    """`then` if the condition is true, else `otherwise` or null. Only the chosen one is evaluated."""
    test = compiler.truth(compiler.value(call.arguments[0]))
    branches = []
    for outcome, argument in (("true", call.arguments[1:2]), ("false", call.arguments[2:])):
        with compiler.scope.branch() as statements:
            compiler.probe(call, f"If at column {call.column}: {outcome}")
            code = compiler.statement(argument[0], used) if argument else compiler.emit.constant(None)
        branches.append((statements, code))
    return _either(compiler, test, branches[0], branches[1], used)


@_form("Case", "condition, value, more...", conditions=slice(0, None, 2), branches=slice(1, None, 2))
def _case(compiler: Compiler, call: nodes.Call, used: bool) -> Code:
    """The value after the first true condition, or null. Nothing after it is evaluated."""
    if len(call.arguments) % 2:
        raise compiler.error(
            "Case takes pairs of a condition and a value. For a default, end with the condition true.", call
        )
    emit = compiler.emit
    result = emit.temporary()
    pairs = zip(call.arguments[::2], call.arguments[1::2], strict=True)
    # A loop of one pass lets each branch leave with `break`, so that many branches don't nest.
    with emit.room_for_block(result):
        with compiler.scope.branch() as body:
            has_default = False
            for number, (condition, value) in enumerate(pairs, 1):
                test = compiler.truth(compiler.value(condition))
                with compiler.scope.branch() as chosen:
                    compiler.probe(call, f"Case at column {call.column}: branch {number}")
                    emit.assign(result, compiler.statement(value, used))
                emit.if_(test, [*chosen, emit.break_()])
                has_default |= isinstance(condition, nodes.Constant) and bool(condition.value)
            if not has_default:
                compiler.probe(call, f"Case at column {call.column}: no match")
            emit.assign(result, emit.constant(None))
        emit.for_(emit.reference(_ONCE), body, [])
    return emit.name(result)


_ONCE = (None,)


@_form(
    "While",
    "condition, body",
    conditions=FIRST_ARGUMENT,
    branches=LATER_ARGUMENTS,
    assumed="A loop that makes as many passes as the limit fails.",
)
def _while(compiler: Compiler, call: nodes.Call, used: bool) -> Code:
    """Evaluates `body` for as long as the condition is true, up to the iteration limit."""
    emit = compiler.emit
    emit.move_to(call)
    compiler.scope.find_numbers()
    was_stuck = compiler.in_stuck_loop
    compiler.in_stuck_loop = was_stuck or budget.is_stuck(call)
    steps_each = emit.constant(budget.steps_when_stuck(call) if compiler.in_stuck_loop else 1)
    passes, made = emit.hold(emit.call(runtime.passes, emit.name("host"), steps_each)), emit.temporary()
    # The passes are paid for when the loop ends or fails, so that counting doesn't slow them.
    with emit.room_for_block(emit.temporary()), emit.room_for_block(emit.temporary()):
        compiler.loops += 1
        with compiler.scope.branch() as body:
            emit.if_(emit.not_(compiler.truth(compiler.value(call.arguments[0]))), [emit.break_()])
            compiler.statement(call.arguments[1], used=False)
        compiler.loops -= 1
        emit.move_to(call)
        with emit.into([]) as exhausted:
            emit.evaluate(emit.call(runtime.out_of_passes, passes))
        with emit.into([]) as loop:
            emit.for_(passes, body, exhausted, made)
        with emit.into([]) as payment:
            compiler.spend(emit.call(mul, emit.name(made), steps_each))
        emit.try_(loop, OperationError, [*payment, ast.Raise(**emit.at)])
        emit.statements += payment
    compiler.in_stuck_loop = was_stuck
    return emit.constant(None)


def _attempt(compiler: Compiler, node: nodes.Node, used: bool) -> Code:
    """The node's value (null if that isn't used), or `NOTHING` if it fails."""
    emit = compiler.emit
    result = emit.temporary()
    compiler.spends = True
    with emit.room_for_block(result):
        with compiler.scope.branch() as body:
            emit.assign(result, compiler.value(node) if used else compiler.discard(node))
        failure = emit.call(runtime.caught, emit.name("host"), emit.caught())
        emit.try_(body, OperationError, [emit.assignment([result], failure)])
    return emit.name(result)


def _unless(compiler: Compiler, test: Code, value: Code, fallback: nodes.Node, used: bool) -> Code:
    with compiler.scope.branch() as statements:
        code = compiler.statement(fallback, used)
    return _either(compiler, test, (statements, code), ([], value), used)


@_form(
    "Eval",
    "expression, fallback",
    branches=LATER_ARGUMENTS,
    assumed="Null and collections aren't turned into strings.",
)
def _eval(compiler: Compiler, call: nodes.Call, used: bool) -> Code:
    """The expression as a string, or `fallback` if it fails."""
    emit = compiler.emit
    value = _attempt(compiler, call.arguments[0], used)
    result = _unless(compiler, emit.is_(value, runtime.NOTHING), value, call.arguments[1], used)
    emit.move_to(call)
    return emit.call(to_result, result) if used else result


@_form("IsValid", "expression")
def _is_valid(compiler: Compiler, call: nodes.Call, used: bool) -> Code:
    """Whether the expression can be evaluated without an error."""
    outcome = _attempt(compiler, call.arguments[0], used=False)
    return compiler.emit.not_(compiler.emit.is_(outcome, runtime.NOTHING))


@_form("IfNull", "value, default", branches=LATER_ARGUMENTS, traits=Trait.TIDIES)
def _if_null(compiler: Compiler, call: nodes.Call, used: bool) -> Code:
    """The value, or `default` if it is null. The default is evaluated only then."""
    value = compiler.emit.hold(compiler.value(call.arguments[0]))
    return _unless(compiler, compiler.emit.is_(value, None), value, call.arguments[1], used)


@_form("IfEmpty", "value, default", branches=LATER_ARGUMENTS, traits=Trait.TIDIES)
def _if_empty(compiler: Compiler, call: nodes.Call, used: bool) -> Code:
    """The value, or `default` if it is null or empty text. The default is evaluated only then."""
    value = compiler.emit.hold(compiler.value(call.arguments[0]))
    return _unless(compiler, compiler.emit.call(runtime.is_empty, value), value, call.arguments[1], used)


@_form("ArgumentList", "variable, more...", outputs=ALL_ARGUMENTS)
def _argument_list(compiler: Compiler, call: nodes.Call, used: bool) -> Code:
    """Assigns the script's arguments to these variables, in order."""
    for index, argument in enumerate(call.arguments):
        place = compiler.place(argument)
        compiler.emit.move_to(call)
        compiler.write(place, compiler.scope.argument(index))
    return compiler.emit.constant(None)


@_form("GetName", "variable", assumed='A global\'s name has no `$`. What has no name gives `""`.')
def _get_name(compiler: Compiler, call: nodes.Call, used: bool) -> Code:
    """The name of a variable, or of an element of a named array."""
    emit, (argument,) = compiler.emit, call.arguments
    if isinstance(argument, nodes.Index):
        array = nodes.Index(argument.line, argument.column, argument.base, argument.keys[:-1])
        operands = compiler.values((array, argument.keys[-1]))
        emit.move_to(call)
        return emit.call(containers.element_name, *operands, kind=Kind.TEXT)
    if isinstance(argument, nodes.Name | nodes.Global):
        return emit.constant(argument.name)
    emit.evaluate(compiler.value(argument))
    return emit.constant("")


def _target(compiler: Compiler, node: nodes.Node) -> Place:
    """The place that an argument names. Any other value goes in a local that no script can name."""
    if nodes.variable_of(node):
        return compiler.place(node)
    place = Place(nodes.Name(node.line, node.column, f"value at {node.line}:{node.column}"))
    compiler.write(place, compiler.value(node))
    return place


def _changing(name: str, signature: str, change: containers.Change, assumed: str = "") -> None:
    """Declare a function that applies a change to its first argument."""

    def form(compiler: Compiler, call: nodes.Call, used: bool) -> Code:
        place = _target(compiler, call.arguments[0])
        arguments = compiler.values(call.arguments[1:])
        compiler.emit.move_to(call)
        return compiler.change(place, change, *arguments)

    form.__doc__ = change.__doc__
    _form(name, signature, assumed=assumed, outputs=FIRST_ARGUMENT)(form)


_changing("AddToDict", "dictionary, key, value", changes.add_entry)
_changing("RemoveKey", "dictionary, key", changes.remove_entry)
_changing(
    "SortArray",
    "array, column?, ascending=true",
    changes.sort,
    assumed="The sort is stable, and nulls are smallest. Mixed types are refused: their order is erratic.",
)


@_form("MapCache", "dictionary, key, value", outputs=FIRST_ARGUMENT)
def _map_cache(compiler: Compiler, call: nodes.Call, used: bool) -> Code:
    """The entry under a key. If there is none, evaluates `value`, stores it and returns it as a string."""
    emit = compiler.emit
    place = _target(compiler, call.arguments[0])
    key = compiler.value(call.arguments[1])
    emit.move_to(call)
    key = emit.hold(emit.call(containers.dictionary_key, key, kind=Kind.TEXT))
    current = emit.hold(compiler.read(place, unset_is_null=True))
    stored = emit.call(containers.element, current, key)
    with compiler.scope.branch() as statements:
        value = emit.hold(emit.shared(compiler.statement(call.arguments[2])))
        emit.move_to(call)
        compiler.change(place, changes.add_entry, key, value)
    test = emit.call(containers.has_key, current, key)
    return _either(compiler, test, ([], stored), (statements, emit.call(to_result, value)), used)


@_form("Set", "name_or_array, value, index...", outputs=FIRST_ARGUMENT)
def _set(compiler: Compiler, call: nodes.Call, used: bool) -> Code:
    """Writes a global by name, or an element by its indexes, and returns the value. Index -1 appends."""
    emit = compiler.emit
    place = _target(compiler, call.arguments[0])
    value, *indexes = (emit.hold(emit.shared(code)) for code in compiler.values(call.arguments[1:]))
    emit.move_to(call)
    emit.changes += 1
    current = emit.hold(compiler.read(place, unset_is_null=bool(indexes)))
    with emit.into([]) as by_name:
        emit.evaluate(emit.call(changes.set_global, emit.name("variables"), current, value, *indexes))
    if not indexes:
        emit.statements += by_name
        return value
    with compiler.scope.branch() as in_place:
        compiler.change(place, changes.set_element, value, *indexes)
    emit.if_(emit.has_type(current, str), by_name, in_place)
    return value
