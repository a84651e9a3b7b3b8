"""Searches, wherever an edit can be felt, for inputs on which two exports differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..analysis.changes import by_address
from ..analysis.flow import is_source, uses, writers
from ..analysis.variables import Globals
from ..cases.given.standing import with_given
from ..errors import JitterbitError
from ..exports.fingerprints import stored_placeholders
from ..model.activities import Activity
from ..model.components import Component, Operation
from ..model.transformation import Transformation
from ..project import load_project
from ..script.variables import variable_key
from ..trials.real.fitting import RealFiles, real_files
from ..trials.search import Search
from ..trials.spreading import Job
from ..trials.starts import LARGE, Start, roots_named, starts_from
from ..trials.supplying import Supplier, first_sentence
from .judging import Evidence, Judge
from .lines import scripts_in
from .outside import Left, between_parts, read_elsewhere, readers_of
from .pairs import PairBench
from .steering import Telling
from .versions import Edit, Versions


class Searching(Job[dict[str, Evidence]]):
    """One piece is one search. It gives its evidence by the addresses of the edits."""

    versions: Versions
    settings: Mapping[str, object]
    only: Sequence[str]
    samples: Path | None = None

    @cached_property
    def scope(self) -> set[Operation]:
        graph = self.versions.graphs[1]
        return set(graph.family(*roots_named(graph, self.only)))

    @cached_property
    def edits_by_user(self) -> dict[Operation, list[Edit]]:
        found: dict[Operation, list[Edit]] = {}
        for edit in self.versions.edits.values():
            for user in self.versions.users_of(edit):
                found.setdefault(user, []).append(edit)
        return found

    @cached_property
    def starts(self) -> list[Start]:
        """An operation that the new export no longer starts is a root there, and so is tried too."""
        graph, shared = self.versions.graphs[1], self.versions.shared
        roots = roots_named(graph, self.only)
        # One that only a new operation starts has to be run by itself.
        covered = set(graph.family(*(each for each in roots if each in shared)))
        roots = [each for each in roots if each in shared] + [
            each for each in self.edits_by_user if each in self.scope - covered
        ]
        leading = {each for user in self.edits_by_user for each in graph.leading_to(user)}
        starts = (
            each for each in starts_from(graph, roots) if each.entry in leading and each.entry in shared
        )
        found = (each for each in starts if each.entry in roots or not self._depends_on_edits(each.entry))
        return sorted(found, key=lambda each: len(graph.family(each.entry)))

    @property
    def independent(self) -> int:
        return sum(len(self.versions.graphs[1].family(each.entry)) <= LARGE for each in self.starts)

    @property
    def read_by_endpoints(self) -> Mapping[str, Component]:
        """The globals in the settings of connections, which no run makes."""
        return {}

    def __len__(self) -> int:
        return len(self.starts)

    def do(self, number: int) -> dict[str, Evidence]:
        entry, charges = self.starts[number]
        graph = self.versions.graphs[1]
        family = graph.family(entry)
        users = [each for each in family if each in self.edits_by_user]
        edits = list({edit.address: edit for each in users for edit in self.edits_by_user[each]}.values())
        smaller = [
            each.entry for each in self.starts[:number] if each.entry in family and len(family) > LARGE
        ]
        shown = self._shown_from(smaller)
        # A large family is slow to run, so it leaves its parts to their own searches if they have one.
        apart = set(graph.family(*smaller))
        own = [
            user
            for user in users
            if user not in apart and not shown.issuperset(each.address for each in self.edits_by_user[user])
        ]
        if not own:
            return {}
        variables = [variable_key(each.variable) for each in edits if each.variable]
        bench = PairBench(*self._suppliers, self.settings, variables)
        judge = Judge(self.versions, bench, edits, self._left)
        judge.open -= shown
        around = set(graph.family(*own)).union(*map(graph.leading_to, own))
        covered = [each for each in family if each in around or len(family) <= LARGE]
        alone = [
            each
            for each in charges
            if each in around and each in self.versions.shared and not self._depends_on_edits(each)
        ]
        search = Search(Start(entry, alone), bench, Telling(self.versions, bench, judge, covered), self.files)
        try:
            search.run()
        except JitterbitError as error:
            for each in judge.evidence.values():
                each.obstacle = each.obstacle or first_sentence(error)
        return judge.evidence

    def _shown_from(self, entries: list[Operation]) -> set[str]:
        """The edits that the searches from these have settled."""
        results = (
            each for start, each in zip(self.starts, self.done, strict=False) if start.entry in entries
        )
        return {address for each in results for address, evidence in each.items() if evidence.example}

    @cached_property
    def _suppliers(self) -> tuple[Supplier, Supplier]:
        return Supplier(self.versions.old), Supplier(self.versions.new)

    @cached_property
    def files(self) -> RealFiles:
        return real_files(self.samples, self._suppliers[1]).without_pairs() if self.samples else RealFiles()

    def _changed_in(self, operations: set[Operation]) -> Globals:
        """What their edited and added parts do with globals."""
        graph = self.versions.graphs[1]
        edits = (edit for each in operations for edit in self.edits_by_user.get(each, ()))
        changed = [each for edit in edits for each in _edited_parts(edit)]
        changed += self._added.intersection(graph.parts_of(operations))
        return Globals(
            part for each in changed for part in (each, *each.parts) if isinstance(part, Component)
        )

    @cached_property
    def _added(self) -> set[Component]:
        components = by_address(self.versions.graphs[1])
        return {components[each] for each in self.versions.changes.added if each in components}

    def _changed_beside(self, entry: Operation) -> tuple[Globals, set[str]]:
        """The globals and users of what changed in the chains that run it, less its own parts."""
        graph = self.versions.graphs[1]
        beside = set(graph.family(*graph.leading_to(entry))) - set(graph.family(entry))
        return self._changed_in(beside), {each.full_name for each in beside if each in self.edits_by_user}

    def _depends_on_edits(self, entry: Operation) -> bool:
        """Run by itself, it would get samples in place of what an edited part of its chain hands it."""
        changed, editors = self._changed_beside(entry)
        old, new = self.versions.graphs
        if not editors:
            return False
        if not changed.setters.keys().isdisjoint(self._changed_in(set(new.family(entry))).readers):
            return True
        families = (old, self.versions.shared.get(entry)), (new, entry)
        return any(
            write.operation.full_name in editors
            for graph, operation in families
            for each in (graph.family(operation) if operation else ())
            for read in uses(graph, each)
            if is_source(read.activity)
            for write in writers(graph, read)
        )

    def _left(self, entry: Operation) -> Left:
        """Less what one edited part of its chains hands to another: the two edits may belong together."""
        if entry not in self._lefts:
            graph = self.versions.graphs[1]
            chains = graph.family(*graph.leading_to(entry))
            edited = {each.full_name for each in chains if each in self.edits_by_user}
            read = set(self.read_by_endpoints)
            writing: set[str] = set()
            for side, own in zip(self.versions.graphs, (self.versions.shared[entry], entry), strict=True):
                read |= read_elsewhere(side)
                writing.update(
                    writer.full_name
                    for writer in side.family(own)
                    if any(each.full_name not in edited for each in readers_of(side, writer))
                )
            read -= between_parts(self._changed_in(set(chains)))
            self._lefts[entry] = Left(frozenset(read), frozenset(writing))
        return self._lefts[entry]

    @cached_property
    def _lefts(self) -> dict[Operation, Left]:
        return {}


@dataclass
class Comparison(Searching):
    """`given` is a case file whose own overrides, replacements and variables apply to both exports."""

    old: Path
    new: Path
    settings: Mapping[str, object]
    only: Sequence[str] = ()
    given: Path | None = None
    samples: Path | None = None

    @cached_property
    def exported(self) -> Versions:
        return Versions(load_project(self.old), load_project(self.new))

    @cached_property
    def versions(self) -> Versions:  # type: ignore[override]
        return Versions(*with_given(self.given, *self.exported.stored)) if self.given else self.exported

    @cached_property
    def read_by_endpoints(self) -> Mapping[str, Component]:
        graph = self.exported.graphs[1]
        endpoints = (each.endpoint for each in graph.used if isinstance(each, Activity))
        used = {stored_id(each): each for each in endpoints if each.id}
        names = stored_placeholders(self.new, used) if used else {}
        return {variable_key(name): used[key] for key, each in names.items() for name in each}


def stored_id(component: Component) -> str:
    return component.id.rpartition(".")[2]


def _edited_parts(edit: Edit) -> list[Component]:
    """Its edited scripts, or all of it if it has another edit."""
    pairs = [*scripts_in(edit)]
    is_more = len(pairs) < len(edit.parts) and not isinstance(edit.new, Transformation)
    return [each for pair in ([(edit.old, edit.new)] if is_more else pairs) for each in pair if each]
