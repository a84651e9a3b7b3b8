"""Agents, each with a disk of its own, and their group."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import PureWindowsPath
from typing import overload

from pyfakefs.fake_filesystem import FakeFilesystem

from ..errors import unknown
from ..settings import Settings
from .access import Gate
from .clock import HOUR, Clock
from .disk import Disk, Stamp, new_filesystem
from .files import Files

TEMPORARY_ROOT = "/tmp/jitterbit/TemporaryStorage"


class Agent:
    def __init__(self, group: "AgentGroup", label: str) -> None:
        self._group = group
        # The engine's own name for it, which unlike `name` doesn't tell agents apart.
        self.label = label
        self.running = True
        self.temporary = Disk("temporary", lambda: self._filesystem, TEMPORARY_ROOT, group.clock, group.gate)
        self.local = Disk("local", lambda: self.fs, "/", group.clock, group.gate)

    def __repr__(self) -> str:
        return f"<Agent {self.label}>"

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            raise TypeError(f"An agent never equals {other!r}. Compare `agent.name`.")
        return self is other

    __hash__ = object.__hash__

    @property
    def name(self) -> str:
        self._group.singled_out = True
        return self.label

    @cached_property
    def fs(self) -> FakeFilesystem:
        """Its pyfakefs filesystem. Nothing is patched to use it."""
        self.temporary.mount()
        return self._filesystem

    @cached_property
    def _filesystem(self) -> FakeFilesystem:
        return new_filesystem()

    @property
    def files(self) -> Files:
        """Temporary storage, by relative path."""
        return Files(self.temporary)

    @property
    def local_files(self) -> Files:
        """Local Storage, by absolute path."""
        return Files(self.local, "/", skip=f"{TEMPORARY_ROOT[1:]}/")

    def write(self, path: str, data: str | bytes = b"", *, size: int | None = None) -> None:
        """Put a file in temporary storage or, if the path is absolute, in Local Storage.

        With `size`, the file has that size and takes no memory.
        """
        path = str(path).removeprefix(f"{TEMPORARY_ROOT}/")
        if PureWindowsPath(path).anchor:
            self.local.plant(path, data, size)
        else:
            self.schedule_cleanup(*self.temporary.plant(path, data, size))

    def schedule_cleanup(self, path: str, stamp: Stamp) -> None:
        settings, clock = self._group.settings, self._group.clock
        due = clock.micros + round(settings.cleanup_hours * HOUR)
        if sweep := round(settings.frequency_in_hours * HOUR):
            due += -due % sweep
        reason = f"cleanup removed it {settings.cleanup_hours:g} hours after its last write"
        clock.call_at(due, partial(self.temporary.clean_up, path, stamp, reason))

    def stop(self) -> None:
        """Take it out of service. What it is running is canceled, and what it has queued moves elsewhere."""
        self.running = False
        self._group.on_change()

    def start(self) -> None:
        self.running = True
        self._group.on_change()


class AgentGroup(Sequence[Agent]):
    """A sequence of agents, which can also be indexed by name."""

    def __init__(self, settings: Settings, clock: Clock, gate: Gate) -> None:
        self.settings = settings
        self.clock = clock
        self.gate = gate
        self.on_change: Callable[[], None] = lambda: None
        # Until a test or a script singles one out, unused agents are alike and an exploration tries only one.
        self.singled_out = False
        self.members = [Agent(self, f"agent-{number + 1}") for number in range(settings.agents)]

    def __repr__(self) -> str:
        return f"<AgentGroup {[agent.label for agent in self.members]}>"

    def __len__(self) -> int:
        return len(self.members)

    @overload
    def __getitem__(self, key: int | str) -> Agent: ...
    @overload
    def __getitem__(self, key: slice) -> Sequence[Agent]: ...
    def __getitem__(self, key: int | str | slice) -> Agent | Sequence[Agent]:
        self.singled_out = True
        if isinstance(key, int) and not -len(self) <= key < len(self):
            raise IndexError(f"There is no agent {key}: the group has {len(self)}, counted from 0.")
        if not isinstance(key, str):
            return self.members[key]
        by_name = {agent.label: agent for agent in self.members}
        if key not in by_name:
            raise unknown("agent", key, by_name)
        return by_name[key]

    def add(self, name: str = "") -> Agent:
        """Add an agent with an empty disk."""
        agent = Agent(self, name or f"agent-{len(self) + 1}")
        if any(other.label == agent.label for other in self.members):
            raise ValueError(f"The group already has an agent named {agent.label!r}.")
        self.singled_out = True
        self.members.append(agent)
        self.on_change()
        return agent

    def write(self, path: str, data: str | bytes = b"", *, size: int | None = None) -> None:
        """Put a file on every agent, as `Agent.write` does."""
        for agent in self.members:
            agent.write(path, data, size=size)
