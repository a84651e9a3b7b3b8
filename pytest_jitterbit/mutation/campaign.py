"""Learns from a plain run which tests reach which edits, and then tries those edits on them."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from math import inf
from pathlib import Path
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from ..analysis.forgetting import forget_scripts
from ..harmony import Harmony
from ..model.project import BaseProject
from ..secrets.gathering import add_project_secrets
from ..services.garbage import collecting_garbage_seldom
from ..trace.events import ScriptTraced
from .bearings import bearing_of
from .edits import Edit
from .inventory import Inventories, Inventory
from .ledger import Ledger, Outcome, Verdict
from .reach import points_of
from .selection import Selection
from .stops import stop_in
from .trial import Trial, Work

_T = TypeVar("_T")
# A test that has let this many edits of a component through in a row waits until the others have had a turn.
_PATIENCE = 3
_CACHED_CHARACTERS = 2_000_000


@dataclass(eq=False)
class Candidate(Generic[_T]):
    """A test that passed, with the edits that it reaches and hasn't been tried on.

    One that is `isolated` gets all its fixtures anew for each rerun, and not only those of function scope.
    """

    test: _T
    name: str
    seconds: float
    work: Work
    edits: dict[Edit, None]
    isolated: bool
    has_passed_again: bool = False


class Campaign(Generic[_T]):
    """`rerun` runs a test within a trial, and returns what failed it.

    It goes test by test, cheapest first, so that a test's wider fixtures serve for all its edits. A test's
    failures count only if it passes unedited both before and after them.
    """

    def __init__(
        self, root: Path, selection: Selection, rerun: Callable[[Candidate[_T], Trial], BaseException | None]
    ) -> None:
        self.ledger = Ledger()
        self._inventories = Inventories(root)
        self._selection = selection
        self._rerun = rerun
        self._characters = 0
        self.candidates: list[Candidate[_T]] = []
        self._selected: WeakKeyDictionary[Inventory, dict[Edit, Edit]] = WeakKeyDictionary()
        # Each test of a built project lists equal edits, and only one of each need be kept.
        self._first: dict[Edit, Edit] = {}

    def add_project(self, project: BaseProject) -> None:
        """Its edits count, whether or not a test reaches them."""
        add_project_secrets(self.ledger.secrets, project)
        self.ledger.hidden_names.update(project.hidden)
        self._select(self._inventory_of(project))

    def add_harmony(self, harmony: Harmony) -> Iterator[Edit]:
        """Count the edits of all that it ran or deployed, and give those that its runs reached."""
        self.ledger.hidden_names.update(
            harmony.trace.secrets.names, *(each.hidden for each in harmony.projects)
        )
        points = points_of(harmony)
        scripts = [event.script for event in harmony.trace.of(ScriptTraced)]
        files = self._inventories.of_files(harmony.project, scripts)
        for inventory in (*map(self._inventory_of, harmony.projects), files):
            selected = self._select(inventory)
            reached = [
                edit for point, edits in inventory.by_point.items() if point in points for edit in edits
            ]
            # What a test runs is in use, even if no operation names it.
            owners = {edit.owner for edit in reached}
            self.ledger.add((edit, Outcome()) for edit in selected if edit.owner in owners)
            yield from (selected[edit] for edit in reached if edit in selected)

    def _inventory_of(self, project: BaseProject) -> Inventory:
        inventory = self._inventories.of_project(project)
        if inventory not in self._selected:
            add_project_secrets(self.ledger.secrets, inventory.project)
        return inventory

    def _select(self, inventory: Inventory) -> dict[Edit, Edit]:
        if inventory not in self._selected:
            ledger, selection = self.ledger, self._selection
            edits = [
                self._first.setdefault(each, each) for group in inventory.by_point.values() for each in group
            ]
            ledger.known.update(edit.id for edit in edits)
            ledger.known.update(name for name in selection.only if selection.owners_named(inventory, name))
            ledger.sources.update(edit.source for edit in edits)
            selected = self._selected[inventory] = {each: each for each in selection.among(inventory, edits)}
            ledger.add_bearings(
                (each, bearing_of(inventory.graph, draft.subject))
                for each in selected
                for draft in inventory.drafts_of(each)
            )
            ledger.add((each, Outcome(self._before_any_test(each, inventory))) for each in selected)
            if path := inventory.project._path:
                ledger.exports[inventory.project.name] = path
        return self._selected[inventory]

    def _before_any_test(self, edit: Edit, inventory: Inventory) -> Verdict:
        if self._selection.silences(edit):
            return Verdict.SILENCED
        is_used = not inventory.graph.within_reach.isdisjoint(inventory.owners[edit.owner])
        return Verdict.UNREACHED if is_used else Verdict.UNUSED

    def run(self) -> None:
        self.candidates.sort(key=lambda each: each.seconds)
        with collecting_garbage_seldom():
            for patience, candidate in product((_PATIENCE, inf), self.candidates):
                if any(map(self._is_open, candidate.edits)):
                    self._take_turn(candidate, patience)

    def _is_open(self, edit: Edit) -> bool:
        return self.ledger.outcomes[edit].verdict < Verdict.CAUGHT

    def _take_turn(self, candidate: Candidate[_T], patience: float) -> None:
        if candidate.has_passed_again or self._passes_unedited(candidate):
            outcomes = self._try_edits(candidate, patience)
            has_failed = any(each.verdict > Verdict.SURVIVED for each in outcomes.values())
            if not has_failed or self._passes_unedited(candidate):
                self.ledger.add(outcomes.items())
                candidate.edits = {edit: None for edit in candidate.edits if edit not in outcomes}
                return
        if candidate.isolated:
            self.ledger.unsteady.add(candidate.name)
            candidate.edits = {}
        else:
            # An earlier run may have left something in a fixture.
            candidate.isolated = True
            self._take_turn(candidate, patience)

    def _passes_unedited(self, candidate: Candidate[_T]) -> bool:
        candidate.has_passed_again = not self._rerun(
            candidate, Trial(self._inventories, None, candidate.work)
        )
        return candidate.has_passed_again

    def _try_edits(self, candidate: Candidate[_T], patience: float) -> dict[Edit, Outcome]:
        outcomes, misses = {}, Counter[str]()
        for edit in filter(self._is_open, candidate.edits):
            if misses[edit.owner] < patience:
                outcome = outcomes[edit] = self._try(candidate, edit)
                misses[edit.owner] = 0 if outcome.verdict is Verdict.CAUGHT else misses[edit.owner] + 1
        return outcomes

    def _limit_caches(self, characters: int) -> None:
        """They count scripts, and would keep a version of a long script for each of its edits."""
        self._characters += characters
        if self._characters > _CACHED_CHARACTERS:
            self._characters = 0
            forget_scripts()

    def _try(self, candidate: Candidate[_T], edit: Edit) -> Outcome:
        trial, tests = Trial(self._inventories, edit, candidate.work), frozenset([candidate.name])
        failure = self._rerun(candidate, trial)
        self._limit_caches(len(edit.source))
        if not trial.was_made:
            return Outcome()
        if not (stop := stop_in(failure)):
            return Outcome(Verdict.CAUGHT if failure else Verdict.SURVIVED, tests)
        if trial.broke_a_script:
            return Outcome(Verdict.UNCOMPILABLE)
        return Outcome(Verdict.STOPPED, tests, str(stop))
