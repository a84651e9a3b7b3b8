"""Which operation leads to which, as a project is written and as its tests ran, drawn as trees.

An operation is opened up once and only named elsewhere, so a shared error handler doesn't tangle the picture.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ...analysis.graph import graph_of
from ...analysis.references import resolve_action
from ...analysis.triggers import Trigger
from ...model.components import Component, Operation
from ...model.project import BaseProject
from ...trace.events import ActionFired, OperationStarted
from ...trace.trace import Trace
from ..coverage.parts import actions_of

# A longer chain goes on in a tree of its own, so that it fits the page.
_COLUMNS = 4


class Edge(NamedTuple):
    """`link` is the trigger of an operation's run. The target is an operation or an e-mail, by `kind`."""

    project: str
    source: str
    link: str
    target: str
    kind: str
    folder: str = ""


def edges_written(project: BaseProject) -> dict[Edge, str]:
    """Each with its label, in the order in which they run."""
    graph, edges = graph_of(project), {}
    for operation in project.operations.values():
        calls: defaultdict[Edge, list[Trigger]] = defaultdict(list)
        for each in graph.triggers[operation]:
            if each.position is not None:
                link = "call" if each.synchronous else "async call"
                calls[_edge(project, operation, link, each.target)].append(each)
        edges.update({edge: _label(triggers) for edge, triggers in calls.items()})
        for when, action in actions_of(operation):
            if (found := resolve_action(project, action)) and found.kind in ("operation", "email"):
                edges[_edge(project, operation, when.lower(), found)] = when
    return edges


def _label(triggers: list[Trigger]) -> str:
    if not (calls := [each for each in triggers if each.how != "mention"]):
        return "named in a script"
    notes = {
        "async": not calls[0].synchronous,
        f"{len(calls)} calls": len(calls) > 1,
        "repeated": any(each.repeats for each in calls),
        "in a branch": all(each.branches and not each.repeats for each in calls),
    }
    return ", ".join([calls[0].how, *filter(notes.get, notes)])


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
    return Edge(project.name, source.full_name, link, target.full_name, target.kind, target.folder)


@dataclass
class Box:
    """`edge` leads to it. `elsewhere` says that what follows it is drawn in another place."""

    name: str
    edge: Edge | None = None
    label: str = ""
    taken: bool = False
    elsewhere: bool = False
    children: list["Box"] = field(default_factory=list)

    def walk(self) -> Iterator["Box"]:
        yield self
        for child in self.children:
            yield from child.walk()


def trees(operations: Iterable[str], written: Mapping[Edge, str], taken: set[Edge]) -> list[Box]:
    """An edge that only a run revealed, such as a call from a Python step, is drawn too."""
    names = dict.fromkeys(operations)
    leaving: defaultdict[str, dict[Edge, str]] = defaultdict(dict)
    for edge, label in (*written.items(), *((edge, edge.link) for edge in sorted(taken - written.keys()))):
        if edge.source in names:
            leaving[edge.source][edge] = label
    targets = {edge.target for edges in leaving.values() for edge in edges if edge.kind == "operation"}
    placed: set[str] = set()
    roots = []

    def grow(name: str) -> list[str]:
        """Add a tree, and return the operations at which it was cut off."""
        roots.append(Box(name))
        pending, cut = deque([(roots[-1], 1)]), []
        while pending:
            node, column = pending.popleft()
            for edge, label in leaving[node.name].items():
                child = Box(edge.target, edge, label, edge in taken)
                node.children.append(child)
                if edge.kind != "operation":
                    continue
                is_first = child.name not in placed
                placed.add(child.name)
                if is_first and column + 1 < _COLUMNS:
                    pending.append((child, column + 1))
                elif leaving[child.name]:
                    child.elsewhere = True
                    if is_first:
                        cut.append(child.name)
        return cut

    # Operations that nothing leads to come first. What is left after them starts in a cycle.
    for name in sorted(names, key=lambda name: (name in targets, not leaving[name])):
        starts = [] if name in placed else [name]
        placed.add(name)
        while starts:
            starts += reversed(grow(starts.pop()))
    return roots
