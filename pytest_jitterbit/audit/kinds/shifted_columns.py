"""What comes of the columns that the check has found shifted: which value is sent as which field."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...analysis.flow import Use
from ...check import Finding
from ...model.activities import Activity
from ...model.components import Operation
from ...script.syntax import nodes
from ...trials.samples.inventing import words_in
from ...trials.sends import sends_of
from ...trials.trial import Trial
from ..findings import Flaw, Proof, Suspicion, flaw_from
from ..lab import Lab
from .wrong_fields import bare, meaning, problem_with, proof_of, sibling, source_of

_FIX = "Use one file format for both the writing and the reading. The check calls this column-order."


def as_flaw(shift: Finding) -> Flaw:
    """The check's finding, under the audit's name for it."""
    return replace(flaw_from(shift), rule="wrong-field", fix=_FIX, covers=(shift.key,))


def suspicions(lab: Lab, base: Trial) -> Iterator[Suspicion]:
    for shift in (each for each in lab.checked if each.rule == "column-order"):
        for reader in (each for each in lab.ran_in(base) if each is shift.component):
            handover = next((each for each in lab.handovers(base) if each[0].operation is reader), None)
            yield Suspicion(shift.key, reader, partial(_prove, lab, as_flaw(shift), reader, handover))


def _prove(
    lab: Lab, flaw: Flaw, reader: Operation, handover: tuple[Use, Operation] | None, base: Trial
) -> Proof | None:
    trial = lab.after(base, *handover) if handover else base
    columns, found, mended = _columns_read(lab, reader, trial), [], []
    for send in (each for each in sends_of(trial) if lab.stored(each.run) is reader):
        is_load = isinstance(send.by, Activity) and send.by.layout
        for field, value in send.fields:
            slot, column = source_of(trial, value), field if is_load else columns.get(value, "")
            if not (slot and column) or bare(column) == bare(slot.name):
                continue
            if not is_load and _are_alike(field, slot.name):
                mended.append(f"{field!r} is mapped from {column!r}")
            elif right := sibling(trial, slot, column):
                told = replace(flaw, message=f"{flaw.message} So {slot.name!r} is sent as {field!r}.")
                found.append(
                    (not problem_with(lab, send, field, value), proof_of(told, send, field, value, right))
                )
    if not found and mended:
        remark = f"Some mappings make up for that, as where {mended[0]}, so mend those with the format."
        return Proof(replace(flaw, message=f"{flaw.message} {remark}"), trial, {}, "")
    return min(found, key=lambda each: each[0])[1] if found else None


def _are_alike(field: str, source: str) -> bool:
    return bare(field).endswith(words_in(source)[-1:][0] if words_in(source) else source) or (
        meaning(field) == meaning(source) != ""
    )


def _columns_read(lab: Lab, operation: Operation, trial: Trial) -> dict[str, str]:
    """The name under which its mappings read each value."""
    scripts = set(lab.graph.parts(operation))
    return {
        str(value): node.name
        for seen in trial.scripts
        if seen.script in scripts
        for node, values in seen.values.items()
        if isinstance(node, nodes.Name)
        for value in values
    }
