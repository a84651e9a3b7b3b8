"""How much of a project the generated cases cover, and why they miss the rest."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..cases.recording import Recording
from ..connectors import need_of
from ..formats.grouping import by_key
from ..model.components import Component, Operation
from ..reports.coverage.collector import Collector
from ..reports.coverage.missed import missed
from ..reports.coverage.parts import Part, PartId
from ..reports.coverage.summary import Entry, Summary, Tally
from ..trace.events import ScriptTraced
from ..trials.naming import Identity, identity
from ..trials.scenario import Scenario
from ..trials.supplying import Supplier

UNUSED = "No operation uses it."
NO_DATA = "None of the data that was tried leads there."


class Gap(NamedTuple):
    """What one component has that never ran. No data would change that if it is `out_of_reach`."""

    entry: Entry
    missed: list[str]
    reason: str
    out_of_reach: bool = False


@dataclass
class Reached:
    """What the cases of one file ran."""

    parts: dict[PartId, Part] = field(default_factory=dict)
    succeeded: set[Identity] = field(default_factory=set)
    errors: dict[Identity, str] = field(default_factory=dict)
    # Why each step or function has a stand-in, by its name and by its identity.
    stand_ins: dict[str, str] = field(default_factory=dict)
    replaced: dict[Identity, str] = field(default_factory=dict)

    def add(self, scenario: Scenario, done: Recording) -> None:
        collector, project = Collector(self.parts), done.harmony.project
        scripts = (each.script for each in done.trace.events if isinstance(each, ScriptTraced))
        operations = {run.operation: None for run in done.trace.runs}
        collector.add_components(
            [*operations, *(each for each in scripts if each in project.components)], project
        )
        collector.add_trace(done.trace, [project])
        for door, given in scenario.inputs.items():
            if given.reason:
                self.stand_ins[door.name] = given.reason
                self.replaced |= {identity(given.component): given.reason} if given.component else {}
        for run, ending in done.trace.endings.items():
            if ending.status.succeeded:
                self.succeeded.add(identity(run.operation))
            elif ending.error:
                self.errors.setdefault(identity(run.operation), " ".join(ending.error.split())[:200])


class Reach:
    """Adds up the files. With `only` some operations asked for, the rest of the project doesn't count."""

    def __init__(self, supplier: Supplier, files: list[Reached], only: list[Operation] | None) -> None:
        self._graph = graph = supplier.graph
        project, collector = supplier.project.copy(), Collector()
        project.supply(overrides=supplier.stated_actions)
        asked = map(project.components.current, [*only, *graph.parts_of(only)] if only else graph.components)
        collector.add_components([each for each in asked if each in project.components], project)
        collector.note_use(project)
        for each in files:
            collector.merge(each.parts)
        self.summary = Summary(collector.parts)
        self._succeeded = {key for each in files for key in each.succeeded}
        self._errors = {key: text for each in files[::-1] for key, text in each.errors.items()}
        self._replaced = {key: text for each in files for key, text in each.replaced.items()}
        self.stand_ins = {name: text for each in files for name, text in each.stand_ins.items()}

    def reachable(self) -> Tally:
        covered, total = self.summary.total
        lost = (gap.entry.tally for gap in self.gaps() if gap.out_of_reach and gap.entry.is_used)
        return Tally(covered, total - sum(each.total - each.covered for each in lost))

    def gaps(self) -> Iterator[Gap]:
        by_name = by_key(((each.kind, each.full_name), each) for each in self._graph.components)
        for entry in (*self.summary.entries, *self.summary.unused):
            if entry.tally.covered < entry.tally.total:
                yield Gap(entry, missed(entry), *self._reason(by_name.get((entry.kind, entry.name), [])))

    def _reason(self, components: list[Component]) -> tuple[str, bool]:
        used = [each for each in components if each in self._graph.used]
        if components and not used:
            return UNUSED, True
        for component in used:
            if reason := self._replaced.get(identity(component)):
                return reason, need_of(component) is not None
            users = self._graph.users.get(component, [])
            if not self._succeeded.intersection(map(identity, users)):
                for user in users:
                    if error := self._errors.get(identity(user)):
                        return f"{user.name!r} fails in every case: {error}", False
        return NO_DATA, False
