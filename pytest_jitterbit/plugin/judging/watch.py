"""Keeps track of what the running test has used, whether or not a fixture of ours made it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pytest

from ...secrets.masking import PIECE, Secrets

if TYPE_CHECKING:
    from ...harmony import Harmony
    from ...project import Project
    from .expectations import Expectation

_MOST_REMEMBERED = 100


class Watch:
    """The organizations, markers and secrets of one test at a time."""

    def __init__(self) -> None:
        self.item: pytest.Item | None = None
        self.is_testing = False
        self.marks: list[pytest.Mark] = []
        self.expectations: list[tuple[pytest.Mark, Expectation]] = []
        self.has_passed = False
        # With each, how many of its events are older than the test or have been judged.
        self.harmonies: dict[Harmony, int] = {}
        self._projects: list[Project] = []
        self._secrets = Secrets()
        # Each subtest and each line of a live log asks for secrets, so a search goes on where the last ended.
        self._searched: dict[Harmony, int] = {}
        # A project may outlive the test that made it, in a module or in a fixture of a wider scope.
        self._remembered: dict[str, None] = {}

    def begin(self, item: pytest.Item) -> None:
        """A test begins, or another schedule or attempt of the same one."""
        if item is self.item:
            self._gather_secrets()
            del self._projects[_MOST_REMEMBERED:]
        else:
            self._remember_secrets()
        self.item, self.is_testing, self.has_passed = item, True, False
        self.marks = jitterbit_marks(item)
        self.harmonies, self._searched, self.expectations = {}, {}, []

    def notice(self, subject: Any) -> bool:
        if not hasattr(subject, "trace"):
            self._projects.append(subject)
        elif subject not in self.harmonies:
            self._release_last()
            self.harmonies[subject] = len(subject.trace.events) if self.is_testing else 0
        return self.is_testing

    @property
    def secrets(self) -> Secrets:
        """All that the test has met so far. It takes a search, so ask only with text in hand."""
        self._gather_secrets()
        self._secrets.update(self._remembered)
        return self._secrets

    def _release_last(self) -> None:
        """A property test makes thousands, one after the other, and most leave nothing to judge."""
        last = next(reversed(self.harmonies), None)
        if last and last.closed and not (self.marks or last.hazards):
            from ...secrets.gathering import add_run_secrets

            add_run_secrets(self._secrets, last.trace, last.projects, self._searched.pop(last, 0))
            del self.harmonies[last]

    def _gather_secrets(self) -> None:
        if self._projects or self.harmonies:
            from ...secrets.gathering import add_project_secrets, add_run_secrets

            for project in self._projects:
                add_project_secrets(self._secrets, project)
            for harmony in self.harmonies:
                self._searched[harmony] = add_run_secrets(
                    self._secrets, harmony.trace, harmony.projects, self._searched.get(harmony, 0)
                )

    def _remember_secrets(self) -> None:
        """Only the latest are kept. A short one would garble the reports of unrelated tests."""
        values = [project.variables.get(name) for project in self._projects for name in project.hidden]
        values += [value for harmony in self.harmonies for value in harmony.trace.secrets]
        for value in values:
            if isinstance(value, str) and len(value) >= PIECE:
                self._remembered.pop(value, None)
                self._remembered[value] = None
        while len(self._remembered) > _MOST_REMEMBERED:
            del self._remembered[next(iter(self._remembered))]
        self._projects, self._secrets = [], Secrets()


def jitterbit_marks(item: pytest.Item) -> list[pytest.Mark]:
    return [mark for mark in item.iter_markers() if mark.name.startswith("jitterbit")]
