"""What the page needs beside coverage, gathered test by test."""

from dataclasses import dataclass, field

from ...harmony import Harmony
from ...model.project import Project
from ...script.variables import variable_key
from .edges import Edge, edges_taken, edges_written
from .masking import as_secrets, hidden_values, secrets_met
from .timeline import Timeline, timeline_of


@dataclass(repr=False)
class Journal:
    timelines: dict[str, Timeline] = field(default_factory=dict)
    # Each edge that the projects spell out, with what they spell it with.
    written: dict[Edge, str] = field(default_factory=dict)
    taken: set[Edge] = field(default_factory=set)
    # One test may be the only one to reveal that some text in a script is secret.
    secrets: set[str] = field(default_factory=set)
    hidden_names: set[str] = field(default_factory=set)

    def add_project(self, project: Project, is_new: bool) -> None:
        self.hidden_names.update(map(variable_key, project.hidden))
        self.secrets.update(hidden_values(project))
        if is_new:
            self.written |= edges_written(project)

    def add_test(self, name: str, harmony: Harmony) -> None:
        trace = harmony.trace
        secrets = {
            *secrets_met(trace),
            *(value for each in harmony.projects for value in hidden_values(each)),
        }
        self.secrets |= secrets
        agents = [agent.label for agent in harmony.agents.members]
        self.timelines[name] = timeline_of(trace, agents, as_secrets(secrets))
        self.taken.update(edges_taken(trace))

    def merge(self, other: "Journal") -> None:
        self.timelines |= other.timelines
        self.secrets |= other.secrets
        self.hidden_names |= other.hidden_names
        self.written |= other.written
        self.taken |= other.taken
