"""Runs a scenario, and notes what its scripts and steps did."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple, TypeVar

from ..cases.recording import Recording, record
from ..errors import JitterbitError
from ..model.components import Operation, Script
from ..project import Project
from ..script import nodes
from ..script.values import Value
from ..script.watch import Watch
from ..trace.events import Event, ScriptTraced, StepFinished
from ..trace.trace import Trace
from .documents import Filler
from .givens import Givens
from .naming import Identity, identity, name_of
from .origins import Origins
from .scenario import Scenario, Slot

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

    def __init__(
        self, project: Project, settings: Mapping[str, object], scenario: Scenario, serials: dict[Slot, int]
    ) -> None:
        self.scenario = scenario
        filler = Filler(scenario, serials)
        self.givens = Givens(scenario, filler, project.components)
        self.origins = Origins(filler.slots)
        self.trace = Trace(follows_scripts=True, watches_values=True)
        self.stop: JitterbitError | None = None
        given = {**self.givens.beyond(), "settings": {**settings, **_LIMITS}}
        self._done: Recording | None = None
        try:
            self._done = record(
                project, {"run": name_of(scenario.entry, project.components)}, given, trace=self.trace
            )
        except JitterbitError as error:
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
