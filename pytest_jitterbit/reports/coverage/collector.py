"""Adds up what the traces of many tests reached."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from weakref import WeakKeyDictionary

from ...analysis.graph import graph_of
from ...analysis.references import resolve_action, scripts_of
from ...model.components import Component
from ...model.project import BaseProject
from ...model.transformation import Transformation
from ...trace.events import ActionFired, Called, OperationStarted, ScriptTraced
from ...trace.trace import Trace
from .parts import OperationPart, Part, PartId, ScriptPart, parts_of


class Collector:
    """The parts of every project that the tests used, and which of them were reached."""

    def __init__(self, parts: dict[PartId, Part] | None = None) -> None:
        self.parts = {} if parts is None else parts
        # By project name. Tests that share an export share its components, so each is looked at once.
        self._known: defaultdict[str, WeakKeyDictionary[Component, PartId | None]] = defaultdict(
            WeakKeyDictionary
        )

    def add_project(self, project: BaseProject) -> None:
        known = self._known[project.name]
        if not all(each in known for each in project.components):
            self.add_components(project.components, project)
            self.note_use(project)

    def add_components(self, components: Iterable[Component], project: BaseProject) -> None:
        known = self._known[project.name]
        for component in components:
            if component not in known:
                known[component] = None
                for each, key, part in parts_of(component, project):
                    known[each] = key
                    self.parts.setdefault(key, part)

    def note_use(self, project: BaseProject) -> None:
        graph = graph_of(project)
        if any(isinstance(part, ScriptPart) and not part.is_used for part in self.parts.values()):
            for component in graph.within_reach:
                for script in scripts_of(component):
                    if isinstance(part := self._part_of(script, project), ScriptPart):
                        part.is_used = True

    def key_of(self, component: Component, project: BaseProject) -> PartId | None:
        return self._known[project.name].get(component)

    def add_trace(self, trace: Trace, projects: Sequence[BaseProject]) -> None:
        """What is in no project, such as a snippet given to `evaluate`, is passed over."""
        for event in trace.events:
            if isinstance(event, OperationStarted) and (operation := self._operation_of(event)):
                operation.mocked |= event.mocked
                if _began(trace, event):
                    operation.started.update([0], (step.position for step in trace.steps[event]))
            elif isinstance(event, ActionFired) and (operation := self._operation_of(event.run)):
                operation.fired.update(_positions(event))
            elif isinstance(event, Called) and event.replaced:
                self._note_mock(event.replaced, projects)
            elif isinstance(event, ScriptTraced):
                for project in projects:
                    if isinstance(part := self._part_of(event.script, project), ScriptPart):
                        part.probes = event.program.probes
                        part.reached.update(event.hits)

    def operations_in(self, trace: Trace) -> list[PartId]:
        """Those whose own steps ran, rather than a mock."""
        runs = (run for run in trace.runs if _began(trace, run))
        keys = (self.key_of(run.operation, run.chain.deployment.project) for run in runs)
        return list(dict.fromkeys(filter(None, keys)))

    def merge(self, parts: Mapping[PartId, Part]) -> None:
        """Take in another process's parts."""
        for key, part in parts.items():
            self.parts.setdefault(key, part).merge(part)  # type: ignore[arg-type]  # One key, one kind.

    def _note_mock(self, component: Component, projects: Sequence[BaseProject]) -> None:
        for each in component.scripts if isinstance(component, Transformation) else [component]:
            for project in projects:
                if part := self._part_of(each, project):
                    part.mocked = True

    def _part_of(self, component: Component, project: BaseProject) -> Part | None:
        key = self.key_of(component, project)
        return self.parts[key] if key else None

    def _operation_of(self, run: OperationStarted) -> OperationPart | None:
        part = self._part_of(run.operation, run.chain.deployment.project)
        return part if isinstance(part, OperationPart) else None


def _began(trace: Trace, run: OperationStarted) -> bool:
    return trace.endings[run].began if run in trace.endings else not run.mocked


def _positions(event: ActionFired) -> list[int]:
    project = event.run.chain.deployment.project
    return [
        position
        for position, (when, action) in enumerate(event.run.operation.labelled_actions)
        if when.lower() == event.condition.lower() and resolve_action(project, action) is event.target
    ]
