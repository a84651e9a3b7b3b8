"""What the page needs beside coverage, gathered test by test."""

from dataclasses import dataclass, field

from ...analysis.references import reached
from ...harmony import Harmony
from ...model.components import Component
from ...model.project import BaseProject
from ...script.variables import variable_key
from ...secrets.known import add_variables
from ...secrets.masking import Secrets
from ...secrets.showing import Mask
from ...trace.hazards import Hazard
from ...trace.trace import Trace
from ..coverage.parts import PartId, parts_of
from .graph import Edge, edges_taken, edges_written
from .timeline import Timeline, timeline_of


@dataclass(repr=False)
class Journal:
    """The timelines of the tests, and the links between components."""

    timelines: dict[str, Timeline] = field(default_factory=dict)
    # Each edge that the projects spell out, with what they spell it with.
    written: dict[Edge, str] = field(default_factory=dict)
    taken: set[Edge] = field(default_factory=set)
    # For each operation, the scripts and mappings that it may run.
    uses: dict[PartId, list[PartId]] = field(default_factory=dict)
    hidden_names: set[str] = field(default_factory=set)

    def add_project(self, project: BaseProject, is_new: bool) -> None:
        self.hidden_names.update(map(variable_key, project.hidden))
        if is_new:
            self.written |= edges_written(project)
            for operation in project.operations.values():
                if (key := _keys(operation, project)[0]) not in self.uses:
                    parts = reached(project, operation)
                    self.uses[key] = [each for part in parts for each in _keys(part, project)[:1]]

    def add_test(self, name: str, harmony: Harmony | None, hazards: list[Hazard], secrets: Secrets) -> None:
        """`hazards` includes those of the test's other schedules and organizations."""
        trace = harmony.trace if harmony else Trace()
        agents = [agent.name for agent in harmony.agents] if harmony else [""]
        # A later step may clear a token that an earlier one shows.
        for steps in trace.steps.values() if trace.secrets.are_real else ():
            for step in steps[:-1]:
                add_variables(secrets, step.variables, trace.secrets.names)
        self.timelines[name] = timeline_of(trace, agents, hazards, Mask(secrets, self.hidden_names))
        self.taken.update(edges_taken(trace))

    def merge(self, other: "Journal") -> None:
        self.timelines |= other.timelines
        self.hidden_names |= other.hidden_names
        self.written |= other.written
        self.taken |= other.taken
        self.uses |= other.uses


def _keys(component: Component, project: BaseProject) -> list[PartId]:
    return [key for _, key, _ in parts_of(component, project)]
