"""Decides where and when a chain starts."""

from collections import OrderedDict, defaultdict

from ..services.access import EVERYTHING, Mode
from ..services.agents import SimulatedAgent
from ..trace.events import RunEnded, Status
from .chain import Chain
from .organization import Organization


class Dispatcher:
    """Places chains on agents, and holds them back while their agent's slots are full."""

    def __init__(self, org: Organization) -> None:
        self.org = org
        # The chains that are queued or under way, and those of them that no agent can take.
        self.live: dict[Chain, None] = {}
        self.unplaced: list[Chain] = []
        self._slots: defaultdict[SimulatedAgent, dict[Chain, None]] = defaultdict(dict)
        self._waiting: defaultdict[SimulatedAgent, OrderedDict[Chain, None]] = defaultdict(OrderedDict)
        self._last: SimulatedAgent | None = None
        org.agents.on_change = self._rearrange

    def submit(self, chain: Chain, pinned: SimulatedAgent | None = None) -> None:
        self.live[chain] = None
        chain.family.unfinished += 1
        self.org.queue.add(chain.first)
        self._place(chain, pinned)

    def finish(self, chain: Chain) -> None:
        """The chain has ended, or has been abandoned."""
        del self.live[chain]
        self._release(chain)
        family = chain.family
        family.unfinished -= 1
        if family.done:
            self.org.trace.record(RunEnded(family.root, family.abandoned))
            family.scope.end(not family.abandoned)

    def _place(self, chain: Chain, pinned: SimulatedAgent | None = None) -> None:
        caller = chain.first.parent
        if caller is None:
            self._maybe_lose_agent(chain)
        # Starting after the caller's agent, or after the last one used, is what makes lost files show up.
        options = [pinned] if pinned else self._running_after(caller.agent if caller else self._last)
        if not options:
            self.unplaced.append(chain)
            return
        agent = chain.agent = self.org.chooser.place(chain, options, self.org.agents)
        if caller is None:
            self._last = agent
        if chain.first.status is Status.SUBMITTED:
            chain.first.status = Status.PENDING
        self._waiting[agent][chain] = None
        self._admit(agent)

    def _release(self, chain: Chain) -> None:
        if chain.agent is None:
            self.unplaced.remove(chain)
        elif chain not in self._slots[chain.agent]:
            del self._waiting[chain.agent][chain]
        else:
            if self._waiting[chain.agent]:
                self.org.scheduler.touch(EVERYTHING, Mode.WRITE)
            del self._slots[chain.agent][chain]
            self._admit(chain.agent)

    def _admit(self, agent: SimulatedAgent) -> None:
        slots, waiting = self._slots[agent], self._waiting[agent]
        while waiting and len(slots) < self.org.settings.concurrent_operations:
            chain, _ = waiting.popitem(last=False)
            slots[chain] = None
            self.org.scheduler.make_ready(chain)
        if len(slots) == self.org.settings.concurrent_operations:
            self.org.scheduler.touch(EVERYTHING, Mode.WRITE)

    def _running_after(self, agent: SimulatedAgent | None) -> list[SimulatedAgent]:
        members = self.org.agents.members
        start = members.index(agent) + 1 if agent else 0
        return [each for each in members[start:] + members[:start] if each.running]

    def _rearrange(self) -> None:
        """An agent has stopped, started or joined."""
        self.org.scheduler.touch(EVERYTHING, Mode.WRITE)
        moving, self.unplaced = self.unplaced, []
        lost = []
        for agent in self.org.agents.members:
            if not agent.running:
                unstarted = [chain for chain in self._slots[agent] if chain.coroutine is None]
                for chain in unstarted:
                    self.org.scheduler.discard(chain)
                    del self._slots[agent][chain]
                moving += [*unstarted, *self._waiting.pop(agent, ())]
                lost += [chain.stack[0] for chain in self._slots[agent] if chain.stack]
        for chain in moving:
            chain.agent = None
            self._place(chain)
        # Canceling the calling chain unwinds it, so that comes last.
        for host in sorted(lost, key=lambda host: host.chain is self.org.scheduler.current):
            self.org.queue.cancel(
                host.job, f"The operation was canceled, because {host.agent.label} stopped."
            )

    def _maybe_lose_agent(self, chain: Chain) -> None:
        """Between chains, an idle agent may be replaced by one that lacks what operations wrote there."""
        if not self.org.chooser.explores:
            return
        for agent in self.org.agents.members:
            written = [
                (disk, f"{folder}/{name}".removeprefix("/"), stamp)
                for disk in (agent.temporary, agent.local)
                for folder, stamps in disk.stamps.items()
                for name, stamp in stamps.items()
                if stamp.writer and not stamp.removed
            ]
            if written and not self._slots[agent] and self.org.chooser.fault(chain, "agent", agent.label):
                for disk, path, stamp in written:
                    disk.clean_up(path, stamp, f"{agent.label} was lost with its disk")
