"""A call fails or a record is refused, the job doesn't end in Error, and nobody is told."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...analysis.references import any_calls
from ...check.findings import label
from ...model.components import Operation
from ...script.registry import Trait
from ...trace.events import ActionFired, OperationStarted
from ...trials.naming import identity
from ...trials.sends import Send, sends_of
from ...trials.trial import Trial
from ..bases import is_data
from ..findings import Flaw, Proof, Suspicion
from ..lab import Lab, failures, runs_of
from ..mishaps import Mishap, mishaps

_ALARM = re.compile(r"fail|error|refus|reject|exception", re.IGNORECASE)
_TEST = (
    "Write If(!RunOperation(...), RaiseError(GetLastError())), or add an On Fail action that tells someone."
)
_WATCH = "Give the asynchronous operation an On Fail action that tells someone, or call it synchronously."
_READ_RESULTS = "Check each record's result and raise an error, or have the failures e-mailed."


def suspicions(lab: Lab, base: Trial) -> Iterator[Suspicion]:
    for each in mishaps(lab, base):
        yield Suspicion(each, each.operation, partial(_prove, lab, each), partial(_is_cleared, lab, each))


def _is_cleared(lab: Lab, mishap: Mishap, base: Trial) -> bool:
    return _is_told(lab, base, lab.bench.attempt(mishap.befalling(lab, base.scenario), base))


def _prove(lab: Lab, mishap: Mishap, base: Trial) -> Proof | None:
    return judged(lab, mishap, base, lab.bench.attempt(mishap.befalling(lab, base.scenario), base))


def judged(lab: Lab, mishap: Mishap, base: Trial, trial: Trial) -> Proof | None:
    """The `trial` is the `base` with the mishap."""
    runs, failed = runs_of(trial, mishap.operation), failures(trial)
    if trial.stop or any(_head(each).parent is None for each in failed) or _is_told(lab, base, trial):
        return None
    if not (runs and _has_happened(mishap, trial)):
        return None
    operation, part = mishap.operation, label(mishap.part)
    flaw = Flaw("silent-failure", operation, "the operation goes on. ", cause=label(operation))
    subject = f"{part} in {label(operation)}"
    if run := next((each for each in runs if each in failed), None):
        flaw = _of_caller(lab, trial, run, "it" if run.name == mishap.part.name else repr(run.name))
    elif mishap.refuses:
        flaw, subject = replace(flaw, message="", cause="refusals", fix=_READ_RESULTS), f"refusals of {part}"
    root = trial.trace.runs[0]
    ending = f"{root.name!r} ends as {trial.trace.status_of(root).value}, and nobody is told."
    message = f"When {mishap}, {flaw.message}{ending}"
    flaw = replace(flaw, message=message, subject=subject, brief=repr(mishap.part.name))
    return Proof(flaw, trial, {"status": "Error"}, f"the job fails when {mishap}")


def _has_happened(mishap: Mishap, trial: Trial) -> bool:
    """An activity may be named on a line that ran, and yet not have been called."""
    sent = [each for each in sends_of(trial) if mishap.concerns(each)]
    return any(each.fields for each in sent) if mishap.refuses else bool(sent)


def _of_caller(lab: Lab, trial: Trial, failed: OperationStarted, name: str) -> Flaw:
    """The flaw lies with the first caller that didn't fail in turn."""
    callee = _head(failed)
    while callee.trigger == "call" and callee.parent and trial.trace.status_of(callee.parent).failed:
        callee = _head(callee.parent)
    assert callee.parent
    caller, is_async = lab.stored(callee.parent), callee.trigger == "async call"
    reaction = "never hears of it" if is_async else "goes on"
    references = (each.reference for each in lab.graph.triggers(caller) if each.target is lab.stored(callee))
    scripts = [lab.graph.owners[each.script] for each in references if each]
    unchecked = (
        each for each in lab.checked if each.rule == "unchecked-operation" and each.component in scripts
    )
    return Flaw(
        "silent-failure",
        caller,
        f"{name} ends in Error, but {caller.name!r} {reaction}. ",
        cause=label(caller),
        fix=_WATCH if is_async else _TEST,
        covers=tuple(each.key for each in unchecked),
    )


def _head(run: OperationStarted) -> OperationStarted:
    """The first of the operations that follow one another by their actions."""
    while run.parent and run.trigger not in ("call", "async call"):
        run = run.parent
    return run


def _is_told(lab: Lab, base: Trial, trial: Trial) -> bool:
    """By any message that the outside gets only now. A setting may keep an alert from this environment."""
    usual, sent = sends_of(base), sends_of(trial)
    handlers = (each.target for each in trial.trace.of(ActionFired) if each.condition != "on success")
    stored = (lab.operations[identity(each)] for each in handlers if isinstance(each, Operation))
    return (
        any(_is_alert(each, usual) for each in sent)
        or _alarms(sent) > _alarms(usual)
        or any_calls(lab.graph.parts_of(lab.graph.family(*stored)), Trait.SENDS_EMAIL)
    )


def _is_alert(send: Send, usual: list[Send]) -> bool:
    if send.path[0] == "emails":
        return all(send.data != each.data for each in usual)
    if send.path[0] == "reply":
        return bool(send.data["status"] >= 400)
    if send.intent.does not in ("adds", "changes") or any(send.site == each.site for each in usual):
        return False
    # A new call with a record in it is the job going another way, unless a failure has led to it.
    return _follows_failure(send.run) or not any(is_data(slot.door) for slot in send.slots)


def _follows_failure(run: OperationStarted | None) -> bool:
    return run is not None and (run.trigger in ("on fail", "on SOAP fault") or _follows_failure(run.parent))


def _alarms(sends: list[Send]) -> int:
    told = (each for each in sends if each.intent.does != "reads")
    return sum(len(_ALARM.findall(text)) for each in told for _, text in each.texts)
