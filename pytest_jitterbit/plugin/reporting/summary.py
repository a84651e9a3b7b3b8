"""`--jitterbit-summary` for a run of tests."""

from collections import Counter
from collections.abc import Generator

import pytest

from ...reports.digest import Code, Digest, Entry, Section, markdown
from ..outputs import write_output
from ..stash import PROBLEMS, fail_run
from .accounts import causes_of, symptom_lines

_MOST_FAILURES = 20


class Summarizer:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._counts = Counter[str]()
        self._failed: list[pytest.TestReport | pytest.CollectReport] = []

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._counts["error"] += 1
            self._failed.append(report)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._counts[self._config.hook.pytest_report_teststatus(report=report, config=self._config)[0]] += 1
        self._failed += [report] if report.failed else []

    # Outside the others, so that it can tell of every gate.
    @pytest.hookimpl(wrapper=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        yield
        given = self._config.getoption("jitterbit_summary")
        try:
            write_output(self._config, given, markdown([self._digest(session)]))
        except OSError as error:
            print(problem := f"The summary can't be written to {given}: {error.strerror}.")
            fail_run(session, [problem])

    def _digest(self, session: pytest.Session) -> Digest:
        causes = causes_of(self._failed)
        told = {case for each in causes for case in each.cases}
        others = [each for each in self._failed if each.nodeid not in told]
        by_cause = [
            Entry(f"{each.title} ({len(each.cases)} failed)", [Code("\n".join(symptom_lines(each, False)))])
            for each in causes
        ]
        listed = [Entry(each.nodeid, [Code(_headline(each))]) for each in others[:_MOST_FAILURES]]
        listed += [Entry(f"And {len(others) - _MOST_FAILURES} more.")] if others[_MOST_FAILURES:] else []
        has_passed = session.exitstatus == pytest.ExitCode.OK
        counts = ", ".join(f"{count} {outcome}" for outcome, count in self._counts.items() if outcome)
        return Digest(
            "Tests",
            f"Tests of {self._config.rootpath.name}",
            f"The run {'passed' if has_passed else 'failed'}: {counts or 'no tests ran'}.",
            [
                Section("What went wrong", by_cause),
                Section("Other failures" if causes else "Failures", listed),
            ],
            self._config.stash.get(PROBLEMS, []),
            has_passed,
        )


def _headline(report: pytest.TestReport | pytest.CollectReport) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    return "\n".join((crash.message if crash else report.longreprtext).splitlines()[:6])[:1000]
