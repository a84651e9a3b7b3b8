"""Synchronous calls of operations whose failure would go unnoticed."""

from collections.abc import Iterator

from ..analysis.graph import Graph
from ..model.components import Operation, Script
from ..script import usage_of
from ..script.syntax import nodes
from .findings import Finding, location_of

_ERROR_VARIABLES = ("jitterbit.operation.error", "jitterbit.operation.last_error")


def unchecked_operations(graph: Graph) -> Iterator[Finding]:
    called = {each.target for references in graph.references.values() for each in references}
    for script, owner in graph.owners.items():
        if owner not in graph.used:
            continue
        # A mapping's value is used, and the caller of RunScript may use a script's.
        calls = list(_unchecked(graph, script, is_used=script is not owner or script in called))
        if calls:
            call, _ = calls[0]
            message = "Nothing looks at the result of RunOperation"
            message += f", here or in {len(calls) - 1} more of its calls." if calls[1:] else "."
            if any(in_eval for _, in_eval in calls):
                message += " Eval doesn't catch a failed operation."
            yield Finding("unchecked-operation", owner, message, location_of(call, script))


def _unchecked(graph: Graph, script: Script, is_used: bool) -> Iterator[tuple[nodes.Call, bool]]:
    """Each such call, and whether it is inside `Eval`."""
    tree = usage_of(script.source).tree
    visits = list(_visit(tree, is_used)) if tree else []
    last_look = max((index for index, (node, *_) in enumerate(visits) if _reads_error(node)), default=-1)
    targets = {id(each.call): each.target for each in graph.references[script]}
    for node, used, in_eval in visits[last_look + 1 :]:
        if isinstance(node, nodes.Call) and not used and _waits_for_operation(node):
            target = targets.get(id(node))
            handles_itself = isinstance(target, Operation) and (target.on_fail or target.unknown_actions)
            if in_eval or not handles_itself:
                yield node, in_eval


def _visit(tree: nodes.Node, is_used: bool) -> Iterator[tuple[nodes.Node, bool, bool]]:
    """Each node in order, whether its value is used, and whether it is inside `Eval`.

    The fallback of `Eval` and the text of `RaiseError` are left out: a failed operation leads to neither.
    """
    pending = [(tree, is_used, False)]
    while pending:
        yield (visit := pending.pop())
        node, used, in_eval = visit
        children = node.children()
        uses = [True] * len(children)
        if isinstance(node, nodes.Block):
            uses = [used and child is children[-1] for child in children]
        elif isinstance(node, nodes.Call):
            match node.name.lower():
                case "if":
                    uses = [used or index == 0 for index in range(len(children))]
                case "case":
                    uses = [used or index % 2 == 0 for index in range(len(children))]
                case "while":
                    uses = [True, False]
                case "raiseerror":
                    uses = []
                case "eval":
                    uses, in_eval = [used], True
        pending += reversed([(child, use, in_eval) for child, use in zip(children, uses, strict=False)])


def _waits_for_operation(call: nodes.Call) -> bool:
    flags = call.arguments[1:]
    is_synchronous = all(isinstance(flag, nodes.Constant) and flag.value for flag in flags)
    return call.name.lower() == "runoperation" and is_synchronous


def _reads_error(node: nodes.Node) -> bool:
    if isinstance(node, nodes.Global):
        return node.key in _ERROR_VARIABLES
    return isinstance(node, nodes.Call) and node.name.lower() == "getlasterror"
