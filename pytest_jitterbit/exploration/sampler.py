"""Seeded, priority-based sampling, for spaces too large to search.

Each chain gets a random priority, and the highest goes first. Half the runs demote the running chain at one
or two random turns, as PCT does (Burckhardt and others, 2010). The others hold chains back just before a
resource that is known to be contested, so that they meet there however much else they do.
"""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from ..engine.scheduler import Task
from .recorder import Choice, Faults, Key, Recorder


class Sampler(Recorder):
    def __init__(
        self,
        faults: Faults,
        random: Random,
        turns: int,
        contested: Sequence[frozenset[object]],
        fault_points: Sequence[Key],
    ) -> None:
        super().__init__(faults)
        self._random = random
        self._priority: defaultdict[str, float] = defaultdict(random.random)
        aims = bool(contested) and random.random() < 0.5
        self._focus = random.choice(contested) if aims else frozenset()
        self._demotions = (
            set() if aims else {random.randrange(turns + 1) for _ in range(random.randint(0, 2))}
        )
        self._failing = set(
            random.sample(fault_points, min(len(fault_points), random.randint(0, faults.most)))
        )
        # Some faults need chains apart and some need them together, which pure chance seldom gives many.
        self._one_agent = random.random() < 0.3

    def decide(self, choice: Choice, ready: Sequence[Task]) -> int:
        if ready:
            return self._next(ready)
        if choice.key[0] != "agent":
            return int(choice.key in self._failing)
        if self._one_agent:
            return choice.options.index(min(choice.options))
        return self._random.randrange(len(choice.options))

    def _next(self, ready: Sequence[Task]) -> int:
        if len(self.steps) in self._demotions and self.steps:
            self._priority[self.steps[-1].task] = -len(self.steps)
        indexes = range(len(ready))
        free = [
            i for i, task in enumerate(ready) if not (task.pending and task.pending.resource in self._focus)
        ]
        if not free:
            return self._random.choice(indexes)
        return max(free, key=lambda index: self._priority[ready[index].id])
