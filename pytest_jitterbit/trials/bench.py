"""Runs a scenario, and notes what its scripts and steps did."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

from ..cases.recording import Recorder, Recording
from ..model.components import Operation, Script
from ..project import Project
from ..script.syntax import nodes
from ..script.values import Value
from ..script.watch import Watch
from ..trace.events import Event, ScriptTraced, StepFinished
from ..trace.trace import Trace
from .givens import Givens
from .naming import Identity, identity
from .samples.documents import Samples
from .samples.origins import Origins
from .scenario import Scenario

_E = TypeVar("_E", bound=Event)

# Far below the defaults, so that sample data which keeps a loop going is noticed quickly.
_LIMITS = {"max_repeats": 20, "max_script_steps": 400_000}


class Seen(NamedTuple):
    """One script that ran, and the first values that each of its expressions had."""

    script: Script
    tree: nodes.Block
    values: dict[nodes.Node, list[Value]]

    def of(self, node: nodes.Node) -> list[Value]:
        if isinstance(node, nodes.String | nodes.Constant):
            return [node.value]
        return self.values.get(node, [])

    def at(self, node: nodes.Node, time: int) -> Value:
        """Its value on that evaluation, or on its last."""
        values = self.of(node)
        return values[min(time, len(values) - 1)] if values else None


class Trial:
    """One run of a scenario. `stop` is the error that would have ended the test."""

    def __init__(self, scenario: Scenario, givens: Givens, run: Callable[[Trace], Recording]) -> None:
        self.scenario = scenario
        self.givens = givens
        self.origins = Origins(givens.slots)
        self.trace = Trace(watches_values=True)
        self.stop: Exception | None = None
        self._done: Recording | None = None
        try:
            self._done = run(self.trace)
        except Exception as error:
            self.stop = error

    def events(self, kind: type[_E]) -> Iterator[_E]:
        return (event for event in self.trace.events if isinstance(event, kind))

    @cached_property
    def operations(self) -> dict[Identity, Operation]:
        return {identity(run.operation): run.operation for run in self.trace.runs}

    @cached_property
    def scripts(self) -> list[Seen]:
        return [
            Seen(event.script, event.program.tree, event.hits.values)
            for event in self.events(ScriptTraced)
            if event.program.tree and isinstance(event.hits, Watch) and event.hits
        ]

    @cached_property
    def completed(self) -> set[tuple[Identity, int]]:
        steps = self.events(StepFinished)
        return {(identity(each.run.operation), each.position) for each in steps if each.completed}

    def did_the_same_as(self, other: "Trial") -> bool:
        return bool(self._done and other._done and self._done.harmony.effects == other._done.harmony.effects)

    @property
    def stopped_at(self) -> StepFinished | None:
        """The innermost step that the stop unwound. Its operation never ended."""
        steps = self.events(StepFinished)
        return next(
            (each for each in steps if not each.completed and each.run not in self.trace.endings), None
        )


class Bench:
    """Runs the scenarios of one file, and counts them. What they share is set up only once."""

    def __init__(self, project: Project, settings: Mapping[str, object]) -> None:
        self._project = project
        self._settings = {**settings, **_LIMITS}
        self._samples = Samples()
        self._shared: Givens | None = None
        self._recorder = Recorder(project, {"settings": self._settings})
        self.count = 0

    def share(self, trial: Trial) -> None:
        """Every later scenario must have all of this one's inputs."""
        given, project = trial.givens.beyond(), self._project.copy()
        project.supply(overrides=given.pop("overrides", {}))
        self._shared, self._recorder = trial.givens, Recorder(project, {**given, "settings": self._settings})

    def run(self, scenario: Scenario) -> Trial:
        self.count += 1
        givens = Givens(scenario, self._samples, self._project.components)
        case = {"given": givens.beyond(self._shared), "run": givens.run}
        return Trial(scenario, givens, partial(self._recorder.record, case))
