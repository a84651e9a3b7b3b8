"""Walks one script, with origins in the place of values."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import pairwise
from typing import Protocol

from ...formats.sql import select_list, tokenize
from ...model.components import Component, Operation, Script
from ...script import usage_of
from ...script.registry import Builtin, Support, Trait, function_named
from ...script.running.operators import ARITHMETIC
from ...script.syntax import nodes
from ...script.variables import variable_key
from ..graph import Graph
from ..references import Reference
from .memory import Memory
from .mixes import ANY, KEYS, NOTHING, Mix, Origin, joined

# Gives the field of the source that a path or a bare name stands for.
FieldReader = Callable[[str], Mix]


class Surroundings(Protocol):
    """The operation that a script runs in."""

    graph: Graph
    memory: Memory

    def run_script(self, script: Component, arguments: Sequence[Mix], call: nodes.Call) -> Mix: ...

    def run_operation(self, operation: Operation, synchronous: bool, place: Hashable) -> None: ...

    def read(self, reference: Reference) -> Mix: ...

    def write(self, reference: Reference, data: Mix) -> None: ...

    def send(self, target: Component | str, name: str, value: Mix) -> None: ...

    def send_settings(self, target: Component) -> Mix: ...


class ScriptWalk:
    """One run of one script. A mapping has `fields`."""

    def __init__(
        self,
        around: Surroundings,
        script: Script,
        arguments: Sequence[Mix] = (),
        fields: FieldReader | None = None,
    ) -> None:
        self._around, self._memory = around, around.memory
        self._script, self._arguments, self._fields = script, arguments, fields
        self._locals: set[str] = set()

    def result(self) -> Mix:
        tree = usage_of(self._script.source).tree
        return self._value(tree) if tree else Mix.of(Origin("function", "a script that doesn't compile"))

    def _value(self, node: nodes.Node) -> Mix:
        match node:
            case nodes.String() | nodes.Constant():
                return Mix.of(Origin("constant", _written(node)))
            case nodes.Name(name=name) if name.lower() not in self._locals:
                if name.startswith("_") and name[1:].isdecimal():
                    return joined(self._arguments[int(name[1:]) - 1 : int(name[1:])])
                return self._fields(name) if self._fields else NOTHING
            case nodes.Name() | nodes.Global():
                return self._memory[self._key(node)]
            case nodes.Path():
                return self._fields(node.path) if self._fields else NOTHING
            case nodes.Block():
                return [NOTHING, *map(self._value, node.statements)][-1]
            case nodes.Array():
                return Mix(items=dict(enumerate(map(self._value, node.items))))
            case nodes.Index():
                return self._element(self._value(node.base), node.keys)
            case nodes.Assignment():
                value = self._value(node.value)
                if node.operator != "=":
                    value = joined([self._value(node.target).flat, value.flat])
                return self._assign(node.target, (), value)
            case nodes.Call():
                return self._call(node)
            case nodes.Binary() if any(each.operator in ARITHMETIC for each in node.terms):
                return joined([self._value(each).flat for each in node.children()]).through("arithmetic")
        if children := node.children():
            return joined([self._value(each).flat for each in children])
        # JavaScript is read only in outline, so each value may come from any global that the script reads.
        read = (self._memory[key].flat for key in usage_of(self._script.source).read_globals)
        return joined([*read, Mix.of(Origin("function", "JavaScript"))]).through("JavaScript")

    # Variables and collections

    def _key(self, variable: nodes.Name | nodes.Global) -> Hashable:
        return variable.key if isinstance(variable, nodes.Global) else (self, variable.name.lower())

    def _element(self, collection: Mix, indexes: Sequence[nodes.Node]) -> Mix:
        for index in indexes:
            known = _index(index)
            keys = joined([self._value(index), collection.items.get(KEYS, NOTHING)])
            is_opaque = isinstance(known, str) and not collection.items
            collection = joined([collection.item(known), keys.serving_as("key")])
            collection = collection.through(f"[{_written(index)}]") if is_opaque else collection
        return collection

    def _assign(self, target: nodes.Node, indexes: Sequence[nodes.Node], value: Mix) -> Mix:
        if isinstance(target, nodes.Index):
            return self._assign(target.base, (*target.keys, *indexes), value)
        if isinstance(target, nodes.String):
            target = nodes.Global(target.line, target.column, target.value.removeprefix("$"))
        if not isinstance(target, nodes.Name | nodes.Global):
            return value
        key, stop = self._key(target), f"${target.name}" if isinstance(target, nodes.Global) else ""
        held = self._memory.peek(key).with_item(
            [*map(_index, indexes)], value.through(stop) if stop else value
        )
        if indexes and not isinstance(indexes[0], nodes.Constant):
            name = self._value(indexes[0]).flat
            held = held.with_item([KEYS], name.through(stop) if stop else name)
        self._memory[key] = held
        if isinstance(target, nodes.Name):
            self._locals.add(target.name.lower())
        return value

    # The functions that are part of the language

    def _call(self, call: nodes.Call) -> Mix:
        memory, function = self._memory, function_named(call.name)
        later = [partial(self._value, each) for each in call.arguments]
        match function.name, call.arguments:
            case "If", [test, _, *otherwise]:
                return memory.choose(self._value(test), *later[1:], *([] if otherwise else [lambda: NOTHING]))
            case "Case", _:
                return self._case(call.arguments)
            case "While", _:
                memory.repeat(lambda: [each() for each in later], may_skip=True)
                return NOTHING
            case "Eval" | "IfNull" | "IfEmpty", [first, _]:
                return joined([self._value(first), memory.choose(NOTHING, later[1], lambda: NOTHING)])
            case "ArgumentList", variables:
                for at, variable in enumerate(variables):
                    self._assign(variable, (), joined(self._arguments[at : at + 1]))
                return NOTHING
            case "Set", [target, value, *indexes]:
                return self._assign(target, indexes, self._value(value))
            case "AddToDict" | "MapCache", [dictionary, key, value]:
                self._assign(dictionary, [key], self._value(value))
                return (
                    self._element(self._value(dictionary), [key]) if function.name == "MapCache" else NOTHING
                )
            case "Get", [nodes.String(value=name), *indexes]:
                return self._element(memory[variable_key(name)], indexes)
            case ("Get", [collection, index, *indexes]) | ("FindByPos", [index, collection, *indexes]):
                whole = self._value(collection)
                return self._element(whole if function.name == "Get" else whole.flat, [index, *indexes])
            case "GetKeys" | "HasKey" | "Length", [collection, *_]:
                whole = self._value(collection)
                keys = joined([whole.own, whole.items.get(KEYS, NOTHING), *(each() for each in later[1:])])
                return (whole.flat if whole.cells else keys).through(function.name)
            case "Array" | "Collection" | "Dict" | "Map", []:
                return NOTHING
        return self._platform_call(call, function, [each() for each in later])

    def _case(self, arguments: Sequence[nodes.Node]) -> Mix:
        """One level of choice, however many branches there are. Each depends on all the tests."""
        tests = joined([self._value(each).flat for each in arguments[::2]])
        return self._memory.choose(
            tests, *(partial(self._value, each) for each in arguments[1::2]), lambda: NOTHING
        )

    # The functions that reach the platform, and those that only compute

    def _platform_call(self, call: nodes.Call, function: Builtin, values: list[Mix]) -> Mix:
        around, traits = self._around, function.traits
        named = around.graph.references(self._script) if function.refers_to else []
        references = [each for each in named if each.call is call]
        target = references[0].target if references else None
        if function.name == "RunScript" and target:
            return around.run_script(target, values[1:], call).through(f"script {target.name}")
        if function.name == "RunOperation" and isinstance(target, Operation):
            around.run_operation(target, references[0].synchronous, call)
            return Mix.of(Origin("function", f"the result of {target.name}"))
        if Trait.ONLY_LOGS in traits:
            return joined(values)
        if Trait.USES_CACHE in traits and values:
            return self._cache(function, values)
        if Trait.SENDS_EMAIL in traits:
            if target:
                around.send_settings(target)
            if not function.refers_to:
                for parameter, value in zip(function.parameters, values, strict=False):
                    around.send(function.name, parameter.name, value)
            return Mix.of(Origin("function", function.name))
        if function.query is not None and values[function.query :]:
            result = self._query(function, target, values[function.query])
        elif Trait.READS_DATA in traits and references:
            result = around.read(references[0])
        elif Trait.WRITES_DATA in traits:
            result = joined(values[1:2])
        else:
            result = _computed(call, function, values)
        if Trait.WRITES_DATA in traits and references:
            around.write(references[-1], result)
        for output in call.arguments[function.outputs] if not function.special else ():
            self._assign(output, (), result.flat)
        return result

    def _cache(self, function: Builtin, values: list[Mix]) -> Mix:
        key = "cache", _text(values[0])
        if (at := function.position("value")) is not None:
            self._memory[key] = joined([self._memory.peek(key), *values[at : at + 1]]).through("the cache")
        return joined([Mix.of(Origin("cache", key[1])), self._memory[key], values[0].serving_as("key")])

    def _query(self, function: Builtin, target: Component | None, statement: Mix) -> Mix:
        text = _text(statement)
        if not (columns := _columns(text)):
            if not text.lstrip().lower().startswith(("select", "with")):
                self._around.send(target or function.name, function.name, statement)
            found = Mix.of(Origin("look-up", text, target))
        elif function.returns.startswith("list") or function.name in ("DBExecute", "SfLookupAllToFile"):
            cells = [(alias, Mix.of(Origin("look-up", name, target))) for alias, name in columns]
            row = Mix(items={**dict(cells), **{at: cell for at, (_, cell) in enumerate(cells)}})
            found = Mix(items={ANY: row})
        else:
            found = Mix.of(Origin("look-up", columns[0][1], target))
        return joined([found.through(function.name), statement.serving_as("key")])


def _computed(call: nodes.Call, function: Builtin, values: list[Mix]) -> Mix:
    """Beside other arguments, a literal only says how the function works, and is shown with its name."""
    shown = [_written(each) for each in call.arguments[len(function.refers_to) :]]
    values = values[len(function.refers_to) :]
    worked_out = [value.flat for value, text in zip(values, shown, strict=True) if text == "…"]
    name = function.name or call.name
    stop = name if len(worked_out) == len(shown) else f"{name}({', '.join(shown)})"
    if Trait.TIDIES in function.traits and len(worked_out) == 1 and shown[0] == "…":
        # Tidied text still has its columns.
        return values[0].through(stop)
    if worked_out and not function.traits & (Trait.CALLS_OUTSIDE | Trait.LISTS_FILES):
        return joined(worked_out).through(stop)
    is_constant = function.support is Support.RUNS and function.name and not function.takes_host
    origin = Origin("constant" if is_constant else "function", stop)
    return joined([Mix.of(origin), joined(worked_out).serving_as("key")])


def _index(node: nodes.Node) -> Hashable:
    return node.value if isinstance(node, nodes.String | nodes.Constant) else ANY


def _written(node: nodes.Node) -> str:
    """A literal, much as a script has it."""
    match node:
        case nodes.String():
            return f'"{node.value}"'
        case nodes.Constant():
            return str(node.value).lower()
        case nodes.Unary(operator="-", operand=nodes.Constant(value=number)):
            return f"-{number}"
    return "…"


def _text(value: Mix) -> str:
    """As far as its constants give it."""
    return " ".join(
        each.name.removeprefix('"').removesuffix('"') for each in value.origins() if each.kind == "constant"
    )


def _columns(query: str) -> list[tuple[str, str]]:
    """The name of each that it selects, and its name with that of its table."""
    items = select_list(query)
    if not items or any(each.name == "*" for each in items):
        return []
    table = next(
        (after.value for word, after in pairwise(tokenize(query)) if word.value.lower() == "from"), ""
    )
    texts = [query[each.start : each.end].replace('"', "") for each in items]
    return [
        (item.name, text if "." in text else f"{table}.{text}")
        for item, text in zip(items, texts, strict=True)
    ]
