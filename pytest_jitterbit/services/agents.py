"""Agents, each with a disk of its own, and their group."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import PureWindowsPath
from typing import overload

from pyfakefs.fake_filesystem import FakeFilesystem

from ..errors import SimulationError, unknown
from ..safeguards.assertions import Sealed
from ..settings import Settings
from .access import Gate
from .clock import HOUR, SimulatedClock
from .disk import Disk, Stamp, new_filesystem
from .files import Files

TEMPORARY_ROOT = "/tmp/jitterbit/TemporaryStorage"


class SimulatedAgent:
    """One machine that runs chains, with its two disks. Tests are given `public`."""

    def __init__(self, group: "SimulatedGroup", label: str) -> None:
        self.group = group
        # Unlike `public.name`, reading this doesn't single the agent out.
        self.label = label
        self.running = True
        clock, gate = group.clock, group.gate
        self.temporary = Disk("temporary", label, lambda: self._filesystem, TEMPORARY_ROOT, clock, gate)
        self.local = Disk("local", label, lambda: self.fs, "/", clock, gate)
        self.public = Agent(self)

    @cached_property
    def fs(self) -> FakeFilesystem:
        self.temporary.mount()
        return self._filesystem

    @cached_property
    def _filesystem(self) -> FakeFilesystem:
        return new_filesystem()

    def schedule_cleanup(self, path: str, stamp: Stamp) -> None:
        settings, clock = self.group.settings, self.group.clock
        due = clock.micros + round(settings.cleanup_hours * HOUR)
        if sweep := round(settings.frequency_in_hours * HOUR):
            due += -due % sweep
        reason = f"cleanup removed it {settings.cleanup_hours:g} hours after its last write"
        clock.call_at(due, partial(self.temporary.clean_up, path, stamp, reason))


class SimulatedGroup:
    """The agents among which the engine places chains. Tests are given `public`."""

    def __init__(self, settings: Settings, clock: SimulatedClock, gate: Gate) -> None:
        self.settings = settings
        self.clock = clock
        self.gate = gate
        # Called when an agent stops, starts or joins.
        self.on_change: Callable[[], None] = lambda: None
        # Until a test or a script singles one out, unused agents are alike and an exploration tries only one.
        self.singled_out = False
        self.members = [SimulatedAgent(self, f"agent-{number + 1}") for number in range(settings.agents)]
        self.public = AgentGroup(self)

    def available(self, choice: "Agent | str | int") -> SimulatedAgent:
        """The agent that a test has asked for, which must be able to take a run."""
        agent = (choice if isinstance(choice, Agent) else self.public[choice])._agent
        if agent not in self.members or not agent.running:
            raise SimulationError(f"{agent.label} can't take the run: it is stopped, or not in this group.")
        return agent


class Agent(Sealed):
    """One agent of the group, with a disk that no other agent sees.

    Use it to plant the files that an operation will read, to look at those that it wrote, or to stage an
    outage. To make a run use this agent, pass it as `agent=`.
    """

    def __init__(self, agent: SimulatedAgent) -> None:
        self._agent = agent

    def __repr__(self) -> str:
        return f"<Agent {self._agent.label}>"

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            raise TypeError(f"An agent never equals {other!r}. Compare `agent.name`.")
        return self is other

    __hash__ = object.__hash__

    @property
    def name(self) -> str:
        """What `GetAgentName()` gives."""
        self._agent.group.singled_out = True
        return self._agent.label

    @property
    def fs(self) -> FakeFilesystem:
        """Its pyfakefs filesystem. Nothing is patched to use it."""
        return self._agent.fs

    @property
    def files(self) -> Files:
        """Temporary storage, by relative path."""
        return Files(self._agent.temporary)

    @property
    def local_files(self) -> Files:
        """Local Storage, by absolute path."""
        return Files(self._agent.local, "/", skip=f"{TEMPORARY_ROOT[1:]}/")

    def write(self, path: str, data: str | bytes = b"", *, size: int | None = None) -> None:
        """Put a file in temporary storage or, if the path is absolute, in Local Storage.

        With `size`, the file has that size and takes no memory.
        """
        path = str(path).removeprefix(f"{TEMPORARY_ROOT}/")
        if PureWindowsPath(path).anchor:
            self._agent.local.plant(path, data, size)
        else:
            self._agent.schedule_cleanup(*self._agent.temporary.plant(path, data, size))

    def stop(self) -> None:
        """Take it out of service. What it is running is canceled, and what it has queued moves elsewhere."""
        self._agent.running = False
        self._agent.group.on_change()

    def start(self) -> None:
        """Put it back in service."""
        self._agent.running = True
        self._agent.group.on_change()


class AgentGroup(Sealed, Sequence[Agent]):
    """The agents that run operations: the `agent_group` fixture, and `jitterbit.agents`.

    It is a sequence, which can also be indexed by name. New chains go to its agents in turn, so a file that
    one chain leaves is usually not where the next one looks. The `agents` setting gives its size.
    """

    def __init__(self, group: SimulatedGroup) -> None:
        self._group = group

    def __repr__(self) -> str:
        return f"<AgentGroup {list(self._by_name())}>"

    def __len__(self) -> int:
        return len(self._group.members)

    @overload
    def __getitem__(self, key: int | str) -> Agent: ...
    @overload
    def __getitem__(self, key: slice) -> Sequence[Agent]: ...
    def __getitem__(self, key: int | str | slice) -> Agent | Sequence[Agent]:
        self._group.singled_out = True
        if isinstance(key, int) and not -len(self) <= key < len(self):
            raise IndexError(f"There is no agent {key}: the group has {len(self)}, counted from 0.")
        if isinstance(key, slice):
            return [agent.public for agent in self._group.members[key]]
        if not isinstance(key, str):
            return self._group.members[key].public
        if key not in (by_name := self._by_name()):
            raise unknown("agent", key, by_name)
        return by_name[key]

    def add(self, name: str = "") -> Agent:
        """Add an agent with an empty disk."""
        agent = SimulatedAgent(self._group, name or f"agent-{len(self) + 1}")
        if agent.label in self._by_name():
            raise ValueError(f"The group already has an agent named {agent.label!r}.")
        self._group.singled_out = True
        self._group.members.append(agent)
        self._group.on_change()
        return agent.public

    def write(self, path: str, data: str | bytes = b"", *, size: int | None = None) -> None:
        """Put a file on every agent, as `Agent.write` does."""
        for agent in self._group.members:
            agent.public.write(path, data, size=size)

    def _by_name(self) -> dict[str, Agent]:
        return {agent.label: agent.public for agent in self._group.members}
