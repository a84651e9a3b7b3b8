"""Steers a search at what was edited."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from ..model.components import Operation, Script
from ..script import usage_of
from ..script.syntax import nodes
from ..trials.objective import Objective
from ..trials.steering.conditions import Goal, Test, number_in
from ..trials.steering.solving import Solver
from ..trials.trial import Observed, Seen, Trial
from ..trials.variations import Variation
from .judging import Judge
from .lines import edited_lines
from .pairs import PairBench
from .versions import Versions

# Ordinary values that functions and conditions often treat apart.
_VALUES = ("", None, "  Mixed Case  ", 0, -1.5, 'O\'Brien & <Sons>, "Ltd"', "Long text " * 30)
_MOST_INPUTS, _MOST_LITERALS = 6, 10


class Telling(Objective):
    """To find an input on which each edit shows. On the way there, it covers both exports' branches."""

    def __init__(
        self, versions: Versions, bench: PairBench, judge: Judge, operations: Iterable[Operation]
    ) -> None:
        super().__init__(versions.graphs[1], operations)
        self._bench, self._judge = bench, judge
        # Each edited script of either export: its edit's address, its edited lines and its other version.
        self._edited: dict[Script, tuple[str, set[int], Script | None]] = {}
        for edit in judge.edits:
            for old, new in edit.scripts:
                for script, other in ((old, new), (new, old)):
                    if script:
                        self._edited[script] = edit.address, edited_lines(script, other), other
        shared = [versions.shared[each] for each in self.operations.values() if each in versions.shared]
        self._in_old = Objective(versions.graphs[0], shared)

    @property
    def is_met(self) -> bool:  # type: ignore[override]
        return not self._judge.open

    def shown_by(self, trial: Observed) -> Iterator[Hashable]:
        yield from super().shown_by(trial)
        yield from self._in_old.shown_by(self._bench.old_of[trial])

    def goals(self, trial: Observed) -> Iterator[tuple[Goal, bool, Test, Seen]]:
        """Those of the edited scripts come first."""
        old = (
            each for each in self._in_old.goals(self._bench.old_of[trial]) if each[3].script in self._edited
        )
        return iter(
            sorted([*super().goals(trial), *old], key=lambda each: each[3].script not in self._edited)
        )

    def variations(self, trial: Trial) -> Iterator[Variation]:
        yield from self._odd_values(trial)
        for each in chain(super().variations(trial), self._in_old.variations(self._bench.old_of[trial])):
            # What only one export has can't fail in both.
            if all(
                side.has(door)
                for side in (self._bench.old, self._bench.new)
                for door in each.scenario.failing
            ):
                yield each

    def variations_of_start(self, trial: Trial) -> Iterator[Variation]:
        yield from super().variations_of_start(trial)
        if not trial.scenario.is_api:
            twice = replace(trial.scenario, runs_twice=True).trying("it runs twice")
            yield Variation((trial.scenario.entry, "twice"), twice, is_final=True)

    def _odd_values(self, trial: Trial) -> Iterator[Variation]:
        """For what the edited lines read: the literals of either version, their neighbours, and `_VALUES`."""
        for ran in (trial, self._bench.old_of[trial]):
            solver = Solver(ran)
            for seen in (each for each in ran.scripts if each.script in self._edited):
                address, lines, other = self._edited[seen.script]
                read = [
                    each
                    for each in nodes.walk(seen.tree)
                    if isinstance(each, nodes.Name | nodes.Path | nodes.Global) and seen.of(each)
                ]
                read.sort(key=lambda node: min((abs(node.line - line) for line in lines), default=0))
                for value in (*_literals(seen.script, other), *_VALUES):
                    for node in read[:_MOST_INPUTS]:
                        if address in self._judge.open and (change := solver.giving(seen, node, value)):
                            yield Variation(
                                (seen.script.name, repr(change.edits)), change.made_in(trial.scenario)
                            )


def _literals(script: Script, other: Script | None) -> list[object]:
    """Those that only one version has come first."""
    own, others = (
        {each.value: None for each in nodes.walk(tree) if isinstance(each, nodes.String | nodes.Constant)}
        if version and (tree := usage_of(version.source).tree)
        else {}
        for version in (script, other)
    )
    ranked = sorted(own | others, key=lambda each: each in own and each in others)
    found: list[object] = []
    for literal in islice((each for each in ranked if "<TAG>" not in str(each)), _MOST_LITERALS):
        is_number = type(literal) in (int, float)
        found += (
            [(number_in(literal) or 0) + step for step in (0, 1, -1)]
            if is_number
            else [literal, f"a{literal}b"]
        )
    return [int(each) if isinstance(each, float) and each.is_integer() else each for each in found]
