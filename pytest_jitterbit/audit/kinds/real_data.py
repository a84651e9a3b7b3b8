"""What the user's own files show. Their values may be alike, so they aren't traced as samples are."""

from collections.abc import Iterator

from ...check.findings import label
from ...connectors import connector_of
from ...trials.real.fitting import RealFiles
from ...trials.real.trying import used_by
from ...trials.sends import sends_of
from ...trials.trial import Trial
from ..bases import on_real_files
from ..findings import Flaw, Proof, listed
from ..lab import Lab, ending_as_before, error_of, failures, new_failure
from . import hazards, silent_failures
from .wrong_fields import proof_of


def proofs(lab: Lab, typical: Trial, files: RealFiles) -> Iterator[Proof]:
    """`typical` is the root's run on invented data, which may not get as far as real data does."""
    trials = on_real_files(typical.scenario.entry, lab.bench, files)
    for trial in trials:
        yield from _shown_by(lab, typical, trial)
    for base in [each for each in trials if not failures(each)][:1]:
        yield from filter(None, (lab.prove(base, each) for each in silent_failures.suspicions(lab, base)))


def _shown_by(lab: Lab, typical: Trial, trial: Trial) -> Iterator[Proof]:
    names = listed(each.name for each in used_by(trial))
    when = f"With the data of {names}"
    yield from hazards.proofs(lab, trial, f"{when}: ")
    if failed := new_failure(typical, trial):
        operation, fix = lab.stored(failed), "Allow for such data, unless the file itself is wrong."
        flaw = Flaw("breaking-value", operation, f"{when}, it fails: {error_of(trial, failed)}", fix=fix)
        yield Proof(flaw, trial, ending_as_before(lab, typical, operation), f"{operation.name} takes {names}")
    real = {str(value) for slot, value in trial.origins.values.items() if slot.door in trial.givens.real}
    for send in sends_of(trial):
        target = label(send.by)
        for field, value in (each for each in send.fields if each[1] and each[1] in real):
            if wanted := connector_of(send.by).objection(lab.graph.project, send.by, field, value):
                message = f"{when}, its {target} refuses {value!r} as its {field!r}, which must be {wanted}."
                subject = f"{field} of {target}"
                flaw = Flaw("wrong-field", lab.stored(send.run), message, subject=subject, cause=target)
                yield proof_of(flaw, send, field, value, "")
