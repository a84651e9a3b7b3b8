"""Reruns a test under other schedules, and reports it once."""

from collections.abc import Callable, Generator
from functools import partial
from inspect import signature
from typing import Any

import pytest

from ...errors import ExplorationError
from ...exploration.options import Options
from ...exploration.recorder import Recorder
from ...exploration.scenario import requested
from ...exploration.search import describe_failure, is_timeout, not_deterministic, search
from ...exploration.token import Replay, ReplayToken, scenario_digest, stale, test_digest
from ..fixtures import farthest_first, marked_settings
from ..hooks import add_section
from ..internals import check_can_rerun, reset_test, tear_down_for
from ..stash import CHOOSER, EXPLORED, HARMONY, INI_SETTINGS, WARNED
from . import timeouts
from .rerunning import Result, failure_in, first_failure, rerun
from .verdict import read_marker

_TITLE = "Jitterbit exploration"


def _combined(marks: list[pytest.Mark]) -> Options:
    """Stacked markers add up their faults. For the other arguments, the nearest that gives one wins."""
    arguments: dict[str, Any] = {}
    faults: list[str] = []
    for mark in marks:
        faults += read_marker(mark).faults
        arguments |= signature(Options).bind(*mark.args, **mark.kwargs).arguments
    arguments["faults"] = faults
    return Options(**arguments)


def _is_subtest(report: pytest.TestReport) -> bool:
    """pytest and pytest-subtests each have a subclass of their own."""
    return type(report) is not pytest.TestReport


def _seed(item: pytest.Item) -> int:
    seed = {**item.config.stash[INI_SETTINGS], **marked_settings(item)}.get("seed", 0)
    return seed if isinstance(seed, int) else 0


class _Ended(Exception):
    """Ends a search at a failure that is not to be made smaller."""


class Explorer:
    """Searches unseen. A pass is reported from its last run, and a failure is replayed by pytest itself."""

    def __init__(self, config: pytest.Config) -> None:
        self._everything = config.getoption("jitterbit_explore")
        config.pluginmanager.register(timeouts, "jitterbit-timeouts")
        self._token = None
        if text := config.getoption("jitterbit_replay"):
            try:
                self._token = requested.token = ReplayToken.parse(text)
            except ExplorationError as error:
                raise pytest.UsageError(str(error)) from None
            config.add_cleanup(partial(setattr, requested, "token", None))
        # The schedule that pytest itself is to run, as often as a plugin that reruns failures asks it to.
        self._schedule: tuple[Options, ReplayToken] | None = None
        self._replay: Replay | None = None
        self._refusal: ExplorationError | None = None
        self._results: list[Result] = []
        # The phase in which the search saw that schedule fail, and whether it has failed again.
        self._failed_in: str | None = None
        self._failed_again = False

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        if self._token:
            wanted = [item for item in items if test_digest(item.nodeid) == self._token.test]
            if not wanted:
                raise pytest.UsageError(
                    f"The replay token {self._token} is stale: it is for a test that wasn't collected. "
                    "Was the test renamed, or left out of this run?"
                )
            config.hook.pytest_deselected(items=[item for item in items if item not in wanted])
            items[:] = wanted

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        self._schedule = self._replay = self._refusal = self._failed_in = None
        marks = farthest_first(item, "jitterbit_explore")
        if not (self._token or self._explores(item)) or item.config.getoption("setuponly", False):
            return None
        try:
            options = _combined(marks)
        except pytest.fail.Exception:
            return None  # The ordinary run reports the wrong argument.
        token, requested.used = self._token, False
        if token is None:
            try:
                check_can_rerun(item)
            except ExplorationError as error:
                self._refusal = error
                return None
            token = self._search(item, nextitem, options)
            if token is None and self._refusal is None:
                return True
            reset_test(item)
        if token and token.scenario == scenario_digest(""):
            self._schedule = options, token
        return None

    def _explores(self, item: pytest.Item) -> bool:
        uses_our_fixtures = "jitterbit" in getattr(item, "fixturenames", ())
        return bool(item.get_closest_marker("jitterbit_explore") or (self._everything and uses_our_fixtures))

    def failure_of(self, item: pytest.Item, once: Callable[[], list[Result]]) -> BaseException | None:
        """What fails a test under any schedule that its own run would try. Nobody hears of the search."""
        if self._token or not self._explores(item):
            return first_failure(once())

        def attempt(chooser: Recorder) -> bool:
            item.stash[CHOOSER] = chooser
            if failure := first_failure(once()):
                raise _Ended from failure
            return False

        try:
            search(attempt, _combined(farthest_first(item, "jitterbit_explore")), _seed(item))
        except _Ended as ended:
            return ended.__cause__
        except ExplorationError as error:
            return error
        finally:
            del item.stash[CHOOSER]
        return None

    def _search(
        self, item: pytest.Item, nextitem: pytest.Item | None, options: Options
    ) -> ReplayToken | None:
        """Report a pass, or return the token of the smallest failure."""
        item.stash[WARNED], seconds = set(), 0.0

        def attempt(chooser: Recorder) -> bool:
            nonlocal seconds
            item.stash[CHOOSER] = chooser
            self._results = rerun(item)
            seconds += sum(
                each.duration for each, _ in self._results if each.when == "call" and not _is_subtest(each)
            )
            if any(error and is_timeout(error) for _, error in self._results):
                raise _Ended(timeouts.where_it_ended(chooser, item))
            return any(error for _, error in self._results)

        try:
            result = search(attempt, options, _seed(item))
        except _Ended as timeout:
            add_section(next(report for report, error in self._results if error), _TITLE, str(timeout))
            self._report_last(item, nextitem, "timed out, not exhaustive", False, seconds)
            return None
        except ExplorationError as error:
            self._refusal = error
            return None
        finally:
            del item.stash[WARNED], item.stash[CHOOSER]
        if result.failure:
            self._failed_in = next(report.when for report, error in self._results if error)
            return ReplayToken.of(result.failure, item.nodeid)
        self._report_last(item, nextitem, str(result), result.exhaustive, seconds)
        return None

    def _report_last(
        self, item: pytest.Item, nextitem: pytest.Item | None, summary: str, exhaustive: bool, seconds: float
    ) -> None:
        reports, self._results = [report for report, _ in self._results], []
        call = pytest.CallInfo.from_call(partial(tear_down_for, item, nextitem), "teardown")
        if call.excinfo:
            reports[-1] = item.ihook.pytest_runtest_makereport(item=item, call=call)
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        for report in reports:
            if not _is_subtest(report):
                report.user_properties.append((EXPLORED, summary))
                vars(report)[EXPLORED] = summary, exhaustive
                report.duration = seconds if report.when == "call" else report.duration
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        reset_test(item, for_good=True)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if self._schedule:
            item.stash[CHOOSER] = self._replay = Replay(*self._schedule)
            self._failed_again = False

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        __tracebackhide__ = True
        try:
            if self._refusal:
                raise self._refusal
            try:
                yield
            finally:
                self._check_replay()
        except ExplorationError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        chooser = item.stash.get(CHOOSER, None)
        ran = HARMONY in item.stash and isinstance(chooser, Recorder) and chooser.turns
        if not ran and item.get_closest_marker("jitterbit_explore"):
            pytest.fail(
                "@pytest.mark.jitterbit_explore has nothing to judge: no operation ran.", pytrace=False
            )
        self._require_failure("setup", "call")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self) -> Generator[None, None, None]:
        __tracebackhide__ = True
        yield
        self._require_failure("teardown")

    def _require_failure(self, *phases: str) -> None:
        if self._failed_in in phases and not self._failed_again:
            pytest.fail(str(not_deterministic("it both passed and failed under one schedule")), pytrace=False)

    def _check_replay(self) -> None:
        if self._token and self._replay:
            self._replay.check()
        elif self._token and not requested.used:
            raise stale(self._token)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        self._failed_again |= failure_in(call) is not None
        if self._replay and report.failed and self._replay.is_faithful:
            add_section(report, _TITLE, describe_failure(self._replay, self._replay.token))
        if self._replay and report.when == "teardown":
            del item.stash[CHOOSER]
            self._replay = None
        return report
