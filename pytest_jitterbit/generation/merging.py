"""Brings a draft into a case file. What a person wrote stays, and no expectation is changed."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from ..cases.authorship import Authorship, Key, entries_of, given_of, mark_of, marks_in
from ..cases.recording import Recorder, Recording
from ..cases.text.reading import read_data
from ..errors import CaseError, JitterbitError
from ..grammar.columns import BY_COLUMN
from ..project import Project
from ..trace.trace import Trace
from ..trials.givens import file_given, filled
from ..trials.objective import Features, Objective
from ..trials.supplying import first_sentence
from ..trials.trial import Observed
from .drafting import Candidate, Draft
from .expecting import expectation
from .sharing import IDLE, left_for
from .shortening import as_changes, height


@dataclass
class Tidings:
    """What a merge did to one file. `dropped` and `stuck` say why each of those cases can't run."""

    added: list[str] = field(default_factory=list)
    dropped: dict[str, str] = field(default_factory=dict)
    stuck: dict[str, str] = field(default_factory=dict)
    # The entries under a `given` that were added, renewed or taken out.
    entries: dict[str, set[str]] = field(default_factory=dict)


class Merge:
    """`file` is spelt with its aliases followed. `given` and `cases` become what it is to hold."""

    def __init__(self, file: dict[str, Any], authorship: Authorship, project: Project, folder: Path) -> None:
        self._authorship = authorship
        self._project = project
        self._folder = folder
        self.given: dict[str, Any] = file.get("given", {})
        self.cases: dict[str, Any] = dict(file.get("cases", {}))
        self.tidings = Tidings()
        self._theirs = {place for place, mark in marks_in(file).items() if mark not in authorship.marks}
        # Of what was drafted. An entry that a person changed or deleted is left alone until that changes.
        self._drafted: set[str] = set()
        self._recorder: Recorder | None = None

    def take_in(self, draft: Draft, objective: Objective) -> Iterator[Candidate]:
        """Gives the candidates that the file then stands for."""
        self._merge_given(draft.given, {name: {"run": each.run} for name, each in draft.cases.items()})
        if any(not case for case, *_ in self._theirs):
            self._check_given()
        known = {
            name: each
            for name, each in draft.cases.items()
            if name in self.cases and name in self._authorship.cases
        }
        for name, candidate in known.items():
            self._renew(name, candidate, draft)
        yield from known.values()
        new = {name: each for name, each in draft.cases.items() if name not in self._authorship.cases}
        # Cases that nobody is known to have generated may still cover what a new one would.
        others = [
            name for name in self.cases if name not in known and (new or name in self._authorship.cases)
        ]
        shown: Features = {feature for each in known.values() for feature in objective.features(each.trial)}
        shown.update(*map(objective.features, self._weed(others)))
        offered = [*self._authorship.cases, *self.cases]
        for name, candidate in new.items():
            is_wanted = candidate.subject and not any(candidate.subject in each for each in offered)
            if not offered or is_wanted or not objective.features(candidate.trial) <= shown:
                self._add(name, candidate, draft)
                shown |= objective.features(candidate.trial)
            yield candidate

    def give_up(self) -> None:
        """The file's operation has gone. What is left of ours is only what a person's cases may use."""
        self._merge_given(file_given({}), {})
        list(self._weed(list(self.cases)))

    def _merge_given(self, drafted: dict[str, Any], ours: dict[str, Any]) -> None:
        guests = {name: case for name, case in self.cases.items() if name not in self._authorship.cases}
        fresh, stated = entries_of(drafted), entries_of(self.given).items()
        stale = {key: each for key, each in stated if key not in fresh and ("", *key) not in self._theirs}
        left = left_for(guests, ours, stale, self._project, self._folder)
        self.given = self._merged("", self.given, drafted, left)

    def _check_given(self) -> None:
        """No case can run beside a person's entry that is wrong, and none may be dropped for that."""
        try:
            self._record(IDLE, Trace())
        except CaseError as error:
            raise JitterbitError(f"Correct its file's `given`: {first_sentence(error)}") from None

    def _weed(self, names: list[str]) -> Iterator[Observed]:
        """Run these cases, and drop those of ours that can no longer run. Gives the runs of the rest."""
        for name in names:
            try:
                ran = Observed(partial(self._record, self.cases[name]))
                problem = _problem_of(ran)
            except CaseError as error:
                problem = error
            if problem is None:
                yield ran
            elif (name,) not in self._theirs:
                del self.cases[name]
                self.tidings.dropped[name] = first_sentence(problem)
            elif name in self._authorship.cases:
                self.tidings.stuck[name] = first_sentence(problem)

    def authorship(self) -> Authorship:
        """All is ours but what a person had a hand in."""
        now = marks_in({"given": self.given, "cases": self.cases})
        marks = self._drafted | {mark for place, mark in now.items() if place not in self._theirs}
        cases = [name for name in self._authorship.cases if name not in self.tidings.dropped]
        return Authorship(self._authorship.operation, cases + self.tidings.added, marks)

    def _record(self, case: Any, trace: Trace) -> Recording:
        """As the file will state it."""
        file = read_data({"given": self.given, "cases": {"case": case}}, self._folder)
        self._recorder = self._recorder or Recorder(self._project, file["given"])
        return self._recorder.record(file["cases"]["case"], trace)

    def _given_of(self, candidate: Candidate, draft: Draft) -> dict[str, Any]:
        drafted, stated = entries_of(draft.given), entries_of(self.given)
        own = entries_of(candidate.given).items()
        return given_of(
            {
                key: each if key[0] == "http" else as_changes(each, drafted.get(key), stated.get(key))
                for key, each in own
            }
        )

    def _add(self, name: str, candidate: Candidate, draft: Draft) -> None:
        case = filled({"given": self._given_of(candidate, draft), "run": candidate.run})
        done: Recording | None = candidate.done
        if entries_of(self.given) != entries_of(draft.given):
            ran = Observed(partial(self._record, case))
            done = None if _problem_of(ran) else ran.done
        if done and name not in self.cases:
            self.cases[name] = {**case, "expect": candidate.logged or expectation(done)}
            self.tidings.added.append(name)

    def _renew(self, name: str, candidate: Candidate, draft: Draft) -> None:
        case = self.cases[name]
        given = self._merged(name, case.get("given", {}), self._given_of(candidate, draft))
        run = case.get("run") if (name, "run") in self._theirs else candidate.run
        self.cases[name] = (case if "given" in case else {"given": {}, **case}) | {"given": given, "run": run}
        if not given:
            del self.cases[name]["given"]

    def _merged(self, case: str, old: Any, new: dict[str, Any], left: Container[Key] = ()) -> dict[str, Any]:
        """An entry of ours is replaced, and a person's only gets the fields that it lacks."""
        stated, drafted = entries_of(old), entries_of(new)
        marks = {key: mark_of((case, *key), value) for key, value in drafted.items()}
        self._drafted.update(marks.values())
        news = {key: value for key, value in drafted.items() if marks[key] not in self._authorship.marks}
        merged: dict[Key, Any] = {}
        for key, value in stated.items():
            if (case, *key) in self._theirs:
                merged[key] = _completed(value, news.get(key), may_add=key[0] == "overrides")
            elif key in drafted or key in left:
                merged[key] = drafted.get(key, value)
        # A section that isn't written by names can't be added to.
        added = {
            key: value for key, value in news.items() if key not in stated and (key[0], "") not in stated
        }
        # The first route that fits answers, so one with no gaps goes first.
        exact = {
            key: value for key, value in added.items() if stated and key[0] == "http" and "*" not in key[1]
        }
        for key in {**stated, **added}:
            if key in added or merged.get(key) != stated[key]:
                what = "added" if key in added else "renewed" if key in merged else "took out"
                self.tidings.entries.setdefault(what, set()).add(f"{key[0]}: {key[1]}".rstrip(": "))
        given = given_of(exact | merged | added)
        return {
            section: given[section]
            for section in (*(old if isinstance(old, dict) else ()), *new)
            if section in given
        }


def _problem_of(ran: Observed) -> JitterbitError | None:
    """What its file's `given` has in vain may serve another case."""
    return next((each for each in ran.done.unused if not each.is_shared), None) if ran.done else ran.stop


def _completed(stated: Any, drafted: Any, may_add: bool) -> Any:
    """At the top of an entry, another key would be another kind of answer, or another file."""
    if isinstance(stated, list) and isinstance(drafted, list) and len(stated) == len(drafted):
        return [_completed(*pair, may_add) for pair in zip(stated, drafted, strict=True)]
    if not (isinstance(stated, dict) and isinstance(drafted, dict)):
        return stated
    if BY_COLUMN in stated and height(stated) != height(drafted):
        return stated
    lacking = {key: each for key, each in drafted.items() if key not in stated}
    kept = {key: _completed(each, drafted.get(key), key != "answers") for key, each in stated.items()}
    return kept | lacking if may_add and stated.keys() & drafted.keys() else kept
