"""Searches, wherever an edit can be felt, for inputs on which two exports differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..cases.given.standing import with_given
from ..errors import JitterbitError
from ..exports.fingerprints import StoredExport
from ..formats.references import without_prefix
from ..model.activities import Activity
from ..model.components import Component, Operation
from ..project import Project, load_project
from ..script.variables import variable_key
from ..trials.real.fitting import RealFiles, real_files
from ..trials.search import Search
from ..trials.spreading import Job
from ..trials.starts import LARGE, Start, roots_named, starts_from
from ..trials.supplying import Supplier, first_sentence
from .handovers import Handovers
from .judging import Evidence, Judge
from .pairs import PairBench
from .steering import Telling
from .versions import Versions


@dataclass
class Comparison(Job[dict[str, Evidence]]):
    """One piece is one search. It gives its evidence by the addresses of the edits.

    `given` is a case file whose own overrides, replacements and variables apply to both exports.
    """

    old: Path | Project
    new: Path | Project
    settings: Mapping[str, object]
    only: Sequence[str] = ()
    given: Path | None = None
    samples: Path | None = None

    @cached_property
    def exported(self) -> Versions:
        return Versions(
            *(load_project(each) if isinstance(each, Path) else each for each in (self.old, self.new))
        )

    @cached_property
    def versions(self) -> Versions:
        return Versions(*with_given(self.given, *self.exported.stored)) if self.given else self.exported

    @cached_property
    def stored(self) -> list[StoredExport]:
        """Projects that are only in memory store nothing more."""
        return [StoredExport(each) for each in (self.old, self.new) if isinstance(each, Path)]

    @cached_property
    def scope(self) -> set[Operation]:
        graph = self.versions.graphs[1]
        return set(graph.family(*roots_named(graph, self.only)))

    @cached_property
    def starts(self) -> list[Start]:
        """An operation that the new export no longer starts is a root there, and so is tried too."""
        graph, shared = self.versions.graphs[1], self.versions.shared
        edits_by_user = self.versions.edits_by_user
        roots = roots_named(graph, self.only)
        # One that only a new operation starts has to be run by itself.
        covered = set(graph.family(*(each for each in roots if each in shared)))
        roots = [each for each in roots if each in shared] + [
            each for each in edits_by_user if each in self.scope and each not in covered
        ]
        leading = {each for user in edits_by_user for each in graph.leading_to(user)}
        starts = (
            each for each in starts_from(graph, roots) if each.entry in leading and each.entry in shared
        )
        found = (
            each for each in starts if each.entry in roots or not self._handovers.depends_on_edits(each.entry)
        )
        return sorted(found, key=lambda each: len(graph.family(each.entry)))

    @property
    def independent(self) -> int:
        return sum(len(self.versions.graphs[1].family(each.entry)) <= LARGE for each in self.starts)

    @cached_property
    def read_by_endpoints(self) -> Mapping[str, Component]:
        """The globals in the settings of connections, which no run makes."""
        endpoints = (each.endpoint for each in self.exported.graphs[1].used if isinstance(each, Activity))
        used = {without_prefix(each.id): each for each in endpoints if each.id and self.stored}
        return {variable_key(name): used[key] for key in used for name in self.stored[1].placeholders(key)}

    def __len__(self) -> int:
        return len(self.starts)

    def do(self, number: int) -> dict[str, Evidence]:
        entry, charges = self.starts[number]
        graph, edits_by_user = self.versions.graphs[1], self.versions.edits_by_user
        family = graph.family(entry)
        users = [each for each in family if each in edits_by_user]
        edits = list({edit.address: edit for each in users for edit in edits_by_user[each]}.values())
        smaller: set[Operation] = set()
        shown: set[str] = set()
        if len(family) > LARGE:
            smaller = {each.entry for each in self.starts[:number]}.intersection(family)
            shown = self._shown_from(smaller)
        # A large family is slow to run, so it leaves its parts to their own searches if they have one.
        apart = set(graph.family(*smaller))
        own = [
            user
            for user in users
            if user not in apart and not shown.issuperset(each.address for each in edits_by_user[user])
        ]
        if not own:
            return {}
        variables = [variable_key(each.variable) for each in edits if each.variable]
        bench = PairBench(*self._suppliers, self.settings, variables)
        judge = Judge(self.versions, bench, edits, self._handovers.left_by)
        judge.open -= shown
        around = set(graph.family(*own)).union(*map(graph.leading_to, own))
        covered = [each for each in family if each in around or len(family) <= LARGE]
        alone = [
            each
            for each in charges
            if each in around and each in self.versions.shared and not self._handovers.depends_on_edits(each)
        ]
        search = Search(Start(entry, alone), bench, Telling(self.versions, bench, judge, covered), self.files)
        try:
            search.run()
        except JitterbitError as error:
            for each in judge.evidence.values():
                each.obstacle = each.obstacle or first_sentence(error)
        return judge.evidence

    def _shown_from(self, entries: set[Operation]) -> set[str]:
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

    @cached_property
    def _handovers(self) -> Handovers:
        return Handovers(self.versions, self.read_by_endpoints)
