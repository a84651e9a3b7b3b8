"""The systematic search: every schedule that can have an outcome of its own, simplest first.

This is dynamic partial-order reduction with source sets and sleep sets (Abdulla, Aronis, Jonsson and
Sagonas, 2014). Another order is tried only where a run shows a race, and a chain "sleeps" while letting it go
would only repeat a schedule that has been tried. Likewise, a chain is delayed only to meet one that it raced
with in a later round.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import takewhile
from random import Random

from ..scheduling.task import Task
from .options import Options
from .races import HiddenRace, find_races
from .recorder import Choice, ChoiceKey, Footprint, Recorder, Turn, conflict


@dataclass(slots=True, eq=False)
class Fork:
    """A choice, as reached by one particular series of earlier choices."""

    key: ChoiceKey
    options: Sequence[str | int]
    origin: "tuple[Fork, int] | None"
    departures: int
    asleep: frozenset[str]
    planned: set[int] = field(default_factory=set)
    # What each chain that was given this turn did with it, in the order in which they were tried.
    tried: dict[str, Footprint] = field(default_factory=dict)

    def note(self, turn: Turn) -> None:
        self.tried[turn.task] = self.tried.get(turn.task, frozenset()) | turn.footprint


class Branch(Recorder):
    """Follows a known path to an untried option, and from there takes the first option that is awake."""

    def __init__(self, options: Options, path: list[tuple[Fork, int]]) -> None:
        super().__init__(options)
        self.path = path
        self.diverged = False
        self._known = len(path)
        self._asleep: dict[str, Footprint] = {}
        # What each delayed chain is about to do. It sleeps from the round that it joins.
        self._delayed: dict[str, Footprint] = {}
        self._has_delay = self._redundant = False

    @property
    def repeated_itself(self) -> bool:
        return not self.diverged and len(self.choices) >= self._known

    def pick(self, ready: Sequence[Task]) -> int:
        if self._asleep:
            done = self.turns[-1].footprint
            self._asleep = {task: would for task, would in self._asleep.items() if not conflict(would, done)}
        if self._delayed:
            self._asleep |= {
                task.id: self._delayed.pop(task.id) for task in ready if task.id in self._delayed
            }
        if self._asleep and all(task.id in self._asleep for task in ready):
            # What a delayed chain came to meet may need a delay too, which only the rest of the run can show.
            if self._has_delay:
                self._asleep = {}
            else:
                self._redundant = True
        return super().pick(ready)

    def decide(self, choice: Choice, ready: Sequence[Task]) -> int:
        position = len(self.choices)
        if position < self._known:
            fork, taken = self.path[position]
            if self.diverged or (fork.key, fork.options) != (choice.key, choice.options):
                self.diverged = True
                return 0
            if ready:
                self._asleep |= takewhile(lambda tried: tried[0] != fork.options[taken], fork.tried.items())
            elif taken and fork.key[0] == "delay":
                self._delayed |= fork.tried
                self._has_delay = True
            return taken
        if self._redundant:
            return 0
        asleep = frozenset(self._asleep if ready else ())
        taken = next(index for index, option in enumerate(choice.options) if option not in asleep)
        origin = self.path[-1] if self.path else None
        departures = origin[0].departures + bool(origin[1]) if origin else 0
        self.path.append((Fork(choice.key, choice.options, origin, departures, asleep, {taken}), taken))
        return taken


class Tree:
    """The schedules that are still worth trying, with the fewest departures from the default first.

    Run the test with `next_branch()`, and hand that back to `grow`, which adds the schedules that its races
    call for. Once the tree is empty, the search has been exhaustive.
    """

    def __init__(self, options: Options, random: Random) -> None:
        self._options = options
        self._random = random
        self._untried: list[tuple[int, float, tuple[Fork, int] | None]] = [(0, 0.0, None)]
        # The delays that races have called for, in rounds.
        self.delays: dict[ChoiceKey, int] = {}
        self._minds_start_order = False

    def __len__(self) -> int:
        """How many more runs it takes at the least."""
        return len(self._untried)

    def next_branch(self) -> Branch:
        path, origin = [], heappop(self._untried)[2]
        while origin:
            path.append(origin)
            origin = origin[0].origin
        branch = Branch(self._options, path[::-1])
        branch.minds_start_order = self._minds_start_order
        return branch

    def grow(self, branch: Branch) -> None:
        """Plan the alternatives that a finished run calls for."""
        self._minds_start_order = branch.minds_start_order
        for (fork, _), choice in zip(branch.path, branch.choices, strict=False):
            if choice.key[0] == "order":
                fork.note(branch.turns[choice.turn])
            else:
                for index in branch.distinct(choice):
                    self._plan(fork, index)
        for race in find_races(branch.turns, branch.max_delay):
            position = race.earlier.delay if isinstance(race, HiddenRace) else race.earlier.choice
            if position is None or position >= len(branch.path):
                continue
            fork, taken = branch.path[position]
            if isinstance(race, HiddenRace):
                fork.note(race.earlier)
                self._plan(fork, taken + race.rounds)
                self.delays[fork.key] = taken + race.rounds
            else:
                self._reverse(fork, race.openers)

    def _reverse(self, fork: Fork, openers: list[str]) -> None:
        indexes = [fork.options.index(task) for task in openers if task in fork.options]
        if fork.planned.isdisjoint(indexes) and fork.asleep.isdisjoint(openers):
            for index in indexes[-1:] or range(len(fork.options)):
                if fork.options[index] not in fork.asleep:
                    self._plan(fork, index)

    def _plan(self, fork: Fork, index: int) -> None:
        if index not in fork.planned:
            fork.planned.add(index)
            heappush(self._untried, (fork.departures + bool(index), self._random.random(), (fork, index)))
