"""Asynchronous operations run in another order, and one fails, or a record or a count is lost."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ...errors import ExplorationError
from ...exploration.explain import explain
from ...exploration.options import Options
from ...exploration.recorder import Recorder
from ...exploration.search import search
from ...trials.sends import sends_of
from ...trials.trial import Trial
from ..expecting import expecting
from ..findings import Flaw, Proof, Suspicion
from ..lab import Lab, ending_as_before, error_of, new_failure

_OPTIONS = Options(max_runs=16)

# What is different, in words, and the `expect` that says how it was.
Difference = tuple[str, dict[str, Any]]


def suspicions(lab: Lab, base: Trial) -> Iterator[Suspicion]:
    if any(each.chain.is_asynchronous for each in base.trace.runs):
        yield Suspicion("orders", base.scenario.entry, partial(_prove, lab))


def _prove(lab: Lab, base: Trial) -> Proof | None:
    last: list[Difference | None] = [None]

    def attempt(chooser: Recorder) -> bool:
        last[0] = _difference(lab, base, lab.bench.run_under(chooser, base.scenario))
        return last[0] is not None

    try:
        failure = search(attempt, _OPTIONS, int(str(lab.bench.settings.get("seed", 0)))).failure
    except ExplorationError:
        return None
    if not (failure and last[0]):
        return None
    what, expect = last[0]
    message = f"{what} That happens in this order: {' '.join(each + '.' for each in explain(failure))}"
    options = {"explore": {"max_runs": _OPTIONS.max_runs}}
    flaw = Flaw("order-dependent", base.scenario.entry, message)
    return Proof(flaw, base, expect, "the order of the asynchronous calls makes no difference", options)


def _difference(lab: Lab, base: Trial, trial: Trial) -> Difference | None:
    """A file on another agent is a finding of its own kind."""
    if not (base.done and trial.done) or "agent-affinity" in [each.kind for each in trial.trace.hazards]:
        return None
    if failed := new_failure(base, trial):
        return f"{failed.name!r} may fail: {error_of(trial, failed)}", ending_as_before(
            lab, base, lab.stored(failed)
        )
    usual, entries = (each.behaviour.get("cache", []) for each in (base.done, trial.done))
    for old, new in ((old, new) for old in usual for new in entries if old["key"] == new["key"]):
        if type(old["value"]) is type(new["value"]) is int and old["value"] > new["value"]:
            expect = {"cache": [{"key": each["key"], "value": each["value"]} for each in usual]}
            return (
                f"The cache entry {old['key']!r} may end as {new['value']}, and not {old['value']}.",
                expect,
            )
    sent = {(each.site, slot) for each in sends_of(trial) for slot in each.slots}
    for send in (each for each in sends_of(base) if each.intent.does != "reads"):
        if lost := sorted(slot for slot in send.slots if slot.field and (send.site, slot) not in sent):
            return f"{send.by.name!r} may never get a record of {lost[0].door.name!r}.", expecting(send)
    return None
