"""What a generated case expects: all of its behaviour."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ..analysis.flow import taker
from ..analysis.references import any_calls
from ..cases.behaviour import NOTHING_ELSE, in_short
from ..cases.comparing import writable
from ..cases.format import LOGGED
from ..cases.recording import Recording
from ..cases.text.spelling import spelt
from ..model.activities import Activity
from ..model.transformation import Transformation
from ..script.registry import Trait
from ..trace.events import Called, StepFinished
from ..trace.results import StepRun
from ..trials.naming import name_of
from ..trials.real.data import Pair, path_from


def expectation(done: Recording) -> dict[str, Any]:
    expect = writable(done.behaviour)
    if steps := {name: done.step_outputs(name) for name in _unseen_outputs(done)}:
        expect["steps"] = steps
    return dict(spelt(in_short(expect | {NOTHING_ELSE: True})))


def logged_expectation(pair: Pair, done: Recording, folder: Path) -> dict[str, Any]:
    """Nothing of what we computed, but for the failures that a case must state."""
    expect: dict[str, Any] = {LOGGED: {pair.transformation: path_from(folder, pair.output)}}
    ran = [{key: each[key] for key in each if key != "error"} for each in done.behaviour["operations"]]
    return dict(
        spelt(in_short(expect | ({"operations": ran} if any("status" in each for each in ran) else {})))
    )


def _unseen_outputs(done: Recording) -> Iterator[str]:
    """The transformations whose output no effect shows, because it was dropped or overwritten."""
    trace, catalog = done.trace, done.harmony.project.components
    shown = "\n".join(_texts({**done.behaviour, "operations": None}))
    calls = {(each.run, each.name) for each in trace.events if isinstance(each, Called)}
    for event in trace.events:
        if not (
            isinstance(event, StepFinished) and isinstance(event.step, Transformation) and event.completed
        ):
            continue
        operation = event.run.operation
        following = None if (at := taker(operation, event.position)) is None else operation.steps[at]
        if isinstance(following, Activity) and (event.run, following.name) in calls:
            continue
        # Such a one is there for its log, whose wording would be in its output.
        if following is None and any_calls(event.step.mappings.values(), Trait.ONLY_LOGS):
            continue
        lines = (StepRun(trace, event).output or "").splitlines()
        # An output that is empty today is worth noting too, if nothing takes it.
        if following is None or not all(line in shown for line in lines):
            yield name_of(event.step, catalog)


def _texts(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, Mapping | list):
        for each in data.values() if isinstance(data, Mapping) else data:
            yield from _texts(each)
