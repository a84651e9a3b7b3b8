"""Places chains on agents, and holds them back while their agent's slots are full."""

from collections import OrderedDict, defaultdict

from ..services.access import EVERYTHING, Mode
from ..services.agents import Agent
from ..trace.results import OperationRun, Status
from .chain import Chain
from .organization import Organization


class Dispatcher:
    def __init__(self, org: Organization) -> None:
        self._org = org
        self.unplaced: list[Chain] = []
        self._slots: defaultdict[Agent, dict[Chain, None]] = defaultdict(dict)
        self._waiting: defaultdict[Agent, OrderedDict[Chain, None]] = defaultdict(OrderedDict)
        self._last: Agent | None = None
        org.agents.on_change = self._rearrange

    def submit(self, chain: Chain, pinned: Agent | None = None) -> None:
        caller = chain.first.parent
        if caller is None:
            self._maybe_lose_agent(chain)
        # Starting after the caller's agent, or after the last one used, is what makes lost files show up.
        options = [pinned] if pinned else self._running_after(caller.agent if caller else self._last)
        if not options:
            self.unplaced.append(chain)
            return
        agent = chain.agent = self._org.chooser.place(chain, options, self._org.agents)
        if caller is None:
            self._last = agent
        if chain.first.status is Status.SUBMITTED:
            chain.first.status = Status.PENDING
        self._waiting[agent][chain] = None
        self._admit(agent)

    def release(self, chain: Chain) -> None:
        """The chain has ended, or has been abandoned."""
        if chain.agent is None:
            self.unplaced.remove(chain)
        elif chain not in self._slots[chain.agent]:
            del self._waiting[chain.agent][chain]
        else:
            if self._waiting[chain.agent]:
                self._org.scheduler.touch(EVERYTHING, Mode.WRITE)
            del self._slots[chain.agent][chain]
            self._admit(chain.agent)

    def cancel(self, run: OperationRun, reason: str) -> None:
        self._org.scheduler.touch(EVERYTHING, Mode.WRITE)
        run.status, run.failure = Status.CANCEL_REQUESTED, reason
        if run.chain is self._org.scheduler.current:
            run.chain.resumed()
        elif run.chain.coroutine is not None:
            self._org.scheduler.make_ready(run.chain)

    def _admit(self, agent: Agent) -> None:
        slots, waiting = self._slots[agent], self._waiting[agent]
        while waiting and len(slots) < self._org.settings.concurrent_operations:
            chain, _ = waiting.popitem(last=False)
            slots[chain] = None
            self._org.scheduler.make_ready(chain)
        if len(slots) == self._org.settings.concurrent_operations:
            self._org.scheduler.touch(EVERYTHING, Mode.WRITE)

    def _running_after(self, agent: Agent | None) -> list[Agent]:
        members = self._org.agents.members
        start = members.index(agent) + 1 if agent else 0
        return [each for each in members[start:] + members[:start] if each.running]

    def _rearrange(self) -> None:
        """An agent has stopped, started or joined."""
        self._org.scheduler.touch(EVERYTHING, Mode.WRITE)
        moving, self.unplaced = self.unplaced, []
        lost = []
        for agent in self._org.agents.members:
            if not agent.running:
                unstarted = [chain for chain in self._slots[agent] if chain.coroutine is None]
                for chain in unstarted:
                    self._org.scheduler.discard(chain)
                    del self._slots[agent][chain]
                moving += [*unstarted, *self._waiting.pop(agent, ())]
                lost += [chain.stack[0].run for chain in self._slots[agent] if chain.stack]
        for chain in moving:
            chain.agent = None
            self.submit(chain)
        # Canceling the calling chain unwinds it, so that comes last.
        for run in sorted(lost, key=lambda run: run.chain is self._org.scheduler.current):
            self.cancel(run, f"The operation was canceled, because {run.agent.label} stopped.")

    def _maybe_lose_agent(self, chain: Chain) -> None:
        """Between chains, an idle agent may be replaced by one that lacks what operations wrote there."""
        if not self._org.chooser.explores:
            return
        for agent in self._org.agents.members:
            written = [
                (disk, f"{folder}/{name}".removeprefix("/"), stamp)
                for disk in (agent.temporary, agent.local)
                for folder, stamps in disk.stamps.items()
                for name, stamp in stamps.items()
                if stamp.writer and not stamp.removed
            ]
            if written and not self._slots[agent] and self._org.chooser.fault(chain, "agent", agent.label):
                for disk, path, stamp in written:
                    disk.clean_up(path, stamp, f"{agent.label} was lost with its disk")
