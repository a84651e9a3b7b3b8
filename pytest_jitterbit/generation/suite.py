"""Generates a project's case files, or brings those that are there up to date with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os.path import relpath
from pathlib import Path
from traceback import extract_tb

from ..analysis.changes import Changes, outlines_of
from ..analysis.graph import Graph, graph_of
from ..cases.manifest import Authorship, Manifest, manifest_for
from ..cases.migrating import without_ids
from ..cases.renaming import Renames
from ..cases.text.reading import BOM, read_cases, read_file
from ..cases.text.rewriting import save
from ..cases.text.spelling import spelling_of
from ..errors import CaseError, JitterbitError
from ..grammar.nodes import parse
from ..project import Project, load_project
from ..secrets.stored import invent_credentials
from ..trials.bench import Bench
from ..trials.search import Search
from ..trials.spreading import Job, Progress
from ..trials.starts import Start
from ..trials.supplying import Supplier, first_sentence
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


@dataclass
class Suite:
    outcomes: list[Outcome]
    changes: Changes
    reach: Reach


@dataclass
class Generation(Job[Outcome]):
    """One piece is one file. The files state the `settings`, so that they hold wherever they are run."""

    export: Path
    folder: Path
    settings: Mapping[str, object]
    only: Sequence[str] = ()

    def run(self, workers: int = 1, progress: Progress | None = None) -> Suite:
        outcomes = self.results(workers, progress)
        manifest, changes, _ = self._history
        try:
            for each in outcomes:
                self._save(each, manifest)
        finally:
            if manifest.files or manifest.path.exists():
                manifest.save()
        charges = [each for _, start in self._plan if start for each in start.charges]
        reach = Reach(self._supplier, [each.reached for each in outcomes], charges if self.only else None)
        return Suite(outcomes, changes, reach)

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
        except JitterbitError as error:
            outcome.problem = first_sentence(error)
        except Exception as error:
            frame = extract_tb(error.__traceback__)[-1]
            place = f"{Path(frame.filename).name}, line {frame.lineno}"
            outcome.problem = f"pytest-jitterbit crashed, with {error!r} in {place}. Please report that."
            outcome.has_crashed = True
        return outcome

    def _generate(self, outcome: Outcome, start: Start | None) -> None:
        manifest, _, renames = self._history
        path, address = self.folder / outcome.name, self.project.components.address
        authorship = Authorship(address(start.entry) if start else manifest.files[outcome.name].operation)
        text, encoding, file = "", "utf-8", {}
        if path.exists():
            text, encoding = read_file(path)
            read_cases(text := without_ids(text, self.project), self.folder)
            text, authorship = followed(text, manifest.files.get(outcome.name, authorship), renames, manifest)
            file = spelling_of(parse(text.removeprefix(BOM), self.folder), follow_aliases=True)
        merge = Merge(file, authorship, self.project, self.folder)
        reasons = self._search(start, merge, outcome.reached) if start else {}
        if not start:
            merge.give_up()
        if not merge.cases:
            outcome.data, outcome.is_set_aside = b"", has_comments(text)
        elif not text:
            text = new_text(outcome.operation, self._export_path, merge.given, merge.cases, reasons)
            outcome.data, outcome.is_new = text.encode(), True
        else:
            text = edited_text(text, self.folder, self._export_path, merge.given, merge.cases, reasons)
            outcome.data = data if (data := text.encode(encoding)) != path.read_bytes() else None
        outcome.tidings, outcome.authorship = merge.tidings, merge.authorship() if merge.cases else None

    def _search(self, start: Start, merge: Merge, reached: Reached) -> dict[str, str]:
        """Gives the reason for each stand-in."""
        objective = Coverage(self.graph, start.charges)
        search = Search(start, Bench(self._supplier, self.settings), objective)
        search.run()
        draft = Draft(search, self.project, self.settings)
        for candidate in merge.take_in(draft, objective):
            reached.add(candidate.trial.scenario, candidate.done)
        return draft.reasons

    @cached_property
    def _export_path(self) -> str:
        try:
            return Path(relpath(self.export.resolve(), self.folder.resolve())).as_posix()
        except ValueError:  # On Windows, there is no relative path to another drive.
            return self.export.as_posix()
