"""Runs the operations of one chain, by calls and by actions."""

from collections.abc import Callable
from functools import cached_property
from itertools import count
from random import Random
from typing import TYPE_CHECKING

from ..errors import JitterbitError, OperationError, SimulationError
from ..model.components import Action, Component, Operation
from ..model.deployment import Deployment
from ..scheduling.task import Task
from ..script.running import limits
from ..script.running.budget import Budget
from ..script.values import to_int
from ..script.variables import Variables
from ..services.access import START_ORDER, Mode
from ..services.agents import SimulatedAgent
from ..services.cache import CacheKey
from ..trace.events import ActionFired, ChainStarted, Condition, Logged, OperationEnded, Status, Trigger
from ..trace.hazards import hazard_kind
from .document import Payload
from .host import OWN_VARIABLES, Canceled, OperationHost
from .organization import Organization
from .queue import Job
from .snapshots import Snapshots
from .state import Scope
from .steps import run_steps

if TYPE_CHECKING:
    from .dispatcher import Dispatcher

UNSEEN_FAILURE = hazard_kind("unseen-failure", possible_once="an operation ran")
_SEEN_BY_CALLER = ("start", "evaluate", "call")


class Family:
    """A chain that the test or a schedule started, and its asynchronous descendants. A `Run` shows it."""

    def __init__(self, root: str, trigger: Trigger, max_script_steps: int, test_mode: bool) -> None:
        self.root = root
        self.trigger = trigger
        self.budget = Budget(max_script_steps)
        self.test_mode = test_mode
        self.scope = Scope()
        self.unfinished = 0
        self.repeats = 0
        self.abandoned = False

    @property
    def done(self) -> bool:
        return self.unfinished == 0


class Chain(Task):
    """An operation, its synchronous callees and its actions' targets. They share one agent, and the globals.

    `caller` is the operation whose asynchronous call made the chain, if one did.
    """

    started: ChainStarted
    serves_api = False

    def __init__(
        self,
        dispatcher: "Dispatcher",
        family: Family,
        deployment: Deployment,
        operation: Operation,
        variables: Variables,
        caller: OperationHost | None = None,
    ) -> None:
        super().__init__(f"{caller.chain.id}.{next(caller.chain._children)}" if caller else family.root)
        self._dispatcher = dispatcher
        self.org: Organization = dispatcher.org
        self.family: Family = family
        self.deployment: Deployment = deployment
        self.variables: Variables = variables
        self.agent: SimulatedAgent | None = None
        # The operations that are under way, callers first.
        self.stack: list[OperationHost] = []
        self.scope: Scope = Scope()
        self.snapshots: Snapshots = Snapshots(variables)
        # A report for each cache entry whose life a read has cut short, and that nothing has renewed.
        self.shortened: dict[CacheKey, Callable[[], None]] = {}
        # The operations that led here by asynchronous calls.
        self.lineage: tuple[Operation, ...] = (*caller.chain.lineage, caller.run.operation) if caller else ()
        self._numbers = count(1)
        self._children: count[int] = count(1)
        self.first = self._job(operation, "async call" if caller else family.trigger, caller)
        # The first operation's. A transformation that is tested on its own gets its input here.
        self.payload = Payload([])

    @property
    def label(self) -> str:
        return (self.stack[-1].job if self.stack else self.first).operation.name

    @property
    def ended(self) -> bool:
        return self.id in self.org.ended_chains

    @cached_property
    def random(self) -> Random:
        """Each chain draws from its own stream, so that its values don't depend on the order of others."""
        return Random(f"{self.org.settings.seed} {self.id}")

    def run(self) -> None:
        assert self.agent is not None
        org = self.org
        limits.max_text_length.set(org.settings.max_text_length)
        limits.max_array_length.set(org.settings.max_array_length)
        self.started = ChainStarted(self.id, self.family.root, self.deployment, self.agent, org.clock)
        org.trace.record(self.started)
        try:
            self.first_host = self._run_with_actions(self.first, self.payload)
            for report in self.shortened.values():
                report()
            self.scope.end(True)
        except BaseException:
            self.family.abandoned = True
            raise
        org.ended_chains.add(self.id)
        org.scheduler.touch(("chain", self.id), Mode.ADD)
        org.scheduler.touch(("family", self.family.root), Mode.ADD)
        self._dispatcher.finish(self)

    def resumed(self) -> None:
        if self.python_depth:
            self.org.user_code.prepare()
        self.check_canceled()

    def check_canceled(self) -> None:
        for host in self.stack:
            host.check_own_cancellation()

    # Calls

    def call(self, caller: OperationHost, operation: Operation, asynchronous: bool) -> bool:
        """`RunOperation`: a failure is reported through the result and the last error."""
        if asynchronous:
            return self._start_chain(caller, operation)
        own = [(key, caller.variables[key]) for key in OWN_VARIABLES]
        caller.nest(operation.name)
        # A chunk's thread has a copy of the globals, which its callees share.
        outer, self.variables = self.variables, caller.variables
        try:
            if any(host.run.operation is operation for host in self.stack):
                self._count_repeat(caller, operation)
            self.org.queue.before_adding(operation)
            job = self._job(operation, "call", caller)
            ending = self._run_with_actions(job, Payload(caller.payload.written)).ending
        finally:
            self.variables = outer
            caller.nesting -= 1
        caller.variables.update(own)
        if not (succeeded := ending.status.succeeded):
            caller.child_failed = True
            caller.last_error = ending.error or ""
        return succeeded

    def _start_chain(self, caller: OperationHost, operation: Operation) -> bool:
        settings = self.org.settings
        limit = settings.max_async_operation_chain_length
        override = caller.variables["jitterbit.operation.max_async_chain_length"]
        if override is not None and settings.max_async_operation_chain_length_override_allowed:
            limit = to_int(override)
        if len(self.lineage) >= limit:
            caller.last_error = (
                f"{operation.name!r} wasn't started: a chain of asynchronous calls may be {limit} long "
                "(MaxAsyncOperationChainLength)."
            )
            caller.warn(caller.last_error)
            return False
        if operation is caller.run.operation or operation in self.lineage:
            self._count_repeat(caller, operation)
        self.org.queue.before_adding(operation)
        variables = self.org.trace.secrets.watching(caller.variables.for_another_chain())
        self._dispatcher.submit(
            Chain(self._dispatcher, self.family, self.deployment, operation, variables, caller)
        )
        return True

    def _count_repeat(self, cause: OperationHost, operation: Operation) -> None:
        """An operation has led back to itself. Loops do that on purpose, but not without end."""
        self.family.repeats += 1
        limit = self.org.settings.max_repeats
        if self.family.repeats > limit:
            cycle = [cause.run]
            while cycle[-1].operation is not operation and cycle[-1].parent:
                cycle.append(cycle[-1].parent)
            names = " -> ".join([*(run.name for run in reversed(cycle)), operation.name])
            raise SimulationError(
                f"The cycle {names} has repeated {limit:,} times and seems never to end. "
                "If it does end, raise the setting max_repeats."
            )

    # Operations and their actions

    def _job(self, operation: Operation, trigger: Trigger, cause: OperationHost | None) -> Job:
        parent, position = (cause.run, cause.position) if cause else (None, None)
        return Job(operation, self, next(self._numbers), trigger, parent, position, self.org.clock.micros)

    def _run_with_actions(self, job: Job, payload: Payload) -> OperationHost:
        """Run an operation and all that its actions lead to. Return the first one's host."""
        first = host = self._run_operation(job, payload, None)
        seen = {job.operation}
        while following := self._fire_actions(host):
            if following.operation in seen:
                self._count_repeat(host, following.operation)
            seen.add(following.operation)
            host = self._run_operation(following, Payload(host.payload.written), host.ending)
        return first

    def _run_operation(self, job: Job, payload: Payload, previous: OperationEnded | None) -> OperationHost:
        host = OperationHost(self, job, payload)
        host.could_arise(UNSEEN_FAILURE)
        self.org.queue.add(job)
        self.org.scheduler.touch(START_ORDER, Mode.WRITE)
        self.stack.append(host)
        try:
            host.begin(previous)
            self.deployment.project.components.check_links(job.operation)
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
            self.org.queue.remove(job)
        return host

    def _run_steps(self, host: OperationHost) -> None:
        """Whether they succeed or fail, other chains may still see the operation running after the last."""
        try:
            run_steps(host)
        except OperationError:
            self.org.queue.before_removing()
            raise
        self.org.queue.before_removing()

    def _fire_actions(self, host: OperationHost) -> Job | None:
        """Send the notifications that the outcome calls for, and return what to run next."""
        operation, status = host.run.operation, host.ending.status
        if status.failed:
            self._report_if_unseen(host)
        if host.actions_canceled or status is Status.CANCELED:
            return None
        for unknown in operation.unknown_actions:
            _notify(host, unknown)
        condition, actions = _actions_after(operation, status)
        following = None
        for action in actions:
            target = self.deployment.project.components.action_target(action)
            host.record(ActionFired(host.run, condition, target))
            if isinstance(target, Operation):
                following = target
            else:
                _notify(host, target)
        return self._job(following, condition, host) if following else None

    def _report_if_unseen(self, host: OperationHost) -> None:
        run = host.run
        _, actions = _actions_after(run.operation, host.ending.status)
        is_handled = (actions or run.operation.unknown_actions) and not host.actions_canceled
        if run.trigger not in _SEEN_BY_CALLER and not is_handled and self.org.reports_unseen_failures:
            host.hazard(
                UNSEEN_FAILURE,
                f"It ended in Error, and no caller or action saw that: {host.ending.error} "
                "Give it an On Fail action.",
            )


def _actions_after(operation: Operation, status: Status) -> tuple[Condition, tuple[Action, ...]]:
    if status is Status.SOAP_FAULT and operation.on_soap_fault:
        return "on SOAP fault", operation.on_soap_fault
    return ("on success", operation.on_success) if status.succeeded else ("on fail", operation.on_fail)


def _notify(host: OperationHost, action: Component) -> None:
    if problem := host.connector(action).notify(host, action):
        host.record(Logged(host.run, problem))
