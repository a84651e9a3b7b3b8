"""Turns what a search kept into the parts of a case file."""

from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

from ..cases.recording import Recorder, Recording, drop_unused
from ..cases.text.spelling import spelt
from ..project import Project
from ..trace.trace import Trace
from ..trials.givens import Given, file_given, filled, mock_label
from ..trials.real.data import referring_from
from ..trials.scenario import ALONE
from ..trials.search import Search
from ..trials.trial import Trial
from .expecting import logged_expectation
from .naming import unique

_NAMED_TRIES = 3


class Candidate(NamedTuple):
    """A case, spelt in full, and what it did. One with a `subject` is worth having for that alone."""

    given: Given
    run: object
    trial: Trial
    done: Recording
    subject: str
    # All that it expects, if that is what the platform logged.
    logged: dict[str, Any] | None


class Draft:
    """The file that a search would give if there were none. The typical trial's `given` is the file's."""

    def __init__(
        self, search: Search, project: Project, settings: Mapping[str, object], folder: Path
    ) -> None:
        self._folder = folder
        self._project = project
        self._typical = typical = search.kept[0]
        self._shared = file_given(settings) | deepcopy(typical.givens.beyond())
        self._recorder = Recorder(project, self._shared)
        self.cases: dict[str, Candidate] = {}
        # Why each stand-in is there, by the label of its mock.
        self.reasons: dict[str, str] = {}
        for trial in search.kept:
            self._add(trial, is_wanted=trial in search.wanted)
        self.given: Given = spelt(filled(referring_from(folder, self._shared)))

    def _add(self, trial: Trial, is_wanted: bool) -> None:
        case = {"given": deepcopy(trial.givens.beyond(self._typical.givens)), "run": trial.givens.run}
        done = trial.done
        if done is None or trial is self._typical or not all(each.is_shared for each in done.unused):
            done = self._record(case)
        tries = dict(trial.scenario.tries)
        start, named = tries.pop(ALONE, ""), list(dict.fromkeys(tries.values()))
        subject = named[-1] if is_wanted else ""
        given, run = referring_from(self._folder, case).values()
        logged = trial.scenario.logged and logged_expectation(trial.scenario.logged, done, self._folder)
        candidate = Candidate(spelt(filled(given)), spelt(run, False), trial, done, subject, logged)
        self.cases[unique(_case_name(named, start), self.cases, "{} ({})")] = candidate
        inputs = trial.scenario.inputs.items()
        self.reasons |= {mock_label(door): each.reason for door, each in inputs if each.reason}

    def _record(self, case: dict[str, Any]) -> Recording:
        """What nothing can use would fail the case, so it is taken out."""
        done = self._recorder.record(case, Trace(follows_scripts=True))
        if not done.unused:
            return done
        # The first case is the typical one, whose `given` is the file's.
        if self.cases and (shared := [each for each in done.unused if each.is_shared]):
            raise shared[-1]
        drop_unused(case["given"] if self.cases else self._shared, done)
        self._recorder = Recorder(self._project, self._shared)
        return self._record(case)


def _case_name(tries: list[str], start: str) -> str:
    if not tries:
        return f"{start} runs alone" if start else "typical data"
    if len(tries) > _NAMED_TRIES:
        tries = [tries[0], f"{len(tries) - 2} more changes", tries[-1]]
    *others, last = tries
    return ", ".join([*others, f"and {last}"] if others else [last]) + (f" (from {start})" if start else "")
