"""Generates a project's case files."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import reduce
from operator import getitem
from os.path import relpath
from pathlib import Path
from textwrap import fill
from typing import Any

from ..analysis.graph import Graph
from ..cases.recording import Recorder, Recording
from ..cases.text.writing import Keys, write_cases
from ..model.components import Operation
from ..project import Project
from ..secrets.stored import invent_credentials
from ..services.garbage import collecting_garbage_seldom
from ..trace.trace import Trace
from ..trials.bench import Bench, Trial
from ..trials.givens import Given, Givens, mock_label
from ..trials.naming import slug, unique
from ..trials.scenario import ALONE
from ..trials.search import Family, Search
from ..trials.supplying import first_sentence
from .expecting import Expectations
from .reach import Reach

_HEAD = """Generated from the export, for {name!r} and the operations that it starts. The data is invented.

The expectations record what the project does today, which may be wrong: read them before you trust them. \
After a change that you meant to make, run `pytest --jitterbit-update` and review the difference."""
_NAMED_TRIES = 3


@dataclass
class Suite:
    """What was generated. `written` counts each new file's cases, and `failed` says why a root has none."""

    reach: Reach
    written: dict[Path, int] = field(default_factory=dict)
    existing: list[Path] = field(default_factory=list)
    failed: dict[Operation, str] = field(default_factory=dict)


@collecting_garbage_seldom()
def generate(project: Project, export: Path, folder: Path, settings: Mapping[str, object]) -> Suite:
    """Write a case file into `folder` for each root operation that hasn't one there.

    The files state the `settings`, so that they hold wherever they are run.
    """
    project = invent_credentials(project)
    graph = Graph(project)
    search = Search(graph)
    families = [Family(root, graph.family(root), Bench(project, settings)) for root in graph.roots()]
    for search_pass in (search.from_root, search.from_each_operation, search.through_large_runs):
        for family in families:
            if family.cases or not family.problem:
                with _noting_problems(family):
                    search_pass(family)
    suite = Suite(Reach(graph))
    stems: list[str] = []
    for family in families:
        stems.append(unique(slug(family.root.name), stems, "{}_{}"))
        file = _CaseFile(project, settings, suite.reach, folder / f"test_{stems[-1]}.jitterbit.yaml")
        for trial in family.cases:
            with _noting_problems(family):
                file.add(trial)
        if family.problem:
            suite.failed[family.root] = first_sentence(family.problem)
        if file.cases:
            try:
                file.write(export)
                suite.written[file.path] = len(file.cases)
            except FileExistsError:
                suite.existing.append(file.path)
    return suite


@contextmanager
def _noting_problems(family: Family) -> Iterator[None]:
    """One operation that can't be handled mustn't cost the others their files, whatever went wrong."""
    try:
        yield
    except Exception as error:
        family.problem = error


class _CaseFile:
    """One family's cases, each run once more just as the file will state it."""

    def __init__(self, project: Project, settings: Mapping[str, object], reach: Reach, path: Path) -> None:
        self._project = project
        self._reach = reach
        self._expectations = Expectations()
        self._shared: Given = {"credentials": "invented", "settings": dict(settings)}
        self._first: Givens | None = None
        self._comments: dict[Keys, str] = {}
        self.path = path
        self.cases: dict[str, Any] = {}

    def add(self, trial: Trial) -> None:
        """The first case's `given` is the file's."""
        if self._first is None:
            self._first = trial.givens
            self._shared |= deepcopy(trial.givens.beyond())
            self._recorder = Recorder(self._project, self._shared)
            self._comment((), _HEAD.format(name=trial.scenario.entry.name))
            self._explain(trial, ("given",))
        given = deepcopy(trial.givens.beyond(self._first))
        case = {"given": given, "run": trial.givens.run}
        done = self._record(case)
        by_subject = dict(trial.scenario.tries)
        start, tries = by_subject.pop(ALONE, ""), list(dict.fromkeys(by_subject.values()))
        name = unique(_case_name(tries, start), self.cases, "{} ({})")
        if len(tries) > _NAMED_TRIES:
            self._comment(("cases", name), f"It tries these together: {'; '.join(tries)}.")
        self._explain(trial, ("cases", name, "given"))
        case["given"] = {section: entries for section, entries in given.items() if entries}
        case["expect"] = self._expectations.of(done, only_files=trial.scenario.runs_twice)
        self.cases[name] = {key: value for key, value in case.items() if value}
        self._reach.add(trial.scenario, done)

    def _record(self, case: dict[str, Any]) -> Recording:
        """What nothing can use would fail the case, so it is taken out."""
        done = self._recorder.record(case, Trace(follows_scripts=True))
        # The last first, so that the places in a list stay right.
        for unused in done.unused[::-1]:
            if unused.is_shared and self.cases:
                raise unused
            *way, last = unused.keys
            given: Any = self._shared if unused.is_shared else case["given"]
            with suppress(KeyError):
                del reduce(getitem, way, given)[last]
        if not done.unused:
            return done
        self._recorder = Recorder(self._project, self._shared)
        return self._record(case)

    def _explain(self, trial: Trial, given: Keys) -> None:
        """Comments on what a reader wouldn't know. Those for entries that aren't stated here go unused."""
        for section, entries in trial.givens.sections.items():
            for name in entries:
                for component in self._project.components.matches(name)[:1]:
                    if name == component.id:
                        self._comment((*given, section, name), f"This is {component.full_name!r}.")
        for door, each in trial.scenario.inputs.items():
            if each.is_unset:
                self._comment((*given, "variables", door.name), "Nothing that runs here sets it.")
            if each.reason:
                self._comment((*given, "mocks", mock_label(door)), f"A stand-in. {each.reason}")

    def _comment(self, keys: Keys, text: str) -> None:
        self._comments[keys] = "\n\n".join(fill(each, 100) for each in text.split("\n\n"))

    def write(self, export: Path) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # On Windows, there is no relative path to another drive.
        with suppress(ValueError):
            export = Path(relpath(export.resolve(), self.path.parent.resolve()))
        shared = {section: entries for section, entries in self._shared.items() if entries}
        data = {"version": 1, "project": export.as_posix(), "given": shared, "cases": self.cases}
        write_cases(self.path, {key: value for key, value in data.items() if value}, self._comments)


def _case_name(tries: list[str], start: str) -> str:
    if not tries:
        return f"{start} runs alone" if start else "typical data"
    *others, last = [*tries[:2], f"{len(tries) - 2} more changes"] if len(tries) > _NAMED_TRIES else tries
    return ", ".join([*others, f"and {last}"] if others else [last]) + (f" (from {start})" if start else "")
