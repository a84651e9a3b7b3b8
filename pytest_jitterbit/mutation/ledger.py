"""What became of each edit. The ledgers of several processes add up to that of one."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from ..reports.coverage.summary import Tally
from ..secrets.masking import Secrets
from .bearings import Bearing
from .edits import Edit


class Verdict(IntEnum):
    """Of several tests' verdicts the highest counts, so their order never matters."""

    UNUSED = -1
    UNREACHED = 0
    SURVIVED = 1
    STOPPED = 2
    CAUGHT = 3
    UNCOMPILABLE = 4
    SILENCED = 5


class Outcome(NamedTuple):
    """A verdict, the tests that gave it, and what the simulator said if it stopped."""

    verdict: Verdict = Verdict.UNREACHED
    tests: frozenset[str] = frozenset()
    reason: str = ""

    def joined(self, other: "Outcome") -> "Outcome":
        if self.verdict is not other.verdict:
            return self if self.verdict > other.verdict else other
        return Outcome(self.verdict, self.tests | other.tests, min(self.reason, other.reason))


@dataclass
class Ledger:
    outcomes: dict[Edit, Outcome] = field(default_factory=dict)
    bearings: dict[Edit, Bearing] = field(default_factory=dict)
    # By the project's name.
    exports: dict[str, Path] = field(default_factory=dict)
    # The ids of all edits, tried or not, and the names that a selection found.
    known: set[str] = field(default_factory=set)
    # The tests that failed when rerun with no edit, and so could catch nothing.
    unsteady: set[str] = field(default_factory=set)
    # What a view needs in order to mask: values, the names of hidden variables, and every script.
    secrets: Secrets = field(default_factory=Secrets)
    hidden_names: set[str] = field(default_factory=set)
    sources: set[str] = field(default_factory=set)

    def add(self, outcomes: Iterable[tuple[Edit, Outcome]]) -> None:
        for edit, outcome in outcomes:
            self.outcomes[edit] = self.outcomes.get(edit, outcome).joined(outcome)

    def add_bearings(self, bearings: Iterable[tuple[Edit, Bearing]]) -> None:
        for edit, bearing in bearings:
            self.bearings[edit] = self.bearings.get(edit, bearing).joined(bearing)

    def merge(self, other: "Ledger") -> None:
        self.add(other.outcomes.items())
        self.add_bearings(other.bearings.items())
        self.exports |= other.exports
        self.known |= other.known
        self.unsteady |= other.unsteady
        self.secrets.update(other.secrets)
        self.hidden_names |= other.hidden_names
        self.sources |= other.sources

    def with_verdict(self, *verdicts: Verdict) -> list[Edit]:
        edits = (edit for edit, outcome in self.outcomes.items() if outcome.verdict in verdicts)
        return sorted(
            edits, key=lambda each: (each.project, each.component, each.part, each.line, each.id, each.source)
        )

    @property
    def score(self) -> Tally:
        verdicts = [each.verdict for each in self.outcomes.values()]
        caught = verdicts.count(Verdict.CAUGHT)
        return Tally(caught, caught + verdicts.count(Verdict.SURVIVED) + verdicts.count(Verdict.UNREACHED))
