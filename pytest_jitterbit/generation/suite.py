"""Generates a project's case files, or brings those that are there up to date with it."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from os.path import relpath
from pathlib import Path
from traceback import extract_tb

from ..analysis.changes import Changes, by_address, outlines_of
from ..analysis.graph import Graph, graph_of
from ..cases.manifest import Authorship, Manifest, manifest_for, manifests_in
from ..cases.migrating import GENERATED, holds_ids, without_ids
from ..cases.renaming import Renames
from ..cases.text.reading import BOM, read_cases, read_file
from ..cases.text.rewriting import save
from ..cases.text.spelling import spelling_of
from ..errors import CaseError, JitterbitError
from ..grammar.nodes import parse
from ..model.components import Operation
from ..project import Project, load_project
from ..secrets.stored import invent_credentials
from ..trials.bench import Bench
from ..trials.search import Search
from ..trials.spreading import Job, Progress
from ..trials.starts import Start, roots_named, starts_from
from ..trials.supplying import Supplier, first_sentence
from .drafting import Draft
from .following import followed
from .merging import Merge, Tidings
from .naming import slug
from .objective import Coverage
from .reach import Reach, Reached
from .writing import edited_text, new_text

_FILE = "test_{}.jitterbit.yaml"
_COMMENT = re.compile(r"(?m)(?:^|\s)#(?! A stand-in\.)")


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
    def _plan(self) -> list[tuple[str, Start | None]]:
        """Each file's name and its search. A file whose operation has gone has none."""
        manifest, operations = self._history[0], by_address(self.graph)
        files = {name: operations.get(each.operation) for name, each in manifest.files.items()}
        names = {
            operation: name
            for name, operation in (self._unlisted() | files).items()
            if isinstance(operation, Operation)
        }
        # An operation keeps its file even if another has begun to start it.
        kept = [each for each, name in names.items() if (self.folder / name).exists() and not self.only]
        plan: list[tuple[str, Start | None]] = [
            (name, None) for name, each in files.items() if not (each or self.only)
        ]
        taken = {each.name.lower() for each in self.folder.glob("*")} | set(files)
        for start in starts_from(self.graph, [*roots_named(self.graph, self.only), *kept]):
            stems = (
                slug(start.entry.name),
                *(f"{slug(start.entry.name)}_{n}" for n in range(2, len(taken) + 3)),
            )
            name = names.get(start.entry) or next(
                _FILE.format(each) for each in stems if _FILE.format(each) not in taken
            )
            taken.add(name)
            plan.append((name, start))
        return plan

    def _unlisted(self) -> dict[str, object]:
        """The generated files that no manifest lists, each with the operation that its first case runs."""
        listed = {name for each in manifests_in(self.folder) for name in each.files}
        found: dict[str, object] = {}
        for path in sorted(self.folder.glob(_FILE.format("*")), reverse=True):
            with suppress(CaseError):
                if path.name not in listed and (text := self._text_of(path)[0]).lstrip(BOM).startswith(
                    GENERATED
                ):
                    action = next(iter(read_cases(text, self.folder)["cases"].values()))["run"][0]
                    named = self.project.components.matches(
                        action.get("operation") or action.get("api", ""), "operation"
                    )
                    found[path.name] = named[0] if len(named) == 1 else None
        return found

    def _text_of(self, path: Path) -> tuple[str, str]:
        text, encoding = read_file(path)
        return without_ids(text, self.project) if holds_ids(text) else text, encoding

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
            text, encoding = self._text_of(path)
            read_cases(text, self.folder)
            text, authorship = followed(text, manifest.files.get(outcome.name, authorship), renames, manifest)
            file = spelling_of(parse(text.removeprefix(BOM), self.folder), follow_aliases=True)
        merge, reasons = Merge(file, authorship, self.project, self.folder), {}
        if start:
            objective = Coverage(self.graph, start.charges)
            search = Search(start, Bench(self._supplier, self.settings), objective)
            search.run()
            draft = Draft(search, self.project, self.settings)
            for candidate in merge.take_in(draft, objective):
                outcome.reached.add(candidate.trial.scenario, candidate.done)
            reasons = draft.reasons
        else:
            merge.give_up()
        if not merge.cases:
            outcome.data, outcome.is_set_aside = b"", bool(_COMMENT.search(text.partition("\nversion:")[2]))
        elif not text:
            outcome.is_new = True
            text = new_text(outcome.operation, self._export_path, merge.given, merge.cases, reasons)
            outcome.data = text.encode()
        else:
            mark, text = BOM * text.startswith(BOM), text.removeprefix(BOM)
            text = mark + edited_text(text, self.folder, self._export_path, merge.given, merge.cases, reasons)
            outcome.data = data if (data := text.encode(encoding)) != path.read_bytes() else None
        outcome.tidings, outcome.authorship = merge.tidings, merge.authorship() if merge.cases else None

    @cached_property
    def _export_path(self) -> str:
        try:
            return Path(relpath(self.export.resolve(), self.folder.resolve())).as_posix()
        except ValueError:  # On Windows, there is no relative path to another drive.
            return self.export.as_posix()
