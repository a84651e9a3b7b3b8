"""What a test's runs got to, as far as an edit is concerned."""

from collections.abc import Hashable, Iterator

from ..analysis.references import closure, references_in
from ..harmony import Harmony
from ..model.activities import Activity
from ..model.components import Component, Script
from ..model.project import BaseProject
from ..model.transformation import Transformation
from ..script import usage_of
from ..trace.events import ActionFired, OperationStarted, ScriptTraced, StepFinished
from .splices import ANYWHERE


def points_of(harmony: Harmony) -> set[Hashable]:
    """The `point` of each edit that could have mattered. Where the trace can't tell, it counts as reached.

    A point is a component's tag, an operation's tag with a condition or a step's position, or a script with a
    place in it.
    """
    points: set[Hashable] = set()
    used: set[Component] = set()
    for event in harmony.trace.events:
        if isinstance(event, OperationStarted):
            points.add(event.operation.tag)
        elif isinstance(event, StepFinished):
            points.add((event.run.operation.tag, event.position))
            used.update([event.step] if isinstance(event.step, Transformation) else ())
            # A transformation asks its target how to write.
            used.update(step for step in event.run.operation.steps if isinstance(step, Activity))
        elif isinstance(event, ActionFired):
            points.add((event.run.operation.tag, event.condition))
        elif isinstance(event, ScriptTraced):
            probes = map(event.program.probes.__getitem__, event.hits)
            places = (ANYWHERE, *((probe.line, probe.column) for probe in probes))
            points.update((event.script, place) for place in places)
            used.update(each for project in harmony.projects for each in _named_by(event.script, project))
    parts = closure(used, lambda each: [part for part in each.parts if isinstance(part, Activity)])
    return points | {each.tag for each in parts}


def _named_by(script: Script, project: BaseProject) -> Iterator[Activity]:
    if usage_of(script.source).computed_kinds & {"source", "target", ""}:
        named: list[Component | None] = list(project.components)
    else:
        named = [reference.target for reference in references_in(project, script)]
    return (each for each in named if isinstance(each, Activity))
