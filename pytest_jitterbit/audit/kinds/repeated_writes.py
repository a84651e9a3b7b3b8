"""After a failure midway, the next run makes again a write that can't safely be repeated.

A mock answers each run alike, so a repeat counts only if a healthy run would have kept it from happening: by
a write-back to the source, by asking the source for something else, or by what it did to files or the cache.
"""

from collections.abc import Iterator
from functools import partial

from ...check.findings import label
from ...model.activities import Activity
from ...trials.naming import identity
from ...trials.scenario import Door, Slot
from ...trials.sends import Send, Site, sends_of
from ...trials.supplying import feed_of
from ...trials.trial import Trial
from ..expecting import expecting_none_of
from ..findings import Flaw, Proof, Suspicion
from ..lab import Lab
from ..mishaps import Mishap, mishap_of

_MOST_MISHAPS = 4


def suspicions(lab: Lab, base: Trial) -> Iterator[Suspicion]:
    for send in () if base.scenario.is_api else sends_of(base):
        if send.intent.does == "adds" and _records(send):
            prove, is_cleared = (partial(each, lab, send.site) for each in (_prove, _is_cleared))
            yield Suspicion(send.site, lab.stored(send.run), prove, is_cleared)  # type: ignore[arg-type]


def _records(send: Send) -> set[Slot]:
    """The values of a source that it carries."""
    inputs = send.trial.scenario.inputs.items()
    doors = {
        door
        for door, each in inputs
        if isinstance(each.component, Activity) and each.component.role == "source"
    }
    return {slot for slot in send.slots if slot.door in doors and slot.door.by != "variable"}


def _is_cleared(lab: Lab, site: Site, base: Trial) -> bool:
    return any(each.site == site for each in sends_of(base)) and not _prove(lab, site, base)


def _prove(lab: Lab, site: Site, base: Trial) -> Proof | None:
    writes = [each for each in sends_of(base) if each.site == site and each.intent.does == "adds"]
    doors = {slot.door for each in writes[:1] for slot in _records(each)}
    for mishap in _mishaps(lab, writes, doors)[:_MOST_MISHAPS] if doors else ():
        if repeats := _repeats(lab.twice(mishap.befalling(lab, base.scenario)), site, doors):
            write = repeats[0]
            message = (
                f"When {mishap}, {write.by.name!r} has already added a record, and nothing notes that. "
                "The next run reads the record again, and adds it a second time."
            )
            flaw = Flaw("repeated-write", lab.stored(write.run), message, subject=label(write.by))
            return Proof(
                flaw, write.trial, expecting_none_of(repeats), f"nothing is added twice after {mishap}"
            )
    return None


def _mishaps(lab: Lab, writes: list[Send], doors: set[Door]) -> list[Mishap]:
    """Those that may come between a write and whatever notes it."""
    write, sent = writes[0], sends_of(writes[0].trial)
    earlier, later = sent[: sent.index(write)], sent[sent.index(write) + 1 :]
    asked = _asked(write.trial, earlier, doors)
    subjects = {name for each in asked for name in each.intent.subjects}
    backs = [each for each in sent if each.intent.does != "reads" and each.intent.subjects & subjects]
    marks = [each for each in backs if each in later and each.site != write.site and _follows(each, write)]
    is_marked = any(each in backs and _records(each) & _records(write) for each in earlier)
    if is_marked or any(each not in asked and _guards(each, write) for each in earlier):
        return []
    if not marks and _repeats(lab.twice(write.trial.scenario), write.site, doors):
        return []
    failing = [
        found for each in marks or later if each.site != write.site and (found := mishap_of(lab, each))
    ]
    refusing = [each._replace(refuses=True) for each in failing if marks and feed_of(each.part).refused]
    midway = mishap_of(lab, write, is_midway=True) if writes[1:] and not marks else None
    return list(dict.fromkeys(filter(None, [*refusing, midway, *failing])))


def _guards(earlier: Send, write: Send) -> bool:
    """It looks whether the record is there, clears the way, or has added what the write belongs to."""
    if earlier.intent.does in ("reads", "deletes"):
        return bool(earlier.intent.subjects & write.intent.subjects)
    is_same_record = bool(_records(earlier) & _records(write))
    return earlier.intent.does == "adds" and is_same_record and _carries_reply(write, earlier)


def _follows(send: Send, write: Send) -> bool:
    """Whether it is about the same record."""
    is_next = send.run.parent is write.run and send.run.trigger == "on success"
    return is_next or bool(_records(send) & _records(write)) or _carries_reply(send, write)


def _carries_reply(send: Send, answered: Send) -> bool:
    inputs = send.trial.scenario.inputs
    return any(inputs[slot.door].is_for(answered.by) for slot in send.slots if slot.door in inputs)


def _asked(trial: Trial, sends: list[Send], doors: set[Door]) -> list[Send]:
    """The calls that fetch the data at these doors."""
    inputs = trial.scenario.inputs
    sources = {identity(source) for door in doors if (source := inputs[door].component)}
    return [each for each in sends if each.site.part in sources and each.intent.does == "reads"]


def _repeats(trial: Trial, site: Site, doors: set[Door]) -> list[Send]:
    """The second run's writes of what the first wrote, if both asked their sources the same."""
    first = [each for each in sends_of(trial) if each.run.chain.root == trial.trace.runs[0].chain.root]
    second = [each for each in sends_of(trial) if each not in first]
    before, after = ([each.data for each in _asked(trial, run, doors)[:1]] for run in (first, second))
    if after and before != after:
        return []
    written = [_records(each) for each in first if each.site == site and each.intent.does == "adds"]
    written = written[:1] if any(each.is_midway for each in trial.scenario.faults) else written
    return [each for each in second if each.site == site and _records(each) and _records(each) in written]
