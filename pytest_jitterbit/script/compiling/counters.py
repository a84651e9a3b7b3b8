"""Finds the locals that only ever hold numbers, such as counters. A loop needn't test their type."""

from collections.abc import Callable, Set

from ..registry import FUNCTIONS
from ..syntax import nodes
from ..syntax.nodes import Node

ARITHMETIC = frozenset("+-*/")


def numeric_locals(tree: Node, is_given: Callable[[str], bool]) -> set[str]:
    """Their names in lower case. One that `is_given` starts with a value, as an argument or a field does."""
    assigned: list[tuple[str, Node]] = []
    changed: list[Node] = []
    for node in nodes.walk(tree):
        match node:
            case nodes.Assignment(target=nodes.Name(name=name)):
                assigned.append((name.lower(), node.value))
            case nodes.Assignment(target=target) | nodes.Increment(target=nodes.Index() as target):
                changed.append(target)
            case nodes.Call(name=name) if function := FUNCTIONS.get(name.lower()):
                changed += node.arguments[function.outputs]
    others = {each.name.lower() for each in map(nodes.variable_of, changed) if isinstance(each, nodes.Name)}
    numeric = {key for key, _ in assigned if not (key in others or is_given(key))}
    # Ruling one out may rule out others. A script that needs more rounds than these goes without.
    for _ in range(10):
        doubtful = {key for key, value in assigned if key in numeric and not _is_number(value, numeric)}
        if not doubtful:
            return numeric
        numeric -= doubtful
    return set()


def _is_number(node: Node, numeric: Set[str]) -> bool:
    match node:
        case nodes.Constant():
            return not isinstance(node.value, bool)
        case nodes.Name():
            return node.name.lower() in numeric
        case nodes.Binary() | nodes.Term():
            is_arithmetic = isinstance(node, nodes.Binary) or node.operator in ARITHMETIC
            return is_arithmetic and all(_is_number(child, numeric) for child in node.children())
    return False
