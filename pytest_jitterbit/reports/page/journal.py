"""What the page needs beside coverage, gathered test by test."""

from collections import defaultdict
from dataclasses import dataclass, field

from ...harmony import Harmony
from ...masking import Secrets
from ...model.project import BaseProject
from ...script.variables import variable_key
from ...trace.hazards import Hazard
from ...trace.trace import Trace
from .graph import Edge, edges_taken, edges_written
from .timeline import Timeline, timeline_of

# The worst of a test's phases stands for it.
_OUTCOMES = ("failed", "xfailed", "skipped", "passed")


@dataclass(repr=False)
class Journal:
    """The timelines of the tests, and the links between operations."""

    timelines: dict[str, Timeline] = field(default_factory=dict)
    # Each edge that the projects spell out, with what they spell it with.
    written: dict[Edge, str] = field(default_factory=dict)
    taken: set[Edge] = field(default_factory=set)
    hidden_names: set[str] = field(default_factory=set)

    def add_project(self, project: BaseProject, is_new: bool) -> None:
        self.hidden_names.update(map(variable_key, project.hidden))
        if is_new:
            self.written |= edges_written(project)

    def add_test(self, name: str, harmony: Harmony | None, hazards: list[Hazard], secrets: Secrets) -> None:
        """`hazards` includes those of the test's other schedules and organizations."""
        trace = harmony.trace if harmony else Trace()
        agents = [agent.name for agent in harmony.agents] if harmony else [""]
        self.timelines[name] = timeline_of(trace, agents, hazards, secrets)
        self.taken.update(edges_taken(trace))

    def merge(self, other: "Journal") -> None:
        self.timelines |= other.timelines
        self.hidden_names |= other.hidden_names
        self.written |= other.written
        self.taken |= other.taken


class Outcomes:
    """How each test ended."""

    def __init__(self) -> None:
        self.by_test: dict[str, str] = {}
        self.failures: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, test: str, outcome: str, failure: str) -> None:
        """An outcome that another plugin made up, such as "rerun", isn't the last word."""
        if outcome in _OUTCOMES:
            self.by_test[test] = min(outcome, self.by_test.get(test, outcome), key=_OUTCOMES.index)
        if failure:
            self.failures[test].append(failure)
