"""Looks for a small set of cases that together show the most. Every bound is a count, never a time."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from ..analysis.graph import Graph
from ..connectors.files.hazards import FileUsed
from ..errors import CaseError
from ..model.components import Operation
from .bench import Bench, Trial
from .features import Features, Observer
from .scenario import ALONE, Scenario
from .steering.conditions import Goal
from .steering.solving import Change, Solver
from .supplying import Supplier
from .variations import Variation, variations, variations_of_start

# Runs allowed for a root operation, and for getting one scenario going. Each grows with its operations.
_TRIALS, _TRIALS_FOR_EACH = 150, 40
_ROUNDS, _ROUNDS_FOR_EACH = 40, 4
_CHANGES_AT_ONCE, _CHANGES_FOR_A_GOAL = 3, 6
# With more runs of operations than this, a case is easier to read if it starts nearer to its subject.
_LARGE = 12


@dataclass(eq=False)
class Family:
    """A root operation and all that it starts. Its `cases` go in one file, the typical one first."""

    root: Operation
    operations: list[Operation]
    bench: Bench
    cases: list[Trial] = field(default_factory=list)
    # Why it has no case.
    problem: Exception | None = None
    postponed: list[Trial] = field(default_factory=list)

    @property
    def is_spent(self) -> bool:
        return self.bench.count >= _TRIALS + _TRIALS_FOR_EACH * len(self.operations)


class Search:
    """Keeps what all the files' cases have shown, so that no later case shows it again."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._supplier = Supplier(graph)
        self._observer = Observer(graph)
        self._shown: Features = set()
        self._tried: set[Hashable] = set()
        self._attempts = Counter[tuple[Goal, bool]]()

    # The three passes over the families

    def from_root(self, family: Family) -> None:
        trial = self._run(family, self._supplier.prepare(Scenario(family.root)))
        if trial.stop:
            raise trial.stop
        family.bench.share(trial)
        typical = self._keep(family, self._fitted(family, trial))
        self._explore(family, typical)
        self._run_twice(family, typical)

    def from_each_operation(self, family: Family) -> None:
        """Alone, an operation reads samples, which tell its mappings apart better than another's output."""
        for operation in family.operations[1:]:
            if operation in self._tried or family.is_spent:
                continue
            self._tried.add(operation)
            scenario = replace(family.cases[0].scenario, entry=operation)
            trial = self._run(family, self._supplier.prepare(scenario.trying(operation.name, ALONE)))
            if not trial.stop:
                self._explore(family, self._keep(family, trial) if self._adds(trial) else trial)

    def through_large_runs(self, family: Family) -> None:
        """For what no smaller case has shown."""
        pending = family.postponed
        for trial in pending:
            pending += self._around(family, trial)

    # Running and keeping

    def _run(self, family: Family, scenario: Scenario, parent: Trial | None = None) -> Trial:
        """Run it again and again, until it lacks nothing."""
        earlier = None
        for _ in range(_ROUNDS + _ROUNDS_FOR_EACH * len(family.operations)):
            trial = family.bench.run(scenario)
            if earlier and isinstance(trial.stop, CaseError):
                return earlier
            improved = self._supplier.improve(trial, parent)
            if improved is None or improved == scenario:
                break
            scenario, earlier = improved, trial
        return trial

    def _new_in(self, trial: Trial) -> Features:
        return set() if trial.stop else self._observer.features(trial) - self._shown

    def _adds(self, trial: Trial) -> bool:
        """A test that merely came out another way isn't worth a case, unless that was the aim."""
        return any(not isinstance(feature, Goal) for feature in self._new_in(trial))

    def _keep(self, family: Family, trial: Trial) -> Trial:
        family.cases.append(trial)
        self._shown |= self._observer.features(trial)
        return trial

    # Variations

    def _run_twice(self, family: Family, typical: Trial) -> None:
        """Only a second run tells a target that appends from one that overwrites."""
        if any(each.action == "wrote" for each in typical.events(FileUsed)) and not typical.scenario.is_api:
            twice = family.bench.run(replace(typical.scenario, runs_twice=True).trying("it runs twice"))
            if not twice.stop:
                self._keep(family, twice)

    def _explore(self, family: Family, start: Trial) -> None:
        pending = [start, *self._vary(family, start, variations_of_start(start))]
        for trial in pending:
            if _is_large(trial):
                family.postponed.append(trial)
            else:
                pending += self._around(family, trial)

    def _around(self, family: Family, trial: Trial) -> list[Trial]:
        return self._reach_goals(family, trial) + self._vary(family, trial, variations(trial, self._graph))

    def _vary(self, family: Family, parent: Trial, offered: Iterable[Variation]) -> list[Trial]:
        kept = []
        for key, scenario, wanted in offered:
            if key not in self._tried and not family.is_spent:
                self._tried.add(key)
                trial = self._run(family, scenario, parent)
                if self._adds(trial) or (wanted and not trial.stop and not trial.did_the_same_as(parent)):
                    kept.append(self._keep(family, trial))
        return kept

    # Tests that have come out only one way

    def _proposals(self, trial: Trial, passed: set[Goal]) -> Iterator[tuple[Goal, Change]]:
        solver = Solver(trial)
        for goal, was_reached, test, seen in self._observer.goals(trial):
            if not (was_reached or goal in passed or goal in self._shown):
                passed.add(goal)
                changes = solver.changes(test, seen, goal.outcome)
                distinct = {repr(each.edits): each for each in islice(changes, 4 * _CHANGES_AT_ONCE)}
                yield from ((goal, change) for change in islice(distinct.values(), _CHANGES_AT_ONCE))

    def _fitted(self, family: Family, trial: Trial) -> Trial:
        """The typical case, with keys that its lookups find."""
        passed: set[Goal] = set()
        features = self._observer.features
        while not family.is_spent:
            for goal, change in self._proposals(trial, passed):
                if change.fits_together:
                    fitted = self._run(family, trial.scenario.with_edits(change.edits), trial)
                    if not fitted.stop and {goal, *self._new_in(trial)} <= features(fitted):
                        trial = fitted
                        break
            else:
                break
        return trial

    def _reach_goals(self, family: Family, parent: Trial) -> list[Trial]:
        """Changes are added to the latest case for as long as it loses nothing by them."""
        kept: list[Trial] = []
        own: Features = set()
        passed: set[Goal] = set()
        while not family.is_spent:
            for goal, change in self._proposals(kept[-1] if kept else parent, passed):
                self._attempts[attempt := (goal, _is_large(parent))] += 1
                if self._attempts[attempt] > _CHANGES_FOR_A_GOAL:
                    continue
                trial = self._changed(family, kept[-1] if kept else parent, change)
                if goal not in (new := self._new_in(trial)) and not self._adds(trial):
                    continue
                if kept and own <= self._observer.features(trial):
                    family.cases.remove(kept.pop())
                    own |= new
                else:
                    if kept and new <= self._new_in(simpler := self._changed(family, parent, change)):
                        trial = simpler
                    own = self._new_in(trial)
                kept.append(self._keep(family, trial))
                break
            else:
                break
        return kept

    def _changed(self, family: Family, parent: Trial, change: Change) -> Trial:
        return self._run(
            family, parent.scenario.with_edits(change.edits).trying(change.name, tuple(change.edits)), parent
        )


def _is_large(trial: Trial) -> bool:
    return len(trial.trace.runs) > _LARGE
