"""Finds where a script takes a collection out of another, changes it and puts it back.

    lines = orders[id]; lines[Length(lines)] = line; orders[id] = lines

Copying `lines` each time would make a loop of this quadratic. Where no script could tell, the local
borrows the collection instead, and changes it in place.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..registry import FUNCTIONS
from ..syntax import nodes
from ..syntax.nodes import Node

_CHANGING = ("addtodict", "removekey", "set")


class Loan(NamedTuple):
    """The statements from `first` fill `local`, the one before `last` changes it, and that one stores it."""

    local: nodes.Name
    lender: nodes.Name | nodes.Global
    key: Node
    first: int
    last: int


def loan_ending_at(statements: Sequence[Node], last: int, tree: Node, mocked: Collection[str]) -> Loan | None:
    match statements[last]:
        case nodes.Assignment(
            operator="=", target=nodes.Index(base=lender, keys=[key]), value=nodes.Name() as local
        ):
            pass
        case nodes.Call(arguments=[lender, key, nodes.Name() as local]) as call if (
            call.name.lower() == "addtodict"
        ):
            pass
        case _:
            return None
    if last < 2 or not isinstance(lender, nodes.Name | nodes.Global) or _is_same(lender, local):
        return None
    change = statements[last - 1]
    if not _changes(change, local) or _mentions(change, lender) or _mentions(key, local):
        return None
    first = next(at for at, each in enumerate(statements) if _mentions(each, local))
    taking = statements[first : last - 1]
    is_private = sum(_mentions(each, local) for each in statements[first : last + 1]) == _mentions(
        tree, local
    )
    is_unseen = (
        all(_only_reads(each, mocked, local) for each in taking)
        and all(_only_reads(each, mocked) for each in (*change.children(), key))
        # The key is evaluated twice, and a branch in it would be counted twice.
        and not any(
            isinstance(each, nodes.Call) and FUNCTIONS[each.name.lower()].special for each in nodes.walk(key)
        )
    )
    if taking and is_private and is_unseen and _fills(taking[0], local):
        return Loan(local, lender, key, first, last)
    return None


def _is_same(node: Node | None, variable: nodes.Name | nodes.Global) -> bool:
    return isinstance(node, type(variable)) and node.name.lower() == variable.name.lower()


def _mentions(tree: Node, variable: nodes.Name | nodes.Global) -> int:
    return sum(_is_same(node, variable) for node in nodes.walk(tree))


def _changes(node: Node, local: nodes.Name) -> bool:
    match node:
        case nodes.Assignment(operator="=", target=nodes.Index(base=base)):
            return _is_same(base, local)
        case nodes.Call(arguments=[changed, *_]):
            return node.name.lower() in _CHANGING and _is_same(changed, local)
    return False


def _fills(node: Node, local: nodes.Name) -> bool:
    """Whether it is sure to assign the local, without reading what that held."""
    match node:
        case nodes.Assignment(operator="="):
            return _is_same(node.target, local) and not _mentions(node.value, local)
        case nodes.Call(arguments=[condition, *branches]) if node.name.lower() == "if" and len(branches) == 2:
            return not _mentions(condition, local) and all(_fills(each, local) for each in branches)
        case nodes.Block(statements=[only]):
            return _fills(only, local)
    return False


def _only_reads(tree: Node, mocked: Collection[str], may_assign: nodes.Name | None = None) -> bool:
    for node in nodes.walk(tree):
        if isinstance(node, nodes.Increment):
            return False
        if isinstance(node, nodes.Assignment) and not (may_assign and _is_same(node.target, may_assign)):
            return False
        if isinstance(node, nodes.Call):
            function = FUNCTIONS.get(node.name.lower())
            if not function or node.name.lower() in mocked or function.takes_host:
                return False
            if node.arguments[function.outputs]:
                return False
    return True
