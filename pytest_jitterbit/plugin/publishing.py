"""At the end of a run: the coverage table, its gate, the XML file and the page."""

from collections.abc import Callable
from shutil import get_terminal_size
from typing import Any

import pytest

from ..errors import JitterbitError
from ..reports.coverage.cobertura import render_cobertura
from ..reports.coverage.summary import Summary
from ..reports.coverage.table import render_table
from .fixtures import resolve_project
from .following import Follower
from .reporting import Gatherer
from .stash import INI_SETTINGS, MUTATION, fail_run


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
        self._follower = Follower(config)
        if gatherer.journal:
            config.pluginmanager.register(self._follower, "jitterbit-follower")
        self._gaps: list[str] = []
        self._summary = Summary({})
        self._notes: list[str] = []
        self._problems: list[str] = []

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """The page comes last, so that it can tell of every gate."""
        self._add_configured_project(session)
        self._summary = summary = Summary(self._gatherer.coverage.parts)
        if self._gatherer.lost_a_worker:
            self._fail(session, "A worker crashed, and what it had measured is lost.")
        root, secrets = self._config.rootpath, self._gatherer.secrets
        self._write(
            session, "jitterbit_cov_xml", "coverage XML", lambda: render_cobertura(summary, root, secrets)
        )
        if self._required is not None:
            if shortfall := summary.shortfall(self._required):
                self._fail(session, shortfall)
            elif not self._problems:
                self._notes.append(f"Coverage meets the required {self._required:.15g}%.")
        self._write(session, "jitterbit_report", "run report", lambda: self._render_page(session))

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

    def _fail(self, session: pytest.Session, problem: str) -> None:
        self._problems.append(problem)
        fail_run(session, [problem])

    def _add_configured_project(self, session: pytest.Session) -> None:
        """It counts even if no test that was selected used it."""
        if path := self._config.stash[INI_SETTINGS].get("project"):
            try:
                self._gatherer.add_project(resolve_project(path, self._config))
            except JitterbitError as error:
                self._fail(session, f"The setting jitterbit_project can't be measured. {error}")
                self._gaps.append("Chains and Coverage lack that project.")

    def _render_page(self, session: pytest.Session) -> str:
        from ..reports.page.render import render_page

        assert self._gatherer.journal
        return render_page(
            self._config.rootpath.name,
            self._follower.ending(session, self._gatherer.heard_from, self._gaps),
            self._gatherer.journal,
            self._summary,
            self._gatherer.secrets,
            self._config.stash.get(MUTATION, None),
        )

    def _write(self, session: pytest.Session, option: str, what: str, render: Callable[[], str]) -> None:
        if given := self._config.getoption(option):
            path, text = self._config.invocation_params.dir / given, render()
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")
            except OSError as error:
                self._fail(session, f"The {what} can't be written to {path}: {error.strerror}.")
            else:
                self._notes.append(f"Wrote the {what} to {path}")
