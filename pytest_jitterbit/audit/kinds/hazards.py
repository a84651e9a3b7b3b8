"""The platform's traps: those of a typical run, and those of the next, on another agent or a day late."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from ...analysis.flow import is_source, uses
from ...analysis.lineage import deliveries
from ...analysis.references import scripts_of
from ...analysis.variables import Globals
from ...check.findings import label
from ...model.activities import Activity
from ...model.components import Operation
from ...model.transformation import Transformation
from ...script.variables import variable_key
from ...trace.hazards import Hazard
from ...trials.naming import identity
from ...trials.scenario import Input
from ...trials.trial import Trial
from ...trials.variations import in_state
from ..findings import Flaw, Proof, Suspicion, flaw_from, suspicions_from
from ..lab import Lab

_A_DAY = {"advance": {"hours": 25}}
# These follow from a failure or from a sample's size or encoding, for which other experiments answer.
_PASSED_OVER = (
    "script-aborted",
    "unseen-failure",
    "log-truncation",
    "slow-variable",
    "encoding",
    "org-dependent",
)


def suspicions(lab: Lab, base: Trial) -> Iterator[Suspicion]:
    yield from suspicions_from(partial(proofs, lab), base)
    for when, kind, experiment in _other_runs(lab, base):
        yield from suspicions_from(partial(_after, lab, when, kind, experiment), base)


def _other_runs(lab: Lab, base: Trial) -> Iterator[tuple[str, str, Callable[[Trial], Trial]]]:
    """Each with the words for it, and the kind that it may show."""
    if _never_set(lab, base):
        yield (
            "",
            "unset-placeholder",
            lambda trial: lab.bench.run(in_state(trial.scenario, _never_set(lab, trial), "empty")),
        )
    if base.scenario.is_api or not any(
        each.is_temporary and is_source(each.activity) for each in lab.uses_in(base)
    ):
        return
    other = min(lab.agents, 2)
    for read, writer in lab.handovers(base):
        if read.is_temporary:
            after = partial(lab.after, read=read, writer=writer)
            yield "", "agent-affinity", partial(after, agent=other)
            yield f"If it runs a day after {writer.name!r}: ", "expired-file", partial(after, pause=_A_DAY)
    yield "On the next run: ", "agent-affinity", lambda trial: lab.twice(trial.scenario, agent=other)
    yield "If the next run is a day late: ", "expired-file", lambda trial: lab.twice(trial.scenario, _A_DAY)


def _never_set(lab: Lab, base: Trial) -> list[Input]:
    """The samples for placeholders that have no value on the platform."""
    causes = {each.cause for each in lab.checked}
    inputs = base.scenario.inputs.items()
    return [each for door, each in inputs if each.is_unset and f"[{variable_key(door.name)}]" in causes]


def _after(
    lab: Lab, when: str, kind: str, experiment: Callable[[Trial], Trial], base: Trial
) -> Iterator[Proof]:
    return proofs(lab, experiment(base), when, kind)


def proofs(lab: Lab, trial: Trial, when: str = "", only: str = "") -> Iterator[Proof]:
    """`only` is a kind, and `when` goes before each message."""
    hazards = () if trial.stop else trial.trace.hazards
    for hazard in hazards:
        kind = str(hazard.kind)
        if hazard.run and only in ("", kind) and _matters(lab, trial, hazard, lab.stored(hazard.run)):
            step = label(trial.step_at(hazard, hazard.run))
            flaw = Flaw(kind, lab.stored(hazard.run), when + hazard.message, subject=step, cause=step)
            expect = {"hazards": [str(each.kind) for each in hazards if each.kind != kind]}
            yield Proof(_refined(lab, hazard, flaw), trial, expect, f"{hazard.operation} meets no {kind}")


def _refined(lab: Lab, hazard: Hazard, flaw: Flaw) -> Flaw:
    """With what tells it from others of its kind, and what the check has said of it."""
    key = variable_key(hazard.subject)
    match flaw.rule:
        case "agent-affinity" | "expired-file":
            return replace(flaw, brief=repr(hazard.operation) if flaw.rule == "agent-affinity" else "")
        case "unselected-field":
            return replace(flaw, subject=f"{hazard.subject} in {flaw.subject}", brief=hazard.subject)
        case "unset-placeholder":
            known = (flaw_from(each) for each in lab.checked if each.cause == f"[{key}]")
            return next(known, replace(flaw, subject=f"[{key}]", cause=f"[{key}]"))
        case "truncation":
            carriers = (each for each in lab.graph.components if isinstance(each, Activity))
            labels = [label(each) for each in carriers if key in map(variable_key, each.variables)]
            covers = (
                each.key for each in lab.checked if each.rule == "async-variable" and each.subject in labels
            )
            return replace(flaw, subject=f"${key}", cause=f"${key}", covers=tuple(covers))
    return flaw


def _matters(lab: Lab, trial: Trial, hazard: Hazard, operation: Operation) -> bool:
    """A file has no subject if it was a sample, or if only the simulated clock's speed is to blame."""
    match str(hazard.kind):
        case "agent-affinity":
            # A local folder is often a share, or on a group of one agent.
            return bool(hazard.subject) and any(each.is_temporary for each in uses(lab.graph, operation))
        case "expired-file" | "overwrite":
            return bool(hazard.subject)
        case "merged-records":
            doors = {slot.door for slots in trial.origins.within(hazard.subject) for slot in slots}
            return not trial.scenario.edits and any(door.by in ("mock", "query") for door in doors)
        case "unselected-field":
            return _is_delivered(lab, operation, hazard.subject)
        case "chunk-variables":
            return _is_read_later(lab, operation, hazard.subject.split())
        case "unset-placeholder":
            # Where the data was varied, a value may be missing on purpose.
            return not trial.scenario.tries
    return str(hazard.kind) not in _PASSED_OVER


def _is_delivered(lab: Lab, operation: Operation, field: str) -> bool:
    sources = set(map(identity, lab.graph.parts(operation)))
    origins = (origin for mix in deliveries(lab.graph).values() for origin, _ in mix.flows)
    return any(
        each.source and identity(each.source) in sources and f".{each.name}".endswith(f".{field}")
        for each in origins
    )


def _is_read_later(lab: Lab, operation: Operation, names: list[str]) -> bool:
    """By a part that isn't in the chunks or started from them, and that doesn't set it for itself."""
    own = {
        script for step in operation.steps if isinstance(step, Transformation) for script in scripts_of(step)
    }
    started = lab.graph.family(*(each.target for each in lab.graph.triggers(operation) if each.repeats))
    spared, keys = own.union(lab.graph.parts_of(started)), {variable_key(name[1:]) for name in names}
    later = (Globals([each]) for each in lab.graph.parts_of(lab.family.values()) if each not in spared)
    return any(keys.intersection(each.spellings).difference(each.setters) for each in later)
