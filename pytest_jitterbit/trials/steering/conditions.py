"""The tests that scripts make, and the ways in which each has come out."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from ...model.components import Script
from ...script.registry import Trait, function_named
from ...script.running.operators import COMPARISONS
from ...script.syntax import nodes
from ...script.values import Value, is_numeric, to_bool, to_float
from ..trial import Seen

# "equal" is the boundary of a comparison such as `>=`.
Outcome = bool | Literal["equal"]

_LOGICAL = ("&&", "||", "&", "|")


class Test(NamedTuple):
    """An expression that isn't made of smaller tests.

    What counts is its truth, that it is filled, that a lookup finds a value, or that a function alters one.
    """

    node: nodes.Node
    how: Literal["truth", "filled", "lookup", "effect"] = "truth"


class Goal(NamedTuple):
    """One way in which one test can come out. It is the same in every trial."""

    script: Script
    line: int
    column: int
    how: str
    outcome: Outcome


@lru_cache(maxsize=8192)
def tests_in(tree: nodes.Block, is_condition: bool) -> list[Test]:
    """The value of a transformation's condition is itself tested."""
    found = list(_simple(tree)) if is_condition else []
    for node in nodes.walk(tree):
        if is_comparison(node):
            found.append(Test(node))
        elif isinstance(node, nodes.Index):
            found.append(Test(node, "lookup"))
        elif isinstance(node, nodes.Call) and node.arguments:
            function = function_named(node.name)
            if conditions := node.arguments[function.conditions]:
                found += (test for condition in conditions for test in _simple(condition))
            elif function.name in ("IfNull", "IfEmpty"):
                found.append(Test(node.arguments[0], "filled"))
            elif Trait.SELDOM_ALTERS in function.traits and node.arguments[1:]:
                found.append(Test(node, "effect"))
            elif Trait.TESTS in function.traits:
                found.append(Test(node))
    return list(dict.fromkeys(found))


def _simple(node: nodes.Node) -> Iterator[Test]:
    match node:
        case nodes.Block(statements=(*_, inner)) | nodes.Unary(operator="!", operand=inner):
            yield from _simple(inner)
        case nodes.Binary(terms=terms) if terms[0].operator in _LOGICAL:
            for operand in (node.first, *(term.operand for term in terms)):
                yield from _simple(operand)
        case nodes.String() | nodes.Constant():
            pass
        case _:
            yield Test(node)


def is_comparison(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Binary) and len(node.terms) == 1 and node.terms[0].operator in COMPARISONS


def outcomes(test: Test, seen: Seen) -> dict[Outcome, bool]:
    """Each way in which it could come out, and whether it did. Empty if it wasn't evaluated."""
    node, values = test.node, seen.of(test.node)
    if not values or (test.how == "lookup" and not isinstance(seen.at(node.children()[0], 0), dict)):
        return {}
    if test.how == "effect":
        return {True: values != seen.of(node.children()[0])}
    truths = {is_true(value) if test.how == "truth" else value not in (None, "") for value in values}
    found: dict[Outcome, bool] = {True: True in truths, False: False in truths}
    if isinstance(node, nodes.Binary) and is_comparison(node) and node.terms[0].operator not in ("==", "!="):
        sides = (node.first, node.terms[0].operand)
        if any(isinstance(side, nodes.Constant) for side in sides):
            numbers = ({number_in(seen.at(side, time)) for side in sides} for time in range(len(values)))
            found["equal"] = any(len(pair) == 1 for pair in numbers)
    return found


def goal_of(test: Test, seen: Seen, outcome: Outcome) -> Goal:
    return Goal(
        seen.script, test.node.line, test.node.column, f"{type(test.node).__name__} {test.how}", outcome
    )


def is_true(value: Value) -> bool:
    return not isinstance(value, list | dict | bytes) and to_bool(value)


def number_in(value: object) -> float | None:
    if type(value) in (int, float) or (isinstance(value, str) and is_numeric(value)):
        return to_float(value)  # type: ignore[arg-type]
    return None
