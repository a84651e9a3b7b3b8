"""Starts chains, for the test and on schedules, and drives them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count, islice, takewhile, tee

from ..analysis.variables import refuse_near_miss
from ..errors import SimulationError, UnknownNameError, UnsupportedError, unknown
from ..model.components import Operation, Script, Unsupported
from ..model.deployment import Deployment
from ..model.project import BaseProject
from ..script.notations.zones import zone
from ..script.running.budget import Budget
from ..script.variables import variable_key
from ..services.agents import Agent
from ..services.clock import SECOND
from ..services.garbage import collecting_garbage_seldom
from ..trace.events import Trigger
from ..trace.results import Run
from .chain import Chain, Family
from .dispatcher import Dispatcher
from .organization import Organization

AgentChoice = Agent | str | int | None
GivenVariables = Mapping[str, object] | None


class Driver:
    """Starts chains for the test, and gives them turns until the test may go on."""

    def __init__(self, org: Organization, on_use: Callable[[], object]) -> None:
        self.org = org
        self._on_use = on_use
        self._dispatcher = Dispatcher(org)
        self.runs: list[Run] = []
        self.budgets: list[Budget] = []
        # It has the last word on what a run starts with. Mutation testing makes its edit there.
        self.revise: Callable[[Deployment, str | Operation], Operation] = Deployment.operation
        self.undriven: list[Chain] = []
        self._live = self._dispatcher.live
        self._root_ids = count(1)
        self.closed = False
        self._dropped_at_close: list[Chain] = []
        org.clock.travel = self._travel

    def settle(self) -> None:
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
        operation: str | Operation,
        variables: GivenVariables = None,
        agent: AgentChoice = None,
        trigger: Trigger = "start",
        test_mode: bool = False,
    ) -> tuple[Chain, Run]:
        self._refuse_inside_step()
        self._on_use()
        if not isinstance(variables, Mapping | None):
            raise TypeError(f"variables is a dict, not {variables!r}. An agent is given as agent=.")
        operation = self.revise(deployment, operation)
        scripts = [step.source for step in operation.steps if isinstance(step, Script)]
        assigned, self.org.mocks.unchecked = self.org.mocks.unchecked, []
        for name in (*(variables or ()), *assigned):
            self.org.refuse_misspelt(variable_key(name))
            refuse_near_miss(deployment.project, name, *scripts)
        pinned = None if agent is None else self.org.agents.available(agent)
        values = self.org.starting_variables(deployment.project, variables or {})
        family = Family(str(next(self._root_ids)), trigger, self.org.settings.max_script_steps, test_mode)
        chain = Chain(self._dispatcher, family, deployment, operation, values)
        run = Run(self.org.trace, family.root, operation.name, self.org.chooser.mind_start_order)
        self.runs.append(run)
        self.budgets.append(family.budget)
        if trigger == "start":
            self.undriven.append(chain)
        self._dispatcher.submit(chain, pinned)
        return chain, run

    def complete(self, chain: Chain) -> None:
        self._drive_until(lambda: chain.family.done, chain.family)
        self.org.chooser.waited_for(chain)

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
            self.org.user_code.release()

    def _refuse_inside_step(self) -> None:
        if self.closed:
            raise SimulationError("This Harmony is closed. Each test and each `with` block needs its own.")
        if self.org.scheduler.current is not None:
            with self.org.user_code.errors_reach_the_test():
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
        names = ", ".join(dict.fromkeys(repr(chain.first.name) for chain in self._dispatcher.unplaced))
        return f"{names} can never run, because every agent is stopped. Start one first."

    @contextmanager
    def _driving(self, awaited: Family | None = None) -> Iterator[None]:
        """After an error nobody holds the result of `awaited`, so it mustn't run on during a later call."""
        self._refuse_inside_step()
        self._on_use()
        self.org.user_code.mirror.check()
        queued, self.undriven = self.undriven, []
        try:
            with collecting_garbage_seldom():
                yield
            self.undriven = [chain for chain in queued if chain.coroutine is None]
        except BaseException:
            if awaited:
                awaited.abandoned = True
            self._drop_abandoned()
            raise
        finally:
            self.org.mocks.drives += 1
            self.org.user_code.release()

    def _drop_abandoned(self) -> None:
        # One step's failing cleanup must not leave the others suspended.
        with ExitStack() as drops:
            for chain in self._live:
                if chain.family.abandoned:
                    drops.callback(self._drop, chain)

    def _drop(self, chain: Chain) -> None:
        if chain.python_depth:
            self.org.user_code.prepare()
        try:
            self.org.scheduler.discard(chain)
        finally:
            self.org.queue.remove(chain.first)
            if chain in self._live:
                self._dispatcher.finish(chain)


class Runner:
    """Runs operations for a test. It is the `chain_runner` fixture, and `Harmony` has the same methods."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver

    def __repr__(self) -> str:
        return f"<Runner with {len(self._driver.unfinished)} unfinished chains>"

    def run(
        self,
        operation: str | Operation,
        variables: GivenVariables = None,
        agent: AgentChoice = None,
        *,
        project: BaseProject | str | None = None,
    ) -> Run:
        """Run a chain with all its asynchronous descendants. A failure is a result, not an exception."""
        chain, run = self._driver.launch(self._driver.deployment(project), operation, variables, agent)
        self._driver.complete(chain)
        return run

    def start(
        self,
        operation: str | Operation,
        variables: GivenVariables = None,
        agent: AgentChoice = None,
        *,
        project: BaseProject | str | None = None,
    ) -> Run:
        """Only queue it. `settle`, `run` and moves of the clock drive what is queued."""
        _, run = self._driver.launch(self._driver.deployment(project), operation, variables, agent)
        return run

    def settle(self) -> None:
        """Drive everything that is queued or under way to its end."""
        self._driver.settle()


def driver_of(runner: Runner) -> Driver:
    """For our own tools. Tests aren't shown it."""
    return runner._driver


@dataclass
class _Times:
    """When a schedule is next due, if ever, and when after that."""

    later: Iterator[int]
    next: int | None = None

    def until(self, micros: int) -> Iterator[int]:
        if self.next is not None and self.next <= micros:
            self.later, ahead = tee(self.later)
            yield self.next
            yield from takewhile(micros.__ge__, ahead)


class Timetable:
    """Starts the operations whose schedules are enabled, as the clock passes their times."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        # Timers can't be cancelled, so each checks that its times are still the current ones.
        self._enabled: dict[tuple[Deployment, Operation], _Times] = {}
        self._fired = 0
        clock = driver.org.clock
        self._travel, clock.travel = clock.travel, self._travel_within_limit

    def enable(self, deployment: Deployment, operation: Operation) -> None:
        schedule, clock = operation.schedule, self._driver.org.clock
        if schedule is None:
            raise ValueError(f"{operation.name!r} has no schedule.")
        if isinstance(schedule, Unsupported):
            raise UnsupportedError(
                f"The schedule of {operation.name!r} can't be run because {schedule.reason}."
            )
        times = schedule.times_after(clock.now, zone(schedule.timezone) if schedule.timezone else clock.zone)
        due = self._enabled[deployment, operation] = _Times(map(clock.to_micros, times))

        def arm(last: Chain | None) -> None:
            due.next = next(due.later, None)
            if due.next is not None:
                clock.call_at(due.next, partial(fire, last))

        def fire(last: Chain | None) -> None:
            if self._enabled.get((deployment, operation)) is due:
                self._fired += 1
                self._check_limit(self._fired, operation)
                still_going = last is not None and not (last.ended or last.family.abandoned)
                arm(last if still_going else launch(last))

        def launch(last: Chain | None) -> Chain:
            chain, _ = self._driver.launch(deployment, operation, trigger="schedule")
            if last:
                self._driver.org.chooser.enable(chain, last)
            return chain

        arm(None)

    def disable(self, deployment: Deployment, operation: Operation) -> None:
        self._enabled.pop((deployment, operation), None)

    def _travel_within_limit(self, micros: int) -> None:
        """Counting the runs takes a moment, where making them might take hours."""
        runs, limit = self._fired, self._driver.org.settings.max_scheduled_runs
        for (_, operation), due in self._enabled.items():
            runs += sum(1 for _ in islice(due.until(micros), limit + 1))
            self._check_limit(runs, operation)
        self._travel(micros)

    def _check_limit(self, runs: int, operation: Operation) -> None:
        if runs > (limit := self._driver.org.settings.max_scheduled_runs):
            raise SimulationError(
                f"The schedule of {operation.name!r} would take this test past {limit:,} scheduled runs. "
                "Use `disable_schedules` before a long move of the clock or, if so many are "
                "meant, raise the setting max_scheduled_runs."
            )
