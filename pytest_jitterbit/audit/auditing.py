"""Audits each root of an export."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..analysis.graph import Graph
from ..model.components import Operation
from ..project import load_project
from ..secrets.stored import invent_credentials
from ..trials.bench import Bench
from ..trials.real.fitting import RealFiles, real_files
from ..trials.spreading import Job, Progress, problem_in
from ..trials.starts import roots_named
from ..trials.supplying import Supplier
from ..trials.trial import Trial
from .bases import bases_of
from .cases import case_text
from .findings import Flaw, Proof, Suspicion
from .joining import Packed, is_leftover, joined, packed
from .kinds import (
    breaking_values,
    growth,
    hazards,
    orders,
    real_data,
    repeated_writes,
    shifted_columns,
    silent_failures,
    wrong_fields,
)
from .lab import Lab, error_of, failures

_KINDS = (
    shifted_columns,
    wrong_fields,
    hazards,
    growth,
    orders,
    repeated_writes,
    silent_failures,
    breaking_values,
)


@dataclass
class Examined:
    """What became of one root. A `gap` says what of it couldn't be tried, and a crash is our own fault."""

    flaws: dict[str, Packed] = field(default_factory=dict)
    gap: str = ""
    has_crashed: bool = False


@dataclass
class Result:
    flaws: list[Flaw]
    roots: list[Operation]
    gaps: dict[str, str]
    leftovers: list[Operation]
    has_crashed: bool


@dataclass
class Audit(Job[Examined]):
    """One piece is one root. `shown` is how its cases name the export, and with none it makes no case."""

    export: Path
    settings: Mapping[str, Any]
    only: Sequence[str] = ()
    shown: str = ""
    samples: Path | None = None

    def run(self, workers: int = 1, progress: Progress | None = None) -> Result:
        named, examined = roots_named(self.graph, self.only), self.results(workers, progress)
        found = (flaw for each in examined for flaw in each.flaws.values())
        return Result(
            joined(self.graph, self.settings, found, named),
            self._roots,
            {root.name: each.gap for root, each in zip(self._roots, examined, strict=True) if each.gap},
            [each for each in named if each not in self._roots],
            any(each.has_crashed for each in examined),
        )

    @cached_property
    def _supplier(self) -> Supplier:
        return Supplier(invent_credentials(load_project(self.export)))

    @property
    def graph(self) -> Graph:
        return self._supplier.graph

    @cached_property
    def files(self) -> RealFiles:
        return real_files(self.samples, self._supplier).without_pairs()

    @cached_property
    def _roots(self) -> list[Operation]:
        """The scheduled and the large come first, since a flaw is told as its first root meets it."""
        roots = (each for each in roots_named(self.graph, self.only) if self.only or not is_leftover(each))
        return sorted(roots, key=lambda each: (not each.schedule, -len(self.graph.family(each))))

    def __len__(self) -> int:
        return len(self._roots)

    def do(self, number: int) -> Examined:
        """One root that can't be handled mustn't cost the others their findings."""
        examined = Examined()
        try:
            for proof in self._proofs(self._roots[number], examined):
                examined.flaws[proof.flaw.key] = packed(self._with_case(proof))
        except Exception as error:
            examined.gap, examined.has_crashed = problem_in(error)
        return examined

    def _proofs(self, root: Operation, examined: Examined) -> Iterator[Proof]:
        """Of the flaws that it doesn't have yet."""
        lab, found = Lab(root, Bench(self._supplier, self.settings)), examined.flaws
        bases = bases_of(root, lab.bench)
        for run in failures(bases[0])[:1]:
            examined.gap = f"{run.name!r} fails on the sample data: {error_of(bases[0], run)}"
        for base, suspicion in _suspicions(lab, bases):
            if (proof := lab.prove(base, suspicion)) and proof.flaw.key not in found:
                yield lab.shrunk(base, suspicion, proof) if self.shown and proof.expect else proof
        proofs = real_data.proofs(Lab(root, Bench(self._supplier, self.settings)), bases[0], self.files)
        yield from (each for each in proofs if each.flaw.key not in found)

    def _with_case(self, proof: Proof) -> Flaw:
        if not (self.shown and proof.expect):
            return proof.flaw
        return replace(proof.flaw, case=case_text(proof, self._supplier.project, self.shown, self.settings))


def _suspicions(lab: Lab, bases: list[Trial]) -> Iterator[tuple[Trial, Suspicion]]:
    tried: set[Hashable] = set()
    for base in bases:
        for kind in _KINDS:
            for suspicion in kind.suspicions(lab, base):
                if (kind, suspicion.key) not in tried:
                    tried.add((kind, suspicion.key))
                    yield base, suspicion
