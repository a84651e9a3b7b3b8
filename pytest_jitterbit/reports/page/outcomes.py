"""How each test ended."""

from collections import defaultdict

# The worst of a test's phases stands for it.
_OUTCOMES = ("failed", "xfailed", "skipped", "passed")


class Outcomes:
    def __init__(self) -> None:
        self.by_test: dict[str, str] = {}
        self.failures: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, test: str, outcome: str, failure: str) -> None:
        """An outcome that another plugin made up, such as "rerun", isn't the last word."""
        if outcome in _OUTCOMES:
            self.by_test[test] = min(outcome, self.by_test.get(test, outcome), key=_OUTCOMES.index)
        if failure:
            self.failures[test].append(failure)
