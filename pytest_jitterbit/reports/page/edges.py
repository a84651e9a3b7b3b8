"""Which operation leads to which: as a project is written, and as its tests ran."""

from collections.abc import Iterator
from typing import NamedTuple

from ...analysis.references import resolve_action, triggers
from ...connectors.email import Email
from ...model.components import Component, Operation
from ...model.project import BaseProject
from ...trace.events import ActionFired, OperationStarted
from ...trace.trace import Trace
from ..coverage.parts import actions_of


class Edge(NamedTuple):
    """`link` is the trigger of an operation's run. The target is an operation or an e-mail, by `kind`."""

    project: str
    source: str
    link: str
    target: str
    kind: str


def edges_written(project: BaseProject) -> dict[Edge, str]:
    """Each with its label."""
    edges = {}
    for operation in project.operations.values():
        for target, how, synchronous in triggers(project, operation):
            if how in ("Invoke", "RunOperation"):
                edge = _edge(project, operation, "call" if synchronous else "async call", target)
                edges[edge] = how if synchronous else f"{how}, async"
            elif how == "mention":
                edges.setdefault(_edge(project, operation, "call", target), "named in a script")
        for when, action in actions_of(operation):
            if isinstance(found := resolve_action(project, action), Operation | Email):
                edges[_edge(project, operation, when.lower(), found)] = when
    return edges


def edges_taken(trace: Trace) -> Iterator[Edge]:
    for event in trace.events:
        if isinstance(event, ActionFired):
            yield _edge(
                event.run.chain.deployment.project, event.run.operation, event.condition, event.target
            )
        elif isinstance(event, OperationStarted) and event.trigger in ("call", "async call"):
            assert event.parent
            if event.parent.trigger != "evaluate":
                yield _edge(
                    event.chain.deployment.project, event.parent.operation, event.trigger, event.operation
                )


def _edge(project: BaseProject, source: Operation, link: str, target: Component) -> Edge:
    return Edge(project.name, source.full_name, link, target.full_name, target.kind)
