"""Sees that a search tries each of the user's files whole, and each pair from a debug log."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from ...errors import JitterbitError
from ...formats.records import DelimitedRecords, Records, document_in
from ...grammar.files import text_in
from ...model.components import Component, Operation
from ...model.transformation import Delimited
from ...secrets.finding import without_credentials
from ...trace.events import StepFinished
from ...trace.results import StepRun
from ..bench import Bench
from ..naming import Identity, identity
from ..samples.origins import text_of
from ..scenario import ALONE, Input, Scenario, Slot, door_at
from ..supplying import first_sentence
from ..trial import Trial
from .data import Pair, RealData
from .fitting import RealFiles
from .reading import plain
from .serving import real_for, serves


def usual_data(files: RealFiles, family: Collection[Operation]) -> tuple[RealData, ...]:
    """Of several files for one step, the first is used, so those of one log go together."""
    inside = set(map(identity, family))
    own = (each for each in files.data if each.is_sound and identity(each.outlet.operation) in inside)
    return tuple(sorted(own, key=lambda each: (each.log is not None, each.log or "")))


def used_by(trial: Trial) -> list[RealData]:
    return list(dict.fromkeys(trial.givens.real.values()))


def refuse_stops(real: Trial, invented: Trial) -> None:
    """A stand-in for a step that only a file stops would hide that the file was never read."""
    known = {door for door, each in invented.scenario.inputs.items() if each.reason}
    steps = (each for door, each in real.scenario.inputs.items() if each.reason and door not in known)
    ran = [
        each.step
        for each in invented.trace.of(StepFinished)
        if each.completed and isinstance(each.step, Component)
    ]
    reasons = [each.reason for each in steps if any(map(each.is_for, ran))]
    if (real.stop or reasons) and not invented.stop:
        raise _stopped(used_by(real), first_sentence(real.stop) if real.stop else reasons[0])


def _stopped(data: Sequence[RealData], reason: str) -> JitterbitError:
    names = ", ".join(dict.fromkeys(each.name for each in data))
    return JitterbitError(f"With the data of {names}, the run stops: {reason}")


class RealTrials:
    """`kept` are a search's trials, with the typical one first. `alone` may be run with no caller."""

    def __init__(self, files: RealFiles, bench: Bench, kept: list[Trial], alone: Sequence[Operation]) -> None:
        self._files, self._bench, self._kept = files, bench, kept
        self._alone = {identity(each): each for each in alone}

    def within(self, operations: Collection[Identity]) -> Iterator[Trial]:
        """Each is to be kept before the next is asked for."""
        for pair in self._files.pairs:
            if identity(pair.input.outlet.operation) in operations:
                yield from self._logged(pair)
        for data in self._files.data:
            is_due = identity(data.outlet.operation) in operations and not self._was_tried(data)
            if is_due and (base := self._base(data)):
                name = f"all of {data.name}" if data.reading.is_long else f"the data of {data.name}"
                yield from self._run(self._with(base, data, name), base, data)

    def _was_tried(self, data: RealData) -> bool:
        return any(
            each.name == data.name and (each.is_whole or not each.reading.is_long)
            for trial in self._kept
            for door, each in trial.givens.real.items()
            if not any(slot.door == door for slot in trial.scenario.edits) and not trial.scenario.failing
        )

    def _base(self, data: RealData) -> Trial | None:
        """The plainest trial that got as far as its step."""
        operation, _, position = data.outlet
        for trial in self._kept:
            scenario = trial.scenario
            has_door = any(serves(data, each, scenario) for each in scenario.inputs.values())
            is_there = has_door if position is None else (identity(operation), position) in trial.completed
            if is_there and not (scenario.runs_twice or scenario.failing or scenario.logged):
                return trial
        if not (entry := self._alone.get(identity(operation))):
            return None
        alone = replace(self._kept[0].scenario, entry=entry).trying(entry.name, ALONE)
        return self._bench.attempt(self._bench.prepare(alone))

    def _with(self, base: Trial, data: RealData, name: str) -> Scenario | None:
        """With the other files of its log. A step whose data the project makes itself is mocked."""
        beside = [each for each in self._files.data if each.log == data.log is not None and each.is_sound]
        whole = [replace(each, is_whole=True) for each in (data, *beside)]
        scenario = replace(base.scenario, real=(*whole, *base.scenario.real))
        served = {
            door: each
            for door, each in scenario.inputs.items()
            if any(serves(one, each, scenario) for one in whole)
        }
        usual = (replace(each, state="", size=0) for each in served.values() if each.state != "once")
        edits = {slot: value for slot, value in scenario.edits.items() if slot.door not in served}
        scenario = replace(scenario.with_inputs(*usual), edits=edits).trying(name)
        if any(real_for(each, scenario) == whole[0] for each in scenario.inputs.values()):
            return scenario
        operation, _, position = data.outlet
        if position is None:
            return None
        door = door_at(operation, position, self._bench.supplier.project.components)
        return scenario.with_inputs(Input(door, stands_for=data.outlet))

    def _run(self, scenario: Scenario | None, base: Trial, data: RealData) -> Iterator[Trial]:
        if scenario:
            trial = self._bench.attempt(scenario, base)
            if trial.stop:
                raise _stopped([data], first_sentence(trial.stop))
            yield trial

    def _logged(self, pair: Pair) -> Iterator[Trial]:
        log = f" in {pair.input.log}" if pair.input.log else ""
        name = f"{pair.transformation} gives what the platform logged{log}"
        if (base := self._base(pair.input)) and (scenario := self._with(base, pair.input, name)):
            for trial in self._run(replace(scenario, logged=pair), base, pair.input):
                recovered = trial.scenario.with_edits(dict(_values_in_log(trial, pair)))
                yield from [trial] if recovered == trial.scenario else self._run(recovered, base, pair.input)


def _values_in_log(trial: Trial, pair: Pair) -> Iterator[tuple[Slot, object]]:
    """A log holds no globals. But where an invented value fills a field, the log has the real one."""
    operation = identity(pair.input.outlet.operation)
    steps = (each for each in trial.trace.of(StepFinished) if identity(each.run.operation) == operation)
    ours = next((StepRun(trial.trace, each).output for each in steps if each.position == pair.position), None)
    target = pair.input.outlet.operation.steps[pair.position].target  # type: ignore[union-attr]
    try:
        own, logged = (_values(text, target) for text in (ours or "", text_in(pair.output)))
    except (JitterbitError, ValueError):
        return
    for place, value in own.items():
        for slot in trial.origins.equal_to(value) if place in logged else ():
            is_as_it_is = text_of(trial.origins.values[slot]) == text_of(value)
            if (
                is_as_it_is
                and slot.door not in trial.givens.real
                and not _is_credential(slot, place, logged[place])
            ):
                yield slot, logged[place]


def _is_credential(slot: Slot, place: str, value: object) -> bool:
    text = text_of(value)
    return any(without_credentials(name, text) != text for name in (slot.name, place.rpartition("/")[2]))


def _values(text: str, structure: object) -> dict[str, object]:
    records: Records | None = document_in(text, "The output")
    if isinstance(structure, Delimited):
        records = DelimitedRecords(text, "The output", structure.delimiter, structure.qualifier)
    return {each.place: plain(each.value) for each in records.leaves()} if records else {}
