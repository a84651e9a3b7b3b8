"""What the page needs beside coverage, gathered test by test."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...analysis.graph import graph_of
from ...analysis.references import scripts_of
from ...harmony import Harmony, organization_of
from ...model.components import Operation, schedule_in_words
from ...model.project import BaseProject
from ...script.variables import variable_key
from ...secrets.known import add_variables
from ...secrets.masking import Secrets
from ...secrets.showing import Mask
from ...trace.hazards import Hazard
from ...trace.trace import Trace
from ..coverage.collector import Collector
from ..coverage.parts import PartId
from .arrows import Arrow, Edge, arrows_from, edges_taken
from .marks import Mark
from .notes import notes_of
from .timeline import Timeline, timeline_of


class Outline(NamedTuple):
    """An operation as it is written. It `uses` scripts and mappings, and starts a family of some `size`."""

    schedule: str
    size: int
    arrows: list[Arrow]
    uses: list[PartId]


@dataclass(repr=False)
class Journal:
    """The timelines of the tests, and the links between components."""

    timelines: dict[str, Timeline] = field(default_factory=dict)
    # For each test, the operations whose own steps it ran.
    ran: dict[str, list[PartId]] = field(default_factory=dict)
    outlines: dict[PartId, Outline] = field(default_factory=dict)
    taken: set[Edge] = field(default_factory=set)
    hidden_names: set[str] = field(default_factory=set)

    def add_project(self, project: BaseProject, coverage: Collector) -> None:
        self.hidden_names.update(map(variable_key, project.hidden))
        for operation in project.operations.values():
            if (key := coverage.key_of(operation, project)) and key not in self.outlines:
                self.outlines[key] = _outline(operation, project, coverage)

    def add_test(
        self,
        name: str,
        harmony: Harmony | None,
        hazards: list[Hazard],
        marks: Iterable[Mark],
        secrets: Secrets,
    ) -> None:
        """`hazards` includes those of the test's other schedules and organizations."""
        trace = harmony.trace if harmony else Trace()
        agents = [agent.name for agent in harmony.agents] if harmony else [""]
        notes = notes_of(organization_of(harmony)) if harmony else {}
        # A later step may clear a token that an earlier one shows.
        for steps in trace.steps.values() if trace.secrets.are_real else ():
            for step in steps[:-1]:
                add_variables(secrets, step.variables, trace.secrets.names)
        mask = Mask(secrets, self.hidden_names)
        self.timelines[name] = timeline_of(trace, notes, marks, agents, hazards, mask)
        self.taken.update(edges_taken(trace))

    def merge(self, other: "Journal") -> None:
        self.timelines |= other.timelines
        self.ran |= other.ran
        self.hidden_names |= other.hidden_names
        self.outlines |= other.outlines
        self.taken |= other.taken


def _outline(operation: Operation, project: BaseProject, coverage: Collector) -> Outline:
    graph = graph_of(project)
    scripts = (script for part in graph.parts(operation) for script in scripts_of(part))
    return Outline(
        schedule_in_words(operation) if operation.schedule else "",
        len(graph.family(operation)),
        list(arrows_from(operation, project, coverage)),
        [key for script in scripts if (key := coverage.key_of(script, project))],
    )
