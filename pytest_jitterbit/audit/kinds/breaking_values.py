"""An ordinary value breaks a query, a document or an operation.

Each awkward value goes into all the fields that may hold it at once. Only what breaks is narrowed down.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ...check.findings import label
from ...formats.grouping import by_key
from ...model.components import Component, Operation, Script
from ...model.transformation import Transformation
from ...script.registry import Trait, has_trait
from ...trace.events import OperationStarted, StepFinished
from ...trace.results import StepRun
from ...trials.scenario import Slot
from ...trials.sends import Send, Site, sends_of
from ...trials.supplying import feed_of
from ...trials.trial import Trial
from ..expecting import expecting
from ..findings import Flaw, Proof, Suspicion, listed
from ..lab import Lab, ending_as_before, error_of, new_failure
from .awkward_values import AWKWARD, PLAIN, Awkward, columns_used
from .breakages import Breakage, breakage

_MOST_COLUMNS_TRIED = 3


class Symptom(NamedTuple):
    """What an awkward value does. The `send` is as it was without it. With none, the operation fails."""

    operation: Operation
    columns: list[Slot]
    send: Send | None = None
    broken: Breakage | None = None

    @property
    def place(self) -> Site | Operation:
        return self.send.site if self.send else self.operation


def suspicions(lab: Lab, base: Trial) -> Iterator[Suspicion]:
    found: dict[Site | Operation, dict[Awkward, Symptom]] = {}
    places: dict[object, Operation] = {each.site: each.run.operation for each in sends_of(base)}
    places.update(base.operations.items())
    if not (new := [operation for place, operation in places.items() if place not in lab.surveyed]):
        return
    # In a large chain, a later base differs from the typical one only in the part that it was made for.
    base = (lab.near(base, new[0]) if lab.surveyed else None) or base
    lab.surveyed.update(places)
    used = columns_used(base)
    for awkward in AWKWARD:
        if columns := awkward.columns(base, used):
            for symptom in _survey(lab, base, awkward, columns, set()):
                found.setdefault(symptom.place, {}).setdefault(awkward, symptom)
    for place, symptoms in found.items():
        yield Suspicion(place, next(iter(symptoms.values())).operation, partial(_prove, lab, symptoms))


def _with(lab: Lab, base: Trial, awkward: Awkward, columns: list[Slot]) -> tuple[Trial, dict[Slot, str]]:
    """The value is in the first record, and wherever it was copied to. Each column's sample comes too."""
    firsts = {slot.column: str(value) for slot, value in reversed(list(base.origins.values.items()))}
    samples = {each: firsts[each] for each in columns if each in firsts}
    edits = {slot: awkward.value(each) for each in samples.values() for slot in base.origins.equal_to(each)}
    return lab.bench.run(base.scenario.with_edits(edits)), samples


def _survey(
    lab: Lab, base: Trial, awkward: Awkward, columns: list[Slot], known: set[Operation]
) -> Iterator[Symptom]:
    """A failure hides what comes after it, so the fields are halved until one is to blame."""
    trial, samples = _with(lab, base, awkward, columns)
    yield from _broken_sends(lab, base, trial, awkward, samples)
    failed = new_failure(base, trial)
    if failed and lab.stored(failed) in known:
        return
    if columns[1:] and (failed or trial.stop):
        for half in (columns[: len(columns) // 2], columns[len(columns) // 2 :]):
            yield from _survey(lab, base, awkward, half, known)
    elif failed:
        known.add(lab.stored(failed))
        if not (_is_deliberate(trial, failed) or new_failure(base, _with(lab, base, PLAIN, columns)[0])):
            yield Symptom(lab.stored(failed), columns)


def _is_deliberate(trial: Trial, failed: OperationStarted) -> bool:
    location = trial.trace.endings[failed].location
    called = location and re.match(r"\w+", location.text[location.column - 1 :])
    return bool(called and has_trait(called[0].lower(), Trait.RAISES))


def _broken_sends(
    lab: Lab, base: Trial, trial: Trial, awkward: Awkward, samples: dict[Slot, str]
) -> Iterator[Symptom]:
    later = by_key((send.site, send) for send in sends_of(trial)) if awkward.text else {}
    for usual in sends_of(base):
        send = later[usual.site].pop(0) if later.get(usual.site) else usual
        if usual.path[0] == "emails" or len(usual.texts) != len(send.texts):
            continue
        found = {
            column: broken
            for (name, old), (_, text) in zip(usual.texts, send.texts, strict=True)
            if old != text
            for column, sample in samples.items()
            if (broken := breakage(name, old, text, awkward.value(sample), _apostrophe(usual)))
        }
        if columns := [each for each in samples if each in found]:
            yield Symptom(lab.stored(usual.run), columns, usual, found[columns[0]])


def _apostrophe(send: Send) -> str:
    """A function that needs an org speaks its language, though no activity is involved."""
    function = str(send.data["name"]).lower() if send.path[0] == "calls" else ""
    return "\\'" if has_trait(function, Trait.NEEDS_ORG) else feed_of(send.by).apostrophe


def _prove(lab: Lab, symptoms: dict[Awkward, Symptom], base: Trial) -> Proof | None:
    awkward, first = next(iter(symptoms.items()))
    fields = listed((repr(each.name) for symptom in symptoms.values() for each in symptom.columns), "or")
    when = f"When {fields} holds {listed((each.name for each in symptoms), 'or')}"
    for column in first.columns[:_MOST_COLUMNS_TRIED]:
        trial, samples = _with(lab, base, awkward, [column])
        hope, failed = f"{column.name} may hold {awkward.name}", new_failure(base, trial)
        if not first.send and failed and lab.stored(failed) is first.operation:
            fix = (
                "Allow for such a value. If a file between two steps carries it, give that a text qualifier."
            )
            flaw = Flaw(
                "breaking-value", first.operation, f"{when}, it fails: {error_of(trial, failed)}", fix=fix
            )
            return Proof(flaw, trial, ending_as_before(lab, base, first.operation), hope)
        for _, _, send, broken in _broken_sends(lab, base, trial, awkward, samples):
            if send and broken and send.site == first.place:
                run, maker = _maker(send, samples[column])
                message, subject = f"{when}, {broken.effect.format(label(send.by))}.", label(send.by)
                cause, brief = f"{broken.fix} {subject}", label(maker)
                flaw = Flaw(
                    "breaking-value", lab.stored(run), message, None, False, subject, cause, brief, broken.fix
                )
                return Proof(
                    flaw, trial, expecting(send, _as_sent(send, samples[column]), broken.right), hope
                )
    return None


def _maker(send: Send, sample: str) -> tuple[OperationStarted, Component]:
    """A file is often made in one operation, and only passed on by another."""
    for step in send.trial.trace.of(StepFinished) if isinstance(send.data, str) else ():
        output = (StepRun(send.trial.trace, step).output or "").strip().splitlines()
        is_sent = any(sample in line != sample for line in output) and set(output) <= set(
            send.data.splitlines()
        )
        if is_sent and isinstance(step.step, Script | Transformation):
            return step.run, step.step
    return send.run, send.by


def _as_sent(send: Send, sample: str) -> str:
    """A script may have changed its case, and a URL has its spaces encoded."""
    pattern = re.compile("(?:%20|[ +])".join(map(re.escape, sample.split(" "))), re.IGNORECASE)
    return next((found[0] for _, text in send.texts if (found := pattern.search(text))), sample)
