"""At the end of a run: the coverage table, its gate, the XML file and the page."""

from shutil import get_terminal_size
from typing import Any

import pytest

from ...reports.coverage.cobertura import render_cobertura
from ...reports.coverage.summary import Summary
from ...reports.coverage.table import render_table
from ..outputs import write_output
from ..stash import MUTATION, fail_run
from ..workers import is_worker
from .following import Follower
from .gathering import Gatherer
from .thresholds import Threshold


def start_reporting(config: pytest.Config) -> None:
    threshold = Threshold(config, "--jitterbit-cov-fail-under")
    if config.getoption("collectonly"):
        return
    gatherer = Gatherer(config)
    config.pluginmanager.register(gatherer, "jitterbit-gatherer")
    if not is_worker(config):
        config.pluginmanager.register(Publisher(config, gatherer, threshold), "jitterbit-publisher")


class Publisher:
    """Writes the reports and judges the gate, in the process that has the terminal."""

    def __init__(self, config: pytest.Config, gatherer: Gatherer, threshold: Threshold) -> None:
        self._config = config
        self._gatherer = gatherer
        self._threshold = threshold
        self._follower = Follower(config)
        if gatherer.journal:
            config.pluginmanager.register(self._follower, "jitterbit-follower")
        self._summary = Summary({})

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """The page comes last, so that it can tell of every gate."""
        threshold, gatherer = self._threshold, self._gatherer
        has_project = threshold.count_configured_project(gatherer.add_project, "measured")
        self._summary = summary = Summary(gatherer.coverage.parts)
        if gatherer.lost_a_worker:
            threshold.problems.append("A worker crashed, and what it had measured is lost.")
        if path := self._config.getoption("jitterbit_cov_xml"):
            self._write(
                path, "coverage XML", render_cobertura(summary, self._config.rootpath, gatherer.secrets)
            )
        if summary.total.total:
            threshold.judge("Coverage", summary.total)
        elif threshold.required is not None:
            threshold.problems.append(
                "Nothing was measured: no test deployed an operation, a script or a mapping."
            )
        fail_run(session, threshold.problems)
        if path := self._config.getoption("jitterbit_report"):
            gaps = [] if has_project else ["Chains and Coverage lack that project."]
            self._write(path, "run report", self._render_page(session, gaps))
            # The page itself may have been impossible to write.
            fail_run(session, threshold.problems)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        option, hide = self._config.getoption, self._gatherer.secrets.hide
        if option("jitterbit_cov") or option("jitterbit_cov_xml") or self._threshold.required is not None:
            terminalreporter.section("Jitterbit coverage")
            width, verbose = get_terminal_size().columns, terminalreporter.verbosity > 0
            for line in render_table(self._summary, width, verbose):
                terminalreporter.line(hide(line))
        else:
            terminalreporter.section("Jitterbit report")
        self._threshold.show(terminalreporter, hide)

    def _render_page(self, session: pytest.Session, gaps: list[str]) -> str:
        from ...reports.page.render import render_page

        assert self._gatherer.journal
        return render_page(
            self._config.rootpath.name,
            self._follower.ending(session, self._gatherer.heard_from, gaps),
            self._gatherer.journal,
            self._summary,
            self._gatherer.secrets,
            self._config.stash.get(MUTATION, None),
            lacks_coverage=self._threshold.is_missed_by(self._summary.total),
        )

    def _write(self, given: str, what: str, text: str) -> None:
        path = self._config.invocation_params.dir / given
        try:
            write_output(self._config, given, text)
        except OSError as error:
            self._threshold.problems.append(f"The {what} can't be written to {path}: {error.strerror}.")
        else:
            self._threshold.notes.append(f"Wrote the {what} to {path}")
