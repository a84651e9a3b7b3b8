"""Synchronous calls of operations whose failure would go unnoticed."""

from collections.abc import Iterator

from ..analysis.control import reactions, situations
from ..analysis.graph import Graph
from ..model.components import Operation, Script
from ..script import usage_of
from ..script.syntax import nodes
from .findings import Finding, location_of


def unchecked_operations(graph: Graph) -> Iterator[Finding]:
    called = {each.target for script in graph.owners for each in graph.references(script)}
    for script, owner in graph.owners.items():
        if "runoperation" not in usage_of(script.source).functions:
            continue
        # A mapping's value is used, and the caller of RunScript may use a script's.
        calls = list(_unchecked(graph, script, is_used=script is not owner or script in called))
        if calls:
            call, _ = calls[0]
            message = "Nothing looks at the result of RunOperation"
            message += f", here or in {len(calls) - 1} more of its calls." if calls[1:] else "."
            if any(in_eval for _, in_eval in calls):
                message += " Eval doesn't catch a failed operation."
            yield Finding(
                "unchecked-operation", owner, message, location_of(call, script), cause="RunOperation"
            )


def _unchecked(graph: Graph, script: Script, is_used: bool) -> Iterator[tuple[nodes.Call, bool]]:
    """Each such call, and whether it is inside `Eval`."""
    targets = {each.call: each.target for each in graph.references(script)}
    for call, reaction in reactions(script.source, is_used).items():
        waits = all(isinstance(flag, nodes.Constant) and flag.value for flag in call.arguments[1:])
        if waits and reaction == "ignored":
            target, in_eval = targets.get(call), situations(script.source, is_used)[call].in_eval
            if in_eval or not (isinstance(target, Operation) and (target.on_fail or target.unknown_actions)):
                yield call, in_eval
