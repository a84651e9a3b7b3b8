"""Watches the plain run, and then reruns its tests under one edit at a time."""

import warnings
from collections import Counter
from collections.abc import Generator
from functools import partial
from typing import Any

import pytest

from ...errors import ExplorationError, SimulationError
from ...exploration.search import is_timeout
from ...harmony import Harmony
from ...mutation.campaign import Campaign, Candidate
from ...mutation.selection import Selection
from ...mutation.trial import Trial, Work
from ...safeguards.watching import watched_by
from ..internals import check_can_rerun, reset_test, snapshot_assertions, tear_down_for
from ..judging.rerunning import first_failure, rerun
from ..stash import MUTATING, WATCH
from ..workers import hand_over, is_worker

FROM_WORKER = "jitterbit_mutation"


class Mutator:
    """Each process that runs tests has one, and tries edits on the tests that it ran itself."""

    def __init__(self, config: pytest.Config, selection: Selection) -> None:
        self._config = config
        self._watch = config.stash[WATCH]
        self._rerunner = _Rerunner(config)
        self.campaign = Campaign(config.rootpath, selection, self._rerunner.rerun)
        self.has_finished = False
        # The organizations of the test under way, with how often each was used.
        self._uses = Counter[Harmony]()
        # By name, the wider fixtures that made or ran one. Later tests may assert on what they ran.
        self._held: dict[str, Counter[Harmony]] = {}
        self._seconds = 0.0
        self._has_passed = True

    def _notice(self, subject: object) -> bool:
        if isinstance(subject, Harmony):
            subject.trace.follows_scripts = True
            self._uses[subject] += 1
        return self._watch.notice(subject)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[object]) -> Generator[None, object, object]:
        before = self._uses.copy()
        value = yield
        if fixturedef.scope != "function" and (used := self._uses - before):
            self._held[fixturedef.argname] = used
        return value

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._seconds += report.duration
        self._has_passed &= report.passed and not hasattr(report, "wasxfail")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        if MUTATING in self._config.stash:
            return (yield)
        self._seconds, self._has_passed = 0.0, True
        with watched_by(self._notice):
            result = yield
        uses, self._uses = self._uses, Counter()
        held = [self._held[name] for name in getattr(item, "fixturenames", ()) if name in self._held]
        if uses := sum(held, uses):
            self.campaign.ledger.secrets.update(self._watch.secrets)
            edits = dict.fromkeys(edit for harmony in uses for edit in self.campaign.add_harmony(harmony))
            if self._has_passed:
                test = Candidate(item, item.nodeid, self._seconds, Work.of(uses), edits, isolated=bool(held))
                self.campaign.candidates.append(test)
        return result

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        """As the outermost, it starts once other plugins have stopped measuring the run."""
        result = yield
        if not session.testsfailed:
            with self._rerunner:
                self.campaign.run()
            self.has_finished = True
        return result

    def pytest_sessionfinish(self) -> None:
        if is_worker(self._config) and self.has_finished:
            hand_over(self._config, FROM_WORKER, self.campaign.ledger)


class _Rerunner:
    """In a `with` block, it takes the place of pytest's way of running a test.

    What other plugins put around a test, such as warning filters and timeouts, goes around each rerun.
    """

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._last: pytest.Item | None = None
        self._isolated = False
        self._failure: BaseException | None = None

    def __enter__(self) -> None:
        self._config.stash[MUTATING] = True
        self._config.pluginmanager.register(self)

    def __exit__(self, *error: object) -> None:
        self._config.pluginmanager.unregister(self)
        self._move_to(None)
        del self._config.stash[MUTATING]

    def rerun(self, candidate: Candidate[pytest.Item], trial: Trial) -> BaseException | None:
        item, watch = candidate.test, self._config.stash[WATCH]
        try:
            check_can_rerun(item)
        except ExplorationError as error:
            return error
        if candidate.isolated or item is not self._last:
            self._move_to(None if candidate.isolated else item)
        self._last, self._isolated = item, candidate.isolated

        def notice(subject: object) -> bool:
            if isinstance(subject, Harmony):
                trial.notice(subject)
            return watch.notice(subject)

        snapshots = snapshot_assertions(self._config)
        with trial, watched_by(notice):
            trial.callback(snapshots.__delitem__, slice(len(snapshots), None))
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
        failure, self._failure = self._failure, None
        return SimulationError("The test timed out.") if failure and is_timeout(failure) else failure

    def _move_to(self, item: pytest.Item | None) -> None:
        """End the fixtures that the next test doesn't share. The plain run has judged how they end."""
        if last := self._last:
            pytest.CallInfo.from_call(
                partial(tear_down_for, last, item), "teardown", reraise=KeyboardInterrupt
            )
            reset_test(last, for_good=True)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> bool:
        once = partial(rerun, item, isolated=self._isolated, brief=True)
        explorer: Any = self._config.pluginmanager.get_plugin("jitterbit-explorer")
        # The filters still apply, and what they let through is dropped.
        with warnings.catch_warnings(record=True):
            self._failure = explorer.failure_of(item, once) if explorer else first_failure(once())
        return True
