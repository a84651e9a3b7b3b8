"""What the trials that another tool has already run can show, at the cost of no further run."""

from collections.abc import Iterator
from dataclasses import replace

from ..trials.bench import Bench
from ..trials.trial import Trial
from .findings import Proof
from .joining import Packed, is_leftover, packed
from .kinds import hazards, silent_failures, wrong_fields
from .lab import Lab
from .mishaps import mishaps


def glance(bench: Bench, trials: list[Trial]) -> list[Packed]:
    """The first trial is the typical one. It must be a root's whole chain, on samples that can be traced."""
    root = trials[0].scenario.entry
    if not bench.supplier.graph.is_root(root) or is_leftover(root) or trials[0].givens.real:
        return []
    return [packed(each.flaw) for each in _proofs(Lab(root, bench), trials[0], trials[1:])]


def _proofs(lab: Lab, typical: Trial, others: list[Trial]) -> Iterator[Proof]:
    yield from wrong_fields.proofs(lab, typical)
    yield from hazards.proofs(lab, typical)
    for mishap in mishaps(lab, typical):
        scenario = mishap.befalling(lab, typical.scenario)
        for trial in others:
            if replace(trial.scenario, tries=scenario.tries) == scenario:
                yield from filter(None, [silent_failures.judged(lab, mishap, typical, trial)])
