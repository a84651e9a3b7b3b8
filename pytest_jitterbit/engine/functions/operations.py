"""Functions that run, wait for and cancel scripts and operations."""

from typing import cast

from ...errors import OperationError
from ...model.components import Operation
from ...script.notations.zones import zone
from ...script.registry import Trait, builtin
from ...script.values import Date, Value, share, to_result
from ...services.clock import MILLISECOND, SECOND
from ...trace.events import Status
from .. import steps
from ..host import OperationHost, guid_of, operation_guid
from ..queue import Job


def _operation(host: OperationHost, reference: str) -> Operation:
    return cast(Operation, host.find(reference, "operation"))


def _instance_guid(job: Job) -> str:
    return guid_of(f"{job.chain.id} {job.number}")


@builtin(
    "RunOperation",
    refers_to=("operation",),
    assumed="A synchronous call shares the globals; an asynchronous one returns true.",
)
def run_operation(host: OperationHost, operation: str, synchronous: bool = True) -> bool:
    """Runs or queues an operation. A failure gives false and sets the last error."""
    return host.call(_operation(host, operation), not synchronous)


@builtin("ReRunOperation")
def rerun_operation(host: OperationHost, synchronous: bool = True) -> bool:
    """Runs the current operation again, as `RunOperation` would."""
    return host.call(host.run.operation, not synchronous)


@builtin(
    "RunScript", refers_to=("script",), assumed="Arguments keep their type. A scalar result becomes a string."
)
def run_script(host: OperationHost, script: str, *arguments: Value) -> Value:
    """Runs a script with `_1`, `_2`, ... set."""
    callee = host.find(script, "script")
    host.nest(callee.name)
    try:
        return to_result(steps.run_script(host, callee, [share(argument) for argument in arguments]))
    finally:
        host.nesting -= 1


@builtin("Sleep")
def sleep(host: OperationHost, seconds: float) -> None:
    """Lets simulated time pass, and other chains run."""
    host.sleep(seconds)


@builtin(
    "WaitForOperation",
    refers_to=("operation",),
    assumed="The calling run doesn't wait for itself. It polls at most once a second.",
)
def wait_for_operation(host: OperationHost, operation: str, timeout: float = 3600, poll: float = 10) -> None:
    """Waits for the runs of an operation that are already queued. A timeout is an error."""
    queue, clock, wanted = host.org.queue, host.clock, _operation(host, operation)
    awaited = [job for job in queue.look(wanted) if job is not host.job]
    deadline = clock.micros + timeout * SECOND
    while awaited:
        if clock.micros >= deadline:
            raise OperationError(
                f"WaitForOperation timed out after {timeout:,g} seconds: {wanted.name!r} is still "
                f"{awaited[0].status}. If it is waiting for {host.run.name!r} or for its slot, that "
                "is a deadlock."
            )
        host.sleep(min(max(poll, 1), (deadline - clock.micros) / SECOND))
        awaited = queue.unfinished(awaited, deadline - clock.micros)


@builtin("CancelOperation", assumed="An instance that has ended, or is unknown, is ignored.")
def cancel_operation(host: OperationHost, instance: str) -> None:
    """Cancels one queued or running instance, given the GUID from `GetOperationQueue`."""
    for job in host.org.queue.look():
        if _instance_guid(job) == instance:
            host.org.queue.cancel(job, f"The operation was canceled by {host.run.name!r}.")


@builtin("CancelOperationChain", Trait.RAISES, assumed="A message that isn't empty is logged as a warning.")
def cancel_operation_chain(host: OperationHost, message: str = "") -> None:
    """Keeps the current operation's actions from firing. Its own steps go on."""
    host.actions_canceled = True
    if message:
        host.warn(message)


@builtin("GetOperationQueue", refers_to=("operation",), assumed="The whole group's runs are listed.")
def get_operation_queue(host: OperationHost, operation: str = "") -> list[Value]:
    """Rows of operation GUID, is executing, time queued, seconds in status, instance GUID and name."""
    jobs = host.org.queue.look(_operation(host, operation) if operation else None)
    return [
        [
            operation_guid(job.operation),
            job.status is Status.RUNNING,
            Date(job.queued_micros // MILLISECOND, host.zone),
            (host.clock.micros - (job.run.micros if job.run else job.queued_micros)) // SECOND,
            _instance_guid(job),
            job.name,
        ]
        for job in jobs
    ]


@builtin(
    "GetLastOperationRunStartTime",
    refers_to=("operation",),
    assumed="Only earlier runs on this agent count. With none, it is null.",
)
def get_last_operation_run_start_time(host: OperationHost, operation: str) -> Value:
    """When the operation last started, in UTC."""
    wanted = _operation(host, operation)
    host.org.queue.look(wanted)
    for run in reversed(host.org.trace.runs):
        if run.operation is wanted and run is not host.run and run.agent is host.agent:
            return Date(run.micros // SECOND * 1000, zone("UTC"))
    return None
