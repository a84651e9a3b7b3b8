"""At the end of a run: the coverage table, its gate, the XML file and the page."""

from collections.abc import Callable
from copy import copy
from shutil import get_terminal_size
from typing import Any

import pytest

from ..errors import JitterbitError
from ..reports.coverage.cobertura import render_cobertura
from ..reports.coverage.summary import Summary
from ..reports.coverage.table import render_table
from ..reports.page.journal import Outcomes
from .fixtures import resolve_project
from .reporting import Gatherer
from .stash import CHAINS, INI_SETTINGS, MUTATION


def start_reporting(config: pytest.Config) -> None:
    required = config.getoption("jitterbit_cov_fail_under")
    if required is not None and not 0 <= required <= 100:
        raise pytest.UsageError(
            f"--jitterbit-cov-fail-under takes a percentage from 0 to 100, not {required:g}."
        )
    for option in ("--jitterbit-report", "--jitterbit-cov-xml"):
        if (path := config.getoption(option) or "").endswith(".py"):
            raise pytest.UsageError(f"{option} would overwrite {path}. Give it a file of its own to write.")
    if config.getoption("collectonly"):
        return
    gatherer = Gatherer(config)
    config.pluginmanager.register(gatherer, "jitterbit-gatherer")
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Publisher(config, gatherer), "jitterbit-publisher")


class Publisher:
    """Writes the reports and judges the gate, in the process that has the terminal."""

    def __init__(self, config: pytest.Config, gatherer: Gatherer) -> None:
        self._config = config
        self._gatherer = gatherer
        self._required: float | None = config.getoption("jitterbit_cov_fail_under")
        self._outcomes = Outcomes()
        self._summary = Summary({})
        self._notes: list[str] = []
        self._problems: list[str] = []

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.pytest_runtest_logreport(report)

    def pytest_runtest_logreport(self, report: pytest.TestReport | pytest.CollectReport) -> None:
        if self._gatherer.journal:
            outcome = "xfailed" if report.skipped and hasattr(report, "wasxfail") else report.outcome
            self._outcomes.add(report.nodeid, outcome, _without_chains(report) if report.failed else "")

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self._add_configured_project()
        self._summary = summary = Summary(self._gatherer.coverage.parts)
        if self._gatherer.lost_a_worker:
            self._problems.append("A worker crashed, and what it had measured is lost.")
        self._write(
            "jitterbit_cov_xml",
            "coverage XML",
            lambda: render_cobertura(summary, self._config.rootpath, self._gatherer.secrets),
        )
        self._write("jitterbit_report", "run report", self._render_page)
        if self._required is not None:
            if shortfall := summary.shortfall(self._required):
                self._problems.append(shortfall)
            elif not self._problems:
                self._notes.append(f"Coverage meets the required {self._required:.15g}%.")
        if self._problems and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        option = self._config.getoption
        has_table = option("jitterbit_cov") or option("jitterbit_cov_xml") or self._required is not None
        terminalreporter.section("Jitterbit coverage" if has_table else "Jitterbit report")
        table = render_table(self._summary, get_terminal_size().columns, terminalreporter.verbosity > 0)
        hide = self._gatherer.secrets.hide
        for line in [*map(hide, table if has_table else ()), *self._notes]:
            terminalreporter.line(line)
        for problem in self._problems:
            terminalreporter.line(f"FAILED: {hide(problem)}", red=True, bold=True)

    def _add_configured_project(self) -> None:
        """It counts even if no test that was selected used it."""
        if path := self._config.stash[INI_SETTINGS].get("project"):
            try:
                self._gatherer.add_project(resolve_project(path, self._config))
            except JitterbitError as error:
                self._problems.append(f"The setting jitterbit_project can't be measured. {error}")

    def _render_page(self) -> str:
        from ..reports.page.render import render_page

        assert self._gatherer.journal
        return render_page(
            self._config.rootpath.name,
            self._outcomes,
            self._gatherer.journal,
            self._summary,
            self._gatherer.secrets,
            self._config.stash.get(MUTATION, None),
        )

    def _write(self, option: str, what: str, render: Callable[[], str]) -> None:
        if given := self._config.getoption(option):
            path, text = self._config.invocation_params.dir / given, render()
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")
            except OSError as error:
                self._problems.append(f"The {what} can't be written to {path}: {error.strerror}.")
            else:
                self._notes.append(f"Wrote the {what} to {path}")


def _without_chains(report: pytest.TestReport | pytest.CollectReport) -> str:
    """The text of a failure, less the section that the page draws as a timeline."""
    shown: Any = copy(report)
    if sections := getattr(report.longrepr, "sections", None):
        shown.longrepr = copy(report.longrepr)
        shown.longrepr.sections = [each for each in sections if each[0] != CHAINS]
    return str(shown.longreprtext)
