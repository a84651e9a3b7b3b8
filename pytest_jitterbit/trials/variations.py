"""The ways in which the world around an operation can differ: a call fails, or there is nothing to read."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from ..analysis.graph import Graph
from ..formats.grouping import by_key
from ..model.components import Component, Operation
from ..trace.events import ActionFired, Called, OperationStarted, ScriptTraced, StepFinished
from .naming import Identity, identity, name_of
from .samples.inventing import telling_combinations
from .scenario import Door, Input, Scenario, door_at
from .supplying import feed_of
from .trial import Trial


class Variation(NamedTuple):
    """It is tried once for each `key`. One that is `wanted` is kept even if it covers nothing new.

    One that `is_final` is run just as it is, and nothing is tried from it.
    """

    key: Hashable
    scenario: Scenario
    wanted: bool = False
    is_final: bool = False


def variations(trial: Trial, graph: Graph, operations: Mapping[Identity, Operation]) -> Iterator[Variation]:
    """Those that concern the calls and the sources of these operations."""
    scenario = trial.scenario
    is_first_input = not scenario.tries
    for operation, part in parts_used(trial, graph, operations):
        key, feed = (identity(operation), identity(part)), feed_of(part)
        inputs = [each for each in inputs_of(scenario, part, operation, graph) if not each.state]
        if feed.is_outside or part.kind == "email":
            failing = with_failing(scenario, part, operation, inputs, graph).trying(f"{part.name} fails")
            yield Variation((*key, "fails"), failing, wanted=feed.is_outside)
        if inputs and feed.refused:
            refused = in_state(scenario, inputs, "refused").trying(f"{part.name} refuses a record")
            yield Variation((*key, "refuses"), refused, wanted=True)
        elif inputs:
            empty = in_state(scenario, inputs, "empty").trying(f"{part.name} has nothing")
            is_source = getattr(part, "role", "") == "source"
            yield Variation((*key, "empty"), empty, wanted=is_first_input and is_source)
            is_first_input &= not is_source
    for door, given in scenario.inputs.items():
        if door.by == "function" and operations.keys().isdisjoint(_callers(trial, door)):
            continue
        if door.by in ("function", "cache") and not given.state:
            empty = in_state(scenario, [given], "empty").trying(f"{door.name} has nothing")
            yield Variation((door, *_callers(trial, door)), empty)
        if door.by == "function" and not scenario.failing:
            failing = replace(scenario, failing=(door,)).trying(f"{door.name} fails")
            yield Variation((door, "fails", *_callers(trial, door)), failing, wanted=True)
    for run in trial.trace.runs:
        is_handled = run.operation.on_fail and identity(run.operation) in operations
        has_caller = run.trigger == "call" and run.parent and identity(run.parent.operation) in operations
        if run.operation.steps and (is_handled or has_caller):
            yield _operation_fails(scenario, run, graph)


def _callers(trial: Trial, door: Door) -> Iterable[Identity]:
    return {identity(each.run.operation): None for each in trial.trace.of(Called) if each.name == door.name}


def variations_of_start(trial: Trial) -> Iterator[Variation]:
    """Those that concern all of its data at once."""
    scenario = trial.scenario
    if not scenario.tries and (unset := [each for each in scenario.inputs.values() if each.is_unset]):
        bare = in_state(scenario, unset, "empty").trying("the globals that nothing sets have no value")
        yield Variation((identity(scenario.entry), "unset"), bare, wanted=True)
    # Three records have only so many patterns of true and false to give to their booleans.
    fields = by_key((slot.column, flag) for slot, flag in trial.givens.flags.items())
    for number in telling_combinations(list(fields.values())):
        varied = replace(scenario, combination=number).trying("other booleans are true")
        yield Variation((identity(scenario.entry), number), varied)


def parts_used(
    trial: Trial, graph: Graph, operations: Mapping[Identity, Operation]
) -> Iterator[tuple[Operation, Component]]:
    """The activities and e-mails of each operation that ran, less those that the run didn't get to."""
    steps = (each.step for each in trial.trace.of(StepFinished))
    used = [each for each in steps if isinstance(each, Component)]
    used += [fired.target for fired in trial.trace.of(ActionFired)]
    for traced in trial.trace.of(ScriptTraced):
        probes = traced.program.probes
        missed = {probe.line for probe in probes} - {probes[hit].line for hit in traced.hits}
        references = graph.references(traced.script) if traced.hits else ()
        used += [each.target for each in references if each.target and each.literal.line not in missed]
    keys = set(map(identity, used))
    for operation in filter(None, map(operations.get, trial.operations)):
        for part in graph.parts(operation):
            if part.kind in ("activity", "endpoint", "email") and identity(part) in keys:
                yield operation, part


def inputs_of(scenario: Scenario, part: Component, operation: Operation, graph: Graph) -> Iterator[Input]:
    name = name_of(operation, graph.project.components)
    for door, given in scenario.inputs.items():
        if given.is_for(part) and door.operation in ("", name):
            yield given


def in_state(scenario: Scenario, inputs: list[Input], state: str) -> Scenario:
    return scenario.with_inputs(*(replace(each, state=state) for each in inputs))  # type: ignore[arg-type]


def with_failing(
    scenario: Scenario, part: Component, operation: Operation, inputs: list[Input], graph: Graph
) -> Scenario:
    if routes := [each for each in inputs if each.door.by == "route"]:
        return in_state(scenario, routes, "failing")
    catalog = graph.project.components
    users = (each for each in graph.family(scenario.entry) if part in graph.parts(each))
    is_shared = any(identity(each) != identity(operation) for each in users) or feed_of(part).by == "query"
    door = Door("mock", name_of(part, catalog), part.kind, name_of(operation, catalog) if is_shared else "")
    return replace(scenario, failing=(*scenario.failing, door))


def _operation_fails(scenario: Scenario, run: OperationStarted, graph: Graph) -> Variation:
    """For an On Fail action, or a caller's handling, that no failing call has reached."""
    operation = run.operation
    door = door_at(operation, 0, graph.project.components)
    failing = replace(scenario, failing=(*scenario.failing, door)).trying(f"{operation.name} fails")
    caller = identity(run.parent.operation) if run.parent and run.trigger == "call" else None
    return Variation((identity(operation), caller), failing)
