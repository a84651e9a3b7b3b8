"""A chooser that writes down what it was asked and what happened. Subclasses decide."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..engine.chooser import Chooser
from ..engine.scheduler import Task
from ..services.access import EVERYTHING, Access, Mode
from ..services.agents import Agent, AgentGroup
from .options import Faults

# A choice's kind, the chain that it concerns, and a count within that chain. Unlike a position in the run,
# this still names the same choice when other choices are changed.
Key = tuple[str, str, int]
# The choices that differ from the default, each with the option taken.
Departures = Mapping[Key, str]
Footprint = frozenset[tuple[object, Mode]]


@dataclass(slots=True)
class Choice:
    """The first option is the default. `alike` are unused agents for which an earlier option stands."""

    key: Key
    options: tuple[str, ...]
    label: str
    step: int
    alike: tuple[int, ...] = ()
    taken: int = 0
    description: str = ""

    @property
    def is_fault(self) -> bool:
        return self.key[0] not in ("order", "place")


@dataclass(slots=True)
class Step:
    """What one chain did in one turn. Steps of different epochs can't change places."""

    task: str
    epoch: int
    choice: int | None
    enabled_by: int | None
    accesses: list[tuple[str, Access]] = field(default_factory=list)

    @property
    def footprint(self) -> Footprint:
        return frozenset((access.resource, access.mode) for _, access in self.accesses)


def conflict(first: Footprint, second: Footprint) -> bool:
    """Whether the order of two steps can matter."""
    return any(
        EVERYTHING in (one, other) or (one == other and (mode is Mode.WRITE or mode is not other_mode))
        for one, mode in first
        for other, other_mode in second
    )


class Recorder(Chooser):
    explores = True

    def __init__(self, faults: Faults) -> None:
        self.choices: list[Choice] = []
        self.steps: list[Step] = []
        self.placements: dict[str, tuple[str, str]] = {}
        self.labels: dict[str, str] = {}
        self._faults = faults
        self._faults_left = faults.most
        self._group: AgentGroup | None = None
        self._counts: Counter[tuple[str, str]] = Counter()
        self._enablers: dict[str, int] = {}
        self._epoch = 0

    def decide(self, choice: Choice, ready: Sequence[Task]) -> int:
        """The index of an option. `ready` is given for a choice of order."""
        return 0

    @property
    def departures(self) -> Departures:
        return {choice.key: choice.options[choice.taken] for choice in self.choices if choice.taken}

    def distinct(self, choice: Choice) -> list[int]:
        """The options that can lead to different outcomes, as far as is known now that the run is over."""
        told_apart = self._group is not None and self._group.told_apart
        return [index for index in range(len(choice.options)) if told_apart or index not in choice.alike]

    def _key(self, kind: str, task: str) -> Key:
        self._counts[kind, task] += 1
        return kind, task, self._counts[kind, task]

    def _choose(self, choice: Choice, ready: Sequence[Task] = ()) -> int:
        choice.taken = self.decide(choice, ready)
        self.choices.append(choice)
        return choice.taken

    def place(self, task: Task, options: Sequence[Agent], group: AgentGroup) -> Agent:
        self._group, taken = group, 0
        if len(options) > 1:
            used = {agent for _, agent in self.placements.values()}
            labels = tuple(agent.label for agent in options)
            alike = tuple(index for index, label in enumerate(labels) if label not in used)[1:]
            taken = self._choose(
                Choice(self._key("place", task.id), labels, task.label, len(self.steps), alike)
            )
        self.placements[task.id] = task.label, options[taken].label
        return options[taken]

    def pick(self, ready: Sequence[Task]) -> int:
        key, choice, taken = self._key("order", self.steps[-1].task if self.steps else ""), None, 0
        if len(ready) > 1:
            choice, ids = len(self.choices), tuple(task.id for task in ready)
            taken = self._choose(Choice(key, ids, ready[0].label, len(self.steps)), ready)
        task = ready[taken]
        self.labels.setdefault(task.id, task.label)
        self.steps.append(Step(task.id, self._epoch, choice, self._enablers.pop(task.id, None)))
        return taken

    def fault(self, task: Task, kind: str, description: str) -> bool:
        if kind not in self._faults.kinds or not self._faults_left:
            return False
        choice = Choice(self._key(kind, task.id), ("", "fault"), task.label, len(self.steps))
        choice.description = description
        self._faults_left -= self._choose(choice)
        return bool(choice.taken)

    def note(self, task: Task, access: Access) -> None:
        self.steps[-1].accesses.append((task.label, access))

    def enable(self, task: Task) -> None:
        self._enablers[task.id] = len(self.steps) - 1

    def barrier(self) -> None:
        self._epoch += 1


class Planned(Recorder):
    """Makes the given departures where they apply, and otherwise takes the default."""

    def __init__(self, faults: Faults, plan: Departures) -> None:
        super().__init__(faults)
        self._plan = plan

    def decide(self, choice: Choice, ready: Sequence[Task]) -> int:
        wanted = self._plan.get(choice.key)
        return choice.options.index(wanted) if wanted in choice.options else 0
