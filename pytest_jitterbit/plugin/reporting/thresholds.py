"""What coverage and mutation testing share: a percentage to reach, and a section that says how it went."""

from collections.abc import Callable
from typing import Any

import pytest

from ...errors import JitterbitError
from ...project import Project
from ...reports.coverage.summary import Tally
from ..fixtures import resolve_project
from ..stash import INI_SETTINGS


class Threshold:
    """The percentage that an option requires, if it was given, and all that there is to say about it."""

    def __init__(self, config: pytest.Config, option: str) -> None:
        self._config = config
        self.required: float | None = config.getoption(option)
        self.notes: list[str] = []
        self.problems: list[str] = []
        if self.required is not None and not 0 <= self.required <= 100:
            raise pytest.UsageError(f"{option} takes a percentage from 0 to 100, not {self.required:g}.")

    def count_configured_project(self, add: Callable[[Project], None], verb: str) -> bool:
        """The ini file's project counts even if no selected test used it. False if it can't be read."""
        if path := self._config.stash[INI_SETTINGS].get("project"):
            try:
                add(resolve_project(path, self._config))
            except JitterbitError as error:
                self.problems.append(f"The setting jitterbit_project can't be {verb}. {error}")
                return False
        return True

    def is_missed_by(self, reached: Tally) -> bool:
        return self.required is not None and reached.is_below(self.required)

    def judge(self, subject: str, reached: Tally) -> None:
        if self.required is None:
            return
        required = f"the required {self.required:.15g}%"
        if self.is_missed_by(reached):
            self.problems.append(f"{subject} is {reached.percent} ({reached}), below {required}.")
        elif not self.problems:
            self.notes.append(f"{subject} meets {required}.")

    def show(self, terminal: Any, hide: Callable[[str], str] = str) -> None:
        for note in self.notes:
            terminal.line(note)
        for problem in self.problems:
            terminal.line(f"FAILED: {hide(problem)}", red=True, bold=True)
