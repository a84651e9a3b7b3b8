"""What leads from one operation to another, in words: as a project is written, and as its tests ran."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from ...analysis.graph import graph_of
from ...analysis.references import resolve_action
from ...analysis.triggers import Trigger
from ...model.components import Component, Operation
from ...model.project import BaseProject
from ...trace.events import ActionFired, OperationStarted
from ...trace.trace import Trace
from ..coverage.collector import Collector
from ..coverage.parts import PartId

_ON_FAILURE = {"ignored": "goes on", "checked": "checks, and goes on", "stops": "stops"}


class Edge(NamedTuple):
    """`link` is the trigger of an operation's run. The target is an operation or an e-mail, by `kind`."""

    project: str
    source: str
    link: str
    target: str
    kind: str
    folder: str = ""


class Arrow(NamedTuple):
    """One place at which an edge is written. `lines` are those of coverage that run on the way to it."""

    edge: Edge
    label: str
    number: str = ""
    remarks: tuple[str, ...] = ()
    lines: tuple[tuple[PartId | None, int], ...] = ()


def arrows_from(operation: Operation, project: BaseProject, coverage: Collector) -> Iterator[Arrow]:
    """Its calls in the order in which it makes them, and then its actions."""
    in_steps = [each for each in graph_of(project).triggers(operation) if each.position is not None]
    calls = [each for each in in_steps if each.how != "mention"]
    for call, number in zip(calls, _numbers(calls), strict=True):
        lines = [(coverage.key_of(operation, project), (call.position or 0) + 1)]
        if call.reference and call.reference.call:
            lines.append((coverage.key_of(call.reference.script, project), call.reference.call.line))
        edge = _edge(project, operation, "call" if call.synchronous else "async call", call.target)
        yield Arrow(edge, call.how, number, tuple(_remarks(call)), tuple(lines))
    called = {each.target for each in calls}
    for target in dict.fromkeys(each.target for each in in_steps if each.target not in called):
        yield Arrow(_edge(project, operation, "call", target), "named in a script")
    for when, action in operation.labelled_actions:
        if (found := resolve_action(project, action)) and found.kind in ("operation", "email"):
            yield Arrow(_edge(project, operation, when, found), when)


def _numbers(calls: Sequence[Trigger]) -> Iterator[str]:
    """Each comes after all that may run before it. Alternatives so share a number, and get a letter each."""
    numbers: list[int] = []
    for call in calls:
        earlier = (number for other, number in zip(calls, numbers, strict=False) if not call.excludes(other))
        numbers.append(max(earlier, default=0) + 1)
    for at, number in enumerate(numbers):
        letter = ascii_lowercase[numbers[:at].count(number) % len(ascii_lowercase)]
        yield f"{number}{letter}" if numbers.count(number) > 1 else str(number)


def _remarks(call: Trigger) -> Iterator[str]:
    if call.repeats:
        yield "Repeated."
    if not all(each.is_loop for each in call.branches):
        yield "Only in a branch."
    if call.synchronous:
        canceled = ", and its actions don't run" if call.cancels_actions else ""
        yield f"If it fails, the caller {_ON_FAILURE[call.on_failure]}{canceled}."
    else:
        yield "The caller doesn't wait, or learn of a failure."
    if call.how == "Invoke":
        options = {
            "asynchronous": not call.synchronous,
            "raise error": call.on_failure == "stops",
            "cancel chain": call.cancels_actions,
        }
        yield f"Options: {', '.join(filter(options.get, options)) or 'none'}."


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
    """An event spells SOAP in capitals, so links are in lower case."""
    return Edge(project.name, source.full_name, link.lower(), target.full_name, target.kind, target.folder)
