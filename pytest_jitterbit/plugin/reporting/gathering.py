"""Gathers coverage and timelines as tests run, and brings them together from xdist's workers."""

from collections.abc import Generator
from typing import Any

import pytest

from ...cases.causes import Symptom
from ...harmony import Harmony
from ...project import Project
from ...reports.coverage.collector import Collector
from ...reports.page.journal import Journal
from ...reports.page.marks import Mark
from ...secrets.gathering import add_project_secrets
from ...secrets.masking import Secrets
from ...trace.hazards import Hazard
from ..stash import ACCOUNT, FOLLOW_SCRIPTS, HARMONY, MUTATING, WATCH
from ..workers import hand_over, handed_over, is_worker

_FROM_WORKER = "jitterbit_reports"


class Gatherer:
    """Nothing goes on a test's reports, where other plugins would pass it on."""

    def __init__(self, config: pytest.Config) -> None:
        config.stash[FOLLOW_SCRIPTS] = True
        self.coverage = Collector()
        self.journal = Journal() if config.getoption("jitterbit_report") else None
        self.lost_a_worker = False
        self.heard_from: set[str] = set()
        # One test may be the only one to reveal that some text in a script is secret.
        self.secrets = Secrets()
        self._watch = config.stash[WATCH]
        self._harmony: Harmony | None = None
        self._hazards: dict[tuple[str, str], Hazard] = {}
        self._marks: list[Mark] = []

    def add_project(self, project: Project) -> None:
        add_project_secrets(self.secrets, project)
        self.coverage.add_project(project)
        if self.journal:
            self.journal.add_project(project, self.coverage)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """This sees every schedule of an explored test, and waits for what its fixtures run as they end."""
        if MUTATING in item.config.stash:
            return (yield)
        self._harmony = item.stash.get(HARMONY, None if call.when == "setup" else self._harmony)
        if self._harmony and call.when == "teardown":
            for project in self._harmony.projects:
                self.add_project(project)
            self.coverage.add_trace(self._harmony.trace, self._harmony.projects)
        if call.when == "teardown":
            for harmony in self._watch.harmonies:
                self._hazards |= {(hazard.kind, hazard.operation): hazard for hazard in harmony.hazards}
        return (yield)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        symptoms = map(Symptom._make, getattr(report, ACCOUNT, {}).get("symptoms", ()))
        self._marks += [Mark(each.moment, each.text, each.way, each.value) for each in symptoms]

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        """The timeline is of the schedule that was reported."""
        harmony, self._harmony = self._harmony, None
        hazards, self._hazards = list(self._hazards.values()), {}
        marks, self._marks = self._marks, []
        secrets = self._watch.secrets
        if self.journal and (harmony or hazards):
            self.journal.add_test(nodeid, harmony, hazards, marks, secrets)
            self.journal.ran[nodeid] = self.coverage.operations_in(harmony.trace) if harmony else []
        self.secrets.update(secrets)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if is_worker(session.config):
            hand_over(session.config, _FROM_WORKER, (self.coverage.parts, self.journal, list(self.secrets)))

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if (sent := handed_over(node, _FROM_WORKER)) is None:
            self.lost_a_worker = True
            return
        self.heard_from.add(node.gateway.id)
        parts, journal, secrets = sent
        self.secrets.update(secrets)
        self.coverage.merge(parts)
        if self.journal:
            self.journal.merge(journal)
