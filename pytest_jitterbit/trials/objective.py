"""What a search is for."""

from collections.abc import Hashable, Iterable, Iterator
from weakref import WeakKeyDictionary

from ..analysis.graph import Graph
from ..model.components import Operation, Script
from ..model.transformation import Transformation
from ..trace.events import ActionFired, ScriptTraced
from .naming import identity
from .steering.conditions import Goal, Test, goal_of, outcomes, tests_in
from .trial import Observed, Seen, Trial
from .variations import Variation, variations, variations_of_start

Features = set[Hashable]


class Objective:
    """To run every part of some operations. A trial is worth keeping if it has a feature that no other has.

    A tool that wants more, or less, overrides what it must.
    """

    # The search ends as soon as this is true.
    is_met = False

    def __init__(self, graph: Graph, operations: Iterable[Operation]) -> None:
        self._graph = graph
        self.operations = {identity(each): each for each in operations}
        parts = graph.parts_of(self.operations.values())
        self._scripts = {each for each in parts if isinstance(each, Script)}
        self._transformations = [each for each in parts if isinstance(each, Transformation)]
        self._conditions = {script for each in self._transformations for script in each.conditions.values()}
        self._known: WeakKeyDictionary[Observed, Features] = WeakKeyDictionary()

    def features(self, trial: Observed) -> Features:
        if trial not in self._known:
            reached = (goal for goal, was_reached, _, _ in self.goals(trial) if was_reached)
            self._known[trial] = {*self.shown_by(trial), *reached}
        return self._known[trial]

    def shown_by(self, trial: Observed) -> Iterator[Hashable]:
        """The points that it covers."""
        yield from self.operations.keys() & trial.operations.keys()
        yield from (step for step in trial.completed if step[0] in self.operations)
        for fired in trial.trace.of(ActionFired):
            if (operation := identity(fired.run.operation)) in self.operations:
                yield operation, fired.condition, identity(fired.target)
        for traced in trial.trace.of(ScriptTraced):
            if traced.script in self._scripts:
                yield from ((traced.script, traced.program.probes[hit]) for hit in traced.hits)

    def goals(self, trial: Observed) -> Iterator[tuple[Goal, bool, Test, Seen]]:
        """Each outcome of each test that was evaluated, and whether it came about."""
        for seen in trial.scripts:
            for test in (
                tests_in(seen.tree, seen.script in self._conditions) if seen.script in self._scripts else ()
            ):
                for outcome, was_reached in outcomes(test, seen).items():
                    yield goal_of(test, seen, outcome), was_reached, test, seen

    def variations(self, trial: Trial) -> Iterable[Variation]:
        """The ways in which the world around a trial that was kept might have been different."""
        return variations(trial, self._graph, self.operations)

    def variations_of_start(self, trial: Trial) -> Iterable[Variation]:
        return variations_of_start(trial)
