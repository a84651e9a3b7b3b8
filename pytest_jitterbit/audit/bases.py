"""The trials in which all goes well: the typical one, and those whose data leads to other calls."""

from collections.abc import Hashable, Iterator

from ..analysis.graph import Graph
from ..model.activities import Activity
from ..model.components import Operation
from ..trials.bench import Bench
from ..trials.calling import is_in_request
from ..trials.naming import identity
from ..trials.objective import Features, Objective
from ..trials.real.fitting import RealFiles
from ..trials.scenario import Door, Input
from ..trials.search import Search
from ..trials.starts import Start
from ..trials.steering.conditions import Goal, Test
from ..trials.trial import Observed, Seen, Trial
from ..trials.variations import Variation, in_state, parts_used
from .lab import failures


def bases_of(root: Operation, bench: Bench) -> list[Trial]:
    return Search(Start(root, [root]), bench, _Calls(bench.supplier.graph, root)).run()


def on_real_files(root: Operation, bench: Bench, files: RealFiles) -> list[Trial]:
    """The root's whole chain on each of the user's files, just as it is."""
    objective = _Calls(bench.supplier.graph, root)
    if not any(identity(each.outlet.operation) in objective.operations for each in files.data):
        return []
    trials = Search(Start(root, [root]), bench, objective, files).run()
    return [
        each
        for each in trials
        if each.scenario.entry is root and (real := each.givens.real)
        if not any(slot.door in real for slot in each.scenario.edits)
    ]


def is_data(door: Door) -> bool:
    """Other variables are a project's settings, and what we give them shows nothing about it."""
    return door.by != "variable" or is_in_request(door.name)


def _is_reply(given: Input | None) -> bool:
    """A write whose reply lacks something has as good as failed."""
    activity = given and given.component
    return isinstance(activity, Activity) and activity.role != "source"


class _Calls(Objective):
    """To use each operation and activity, with data that is in order. Failures are for the experiments."""

    def __init__(self, graph: Graph, root: Operation) -> None:
        super().__init__(graph, graph.family(root))
        self._typical: Trial | None = None

    def features(self, trial: Observed) -> Features:
        assert isinstance(trial, Trial)
        self._typical = typical = self._typical or trial
        edited = {slot.door for slot in trial.scenario.edits.keys() - typical.scenario.edits}
        is_in_order = all(is_data(door) and not _is_reply(trial.scenario.inputs.get(door)) for door in edited)
        return (
            super().features(trial)
            if is_in_order and len(failures(trial)) <= len(failures(typical))
            else set()
        )

    def shown_by(self, trial: Observed) -> Iterator[Hashable]:
        assert isinstance(trial, Trial)
        yield from trial.operations
        yield from (tuple(map(identity, each)) for each in parts_used(trial, self._graph, self.operations))

    def goals(self, trial: Observed) -> Iterator[tuple[Goal, bool, Test, Seen]]:
        """Only a script that names a component, or a node's condition, decides what is used."""
        for goal in super().goals(trial):
            if (script := goal[3].script) in self._conditions or self._graph.references(script):
                yield goal

    def variations(self, trial: Trial) -> Iterator[Variation]:
        """A look-up that finds nothing is as usual as one that finds something."""
        for door, given in trial.scenario.inputs.items():
            is_step = any(given.component in each.steps for each in self.operations.values())
            if door.by in ("function", "cache", "query") and not (given.state or is_step):
                yield Variation(
                    door, in_state(trial.scenario, [given], "empty").trying("nothing is found", door)
                )

    def variations_of_start(self, trial: Trial) -> Iterator[Variation]:
        return iter(())
