"""How much of a project the generated cases cover, and why they miss the rest."""

from collections.abc import Iterator
from typing import NamedTuple

from ..analysis.graph import Graph
from ..cases.recording import Recording
from ..connectors import need_of
from ..model.components import Component, Operation
from ..reports.coverage.collector import Collector
from ..reports.coverage.missed import missed
from ..reports.coverage.summary import Entry, Summary, Tally
from ..trials.naming import Identity, identity
from ..trials.scenario import Scenario

UNUSED = "No operation uses it."
NO_DATA = "None of the data that was tried leads there."


class Gap(NamedTuple):
    """What one component has that never ran. No data would change that if it is `out_of_reach`."""

    entry: Entry
    missed: list[str]
    reason: str
    out_of_reach: bool = False


class Reach:
    """Adds up the cases as they are recorded."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._collector = Collector()
        self._succeeded: set[Identity] = set()
        self._errors: dict[Identity, str] = {}
        # Why each step or function has a stand-in, by its name.
        self.stand_ins: dict[str, str] = {}
        self._replaced: dict[Identity, str] = {}

    def add(self, scenario: Scenario, done: Recording) -> None:
        self._collector.add_project(done.harmony.project)
        self._collector.add_trace(done.trace, done.harmony.projects)
        for door, given in scenario.inputs.items():
            if given.reason:
                self.stand_ins[door.name] = reason = given.reason
                if given.component:
                    self._replaced[identity(given.component)] = reason
        for run, ending in done.trace.endings.items():
            if not ending.status.failed:
                self._succeeded.add(identity(run.operation))
            else:
                error = " ".join((ending.error or "").split())
                self._errors.setdefault(identity(run.operation), error[:200])

    @property
    def summary(self) -> Summary:
        if not self._collector.parts:
            self._collector.add_project(self._graph.project)
        return Summary(self._collector.parts)

    def reachable(self) -> Tally:
        covered, total = self.summary.total
        lost = (gap.entry.tally for gap in self.gaps() if gap.out_of_reach)
        return Tally(covered, total - sum(each.total - each.covered for each in lost))

    def gaps(self) -> Iterator[Gap]:
        by_name: dict[tuple[str, str], list[Component]] = {}
        for each in self._graph.components:
            by_name.setdefault((each.kind, each.full_name), []).append(each)
        for entry in self.summary.entries:
            if entry.tally.covered < entry.tally.total:
                yield Gap(entry, missed(entry), *self._reason(by_name.get((entry.kind, entry.name), [])))

    def _reason(self, components: list[Component]) -> tuple[str, bool]:
        used = [each for each in components if each in self._graph.used]
        if components and not used:
            return UNUSED, True
        for component in used:
            if reason := self._replaced.get(identity(component)):
                return reason, need_of(component) is not None
            users = [each for each in self._graph.operations if self._uses(each, component)]
            if not self._succeeded.intersection(map(identity, users)):
                for user in users:
                    if error := self._errors.get(identity(user)):
                        return f"{user.name!r} fails in every case: {error}", False
        return NO_DATA, False

    def _uses(self, operation: Operation, component: Component) -> bool:
        return component is operation or component in self._graph.parts[operation]
