"""What a trial shows: the points that it covers, and the mappings whose values it tells apart."""

from collections.abc import Hashable, Iterator
from itertools import islice
from weakref import WeakKeyDictionary

from ..analysis.graph import Graph
from ..model.components import Script
from ..model.transformation import Transformation
from ..trace.events import ActionFired, ScriptTraced
from .bench import Seen, Trial
from .naming import identity
from .steering.conditions import Goal, Test, goal_of, outcomes, tests_in

Features = set[Hashable]

# Of mappings that first gave the same values, each is compared with this many others.
_NEIGHBOURS = 24


class Observer:
    """Gives each trial its features. A case is worth keeping if it has one that no other has."""

    def __init__(self, graph: Graph) -> None:
        transformations = [each for each in graph.components if isinstance(each, Transformation)]
        self._owners = {script: each for each in transformations for script in each.mappings.values()}
        self._conditions = {script for each in transformations for script in each.conditions.values()}
        self._alike: dict[Transformation, list[tuple[Script, Script]]] = {}
        self._known: WeakKeyDictionary[Trial, Features] = WeakKeyDictionary()

    def features(self, trial: Trial) -> Features:
        if trial not in self._known:
            reached = (goal for goal, was_reached, _, _ in self.goals(trial) if was_reached)
            self._known[trial] = {*_covered(trial), *self._told_apart(trial), *reached}
        return self._known[trial]

    def goals(self, trial: Trial) -> Iterator[tuple[Goal, bool, Test, Seen]]:
        """Each outcome of each test that was evaluated, and whether it came about."""
        for seen in trial.scripts:
            for test in tests_in(seen.tree, seen.script in self._conditions):
                for outcome, was_reached in outcomes(test, seen).items():
                    yield goal_of(test, seen, outcome), was_reached, test, seen

    def _told_apart(self, trial: Trial) -> Iterator[Hashable]:
        """An edit of a mapping shows only if it gave a value, and a swap only if the two values differed."""
        results: dict[Transformation, dict[Script, list[str]]] = {}
        for seen in trial.scripts:
            if (owner := self._owners.get(seen.script)) and (values := seen.of(seen.tree)):
                texts = ["" if value is None else str(value) for value in values]
                results.setdefault(owner, {})[seen.script] = texts
                if any(texts):
                    yield "gave a value", seen.script
        for owner, by_script in results.items():
            if owner not in self._alike:
                self._alike[owner] = list(_alike(by_script))
            for pair in self._alike[owner]:
                if by_script.get(pair[0]) != by_script.get(pair[1]):
                    yield pair


def _alike(results: dict[Script, list[str]]) -> Iterator[tuple[Script, Script]]:
    groups: dict[tuple[str, ...], list[Script]] = {}
    for script, texts in results.items():
        groups.setdefault(tuple(texts), []).append(script)
    for group in groups.values():
        for number, script in enumerate(group, 1):
            others = (other for other in group[number:] if other.source != script.source)
            yield from ((script, other) for other in islice(others, _NEIGHBOURS))


def _covered(trial: Trial) -> Iterator[Hashable]:
    yield from trial.operations
    yield from trial.completed
    for fired in trial.events(ActionFired):
        yield identity(fired.run.operation), fired.condition, identity(fired.target)
    for traced in trial.events(ScriptTraced):
        yield from ((traced.script, traced.program.probes[hit]) for hit in traced.hits)
