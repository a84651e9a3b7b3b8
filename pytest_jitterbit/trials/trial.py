"""One run on sample data, and what its scripts and steps did."""

from collections.abc import Callable
from functools import cached_property
from traceback import walk_tb
from typing import Any, NamedTuple

from ..cases.recording import Recording
from ..effects import Path, moments_of
from ..errors import JitterbitError
from ..harmony import organization_of
from ..model.components import Component, Operation, Script
from ..scheduling import coroutine
from ..script.syntax import nodes
from ..script.values import Value
from ..script.watch import Watch
from ..trace.events import Acted, Event, OperationStarted, ScriptTraced, StepFinished
from ..trace.trace import Trace
from .givens import Givens
from .naming import Identity, identity
from .samples.origins import Origins
from .scenario import Scenario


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


class Observed:
    """One run of a case. `stop` is the error that would have ended the test, and else it is `done`.

    A crash of ours is no stop: it is raised, so that nothing takes it for the project's behaviour.
    """

    def __init__(self, run: Callable[[Trace], Recording]) -> None:
        self.trace = Trace(watches_values=True)
        self.stop: JitterbitError | None = None
        self.done: Recording | None = None
        try:
            self.done = run(self.trace)
        except JitterbitError as error:
            if _is_crash(error.__cause__):
                raise error.__cause__ or error from None
            self.stop = error

    @property
    def behaviour(self) -> dict[str, Any]:
        assert self.done
        return self.done.behaviour

    @cached_property
    def acts(self) -> dict[Path, Acted]:
        """The event that made each of its effects."""
        assert self.done
        return moments_of(organization_of(self.done.harmony))

    def step_at(self, event: Event, run: OperationStarted) -> Component:
        """The step that was under way, or else the operation."""
        around = self.trace.step_around(event, run)
        return around.step if around and isinstance(around.step, Component) else run.operation

    @cached_property
    def operations(self) -> dict[Identity, Operation]:
        return {identity(run.operation): run.operation for run in self.trace.runs}

    @cached_property
    def scripts(self) -> list[Seen]:
        return [
            Seen(event.script, event.program.tree, event.hits.values)
            for event in self.trace.of(ScriptTraced)
            if event.program.tree and isinstance(event.hits, Watch) and event.hits
        ]

    @cached_property
    def completed(self) -> set[tuple[Identity, int]]:
        steps = self.trace.of(StepFinished)
        return {(identity(each.run.operation), each.position) for each in steps if each.completed}

    @property
    def stopped_at(self) -> StepFinished | None:
        """The innermost step that the stop unwound. Its operation never ended."""
        steps = self.trace.of(StepFinished)
        return next(
            (each for each in steps if not each.completed and each.run not in self.trace.endings), None
        )


class Trial(Observed):
    """The run of a scenario."""

    def __init__(self, scenario: Scenario, givens: Givens, run: Callable[[Trace], Recording]) -> None:
        self.scenario = scenario
        self.givens = givens
        self.origins = Origins(givens.slots)
        # What `sends_of` has worked out.
        self.sends: list[Any] | None = None
        super().__init__(run)

    def did_the_same_as(self, other: "Trial") -> bool:
        return bool(self.done and other.done and self.behaviour == other.behaviour)


def _is_crash(error: BaseException | None) -> bool:
    """A case blames its own line for a `TypeError` or a `ValueError`, even for one from deep in a run."""
    if error is None or isinstance(error, JitterbitError):
        return False
    return any(frame.f_globals is vars(coroutine) for frame, _ in walk_tb(error.__traceback__))
