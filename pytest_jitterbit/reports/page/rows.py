"""The rows of the tests, and of the causes of their failures."""

import re
from collections import defaultdict
from typing import NamedTuple

from ...secrets.showing import Mask, shortened
from .journal import Journal
from .outcomes import CATEGORIES, Cause, Ending, Failure, Outcome
from .timeline import Timeline

_LONGEST_HEADLINE = 240
_LONGEST_ERROR = 10_000
_LONGEST_TRACEBACK = 20_000
_MOST_SHARED_ERRORS = 3


class TestRow(NamedTuple):
    """`headline` is its first error, or the reason to skip it or to expect a failure."""

    nodeid: str
    file: str
    name: str
    categories: list[str]
    headline: str
    failures: list[Failure]
    is_lost: bool
    timeline: Timeline

    @property
    def badges(self) -> list[str]:
        return [*self.categories, *self.timeline.hazards]


def rows_of(ending: Ending, journal: Journal, mask: Mask) -> dict[str, TestRow]:
    """By node id, in the order of the page."""
    rows = (_test(nodeid, outcome, journal, mask) for nodeid, outcome in ending.outcomes.items())
    return {each.nodeid: each for each in sorted(rows, key=_order)}


def causes_of(ending: Ending, tests: dict[str, TestRow], mask: Mask) -> list[Cause]:
    """Those that fail the most come first. Python tests share one if their error and its operation agree."""
    causes = [Cause(mask(title), cases, list(map(mask, details))) for title, cases, details in ending.causes]
    told = {nodeid for each in causes for nodeid in each.tests}
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for test in tests.values():
        if test.failures and test.nodeid not in told:
            failed = (row.title for row in test.timeline.rows if row.kind == "run" and row.tone == "bad")
            where = next((f"operation {name!r} failed: " for name in failed), "")
            alike[mask.text(where) + test.headline].append(test.nodeid)
    causes += [Cause(title, nodeids, []) for title, nodeids in alike.items()]
    return sorted(causes, key=lambda each: -len(each.tests))


def _test(nodeid: str, outcome: Outcome, journal: Journal, mask: Mask) -> TestRow:
    file, colons, rest = nodeid.partition("::")
    name, bracket, parameters = (rest or file).partition("[")
    failures = [_masked(failure, mask) for failure in outcome.failures]
    headline = failures[0].headline if failures else " ".join(mask(outcome.reason).split())
    return TestRow(
        nodeid,
        file + colons if rest else "",
        # A case's name is free text, and a function's is not.
        (name if re.fullmatch(r"[\w:]+", name) else mask.name(name)) + bracket + mask(parameters),
        sorted(set(outcome.categories), key=CATEGORIES.index),
        headline[:_LONGEST_HEADLINE] + "…" * (len(headline) > _LONGEST_HEADLINE),
        failures,
        outcome.is_lost,
        journal.timelines.get(nodeid) or Timeline([], [], []),
    )


def _masked(failure: Failure, mask: Mask) -> Failure:
    """A traceback ends with what matters most."""
    traceback = mask(failure.traceback)
    return failure._replace(
        error=shortened(failure.error, _LONGEST_ERROR, mask),
        statement=mask(failure.statement),
        sections=tuple((title, shortened(text, _LONGEST_ERROR, mask)) for title, text in failure.sections),
        traceback="…" * (len(traceback) > _LONGEST_TRACEBACK) + traceback[-_LONGEST_TRACEBACK:],
    )


def _order(test: TestRow) -> tuple[bool, bool, str]:
    """Failures first, then tests with hazards. xdist's workers report in any order, so it goes on by file."""
    return not test.failures, not (test.failures or test.timeline.hazards), test.file


def shared_errors(tests: dict[str, TestRow]) -> list[tuple[TestRow, int]]:
    """The commonest errors that kept tests from starting, each as its first test and how many it kept."""
    alike: defaultdict[str, list[TestRow]] = defaultdict(list)
    for test in tests.values():
        if test.failures and test.failures[0].phase in ("collection", "setup"):
            alike[test.headline].append(test)
    commonest = sorted(alike.values(), key=len, reverse=True)[:_MOST_SHARED_ERRORS]
    return [(each[0], len(each)) for each in commonest]
