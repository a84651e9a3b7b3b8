"""Data that may be lost on its way from one chain to another."""

from collections.abc import Iterator

from ..analysis.flow import are_related, reads, writes_named_by, writes_that_may_feed
from ..analysis.graph import Graph
from ..model.activities import Activity
from .findings import Finding, label


def files_of_other_chains(graph: Graph) -> Iterator[Finding]:
    for read in reads(graph):
        if not ((store := read.store) and store.kind == "tempstorage"):
            continue
        writes = writes_named_by(graph, store)
        if writes and not any(
            are_related(graph, each, read, in_chain=True)
            for find in (writes_named_by, writes_that_may_feed)
            for each in find(graph, store)
        ):
            names = ", ".join(sorted({repr(each.operation.name) for each in writes}))
            message = f"Its {label(read.activity)} reads what another chain writes, in {names}."
            source = label(read.activity)
            yield Finding("agent-affinity", read.operation, message, subject=source, cause=source)


def asynchronous_variables(graph: Graph) -> Iterator[Finding]:
    causes = {
        trigger.target: caller
        for caller in graph.operations
        for trigger in graph.triggers(caller)
        if not trigger.synchronous
    }
    for operation in graph.family(*causes):
        for trigger in graph.triggers(operation):
            causes.setdefault(trigger.target, causes[operation])
        for part in graph.parts(operation):
            if isinstance(part, Activity) and part.variables:
                caller = causes[operation].name
                message = f"It uses the Variable {label(part)} after an asynchronous call in {caller!r}."
                yield Finding("async-variable", operation, message, subject=label(part), cause=caller)
