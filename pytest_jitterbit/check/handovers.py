"""Data that may be lost on its way from one chain to another."""

from collections.abc import Iterator

from ..analysis.graph import Graph
from ..connectors.files.model import FileRead, FileWrite
from ..connectors.variable import VariableActivity
from .files import files_used, may_read_from, reads_from
from .findings import Finding, label


def files_of_other_chains(graph: Graph) -> Iterator[Finding]:
    files = {
        operation: [each for each in files_used(graph, operation) if each.endpoint.adapter == "tempstorage"]
        for operation in graph.operations
    }
    writes = [(writer, each) for writer in files for each in files[writer] if isinstance(each, FileWrite)]
    chains = [set(graph.chain(operation)) for operation in graph.operations]
    for reader, used in files.items():
        beside = {operation for chain in chains if reader in chain for operation in chain}
        messages = []
        for source in (each for each in used if isinstance(each, FileRead)):
            if any(writer in beside and may_read_from(source, target) for writer, target in writes):
                continue
            if writers := dict.fromkeys(
                repr(each.name) for each, target in writes if reads_from(source, target)
            ):
                messages.append(
                    f"Its {label(source)} reads what another chain writes, in {', '.join(writers)}."
                )
        yield from (Finding("agent-affinity", reader, message) for message in dict.fromkeys(messages))


def asynchronous_variables(graph: Graph) -> Iterator[Finding]:
    causes = {
        operation: caller
        for caller, triggers in graph.triggers.items()
        for operation in graph.family(*(trigger.target for trigger in triggers if not trigger.synchronous))
    }
    for operation, caller in causes.items():
        for part in graph.parts[operation]:
            if isinstance(part, VariableActivity):
                message = f"It uses the Variable {label(part)} after an asynchronous call in {caller.name!r}."
                yield Finding("async-variable", operation, message)
