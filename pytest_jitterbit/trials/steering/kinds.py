"""Learns from a run what kind of value a field must hold: a script may read a date out of plain text."""

from collections.abc import Iterator

from ...model.transformation import Delimited, Json, Message, Transformation, Xml
from ...script.notations.dates import is_usable
from ...script.registry import function_named
from ...script.running.operators import ARITHMETIC
from ...script.syntax import nodes
from ...script.values import Value
from ...trace.events import StepFinished
from ...transform.mapping.target import target_tree
from ..samples.inventing import BASE64, DECIMAL, DICTIONARY, FEW, INTEGER, TABLE, TIMESTAMP, Kind, fits
from ..samples.origins import text_of
from ..scenario import Slot
from ..trial import Seen, Trial

_BY_TYPE = {"int": INTEGER, "float": DECIMAL, "Date": TIMESTAMP, "dictionary": DICTIONARY, "base64": BASE64}
_BY_FIELD_TYPE = {"integer": INTEGER, "double": DECIMAL}
_ORDERINGS = ("<", "<=", ">", ">=")


def wanted_kinds(trial: Trial) -> dict[Slot, Kind]:
    """For each field whose sample didn't suit its use. A field is given a kind only once."""
    wanted: dict[Slot, Kind] = {}
    scenario, origins = trial.scenario, trial.origins
    for value, kind in _used_values(trial):
        for slot in origins.equal_to(value)[:1]:
            is_free = slot.column not in scenario.kinds and slot not in scenario.edits
            if is_free and not fits(text_of(origins.values[slot]), kind):
                wanted.setdefault(slot.column, kind)
    return wanted


def _used_values(trial: Trial) -> Iterator[tuple[Value, Kind]]:
    """A target's number field makes 0 of any other text, which would hide what is mapped to it."""
    steps = {each.step for each in trial.trace.of(StepFinished) if each.completed}
    trees = (target_tree(each) for each in steps if isinstance(each, Transformation) and _has_fields(each))
    numbers = {
        node.mapping: _BY_FIELD_TYPE.get(node.type or "") for tree in trees for node in tree.descendants()
    }
    for seen in trial.scripts:
        uses = [use for node in nodes.walk(seen.tree) for use in _uses(node, seen)]
        uses += [(seen.tree, kind)] if (kind := numbers.get(seen.script)) else []
        for operand, kind in uses:
            values = seen.values.get(operand, [])[:1]
            yield from ((value, kind) for value in (_scalars(values) if kind == DECIMAL else values))


def _has_fields(transformation: Transformation) -> bool:
    return isinstance(transformation.target, Delimited | Xml | Json | Message)


def _scalars(values: list[Value]) -> Iterator[Value]:
    for value in values:
        yield from _scalars(value) if isinstance(value, list) else [value]


def _uses(node: nodes.Node, seen: Seen) -> Iterator[tuple[nodes.Node, Kind]]:
    if isinstance(node, nodes.Call) and node.arguments:
        yield from _arguments(node, seen)
    elif isinstance(node, nodes.Index):
        yield node.base, DICTIONARY if isinstance(seen.at(node.keys[0], 0), str) else TABLE
    elif isinstance(node, nodes.Binary):
        operator, operands = node.terms[0].operator, [node.first, *(term.operand for term in node.terms)]
        has_number = any(type(seen.at(each, 0)) in (int, float) for each in operands)
        if operator in ARITHMETIC or (operator in (*_ORDERINGS, "==", "!=") and has_number):
            yield from ((each, INTEGER) for each in operands)


def _arguments(call: nodes.Call, seen: Seen) -> Iterator[tuple[nodes.Node, Kind]]:
    name, function, first = call.name.lower(), function_named(call.name), call.arguments[0]
    second = text_of(seen.at(call.arguments[1], 0)) if call.arguments[1:] else ""
    if name == "while":
        bounds = (each for each in nodes.walk(first) if isinstance(each, nodes.Binary))
        for bound in (each for each in bounds if each.terms[0].operator in _ORDERINGS):
            counted = (bound.first, bound.terms[0].operand)
            yield from ((each, FEW) for each in counted)
    elif name == "cvtdate" and is_usable(second):
        yield first, Kind("date", second)
    elif name == "split" and second:
        yield first, Kind("parts", second)
    elif function.expects:
        yield first, _BY_TYPE[function.expects]
    if function.parameters:
        for index, argument in enumerate(call.arguments):
            if kind := _BY_TYPE.get(function.parameter(index).type):
                yield argument, kind
