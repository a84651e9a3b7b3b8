"""Limits that three records never meet: the size of a Variable endpoint, and the records in one call."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from ...check.findings import label
from ...model.activities import Activity
from ...script.variables import variable_key
from ...trace.events import Called, StepFinished
from ...trials.samples.queries import is_bounded
from ...trials.scenario import Door, Slot
from ...trials.sends import Send, sends_of
from ...trials.supplying import feed_of
from ...trials.trial import Trial
from ..findings import Flaw, Proof, Suspicion
from ..lab import Lab, ending_as_before, new_failure
from .hazards import proofs

_SIZES, _LONG_TEXT = (16, 64, 256, 1024), 8000
# With so many more runs of operations, each record has its own, and the next size would take too long.
_MOST_RUNS = 100


def suspicions(lab: Lab, base: Trial) -> Iterator[Suspicion]:
    for step in (each for each in base.trace.of(StepFinished) if each.run.chain.is_asynchronous):
        activities = (each for each in lab.graph.parts(lab.stored(step.run)) if isinstance(each, Activity))
        for key in (variable_key(name) for each in activities for name in each.variables):
            carried = [slot for slots in base.origins.within(step.variables.get(key)) for slot in slots]
            for slot in (each for each in carried if not each.field):
                yield Suspicion((key, slot), lab.stored(step.run), partial(_prove_long, lab, key, slot))
            for door in _growing(base, carried):
                yield Suspicion((key, door), lab.stored(step.run), partial(_prove_cut, lab, key, door))
    for send in sends_of(base):
        most, chunking = feed_of(send.by).most_records, send.run.operation.chunking
        if most and len(send.data.get("records", ())) > 1 and not (chunking and 0 < chunking.size <= most):
            for door in _growing(base, send.slots)[:1]:
                yield Suspicion(send.site, lab.stored(send.run), partial(_prove_refused, lab, send, door))


def _growing(base: Trial, slots: Iterable[Slot]) -> list[Door]:
    """Those of their doors that may have any number of records."""
    doors = {slot.door for slot in slots if slot.instance}
    limited = {each.name for each in base.trace.of(Called) if is_bounded(str(each.envelope.get("query", "")))}
    return [
        door
        for door, given in base.scenario.inputs.items()
        if door in doors and not (given.size or given.feed.refused)
        if not (given.component and given.component.name in limited)
    ]


def _grown(lab: Lab, base: Trial, door: Door, size: int) -> Trial:
    return lab.bench.attempt(base.scenario.with_inputs(replace(base.scenario.inputs[door], size=size)), base)


def _cut(lab: Lab, variable: str, trial: Trial, when: str) -> Proof | None:
    found = proofs(lab, trial, when, "truncation")
    return next((each for each in found if each.flaw.subject == f"${variable}"), None)


def _prove_long(lab: Lab, variable: str, slot: Slot, base: Trial) -> Proof | None:
    """For data that nothing looks inside, and that so has no records."""
    trial = lab.bench.run(base.scenario.with_edits({slot: "x" * _LONG_TEXT}))
    return _cut(lab, variable, trial, f"With {_LONG_TEXT:,} characters in {slot.door.name!r}: ")


def _prove_cut(lab: Lab, variable: str, door: Door, base: Trial) -> Proof | None:
    def cut(size: int) -> tuple[Trial, Proof | None]:
        trial, when = _grown(lab, base, door, size), f"From {size} sample records of {door.name!r} on: "
        return trial, _cut(lab, variable, trial, when)

    safe, size, proof = 0, 0, None
    for size in () if base.scenario.inputs[door].size else _SIZES:
        trial, proof = cut(size)
        if proof or trial.stop or len(trial.trace.runs) > len(base.trace.runs) + _MOST_RUNS:
            break
        safe = size
    while proof and size - safe > 1:
        _, found = cut(middle := (safe + size) // 2)
        safe, size, proof = (safe, middle, found) if found else (middle, size, proof)
    return proof


def _prove_refused(lab: Lab, send: Send, door: Door, base: Trial) -> Proof | None:
    most, operation = feed_of(send.by).most_records, lab.stored(send.run)
    trial = base if base.scenario.inputs[door].size else _grown(lab, base, door, most + 1)
    if trial.stop or not (failed := new_failure(base, trial)) or lab.stored(failed) is not operation:
        return None
    flaw = Flaw(
        "too-many-records",
        operation,
        f"From {most + 1} records of {door.name!r} on, it fails: {send.by.name!r} takes {most} a call.",
        subject=label(send.by),
        cause="no chunking",
        brief=repr(operation.name),
        fix=f"Turn on the operation's chunking, with a size of {most} or less.",
    )
    return Proof(
        flaw, trial, ending_as_before(lab, base, operation), f"{operation.name} takes {most + 1} records"
    )
