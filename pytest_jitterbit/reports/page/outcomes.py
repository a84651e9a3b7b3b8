"""How the run and each of its tests ended."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

NOT_RUN = "not-run"
# As pytest calls them, in the order of the page.
CATEGORIES = ("failed", "error", NOT_RUN, "passed", "skipped", "xfailed", "xpassed", "rerun")
_ORIGIN = re.compile(r"^.*?\.ya?ml:\d+: |^pytest_jitterbit\.errors\.")


class Failure(NamedTuple):
    """`error` is all that a reader needs first. `sections` are pytest's, by title."""

    phase: str
    error: str
    place: str = ""
    statement: str = ""
    sections: tuple[tuple[str, str], ...] = ()
    traceback: str = ""

    @property
    def headline(self) -> str:
        """The first line, with those that it introduces, and without a case file's or a module's name."""
        lines = re.split(r"(?<![:\s])\s*\n(?=\s*\S)", self.error.strip(), maxsplit=1)
        return " ".join(_ORIGIN.sub("", lines[0]).split())


@dataclass
class Outcome:
    """pytest counts a test that passes and then fails in its teardown twice, so it has both categories."""

    categories: list[str] = field(default_factory=list)
    reason: str = ""
    failures: list[Failure] = field(default_factory=list)
    # Its process ended without handing over what it had seen.
    is_lost: bool = False


class Cause(NamedTuple):
    """One thing that went wrong, with the tests that it fails. `details` are lines of text."""

    title: str
    tests: list[str]
    details: list[str]


@dataclass
class Ending:
    """`problems` say why the run failed, beside its tests. `gaps` say what the page therefore lacks."""

    has_passed: bool
    outcomes: dict[str, Outcome]
    deselected: int
    problems: list[str]
    gaps: list[str]
    # Those of the cases. A Python test has only its error.
    causes: list[Cause]

    @property
    def counts(self) -> dict[str, int]:
        counts = Counter(category for each in self.outcomes.values() for category in each.categories)
        return {category: counts[category] for category in CATEGORIES if counts[category]}
