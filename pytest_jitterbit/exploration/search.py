"""Runs a test under one schedule after another, until it fails or there are no more."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from ..errors import ExplorationError
from ..formats.brief import counted
from .explain import explain
from .options import Options
from .recorder import Departures, Planned, Recorder
from .sampler import Experience, Sampler
from .shrink import shrink
from .token import ReplayToken
from .tree import Tree

# Runs the test with a chooser, and says whether it failed.
Attempt = Callable[[Recorder], bool]


@dataclass(frozen=True)
class Exploration:
    """How a search went. `exhaustive` says that every schedule with an outcome of its own was tried."""

    runs: int
    exhaustive: bool
    failure: Recorder | None = None
    # The kinds of fault that were asked for, but that nothing in the test gave a chance to happen.
    unmet: tuple[str, ...] = ()
    # What could go another way on the platform, and was the same in every schedule.
    unvaried: tuple[str, ...] = ()

    def __str__(self) -> str:
        tried = counted(self.runs, "schedule")
        gaps = ", and ".join(f"{what} wasn't varied" for what in self.unvaried) or "others remain untried"
        reach = "exhaustive" if self.exhaustive else f"not exhaustive: {gaps}"
        return "; ".join([f"{tried}, {reach}", *(f"no {kind} fault could occur" for kind in self.unmet)])


def search(attempt: Attempt, options: Options, seed: int) -> Exploration:
    if options.max_faults > 1 and not options.faults:
        raise ExplorationError('max_faults has no effect without faults. Add some, as in faults=["cache"].')
    random = Random(seed if options.seed is None else options.seed)
    tree = Tree(options, random)
    experience = Experience()
    unvaried: set[str] = set()
    run: Recorder
    for number in range(1, options.max_runs + 1):
        # Once the tree can't be finished, most runs are better spent further from the default.
        if number + len(tree) - 1 > options.max_runs and number % 3:
            run = Sampler(options, random, experience, tree.delays)
            failed = attempt(run)
        else:
            run = branch = tree.next_branch()
            failed = attempt(branch)
            if not branch.repeated_itself:
                raise not_deterministic("it met different choices when given the same answers")
            if not failed:
                tree.grow(branch)
        if failed:
            return Exploration(number, False, _smallest(run, attempt, options, default_passed=number > 1))
        unvaried |= run.unvaried
        # Only the sampler and the account of faults need this, so a small search is spared it.
        if options.faults or number + len(tree) > options.max_runs:
            experience.learn(run)
        if not tree:
            break
    met = {kind for kind, _, _ in experience.fault_points}
    if options.faults and not met:
        unvaried.add("what fails")
    unmet = tuple(kind for kind in options.faults if kind not in met)
    return Exploration(number, not (tree or unvaried), None, unmet, tuple(sorted(unvaried)))


def _smallest(failing: Recorder, attempt: Attempt, options: Options, default_passed: bool) -> Recorder:
    def trial(plan: Departures) -> tuple[Recorder, bool]:
        run = Planned(options, plan)
        return run, attempt(run)

    # The last attempt is always of the schedule returned, so its error is the one that the caller holds.
    smallest, failed = trial(shrink(failing, trial).departures)
    if not failed or (default_passed and not smallest.departures):
        raise not_deterministic("it both passed and failed under one schedule")
    return smallest


def is_timeout(error: BaseException) -> bool:
    """pytest-timeout has one timer for a whole search, so nothing may run once it has gone off."""
    return type(error).__name__ == "Failed" and re.match(r"Timeout \(?>", str(error)) is not None


def not_deterministic(evidence: str) -> ExplorationError:
    return ExplorationError(
        f"The test isn't deterministic, so it can't be explored: {evidence}. Look for state that "
        "outlives a run (a global, a wider-scoped fixture), for real time, and for unseeded random values."
    )


def describe_failure(run: Recorder, token: ReplayToken) -> str:
    if not (sentences := explain(run)):
        return "It fails under the default schedule."
    listed = "".join(f"\n  - {sentence}" for sentence in sentences)
    return f"It fails when:{listed}\nReplay it with --jitterbit-replay={token}"
