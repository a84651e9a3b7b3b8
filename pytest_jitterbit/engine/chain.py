"""A chain: an operation, its synchronous callees and its action targets, all on one agent."""

from collections.abc import Callable
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Literal

from ..connectors.email.model import Email
from ..connectors.email.sending import send_notification
from ..connectors.files.model import FileWrite
from ..errors import JitterbitError, OperationError, SimulationError, UnsupportedError
from ..model.components import Component, Operation, Unsupported
from ..scheduling.scheduler import Task
from ..script.budget import Budget
from ..script.values import Value
from ..script.variables import Variables
from ..services.access import Mode
from ..services.agents import Agent
from ..services.cache import Key
from ..services.disk import Disk
from ..trace.events import ActionFired
from ..trace.results import Link, OperationRun, Status
from .document import Document
from .host import Canceled, OperationHost
from .organization import Deployment
from .steps import run_steps

if TYPE_CHECKING:
    from .runner import Runner


class Family:
    """A chain and its asynchronous descendants."""

    def __init__(self, max_script_steps: int, test_mode: bool = False) -> None:
        self.budget = Budget(max_script_steps)
        self.test_mode = test_mode
        self.unfinished = 0
        self.repeats = 0
        self.abandoned = False
        self.runs: list[OperationRun] = []
        self.at_end: list[Callable[[], None]] = []
        # Which target wrote each file, to notice two that an encrypted folder may have kept apart.
        self.targets: dict[tuple[Disk, str], FileWrite] = {}

    @property
    def done(self) -> bool:
        return self.unfinished == 0


class Chain(Task):
    def __init__(
        self,
        runner: "Runner",
        id: str,
        deployment: Deployment,
        family: Family,
        operation: Operation,
        variables: Variables,
        caller: OperationRun | None = None,
        link: Link = "start",
    ) -> None:
        super().__init__(id)
        self.runner = runner
        self.org = runner.org
        self.deployment = deployment
        self.family = family
        self.variables = variables
        # The latest snapshot of them. A large value that is still the one in there costs nothing to keep.
        self.last_kept = variables
        # How much that Variable endpoints wrote is held by all its snapshots.
        self.kept_bytes = 0
        # What each Variable endpoint last wrote, and its size in bytes.
        self.measured: dict[str, tuple[str | bytes, int]] = {}
        self.agent: Agent | None = None
        self.ended = False
        self.stack: list[OperationHost] = []
        # The answers of `CacheLookup`, by database and SQL.
        self.lookups: dict[tuple[str, str], Value] = {}
        self.shortened: dict[Key, Callable[[], None]] = {}
        # The operations that led here by asynchronous calls.
        self.lineage: tuple[Operation, ...] = (*caller.chain.lineage, caller.operation) if caller else ()
        self._numbers = self._children = 0
        self.first = OperationRun(operation, self, caller, link)
        # The input of a transformation that is being tested on its own.
        self.given: list[Document] | None = None
        self.first_host: OperationHost | None = None

    @property
    def label(self) -> str:
        return (self.stack[-1].run if self.stack else self.first).name

    @property
    def is_scheduled(self) -> bool:
        """Whether a schedule started it, or the chain that it descends from."""
        run = self.first
        while run.parent:
            run = run.parent.chain.first
        return run.link == "schedule"

    @cached_property
    def random(self) -> Random:
        """Each chain draws from its own stream, so that its values don't depend on the order of others."""
        return Random(f"{self.org.settings.seed} {self.id}")

    def next_number(self) -> int:
        self._numbers += 1
        return self._numbers

    def next_child_id(self) -> str:
        self._children += 1
        return f"{self.id}.{self._children}"

    def run(self) -> None:
        try:
            self.first_host = self.run_with_actions(self.first)
            for report in self.shortened.values():
                report()
        except BaseException:
            self.family.abandoned = True
            raise
        self.ended = True
        self.org.scheduler.touch(("chain", self.id), Mode.ADD)
        self.org.scheduler.touch(("family", self.id.partition(".")[0]), Mode.ADD)
        self.runner.finish(self)

    def resumed(self) -> None:
        if self.python_depth:
            self.org.python.prepare()
        self.check_canceled()

    def check_canceled(self) -> None:
        for host in self.stack:
            host.check_canceled()

    def run_child(self, operation: Operation, caller: OperationRun) -> OperationRun:
        """Run an operation and all that its actions lead to."""
        if any(host.run.operation is operation for host in self.stack):
            self.count_repeat(caller, operation)
        self.runner.queue.before_adding(operation)
        run = OperationRun(operation, self, caller, "call")
        self.run_with_actions(run)
        return run

    def count_repeat(self, cause: OperationRun, operation: Operation) -> None:
        """An operation has led back to itself. Loops do that on purpose, but not without end."""
        self.family.repeats += 1
        limit = self.org.settings.max_repeats
        if self.family.repeats > limit:
            cycle = [cause]
            while cycle[-1].operation is not operation and cycle[-1].parent:
                cycle.append(cycle[-1].parent)
            names = " -> ".join([*(run.name for run in reversed(cycle)), operation.name])
            raise SimulationError(
                f"The cycle {names} has repeated {limit:,} times and seems never to end. "
                "If it does end, raise the setting max_repeats."
            )

    def run_with_actions(self, run: OperationRun) -> OperationHost:
        first = host = self._execute(run, None)
        seen = {run.operation}
        while operation := self._fire_actions(host):
            if operation in seen:
                self.count_repeat(host.run, operation)
            seen.add(operation)
            assert host.run.fired is not None
            host = self._execute(OperationRun(operation, self, host.run, host.run.fired), host)
        return first

    def _execute(self, run: OperationRun, previous: OperationHost | None) -> OperationHost:
        host = OperationHost(self, run, previous)
        self.runner.queue.add(run)
        self.stack.append(host)
        try:
            host.begin()
            self.deployment.project.check_links(run.operation)
            self._run_steps(host)
        except Canceled as canceled:
            host.end_canceled(canceled.reason)
            if canceled.host is not host:
                raise
        except JitterbitError as error:
            host.end_failed(error)
        else:
            host.end()
        finally:
            self.stack.pop()
            self.runner.queue.remove(run)
        return host

    def _run_steps(self, host: OperationHost) -> None:
        """Whether they succeed or fail, other chains may still see the operation running after the last."""
        try:
            run_steps(host)
        except OperationError:
            self.runner.queue.before_removing()
            raise
        self.runner.queue.before_removing()

    def _fire_actions(self, host: OperationHost) -> Operation | None:
        """Send the e-mail that the outcome calls for, and return the operation to run next."""
        run = host.run
        if host.actions_canceled or run.status is Status.CANCELED:
            return None
        for unknown in run.operation.unknown_actions:
            _run_mocked_action(host, unknown)
        condition: Literal["on success", "on fail"] = "on success" if run.status.succeeded else "on fail"
        following = None
        for action in run.operation.on_success if run.status.succeeded else run.operation.on_fail:
            target = self.deployment.project.action_target(action)
            run.fired = condition
            self.org.trace.events.append(ActionFired(run, condition, target))
            if isinstance(target, Operation):
                following = target
            elif not isinstance(target, Email):
                _run_mocked_action(host, target)
            elif problem := send_notification(host, target):
                run.messages.append(problem)
        return following


def _run_mocked_action(host: OperationHost, action: Component) -> None:
    """An action of an export that can't be run, unless a mock stands in for it."""
    assert isinstance(action, Unsupported)
    run = host.run
    if (mock := host.mock_for(action)) is None:
        raise UnsupportedError(
            f"The action {action.name!r} of {run.name!r} can't be run because {action.reason}."
        )
    try:
        mock()
    except OperationError as error:
        run.messages.append(error.message)
