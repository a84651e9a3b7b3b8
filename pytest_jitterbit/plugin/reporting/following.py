"""Follows a run as pytest's terminal does, so that the page and the summary can say how it ended."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from pathlib import Path
from typing import Any

import pytest

from ...formats.brief import shown_from
from ...reports.page.outcomes import CATEGORIES, NOT_RUN, Cause, Ending, Failure, Outcome
from ..stash import CHAINS, PROBLEMS
from .accounts import causes_of, details_of

_Report = pytest.TestReport | pytest.CollectReport
_ERROR_LINE = re.compile(r"^E {3}(.*)", re.MULTILINE)
_FAILING_LINE = re.compile(r"^> +(.*)", re.MULTILINE)
_STATUSES: dict[int, str] = {
    pytest.ExitCode.NO_TESTS_COLLECTED: "No test was found or selected.",
    pytest.ExitCode.USAGE_ERROR: "pytest couldn't use its command line. Its output says why.",
}


class Follower:
    """Hears of every test, in the process that has the terminal."""

    def __init__(self, config: pytest.Config) -> None:
        self._root = config.rootpath
        self._outcomes: defaultdict[str, Outcome] = defaultdict(Outcome)
        self._workers: dict[str, str] = {}
        self._running: dict[str, None] = {}
        self._deselected = 0
        self._stops: list[str] = []
        self._failed: list[_Report] = []

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.pytest_xdist_node_collection_finished([item.nodeid for item in session.items])

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        for nodeid in ids:
            self._outcomes.setdefault(nodeid, Outcome())

    def pytest_deselected(self, items: Sequence[pytest.Item]) -> None:
        self._deselected += len(items)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self._add(report.nodeid, report)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._running[nodeid] = None

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """It comes after the terminal, which fails a test for its subtests."""
        if node := getattr(report, "node", None):
            self._workers[report.nodeid] = node.gateway.id
        if not hasattr(report, "context"):
            self._add(report.nodeid, report)
        elif report.failed:
            self._add(report.nodeid + (report.head_line or "").removeprefix(report.location[2]), report)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        self._running.pop(nodeid, None)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        unfinished = [nodeid for nodeid in self._running if not self._outcomes[nodeid].categories]
        during = f" during {', '.join(unfinished)}" if unfinished else ""
        self._stops.append(f"The run was interrupted{during}: {str(excinfo.value) or 'Ctrl+C'}")

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self._stops.append(f"pytest itself failed: {excinfo.exconly()}")

    def ending(
        self, session: pytest.Session, heard_from: Collection[str] = (), gaps: Sequence[str] = ()
    ) -> Ending:
        """`heard_from` has the xdist workers that handed over what they saw."""
        for nodeid, outcome in self._outcomes.items():
            outcome.categories = outcome.categories or [NOT_RUN]
            outcome.is_lost = nodeid in self._workers and self._workers[nodeid] not in heard_from
        problems = [*self._why_it_stopped(session), *session.config.stash.get(PROBLEMS, ())]
        status = int(session.exitstatus)
        if status and not (problems or any(outcome.failures for outcome in self._outcomes.values())):
            problems.append(_STATUSES.get(status, f"pytest ended with status {status}. Its output says why."))
        causes = [Cause(each.title, each.cases, list(details_of(each))) for each in causes_of(self._failed)]
        return Ending(not status, self._outcomes, self._deselected, problems, [*self._gaps(), *gaps], causes)

    def _why_it_stopped(self, session: pytest.Session) -> list[str]:
        return self._stops or ([f"The run ended early: {session.shouldfail}"] if session.shouldfail else [])

    def _gaps(self) -> Iterator[str]:
        outcomes = self._outcomes.values()
        if count := sum(NOT_RUN in each.categories for each in outcomes):
            yield f"{count:,} of {len(outcomes):,} tests didn't run to their end, so coverage may be too low."
        if count := sum(each.is_lost for each in outcomes):
            yield f"{count:,} of {len(outcomes):,} tests lost their timelines and coverage with their worker."

    def _add(self, name: str, report: _Report) -> None:
        if (category := _category(report)) not in CATEGORIES:
            return
        outcome = self._outcomes[name]
        outcome.categories.append(category)
        if report.failed:
            self._failed.append(report)
            outcome.failures.append(_failure(report, self._root))
        elif category in ("xfailed", "xpassed"):
            outcome.reason = report.wasxfail
        elif isinstance(report.longrepr, tuple):
            outcome.reason = report.longrepr[2].removeprefix("Skipped").removeprefix(": ")


def _category(report: _Report) -> str:
    """What pytest counts it as. Its own hook can't be asked again, since that counts subtests."""
    if hasattr(report, "wasxfail") and not report.failed:
        return "xfailed" if report.skipped else "xpassed"
    if report.when in ("collect", "setup", "teardown"):
        return {"failed": "error", "passed": ""}.get(report.outcome, report.outcome)
    return report.outcome


def _failure(report: _Report, root: Path) -> Failure:
    phase = {"collect": "collection", "setup": "setup", "teardown": "teardown"}.get(report.when or "", "")
    shown: Any = copy(report)
    vars(shown).pop("node", None)  # Or the text would open with the name of xdist's worker.
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash is None:
        text = shown.longreprtext
        error = "\n".join(_ERROR_LINE.findall(text))
        return Failure(phase, error or text, traceback=text if error else "")
    # The page draws the chains as a timeline, and gives each other section a place of its own.
    sections = tuple((title, text) for title, text, _ in shown.longrepr.sections if title != CHAINS)
    shown.longrepr = copy(report.longrepr)
    shown.longrepr.sections = []
    text = shown.longreprtext
    if shown.longrepr.reprtraceback.style == "value":
        return Failure(phase, text, sections=sections)
    place = f"{shown_from(root, Path(crash.path))}:{crash.lineno}"
    return Failure(phase, crash.message, place, "".join(_FAILING_LINE.findall(text)[-1:]), sections, text)
