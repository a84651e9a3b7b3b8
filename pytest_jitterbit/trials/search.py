"""Looks for a few trials that together show most of an objective. Every bound is a count, never a time."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from .bench import Bench
from .objective import Features, Objective
from .real.fitting import RealFiles
from .real.trying import RealTrials, refuse_stops, usual_data
from .scenario import ALONE, Scenario
from .starts import LARGE, Start
from .steering.conditions import Goal
from .steering.solving import Change, Solver
from .trial import Trial
from .variations import Variation

# The runs of operations that a search may make, and more for each operation in its charge.
_WORK, _WORK_FOR_EACH = 3000, 500
_MOST_TRIALS, _TRIALS_FOR_EACH = 150, 40
_CHANGES_AT_ONCE, _CHANGES_FOR_A_GOAL = 3, 6


class Search:
    """One search, from one operation. What it keeps is in `kept`, with the typical trial first."""

    def __init__(
        self, start: Start, bench: Bench, objective: Objective, files: RealFiles | None = None
    ) -> None:
        self._files = files or RealFiles()
        self._start = start
        self._bench = bench
        self._objective = objective
        self._shown: Features = set()
        self._tried: set[Hashable] = set()
        self._attempts = Counter[tuple[Goal, bool]]()
        self._postponed: list[Trial] = []
        self.kept: list[Trial] = []
        # Those that are worth having even if they cover nothing new.
        self.wanted: set[Trial] = set()
        self.count = 0

    def run(self) -> list[Trial]:
        """Raises the stop that kept the typical trial from running, if nothing got past it."""
        typical = self._typical()
        self._explore(typical)
        for operation in self._start.charges:
            # Alone, it reads samples, which tell its mappings apart better than another's output does.
            if operation is not self._start.entry and not self._is_over:
                alone = replace(typical.scenario, entry=operation).trying(operation.name, ALONE)
                if not (trial := self._run(self._bench.prepare(alone))).stop:
                    self._explore(self._keep(trial) if self._adds(trial) else trial)
        # Large runs come last, for what no smaller one has shown.
        for trial in self._postponed:
            self._postponed += self._around(trial)
        self._try_files()
        return self.kept

    def _typical(self) -> Trial:
        entry = self._start.entry
        real = usual_data(self._files, self._bench.supplier.graph.family(entry))
        trial = self._run(self._bench.prepare(Scenario(entry, real=real)))
        if trial.givens.real and (trial.stop or any(each.reason for each in trial.scenario.inputs.values())):
            refuse_stops(trial, self._run(self._bench.prepare(Scenario(entry))))
        if trial.stop:
            raise trial.stop
        self._bench.share(trial)
        if (fitted := self._fitted(trial)) is not trial:
            self._bench.share(fitted)
        return self._keep(fitted)

    def _try_files(self) -> None:
        trials = RealTrials(self._files, self._bench, self.kept, self._start.charges)
        if not self._objective.is_met:
            self.wanted.update(map(self._keep, trials.within(self._objective.operations)))

    # Running and keeping

    @property
    def _is_over(self) -> bool:
        size = len(self._start.charges)
        return (
            self._objective.is_met
            or self.count >= _MOST_TRIALS + _TRIALS_FOR_EACH * size
            or self._bench.work >= _WORK + _WORK_FOR_EACH * size
        )

    def _run(self, scenario: Scenario, parent: Trial | None = None) -> Trial:
        self.count += 1
        return self._bench.attempt(scenario, parent)

    def _new_in(self, trial: Trial) -> Features:
        return set() if trial.stop else self._objective.features(trial) - self._shown

    def _adds(self, trial: Trial) -> bool:
        """A test that merely came out another way isn't worth a case, unless that was the aim."""
        return any(not isinstance(feature, Goal) for feature in self._new_in(trial))

    def _keep(self, trial: Trial) -> Trial:
        self.kept.append(trial)
        self._shown |= self._objective.features(trial)
        return trial

    # Variations

    def _explore(self, start: Trial) -> None:
        pending = [start, *self._vary(start, self._objective.variations_of_start(start))]
        for trial in pending:
            if _is_large(trial):
                self._postponed.append(trial)
            else:
                pending += self._around(trial)
        if start.givens.real and not self._objective.is_met:
            self._explore_invented(start)

    def _explore_invented(self, start: Trial) -> None:
        """A user's file may lack a field, or have one value in many, so that an edit wouldn't show."""
        trial = self._run(replace(start.scenario, real=()).trying("invented data"))
        if not trial.stop:
            self._attempts.clear()
            self._explore(self._keep(trial) if self._adds(trial) else trial)

    def _around(self, trial: Trial) -> list[Trial]:
        return self._reach_goals(trial) + self._vary(trial, self._objective.variations(trial))

    def _vary(self, parent: Trial, offered: Iterable[Variation]) -> list[Trial]:
        kept = []
        for key, scenario, wanted, is_final in offered:
            if key not in self._tried and not self._is_over:
                self._tried.add(key)
                trial = self._bench.run(scenario) if is_final else self._run(scenario, parent)
                if self._adds(trial) or (wanted and not trial.stop and not trial.did_the_same_as(parent)):
                    self._keep(trial)
                    kept += [] if is_final else [trial]
                    self.wanted.update([trial] if wanted else ())
        return kept

    # Tests that have come out only one way

    def _proposals(self, trial: Trial, passed: set[Goal]) -> Iterator[tuple[Goal, Change]]:
        solver = Solver(trial)
        for goal, was_reached, test, seen in self._objective.goals(trial):
            if not (was_reached or goal in passed or goal in self._shown):
                passed.add(goal)
                changes = solver.changes(test, seen, goal.outcome)
                distinct = {repr(each.edits): each for each in islice(changes, 4 * _CHANGES_AT_ONCE)}
                yield from ((goal, change) for change in islice(distinct.values(), _CHANGES_AT_ONCE))

    def _fitted(self, trial: Trial) -> Trial:
        """The typical case, with keys that its lookups find."""
        passed: set[Goal] = set()
        features = self._objective.features
        while not self._is_over:
            for goal, change in self._proposals(trial, passed):
                if change.fits_together and not any(slot.door in trial.givens.real for slot in change.edits):
                    fitted = self._run(trial.scenario.with_edits(change.edits), trial)
                    if not fitted.stop and {goal, *self._new_in(trial)} <= features(fitted):
                        trial = fitted
                        break
            else:
                break
        return trial

    def _reach_goals(self, parent: Trial) -> list[Trial]:
        """Changes are added to the latest case for as long as it loses nothing by them."""
        kept: list[Trial] = []
        own: Features = set()
        passed: set[Goal] = set()
        while not self._is_over:
            for goal, change in self._proposals(kept[-1] if kept else parent, passed):
                self._attempts[attempt := (goal, _is_large(parent))] += 1
                if self._attempts[attempt] > _CHANGES_FOR_A_GOAL or self._is_over:
                    continue
                trial = self._changed(kept[-1] if kept else parent, change)
                if goal not in (new := self._new_in(trial)) and not self._adds(trial):
                    continue
                if kept and own <= self._objective.features(trial):
                    self.kept.remove(kept.pop())
                    own |= new
                else:
                    if kept and new <= self._new_in(simpler := self._changed(parent, change)):
                        trial = simpler
                    own = self._new_in(trial)
                kept.append(self._keep(trial))
                break
            else:
                break
        return kept

    def _changed(self, parent: Trial, change: Change) -> Trial:
        return self._run(change.made_in(parent.scenario), parent)


def _is_large(trial: Trial) -> bool:
    return len(trial.trace.runs) > LARGE
