"""`--jitterbit-summary` for a run of tests."""

from collections.abc import Generator

import pytest

from ...formats.brief import cut_short
from ...reports.digest import Code, Digest, Entry, Section, markdown
from ...reports.page.outcomes import Ending
from ..outputs import write_output
from ..stash import WATCH, fail_run
from .following import Follower

_MOST_FAILURES = 20


class Summarizer(Follower):
    # Outside the others, so that it can tell of every gate.
    @pytest.hookimpl(wrapper=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        yield
        given = session.config.getoption("jitterbit_summary")
        try:
            write_output(session.config, given, markdown([_digest(self.ending(session), session.config)]))
        except OSError as error:
            print(problem := f"The summary can't be written to {given}: {error.strerror}.")
            fail_run(session, [problem])


def _digest(ending: Ending, config: pytest.Config) -> Digest:
    by_cause = [
        Entry(f"{title} ({len(tests)} failed)", [Code("\n".join([*details, f"first in {tests[0]}"]))])
        for title, tests, details in ending.causes
    ]
    told = {test for each in ending.causes for test in each.tests}
    others = [
        Entry(test, [Code("\n".join(failure.error.splitlines()[:6])[:1000])])
        for test, outcome in ending.outcomes.items()
        for failure in (() if test in told else outcome.failures)
    ]
    listed = cut_short(others, _MOST_FAILURES, lambda left: Entry(f"And {left} more."))
    counts = ", ".join(f"{count} {category.replace('-', ' ')}" for category, count in ending.counts.items())
    return Digest(
        "Tests",
        f"Tests of {config.rootpath.name}",
        f"The run {'passed' if ending.has_passed else 'failed'}: {counts or 'no tests ran'}.",
        [Section("What went wrong", by_cause), Section("Other failures" if by_cause else "Failures", listed)],
        [*map(config.stash[WATCH].secrets.hide, ending.problems)],
        ending.has_passed,
    )
