"""Collects case files. Each case is a test function that takes the `jitterbit` fixture."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NoReturn

import pytest

from ..cases.causes import MOST_DIFFERENCES, Blame, Symptom
from ..cases.comparing import same
from ..cases.differences import Difference, Where, describe, differences
from ..cases.failures import Failures
from ..cases.format import CLAIMS, LOGGED
from ..cases.given.set_up import apply_once
from ..cases.given.unused import Sharers, Unused
from ..cases.history import history_of, old_names, refuse_stale_samples
from ..cases.logged import logged_problems
from ..cases.migrating import as_whole, holds_ids, is_old_suite, is_recorded, migrated, without_ids
from ..cases.remedies import worded
from ..cases.running import CaseRun
from ..cases.text.reading import digest, read_cases, read_file, settings_of
from ..cases.text.writing import Keys
from ..errors import CaseError, ExplorationError, JitterbitError
from ..exploration.options import Options
from ..formats.brief import shown_from
from ..grammar.files import existing
from ..grammar.parts import Fields, at_line, plain
from ..harmony import Harmony
from ..project import Project, load_project
from ..secrets.stored import invent_credentials
from ..services.garbage import collecting_garbage_seldom
from ..settings import check_settings
from ..trace.hazards import Hazard
from .commands.updating import UPDATER, Update
from .judging.expectations import Affinity, Evidence, Expectation, Outcome, Truncation
from .stash import HARMONY, INVENTS, MUTATING, WATCH

_EMPTY = (
    "This expects nothing, so it would pass whatever happened. Say what must happen under `expect`, or "
    "record what happens now with --jitterbit-update."
)


class CaseFailed(Exception):
    """What is wrong with a case, line by line. The text is made late, since reruns never read it."""

    def __init__(
        self,
        path: Path,
        problems: Callable[[], Iterable[CaseError]],
        differing: Callable[[], Iterable[Difference]] = tuple,
    ) -> None:
        self._path = path
        self.differing = differing
        self.problems = problems
        self.advice: Callable[[], str] = str

    def __str__(self) -> str:
        lines = [f"{self._path}:{each.line}: {worded(each)}" for each in self.problems()]
        return "\n".join(filter(None, [*lines, self.advice()]))


class NotAsExpected(CaseFailed, AssertionError):
    """The case is sound, and what it expects didn't happen. Only this is excused by `xfail`."""


class CaseFile(pytest.File):
    """A case file. Its own project is loaded only once one of its cases is to run."""

    content: Fields
    given: Fields
    digest: str
    sharers: Sharers
    # With names in place of any ids, and as an update is to find it.
    text: str
    is_old_suite: bool
    setup_problems: Sequence[CaseError] = ()
    _project: Project | None = None

    @property
    def shown_path(self) -> Path:
        return shown_from(self.config.invocation_params.dir, self.path)

    def collect(self) -> Iterator["CaseItem"]:
        try:
            self._read(text := read_file(self.path))
            self.digest, self._has_ids = digest(text), holds_ids(text)
            self.is_old_suite = "project" in self.content and is_old_suite(text)
            for name, case in self.content["cases"].items():
                yield CaseItem.from_parent(self, name=name, case=case)
        except CaseError as error:
            raise self.CollectError(str(self.failure(error))) from None

    @collecting_garbage_seldom()
    def _read(self, text: str) -> None:
        self.text, self.content = text, read_cases(text, self.path.parent)
        self.given = self.content.get("given", Fields())
        self.sharers = Sharers(self.content["cases"].values())

    @property
    def export(self) -> Path | None:
        """The one on the command line comes first, or a run that names a new export would pass on the old."""
        chosen = "project" in self.content and self.config.getoption("jitterbit_project")
        return self.config.invocation_params.dir / chosen if chosen else self.content.get("project")

    @collecting_garbage_seldom()
    def setup(self) -> None:
        if self.export and self._project is None:
            try:
                with at_line(self.content.lines["project"]):
                    is_chosen = self.config.getoption("jitterbit_project")
                    project = load_project(self.export if is_chosen else existing(self.export))
                self.bring_up_to_date(project)
                refuse_stale_samples(self.path, self.given, project, self.export)
                if "credentials" in self.given:
                    project = invent_credentials(project)
                self.given = apply_once(project, self.given)
            except CaseError as error:
                self.setup_problems = self.old_names("") or [error]
                raise pytest.fail.Exception(str(self.failure(*self.setup_problems)), pytrace=False) from None
            self._project = project
            self.add_marker(pytest.mark.jitterbit(project=project))

    def bring_up_to_date(self, project: Project) -> None:
        """A file with ids runs as if it had names. Only an update saves it so."""
        if self._has_ids:
            self._has_ids = False
            self._read(without_ids(self.text, project))
        if UPDATER in self.config.stash and self.is_old_suite and is_old_suite(self.text):
            self._read(migrated(self.text))

    def old_names(self, case: str) -> list[CaseError]:
        return list(old_names(self.path, self.text, case, self.export)) if self.export else []

    def failure(self, *problems: CaseError) -> CaseFailed:
        return CaseFailed(self.shown_path, partial(iter, problems))


class MisnamedFile(pytest.File):
    """Cases that would otherwise be passed over, and leave the run green."""

    def collect(self) -> NoReturn:
        raise self.CollectError(
            f"{self.path.name} holds cases, but they can't run until its name ends in .jitterbit.yaml. "
            "To set it aside, end its name in .off."
        )


def _body(jitterbit: Harmony) -> None:
    """Tells pytest which fixtures a case needs."""


class CaseItem(pytest.Function):
    """One case. It may be run many times, so nothing of a run is kept on it."""

    def __init__(self, *, case: Fields, parent: CaseFile, **others: Any) -> None:
        super().__init__(callobj=_body, parent=parent, **others)
        self._file = parent
        self.stash[INVENTS] = "credentials" in parent.given
        self._line = parent.content["cases"].lines[self.name]
        # What a known failure expects is what ought to happen, so it is never replaced by what does.
        self._updater = None if "xfail" in case else self.config.stash.get(UPDATER, None)
        for mark in self._marks(parent.content, case):
            self.add_marker(mark)

    def _marks(self, file: Fields, case: Fields) -> Iterator[pytest.MarkDecorator]:
        for holder in (file, case):
            if settings := holder.get("given", {}).get("settings"):
                for name, value in settings.items():
                    with at_line(settings.lines[name]):
                        check_settings({name: value})
            for name in holder.get("marks", ()):
                if name.startswith(("jitterbit", "_")) or self._takes_arguments(name):
                    raise CaseError(
                        f"`marks` are labels for -m, and {name!r} can't be one: it takes arguments.",
                        holder.lines["marks"],
                    )
                yield getattr(pytest.mark, name)
        if settings := settings_of(self._file.given, case):
            yield pytest.mark.jitterbit(**settings)
        if "skip" in case and not case.slips:
            yield pytest.mark.skip(reason=case["skip"])
        if "xfail" in case:
            yield pytest.mark.xfail(reason=case["xfail"], raises=NotAsExpected, strict=True)
        holder = case if "explore" in case else file
        if (explore := holder.get("explore", False)) is not False:
            options = {} if explore is True else plain(explore)
            with at_line(holder.lines["explore"]):
                Options(**options)
            # Only one schedule can be recorded.
            if not self._updater:
                yield pytest.mark.jitterbit_explore(**options)

    @property
    def _case(self) -> Fields:
        return self._file.content["cases"][self.name]  # type: ignore[no-any-return]

    def _takes_arguments(self, marker: str) -> bool:
        return any(line.startswith(f"{marker}(") for line in self.config.getini("markers"))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._line - 1, self.name

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if not isinstance(excinfo.value, CaseFailed) or self.config.getoption("fulltrace", False):
            return super().repr_failure(excinfo)
        shown: Any = excinfo.getrepr(style="value", chain=False)
        crash, first = shown.reprcrash, next(iter(excinfo.value.problems()))
        crash.path, crash.lineno, crash.message = str(self.path), first.line, worded(first)
        return shown

    @collecting_garbage_seldom()
    def runtest(self) -> None:
        jitterbit: Any = self.funcargs["jitterbit"]
        self._file.bring_up_to_date(jitterbit.project)
        with ExitStack() as cleanup:
            run = CaseRun(jitterbit, self._file.given, self._case, cleanup)
            try:
                self._run(jitterbit, run)
            except ExplorationError:
                raise
            except JitterbitError as error:
                # A name that has changed is the likely cause.
                if renamed := self._old_names():
                    raise self._file.failure(*renamed) from error
                if isinstance(error, CaseError):
                    raise self._file.failure(error) from error
                stopped = self._file.failure(CaseError.of(error, run.line))
                stopped.advice = partial(run.advice, error.remedies)
                raise stopped from error
            except NotAsExpected as failure:
                failure.advice = partial(run.advice, [])
                raise

    def _old_names(self) -> list[CaseError]:
        return [] if MUTATING in self.config.stash else self._file.old_names(self.name)

    def account(self, error: BaseException | None) -> dict[str, Any]:
        """For the end of the run: what it ran, and the symptoms of its failure. xdist can carry this."""
        file, jitterbit = self._file, self.stash.get(HARMONY, None)
        symptoms = [Symptom.of(worded(each), each.line) for each in file.setup_problems]
        if isinstance(error, CaseFailed):
            symptoms = self._symptoms(error, jitterbit)
        return {
            "path": str(self.path),
            "export": str(file.export or ""),
            "ran": list({run.operation.full_name: None for run in jitterbit.trace.runs}) if jitterbit else [],
            "symptoms": [list(each) for each in symptoms],
        }

    def _symptoms(self, error: CaseFailed, jitterbit: Harmony | None) -> list[Symptom]:
        differing, export = list(islice(error.differing(), MOST_DIFFERENCES)), self._file.export
        problems = [] if differing else [(worded(each), each.line) for each in islice(error.problems(), 1)]
        if not jitterbit or (problems and self._old_names()):
            return [Symptom.of(*each) for each in problems]
        blame = Blame(jitterbit, history_of(self.path.parent, export).edited if export else ())
        return [*blame.symptoms(differing), *(blame.stop(*each) for each in problems)]

    def _run(self, jitterbit: Harmony, run: CaseRun) -> None:
        changes: dict[Keys, dict[str, Any]] = {}
        # As the file has it now, and as an update would leave it.
        failures, updated = Failures(jitterbit), Failures(jitterbit)
        last: dict[str, Any] = {}
        for keys, holder in run.checkpoints():
            written = holder.get("expect") or Fields()
            expected = as_whole(written) if self._file.is_old_suite and self._updater else written
            if not (expected or self._updater):
                raise CaseError(_EMPTY, holder.lines.get("expect", self._line))
            actual = run.in_terms_of(expected, bool(self._updater)) if expected else run.everything()
            failures.note(expected, actual, run.roots)
            updated.note(actual, actual, run.roots)
            last = actual if holder is self._case else {}
            if not same(written, actual):
                if not self._updater:
                    raise self._mismatch(run, holder, actual)
                changes["cases", self.name, *keys] = actual
            if expected and (bypassed := list(run.bypassed(actual, expected.lines))):
                raise NotAsExpected(self._file.shown_path, partial(iter, bypassed))
            self._judge_claims(jitterbit, expected, actual)
        if refused := list(run.unstated_replies(last)):
            raise NotAsExpected(self._file.shown_path, partial(iter, refused))
        unused = self._unused(run)
        problems = [] if self._updater else [*failures.problems(self._case.lines.get("expect", self._line))]
        if unused and not (self._file.is_old_suite and is_recorded(self._case.get("expect", Fields()))):
            raise self._file.failure(*unused, *problems)
        if problems:
            raise NotAsExpected(self._file.shown_path, partial(iter, problems))
        if not self._updater:
            return
        if updated.unstated():
            changes["cases", self.name] = run.stating_failures(last)
        if changes or digest(self._file.text) != self._file.digest:
            vain = [
                (*(() if each.is_shared else ("cases", self.name)), "given", *each.keys) for each in unused
            ]
            update = Update(
                self.path, self._file.digest, self._file.text, changes, bool(failures.unstated()), vain
            )
            self._updater.offer(self.nodeid, update)

    def _unused(self, run: CaseRun) -> list[Unused]:
        """An edit that leaves something unused hasn't been noticed by anything that the case expects."""
        return [] if MUTATING in self.config.stash else run.unused(self._file.sharers)

    def _mismatch(self, run: CaseRun, holder: Fields, actual: dict[str, Any]) -> CaseFailed:
        expected, path = holder["expect"], self._file.shown_path
        if renamed := self._old_names():
            return self._file.failure(*renamed)
        differing = partial(differences, expected, actual, Where(expected.line))
        # What was given in vain is the likely cause.
        if holder is self._case and (unused := self._unused(run)):
            return CaseFailed(path, partial(iter, [*unused, *describe(expected, actual)]), differing)
        return NotAsExpected(path, partial(describe, expected, actual), differing)

    def _judge_claims(self, jitterbit: Harmony, expected: Fields, actual: dict[str, Any]) -> None:
        claims = self._upheld_claims(expected)
        if claims or actual.get("hazards"):
            listed = jitterbit.hazards if "hazards" in actual else []
            mark = pytest.mark.jitterbit_hazard.mark
            self.config.stash[WATCH].expectations.append((mark, _Expected(listed, claims)))

    def _upheld_claims(self, expected: Fields) -> list[Expectation]:
        claims, problems = [], list[CaseError]()
        for key in expected.keys() & CLAIMS:
            if key == LOGGED:
                problems += logged_problems(self.funcargs["jitterbit"], expected[key])  # type: ignore[arg-type]
                continue
            evidence = Evidence(self.config.stash[WATCH].harmonies)
            for given in expected[key] if isinstance(expected[key], list) else [expected[key]]:
                with at_line(given.line):
                    claims.append(claim := _claim(key, plain(given)))
                    problem = claim.problem(evidence)
                if not problem and claim.asserts_absence and evidence.unfinished:
                    problem = f"It can't be judged until {evidence.unfinished[0]!r} has ended."
                if problem:
                    problems.append(CaseError(f"This {key} doesn't hold. {problem}", given.line))
        if problems:
            raise NotAsExpected(self._file.shown_path, partial(sorted, problems, key=lambda each: each.line))
        return claims


def _claim(key: str, given: dict[str, Any]) -> Expectation:
    if key == "affinity":
        return Affinity(*given.pop("operations", ()), **given)
    return Truncation(**given) if key == "truncation" else Outcome(**given)


class _Expected(Expectation):
    """The hazards that an `expect` listed or claimed. It has been judged already."""

    def __init__(self, listed: list[Hazard], claims: list[Expectation]) -> None:
        self._listed = set(map(id, listed))
        self._claims = claims

    def problem(self, evidence: Evidence) -> None:
        return None

    def concerns(self, hazard: Hazard) -> bool:
        return id(hazard) in self._listed or any(claim.expects(hazard) for claim in self._claims)
