"""Runs a test again without anyone hearing of it."""

from copy import copy
from functools import partial
from typing import Any, Literal, NamedTuple

import pytest

from ..internals import reset_test

Phase = Literal["setup", "call", "teardown"]


class Result(NamedTuple):
    """How a phase or a subtest went. `error` is what failed it, even if an xfail marker excuses that."""

    report: pytest.TestReport
    error: BaseException | None


def rerun(item: pytest.Item, *, isolated: bool = False, brief: bool = False) -> list[Result]:
    """Run a test with fresh function-scoped fixtures, and return its reports in place of logging them.

    Wider fixtures stay set up, unless it is `isolated`. Afterwards, `tear_down_for` ends them, or
    `reset_test` lets pytest run it. `brief` reports leave a failure out, since one is slow to describe.
    """
    reset_test(item)
    hooks, properties = _SilentHooks(item.ihook, brief), list(item.user_properties)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(item.session, "gethookproxy", lambda path: hooks)
        if hooks.run(item, "setup"):
            hooks.run(item, "call")
        # With its own parent as what comes next, only the function-scoped fixtures are torn down.
        hooks.run(item, "teardown", nextitem=None if isolated else item.parent)
    item.user_properties[:] = properties
    return hooks.results


def first_failure(results: list[Result]) -> BaseException | None:
    """A plugin may fail a test through its report alone."""
    failures = (
        error or AssertionError(report.longrepr) for report, error in results if error or report.failed
    )
    return next(failures, None)


def failure_in(call: pytest.CallInfo[None]) -> BaseException | None:
    if call.excinfo and not call.excinfo.errisinstance((pytest.skip.Exception, pytest.xfail.Exception)):
        return call.excinfo.value
    return None


class _SilentHooks:
    """Stands in for a test's hooks, through which its subtests report themselves while it runs."""

    def __init__(self, real: Any, brief: bool) -> None:
        self.results: list[Result] = []
        self._real = real
        self._brief = brief
        self._subtest_error: BaseException | None = None
        self._subtest_outcome: Literal["passed", "failed", "skipped"] = "passed"

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def run(self, item: pytest.Item, when: Phase, **arguments: object) -> bool:
        """Run a phase, and say whether it passed."""
        hook = partial(getattr(self._real, f"pytest_runtest_{when}"), item=item, **arguments)
        call = pytest.CallInfo.from_call(hook, when, reraise=(pytest.exit.Exception, KeyboardInterrupt))
        if left_out := self._brief and failure_in(call):
            call.excinfo = None
        report: pytest.TestReport = self._real.pytest_runtest_makereport(item=item, call=call)
        self.results.append(Result(report, left_out or failure_in(call)))
        return report.passed and not left_out

    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> pytest.TestReport:
        """pytest would count a failed subtest against the test for good, so it is told that all pass."""
        report: pytest.TestReport = copy(self._real.pytest_runtest_makereport(item=item, call=call))
        self._subtest_error, self._subtest_outcome = failure_in(call), report.outcome
        report.outcome = "passed"
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        report.outcome = self._subtest_outcome
        self.results.append(Result(report, self._subtest_error))

    def pytest_exception_interact(self, **arguments: object) -> None:
        """--pdb waits for the run that is reported."""
