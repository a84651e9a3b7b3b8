"""Seeded, priority-based sampling, for spaces too large to search.

Each chain gets a random priority, and the highest goes first. Some runs demote the running chain at one
or two random turns, as PCT does (Burckhardt and others, 2010). The others hold chains back just before some
accesses that are known to be contested, so that they meet there however much else they do.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from random import Random

from ..scheduling.task import Task
from ..services.access import Mode
from .options import Options
from .recorder import Choice, ChoiceKey, Recorder


class Experience:
    """What earlier runs have shown. Dicts stand for sets, so that a seed means the same in every process."""

    def __init__(self) -> None:
        self.most_turns = 0
        self.fault_points: dict[ChoiceKey, None] = {}
        # For each resource that chains compete for, the subjects of the accesses that led to it.
        self.contested: dict[object, dict[str, None]] = {}
        # Those of them that one chain reads, which is where an order has the most effect.
        self.read: dict[str, None] = {}

    def learn(self, run: Recorder) -> None:
        self.most_turns = max(self.most_turns, len(run.turns))
        self.fault_points |= {choice.key: None for choice in run.choices if choice.is_fault}
        uses: defaultdict[tuple[int, object], list[tuple[str, Mode, str]]] = defaultdict(list)
        for turn in run.turns:
            subject = next((access.subject for _, access in turn.accesses if access.verb), "")
            for _, access in turn.accesses:
                uses[turn.round, access.resource].append((turn.task, access.mode, subject))
        for (_, resource), users in uses.items():
            tasks, modes, subjects = zip(*users, strict=True)
            if len(set(tasks)) > 1 and (Mode.WRITE in modes or len(set(modes)) > 1):
                self.contested.setdefault(resource, {}).update(dict.fromkeys(subjects))
                self.read |= dict.fromkeys(subjects if Mode.READ in modes else ())

    def focus(self, random: Random) -> set[str]:
        """The subjects at which the next run holds chains back. It may be none."""
        groups = list(self.contested.values())
        draw = random.random()
        if not groups or draw < 0.3:
            return set()
        if draw < 0.55:
            return set(random.choice(groups))
        if draw < 0.8 and self.read:
            return set(self.read)
        return {subject for group in groups for subject in group if random.random() < 0.5}


class Sampler(Recorder):
    """Makes the choices of one run at random, leaning towards what `experience` shows to be contested."""

    def __init__(
        self, options: Options, random: Random, experience: Experience, delays: Mapping[ChoiceKey, int]
    ) -> None:
        super().__init__(options)
        self._random = random
        self._priority: defaultdict[str, float] = defaultdict(random.random)
        self._focus = experience.focus(random)
        demotions = 0 if self._focus else random.randint(0, 2)
        self._demotions = {random.randrange(experience.most_turns + 1) for _ in range(demotions)}
        points = list(experience.fault_points)
        self._failing = set(random.sample(points, min(len(points), random.randint(0, options.max_faults))))
        # Some bugs need many chains on one agent, which pure chance seldom gives.
        self._one_agent = random.random() < 0.3
        late = random.sample(list(delays), min(len(delays), random.randint(0, 3))) if delays else []
        # More rounds than the search has got to, since a chain that polls takes one for each look.
        self._rounds = {key: delays[key] * random.choice((1, 1, 4, 64)) for key in late}

    def decide(self, choice: Choice, ready: Sequence[Task]) -> int:
        if ready:
            return self._next(ready)
        if choice.key[0] == "delay":
            return self._rounds.get(choice.key, 0)
        if choice.is_fault:
            # The call after one that failed is often its retry.
            kind, task, number = choice.key
            if (kind, task, number - 1) in self._failing and self._random.random() < 0.7:
                self._failing.add(choice.key)
            return int(choice.key in self._failing)
        if self._one_agent:
            return choice.options.index(min(choice.options, key=str))
        return self._random.randrange(len(choice.options))

    def _next(self, ready: Sequence[Task]) -> int:
        if len(self.turns) in self._demotions and self.turns:
            self._priority[self.turns[-1].task] = -len(self.turns)
        held = [task.pending is not None and task.pending.subject in self._focus for task in ready]
        if all(held):
            return self._random.randrange(len(ready))
        free = (index for index, is_held in enumerate(held) if not is_held)
        return max(free, key=lambda index: self._priority[ready[index].id])
