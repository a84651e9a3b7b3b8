"""Generates a project's case files, or brings those that are there up to date with it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from ..analysis.changes import Changes, outlines_of
from ..analysis.graph import Graph, graph_of
from ..cases.authorship import Authorship
from ..cases.manifest import Manifest, manifest_for
from ..cases.migrating import without_ids
from ..cases.renaming import Renames
from ..cases.text.heading import with_real_data
from ..cases.text.reading import read_cases, read_file
from ..cases.text.rewriting import save
from ..cases.text.spelling import spelling_of
from ..errors import CaseError, JitterbitError
from ..grammar.files import MissingFile, encoding_of
from ..grammar.nodes import parse
from ..project import Project, load_project
from ..secrets.stored import invent_credentials
from ..trials.bench import Bench
from ..trials.real.data import path_from
from ..trials.real.fitting import RealFiles, real_files
from ..trials.search import Search
from ..trials.spreading import Job, Progress, problem_in
from ..trials.starts import Start
from ..trials.supplying import Supplier, first_sentence
from ..trials.trial import Trial
from .drafting import Draft
from .following import followed
from .merging import Merge, Tidings
from .objective import Coverage
from .planning import Planned, plan
from .reach import Reach, Reached
from .writing import edited_text, has_comments, new_text


@dataclass
class Outcome:
    """What becomes of one file. With no `data` it stays as it is, and with empty data it goes."""

    name: str
    operation: str
    is_new: bool = False
    data: bytes | None = None
    authorship: Authorship | None = None
    tidings: Tidings = field(default_factory=Tidings)
    reached: Reached = field(default_factory=Reached)
    # Why nothing could be done. A crash is our own fault.
    problem: str = ""
    has_crashed: bool = False
    # It has no case left, but holds a person's comments.
    is_set_aside: bool = False
    # What the generation's `onlooker` made of its trials.
    seen: list[Any] = field(default_factory=list)
    has_real_data: bool = False

    def headed(self, text: str) -> str:
        return with_real_data(text) if self.has_real_data else text


@dataclass
class Suite:
    outcomes: list[Outcome]
    changes: Changes
    reach: Reach
    files: RealFiles


@dataclass
class Generation(Job[Outcome]):
    """One piece is one file. The files state the `settings`, so that they hold wherever they are run."""

    export: Path
    folder: Path
    settings: Mapping[str, object]
    only: Sequence[str] = ()
    # With None, it is the folder that the suite was last generated with. With "", there is none.
    samples: Path | Literal[""] | None = None
    onlooker: Callable[[Bench, list[Trial]], list[Any]] | None = None

    def run(self, workers: int = 1, progress: Progress | None = None) -> Suite:
        files = self._files
        outcomes = self.results(workers, progress)
        manifest, changes, _ = self._history
        manifest.samples = path_from(self.folder, files.folder) if files.folder else ""
        try:
            for each in outcomes:
                self._save(each, manifest)
        finally:
            if manifest.files or manifest.path.exists():
                manifest.save()
        charges = [each for _, start in self._plan if start for each in start.charges]
        reach = Reach(self._supplier, [each.reached for each in outcomes], charges if self.only else None)
        return Suite(outcomes, changes, reach, files)

    def _save(self, outcome: Outcome, manifest: Manifest) -> None:
        path = self.folder / outcome.name
        if outcome.is_set_aside:
            path.rename(path.with_name(f"{path.name}.off"))
        elif outcome.data == b"":
            path.unlink(missing_ok=True)
        elif outcome.data:
            save(path, outcome.data)
        if outcome.authorship:
            manifest.files[outcome.name] = outcome.authorship
        elif not outcome.problem:
            manifest.files.pop(outcome.name, None)

    @cached_property
    def project(self) -> Project:
        return invent_credentials(load_project(self.export))

    @cached_property
    def graph(self) -> Graph:
        return graph_of(self.project)

    @cached_property
    def _history(self) -> tuple[Manifest, Changes, Renames]:
        outlines = outlines_of(self.graph)
        manifest = manifest_for(self.folder, self.project.name, outlines)
        changes = manifest.follow(outlines)
        return manifest, changes, Renames(self.project, manifest.addresses)

    @cached_property
    def _supplier(self) -> Supplier:
        return Supplier(self.project, self._history[0].first_names)

    @cached_property
    def _files(self) -> RealFiles:
        if self.samples is not None or not (last := self._history[0].samples):
            return real_files(self.samples or None, self._supplier)
        if not (folder := (self.folder / last).resolve()).is_dir():
            raise JitterbitError(
                f"These cases were generated with the samples in {folder}, which is gone. Say where they are "
                "with --jitterbit-samples=DIR, or write --jitterbit-samples= for invented data."
            )
        return real_files(folder, self._supplier)

    @cached_property
    def _plan(self) -> list[Planned]:
        return plan(self.graph, self._history[0], self.only)

    def __len__(self) -> int:
        return len(self._plan)

    def do(self, number: int) -> Outcome:
        """One operation that can't be handled mustn't cost the others their files."""
        name, start = self._plan[number]
        outcome = Outcome(name, start.entry.name if start else name)
        try:
            self._generate(outcome, start)
        except CaseError as error:
            outcome.problem = f"{name}:{error.line}: {first_sentence(error)}"
        except Exception as error:
            outcome.problem, outcome.has_crashed = problem_in(error)
        return outcome

    def _generate(self, outcome: Outcome, start: Start | None) -> None:
        manifest, _, renames = self._history
        path, address = self.folder / outcome.name, self.project.components.address
        authorship = Authorship(address(start.entry) if start else manifest.files[outcome.name].operation)
        text, file = "", {}
        if path.exists():
            _validate(text := without_ids(read_file(path), self.project), self.folder)
            text, authorship = followed(text, manifest.files.get(outcome.name, authorship), renames, manifest)
            file = spelling_of(parse(text, self.folder), follow_aliases=True)
        merge = Merge(file, authorship, self.project, self.folder)
        reasons = self._search(start, merge, outcome) if start else {}
        if not start:
            merge.give_up()
        export = path_from(self.folder, self.export)
        if not merge.cases:
            outcome.data, outcome.is_set_aside = b"", has_comments(text)
        elif not text:
            text = new_text(outcome.operation, export, merge.given, merge.cases, reasons)
            outcome.data, outcome.is_new = outcome.headed(text).encode(), True
        else:
            text = edited_text(text, self.folder, export, merge.given, merge.cases, reasons)
            data = outcome.headed(text).encode(encoding_of(path))
            outcome.data = None if data == path.read_bytes() else data
        outcome.tidings, outcome.authorship = merge.tidings, merge.authorship() if merge.cases else None

    def _search(self, start: Start, merge: Merge, outcome: Outcome) -> dict[str, str]:
        """Gives the reason for each stand-in."""
        objective = Coverage(self.graph, start.charges)
        search = Search(start, bench := Bench(self._supplier, self.settings), objective, self._files)
        trials = search.run()
        outcome.seen = self.onlooker(bench, trials) if self.onlooker else []
        draft = Draft(search, self.project, self.settings, self.folder)
        for candidate in merge.take_in(draft, objective):
            outcome.reached.add(candidate.trial.scenario, candidate.done)
            outcome.has_real_data |= bool(candidate.trial.givens.real)
        return draft.reasons


def _validate(text: str, folder: Path) -> None:
    """A sample that has gone is no reason to stop, since what refers to it is about to be renewed."""
    try:
        read_cases(text, folder)
    except CaseError as error:
        if not isinstance(error.__context__, MissingFile):
            raise
