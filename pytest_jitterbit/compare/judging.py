"""Looks at each pair of runs, and works out which edits are behind what differs."""

from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from ..model.components import CONDITIONS, Operation
from ..script.registry import Trait, has_trait
from ..trace.events import ActionFired, ScriptTraced
from ..trials.naming import identity
from ..trials.supplying import Supplier, first_sentence
from ..trials.trial import Trial
from .handovers import Left
from .lines import edited_places, text_at
from .outside import Effect, differing, does_nothing, effects_in, seen_inside, seen_outside
from .pairs import OneSide, PairBench, is_broken
from .showing import Example, Shrinker
from .versions import Edit, Versions

# A script's name, 0 for the old export or 1 for the new, and a line and column there.
Place = tuple[str, int, tuple[int, int]]
# An edit that has shown only in what it hands over gets this many inputs to show further out.
_TRIES_FOR_DIRECT = 6
# The place of an action, which has no lines.
_WHOLE = (0, 0)
# Kinds of effect.
Kinds = set[tuple[str, str]]


@dataclass
class Evidence:
    """What one search learnt about one edit. `tries` are the inputs on which it ran."""

    example: Example | None = None
    tries: list[str] = field(default_factory=list)
    reached: set[Place] = field(default_factory=set)
    # The kinds of thing that differed where the outside can't see them.
    inside: set[str] = field(default_factory=set)
    # Why a run with it said nothing.
    obstacle: str = ""
    # How it breaks, or mends, a script.
    breakage: str = ""


class Judge:
    """`left` says what a run that starts at an operation leaves for others to read."""

    def __init__(
        self, versions: Versions, bench: PairBench, edits: list[Edit], left: Callable[[Operation], Left]
    ) -> None:
        self._versions, self._bench, self._left = versions, bench, cache(left)
        self.edits = edits
        self.evidence = {each.address: Evidence() for each in edits}
        # The edits that are still to be shown.
        self.open = set(self.evidence)
        self._users = {each.address: set(map(identity, versions.users_of(each))) for each in edits}
        self._is_idle: dict[Operation, bool] = {}
        self._undone: dict[str, OneSide] = {}
        self._explained: Kinds = set()
        bench.judge = self.look_at

    def look_at(self, old: Trial, new: Trial) -> None:
        ran = [each for each in self.edits if self._ran(each, old, 0) | self._ran(each, new, 1)]
        if old.stop or new.stop:
            self._note_stop(ran or self.edits, old, new)
            return
        for each in ran:
            self.evidence[each.address].tries.append(", ".join(new.scenario.tries.values()))
        self._note_stand_ins(new)
        if new.scenario.entry not in self._is_idle:
            self._is_idle[new.scenario.entry] = self._does_nothing(old, new)
        if not (found := differing(self.seen(old), self.seen(new))):
            inside = differing(seen_inside(old), seen_inside(new)) if ran else []
            for edit in ran:
                self.evidence[edit.address].inside.update(str(each.where.way[0]) for each in inside)
        elif self.open.intersection(each.address for each in ran or self.edits):
            effects = effects_in(new, found)
            for edit, own in [*self._causes(ran or self.edits, new, {each.kind for each in effects})]:
                evidence = self.evidence[edit.address]
                if is_direct := any(each.is_direct for each in effects if each.kind in own):
                    self.open.remove(edit.address)
                if is_direct or not evidence.example:
                    shrinker = Shrinker(self._bench, old, new, partial(self._effects, kinds=own))
                    evidence.example = shrinker.example(edit)
        self.open -= {
            address
            for address, each in self.evidence.items()
            if each.example and each.tries[_TRIES_FOR_DIRECT:]
        }

    def _effects(self, before: Trial, after: Trial, kinds: Kinds) -> list[Effect]:
        found = effects_in(after, differing(self.seen(before), self.seen(after)))
        return [each for each in found if each.kind in kinds]

    def seen(self, trial: Trial) -> dict[str, Any]:
        """For a root that does nothing else, its logs, globals and temporary files are all there is."""
        entry = trial.scenario.entry
        return seen_inside(trial) if self._is_idle[entry] else seen_outside(trial, self._left(entry))

    def _does_nothing(self, *trials: Trial) -> bool:
        is_root = self._versions.graphs[1].is_root(trials[-1].scenario.entry)
        return is_root and all(
            does_nothing(each, seen_outside(each, self._left(each.scenario.entry))) for each in trials
        )

    def _ran(self, edit: Edit, trial: Trial, side: int) -> bool:
        """For a script, this also notes the edited places that were reached."""
        if self._users[edit.address].isdisjoint(trial.operations):
            return False
        versions = {pair[side]: pair[1 - side] for pair in edit.scripts if pair[side]}
        has_run = len(edit.scripts) < len(edit.parts)
        for fired in trial.trace.of(ActionFired):
            if edit.new and identity(fired.run.operation) == identity(edit.new):
                self.evidence[edit.address].reached.add(
                    (fired.condition.lower().replace(" ", "_"), side, _WHOLE)
                )
        for traced in trial.trace.of(ScriptTraced):
            if traced.script in versions and traced.hits:
                has_run = True
                starts = sorted(
                    {(each.line, each.column) for each in traced.program.probes if not each.branch}
                )
                probes = map(traced.program.probes.__getitem__, traced.hits)
                hit = {(each.line, each.column) for each in probes}
                for place in edited_places(traced.script, versions[traced.script]):
                    # A word belongs to the last statement that starts before it.
                    if starts[max(bisect(starts, place) - 1, 0)] in hit:
                        self.evidence[edit.address].reached.add((traced.script.name, side, place))
        return has_run

    def _note_stop(self, ran: list[Edit], old: Trial, new: Trial) -> None:
        """An input that we made up may stop both exports, and that says nothing about an edit."""
        if not (stop := new.stop or old.stop) or (old.stop and new.stop and new.scenario.tries):
            return
        side = "new" if new.stop else "old"
        told = "Both exports stop" if old.stop and new.stop else f"The {side} export stops"
        for edit in ran:
            evidence = self.evidence[edit.address]
            evidence.obstacle = f"{told}: {first_sentence(stop)}"
            if is_broken(old, new) and bool(self._without(edit, new).stop) == bool(old.stop):
                evidence.breakage = f"{evidence.obstacle} The other one runs."
                self.open.discard(edit.address)

    def _note_stand_ins(self, trial: Trial) -> None:
        for given in trial.scenario.inputs.values():
            for edit in self.edits:
                if given.reason and given.is_for(edit.new):
                    self.evidence[edit.address].obstacle = given.reason

    def _causes(self, ran: list[Edit], new: Trial, kinds: Kinds) -> Iterator[tuple[Edit, Kinds]]:
        """The open edits that are behind some of these. With several, each is undone to see what it does."""
        suspects = [each for each in ran if each.address in self.open]
        made = {each.address: self._made_by(each, new, kinds) if ran[1:] else kinds for each in suspects}
        yield from ((each, own) for each in suspects if (own := made[each.address]))
        self._explained.update(*filter(None, made.values()))
        if not (suspects := [each for each in suspects if not made[each.address]]):
            return
        for edit in ran:
            if edit.address not in made and not kinds <= self._explained:
                self._explained |= self._made_by(edit, new, kinds) or set()
        if rest := kinds - self._explained:
            unsure = [each for each in suspects if made[each.address] is None]
            # Either of two edits may be enough, and then undoing one changes nothing.
            yield from ((each, rest) for each in unsure or (suspects if rest == kinds else ()))

    def _made_by(self, edit: Edit, new: Trial, kinds: Kinds) -> Kinds | None:
        """None if the new export can't run with this edit undone."""
        undone = self._without(edit, new)
        return None if undone.stop else {each.kind for each in self._effects(undone, new, kinds)}

    def _without(self, edit: Edit, new: Trial) -> Trial:
        if edit.address not in self._undone:
            self._undone[edit.address] = self._bench.side_for(Supplier(self._versions.undoing(edit)))
        return self._undone[edit.address].run(new.scenario)


def places_to_reach(edit: Edit) -> dict[Place, str]:
    """The edited places of both versions, each with the text of its line. Logging needn't be reached."""
    actions = {
        (name, side, _WHOLE): f"its action {name.replace('_', ' ')}"
        for name in edit.parts.keys() & CONDITIONS
        for side, part in enumerate(edit.parts[name])
        if part and part.value
    }
    return actions | {
        (script.name, side, place): text
        for pair in edit.scripts
        for side, script in enumerate(pair)
        if script
        for place in edited_places(script, pair[1 - side])
        if not has_trait((text := text_at(script, place[0])).partition("(")[0].strip(), Trait.ONLY_LOGS)
    }
