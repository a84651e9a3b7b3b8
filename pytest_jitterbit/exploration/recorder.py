"""A chooser that writes down what it was asked and what happened. Subclasses decide."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field

from ..scheduling.chooser import Chooser
from ..scheduling.task import Task
from ..services.access import EVERYTHING, START_ORDER, Access, Mode
from ..services.agents import SimulatedAgent, SimulatedGroup
from .options import Options

# A choice's kind, the chain that it concerns, and a count within that chain. Unlike a position in the run,
# this still names the same choice when other choices are changed.
ChoiceKey = tuple[str, str, int]
# The choices that differ from the default, each with the option taken.
Departures = Mapping[ChoiceKey, str | int]
Footprint = Set[tuple[object, Mode]]
# The options of a delay: how many rounds a chain sits out.
_ROUNDS = range(10**9)


@dataclass(slots=True)
class Choice:
    """One question that the engine asked, and the option `taken`.

    The first option is the default. `alike` are unused agents for which an earlier option stands.
    """

    key: ChoiceKey
    options: Sequence[str | int]
    label: str
    turn: int
    alike: tuple[int, ...] = ()
    taken: int = 0
    description: str = ""
    # For a delay, how late the chain already was.
    late: int = 0

    @property
    def is_fault(self) -> bool:
        return self.key[0] not in ("order", "place", "delay")


@dataclass(slots=True)
class Turn:
    """What one chain did from being resumed until it next gave way.

    A round is the turns taken at one instant, and an era is the rounds that a delay could bridge. Turns of
    one round can change places by the `choice` of order, and those of one era by the choice of `delay`.
    """

    task: str
    era: int
    round: int
    micros: int
    late: int
    choice: int | None
    delay: int | None
    # The turns of other chains without which it couldn't have been ready.
    enabled_by: Sequence[int]
    accesses: list[tuple[str, Access]] = field(default_factory=list)
    footprint: set[tuple[object, Mode]] = field(default_factory=set)


def descends(task: str, ancestor: str) -> bool:
    """Whether it is that chain, or one that it led to."""
    return f"{task}.".startswith(f"{ancestor}.")


def conflict(first: Footprint, second: Footprint) -> bool:
    """Whether the order of two turns can matter."""
    return any(
        EVERYTHING in (one, other) or (one == other and (mode is Mode.WRITE or mode is not other_mode))
        for one, mode in first
        for other, other_mode in second
    )


class Recorder(Chooser):
    """The chooser of one run of an exploration, and afterwards the record of that run.

    The engine asks it wherever the platform could go more than one way: which agent, which chain next, how
    late, and whether something fails. It keeps each question in `choices`, and what each chain then did in
    `turns`. This class always takes the default, and a subclass overrides `decide` to take something else.
    """

    explores = True

    def __init__(self, options: Options) -> None:
        self.choices: list[Choice] = []
        self.turns: list[Turn] = []
        self.placements: dict[str, tuple[str, str]] = {}
        self.labels: dict[str, str] = {}
        self.unvaried: set[str] = set()
        self.minds_start_order = False
        self._starts: list[Turn] = []
        self.max_delay = options.max_delay_micros
        self._fault_kinds = options.faults
        self._faults_left = options.max_faults
        self._group: SimulatedGroup | None = None
        self._counts: Counter[tuple[str, str]] = Counter()
        self._enablers: defaultdict[str, list[int]] = defaultdict(list)
        self._delays: dict[str, int] = {}
        # The latest turn of each chain that the test hasn't waited for, and of those that it last did.
        self._latest: dict[str, int] = {}
        self._awaited: list[int] = []
        self._era = self._round = self._micros = 0

    def decide(self, choice: Choice, ready: Sequence[Task]) -> int:
        """The index of an option. `ready` is given for a choice of order."""
        return 0

    @property
    def departures(self) -> Departures:
        return {choice.key: choice.options[choice.taken] for choice in self.choices if choice.taken}

    @property
    def settled(self) -> int:
        """How many choices there are, up to and including the last departure."""
        return max((number for number, choice in enumerate(self.choices, 1) if choice.taken), default=0)

    def distinct(self, choice: Choice) -> list[int]:
        """The options that can lead to different outcomes, as far as is known now that the run is over."""
        if choice.key[0] == "delay":
            return [0]  # Only a race shows that another is worth trying.
        singled_out = self._group is not None and self._group.singled_out
        return [index for index in range(len(choice.options)) if singled_out or index not in choice.alike]

    def _key(self, kind: str, task: str) -> ChoiceKey:
        self._counts[kind, task] += 1
        return kind, task, self._counts[kind, task]

    def _choose(self, choice: Choice, ready: Sequence[Task] = ()) -> int:
        choice.taken = self.decide(choice, ready)
        self.choices.append(choice)
        return choice.taken

    def place(self, task: Task, options: Sequence[SimulatedAgent], group: SimulatedGroup) -> SimulatedAgent:
        self._group, taken = group, 0
        self._enablers[task.id] += self._awaited
        if len(options) > 1:
            used = {agent for _, agent in self.placements.values()}
            labels = tuple(agent.label for agent in options)
            alike = tuple(index for index, label in enumerate(labels) if label not in used)[1:]
            taken = self._choose(
                Choice(self._key("place", task.id), labels, task.label, len(self.turns), alike)
            )
        self.placements[task.id] = task.label, options[taken].label
        return options[taken]

    def pick(self, ready: Sequence[Task]) -> int:
        key, choice, taken = self._key("order", self.turns[-1].task if self.turns else ""), None, 0
        if len(ready) > 1:
            choice, ids = len(self.choices), tuple(task.id for task in ready)
            taken = self._choose(Choice(key, ids, ready[0].label, len(self.turns)), ready)
        task = ready[taken]
        self.labels.setdefault(task.id, task.label)
        self._latest[task.id] = len(self.turns)
        delay, enablers = self._delays.pop(task.id, None), self._enablers.pop(task.id, ())
        self.turns.append(
            Turn(task.id, self._era, self._round, self._micros, task.late, choice, delay, enablers)
        )
        return taken

    def delay(self, task: Task) -> int:
        self._delays[task.id] = len(self.choices)
        key = self._key("delay", task.id)
        return self._choose(Choice(key, _ROUNDS, task.label, len(self.turns), late=task.late))

    def fault(self, task: Task, kind: str, description: str) -> bool:
        if kind not in self._fault_kinds or not self._faults_left:
            return False
        choice = Choice(self._key(kind, task.id), ("", "fault"), task.label, len(self.turns))
        choice.description = description
        self._faults_left -= self._choose(choice)
        return bool(choice.taken)

    def note(self, task: Task, access: Access) -> None:
        turn = self.turns[-1]
        if access.resource == START_ORDER and not self.minds_start_order:
            self._starts.append(turn)
            return
        turn.footprint.add((access.resource, access.mode))
        turn.accesses.append((task.label, access))

    def leave_unvaried(self, what: str) -> None:
        self.unvaried.add(what)

    def mind_start_order(self) -> None:
        self.minds_start_order = True
        while self._starts:
            self._starts.pop().footprint.add((START_ORDER, Mode.WRITE))

    def enable(self, task: Task, by: Task) -> None:
        if by.id in self._latest:
            self._enablers[task.id].append(self._latest[by.id])

    def begin_round(self, micros: int) -> None:
        self._round, self._micros = self._round + 1, micros
        if not self.max_delay or (self.turns and micros - self.turns[-1].micros > self.max_delay):
            self._era += 1

    def waited_for(self, task: Task | None) -> None:
        if task is None:
            self._era += 1
        else:
            self._awaited = [self._latest.pop(id) for id in list(self._latest) if descends(id, task.id)]


class Planned(Recorder):
    """Makes the given departures where they apply, and otherwise takes the default."""

    def __init__(self, options: Options, plan: Departures) -> None:
        super().__init__(options)
        self._plan = plan

    def decide(self, choice: Choice, ready: Sequence[Task]) -> int:
        wanted = self._plan.get(choice.key)
        return choice.options.index(wanted) if wanted and wanted in choice.options else 0
