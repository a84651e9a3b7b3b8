"""Starts chains, and drives them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import count

from ..analysis.variables import refuse_near_miss
from ..errors import SimulationError, UnknownNameError, unknown
from ..model.components import Operation, Script
from ..model.project import BaseProject
from ..script.values import to_int
from ..services.agents import Agent
from ..services.clock import SECOND
from ..trace.results import Link, Run
from .chain import Chain, Family
from .dispatcher import Dispatcher
from .host import OperationHost
from .organization import Deployment, Organization
from .queue import OperationQueue

AgentChoice = Agent | str | int | None
GivenVariables = Mapping[str, object] | None


class Runner:
    """The `chain_runner` fixture."""

    def __init__(self, org: Organization, on_use: Callable[[], object]) -> None:
        self.org = org
        self._on_use = on_use
        self.queue = OperationQueue(org.scheduler)
        self.dispatcher = Dispatcher(org)
        self.runs: list[Run] = []
        self.undriven: list[Chain] = []
        self._live: dict[Chain, None] = {}
        self._root_ids = count(1)
        self.closed = False
        self._dropped_at_close: list[Chain] = []
        org.clock.travel = self._travel

    def __repr__(self) -> str:
        return f"<Runner with {len(self._live)} unfinished chains>"

    def run(
        self,
        operation: str | Operation,
        variables: GivenVariables = None,
        agent: AgentChoice = None,
        *,
        project: BaseProject | str | None = None,
    ) -> Run:
        """Run a chain with all its asynchronous descendants. A failure is a result, not an exception."""
        deployment = self.deployment(project)
        return Run(self.complete(self.launch(deployment, deployment.operation(operation), variables, agent)))

    def start(
        self,
        operation: str | Operation,
        variables: GivenVariables = None,
        agent: AgentChoice = None,
        *,
        project: BaseProject | str | None = None,
    ) -> Run:
        """Only queue it. `settle`, `run` and moves of the clock drive what is queued."""
        deployment = self.deployment(project)
        return Run(self.launch(deployment, deployment.operation(operation), variables, agent))

    def settle(self) -> None:
        """Drive everything that is queued or under way to its end."""
        families = list({chain.family: None for chain in self._live})

        def done() -> bool:
            while families and families[-1].done:
                families.pop()
            return not families

        self._drive_until(done)
        self.org.chooser.waited_for(None)

    def deployment(self, project: BaseProject | str | None) -> Deployment:
        deployments = self.org.deployments
        if project is None:
            return deployments[0]
        found = [each for each in deployments if project in (each.project, each.original, each.project.name)]
        if len(found) > 1:
            raise UnknownNameError(f"{project!r} is deployed twice. Use the project that deploy() returned.")
        if not found:
            name = project if isinstance(project, str) else project.name
            raise unknown("deployed project", name, [each.project.name for each in deployments])
        return found[0]

    def launch(
        self,
        deployment: Deployment,
        operation: Operation,
        variables: GivenVariables = None,
        agent: AgentChoice = None,
        link: Link = "start",
        test_mode: bool = False,
    ) -> Chain:
        self._refuse_inside_step()
        self._on_use()
        if not isinstance(variables, Mapping | None):
            raise TypeError(f"variables is a dict, not {variables!r}. An agent is given as agent=.")
        operation = deployment.operation(operation)
        scripts = [step.source for step in operation.steps if isinstance(step, Script)]
        for name in variables or ():
            refuse_near_miss(deployment.project, name, *scripts)
        pinned = None if agent is None else self._pin(agent)
        values = self.org.starting_variables(deployment.project, variables or {})
        id = str(next(self._root_ids))
        chain = Chain(
            self,
            id,
            deployment,
            Family(self.org.settings.max_script_steps, test_mode),
            operation,
            values,
            link=link,
        )
        self.runs.append(Run(chain))
        if link == "start":
            self.undriven.append(chain)
        self._submit(chain, pinned)
        return chain

    def complete(self, chain: Chain) -> Chain:
        self._drive_until(lambda: chain.family.done, chain.family)
        self.org.chooser.waited_for(chain)
        return chain

    def start_child(self, caller: OperationHost, operation: Operation) -> str:
        """Queue an asynchronous call, or say why not."""
        parent, settings = caller.chain, self.org.settings
        limit = settings.max_async_operation_chain_length
        override = caller.variables["jitterbit.operation.max_async_chain_length"]
        if override is not None and settings.max_async_operation_chain_length_override_allowed:
            limit = to_int(override)
        if len(parent.lineage) >= limit:
            return (
                f"{operation.name!r} wasn't started: a chain of asynchronous calls may be {limit} long "
                "(MaxAsyncOperationChainLength)."
            )
        if operation is caller.run.operation or operation in parent.lineage:
            parent.count_repeat(caller.run, operation)
        self.queue.before_adding(operation)
        id, variables = parent.next_child_id(), caller.variables.snapshot()
        self._submit(
            Chain(self, id, parent.deployment, parent.family, operation, variables, caller.run, "async call")
        )
        return ""

    def finish(self, chain: Chain) -> None:
        del self._live[chain]
        self.dispatcher.release(chain)
        chain.family.unfinished -= 1
        if chain.family.done:
            for action in chain.family.at_end:
                action()

    @property
    def unfinished(self) -> list[Chain]:
        """The chains that are queued or under way, or were when it was closed."""
        return [*self._live, *self._dropped_at_close]

    def close(self) -> None:
        """Unwind whatever is still asleep."""
        self._dropped_at_close += self._live
        self.closed = True
        for chain in self._live:
            chain.family.abandoned = True
        try:
            self._drop_abandoned()
        finally:
            self.org.python.release()

    def _submit(self, chain: Chain, pinned: Agent | None = None) -> None:
        self._live[chain] = None
        chain.family.unfinished += 1
        self.queue.add(chain.first)
        self.dispatcher.submit(chain, pinned)

    def _pin(self, choice: Agent | str | int) -> Agent:
        agent = choice if isinstance(choice, Agent) else self.org.agents[choice]
        if agent not in self.org.agents.members or not agent.running:
            raise SimulationError(f"{agent.label} can't take the run: it is stopped, or not in this group.")
        return agent

    def _refuse_inside_step(self) -> None:
        if self.closed:
            raise SimulationError("This Harmony is closed. Each test and each `with` block needs its own.")
        if self.org.scheduler.current is not None:
            with self.org.python.errors_reach_the_test():
                raise SimulationError("A step can't start or drive runs. Use its context's run_operation().")

    def _travel(self, micros: int) -> None:
        if isinstance(chain := self.org.scheduler.current, Chain):
            chain.stack[-1].sleep((micros - self.org.clock.micros) / SECOND)
        else:
            with self._driving():
                self.org.scheduler.run_to(micros)

    def _drive_until(self, done: Callable[[], bool], awaited: Family | None = None) -> None:
        with self._driving(awaited):
            self.org.scheduler.run_until(done, self._why_stuck)

    def _why_stuck(self) -> str:
        names = ", ".join(dict.fromkeys(repr(chain.first.name) for chain in self.dispatcher.unplaced))
        return f"{names} can never run, because every agent is stopped. Start one with agent.start()."

    @contextmanager
    def _driving(self, awaited: Family | None = None) -> Iterator[None]:
        """After an error nobody holds the result of `awaited`, so it mustn't run on during a later call."""
        self._refuse_inside_step()
        self._on_use()
        self.org.python.mirror.check()
        queued, self.undriven = self.undriven, []
        try:
            yield
            self.undriven = [chain for chain in queued if chain.coroutine is None]
        except BaseException:
            if awaited:
                awaited.abandoned = True
            self._drop_abandoned()
            raise
        finally:
            self.org.python.release()

    def _drop_abandoned(self) -> None:
        # One step's failing cleanup must not leave the others suspended.
        with ExitStack() as drops:
            for chain in self._live:
                if chain.family.abandoned:
                    drops.callback(self._drop, chain)

    def _drop(self, chain: Chain) -> None:
        if chain.python_depth:
            self.org.python.prepare()
        try:
            self.org.scheduler.discard(chain)
        finally:
            self.queue.remove(chain.first)
            if chain in self._live:
                self.finish(chain)
