"""The variables that say how a server replied, and the time that it has to do so."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from ..engine.api import Host
from ..errors import OperationError, ReplyError
from ..model.activities import Activity
from ..model.components import Component

NO_REPLY = -1


class Protocol(NamedTuple):
    """The names of the variables that hold a reply's code and set its timeout, and the code of a success."""

    code: str
    timeout: str
    success: int


def side_of(activity: Activity) -> str:
    """The first word of its variables' names."""
    return "source" if activity.role == "source" else "target"


@contextmanager
def reporting_code(host: Host, protocol: Protocol | None) -> Iterator[None]:
    """Around one exchange with a server. A code that is set inside, as a mock's `sets` may do, stays."""
    if protocol is None:
        yield
        return
    system = host.system
    system[protocol.code] = NO_REPLY
    try:
        yield
    except ReplyError as error:
        system[protocol.code] = error.code
        raise
    if system[protocol.code] == NO_REPLY:
        system[protocol.code] = protocol.success


def time_allowed(host: Host, protocol: Protocol) -> float:
    return host.system.limit(protocol.timeout) or float("inf")


def timed_out(activity: Component, protocol: Protocol, seconds: float) -> OperationError:
    return OperationError(
        f"{activity.name!r} timed out after {seconds:,} seconds, the limit in $jitterbit.{protocol.timeout}."
    )


def call_mocked_server(host: Host, activity: Component, protocol: Protocol | None, *arguments: object) -> Any:
    """Call an activity's mock, which sets the code and obeys the timeout as a real server's reply does."""
    stand_in = host.stand_in(activity)
    assert stand_in is not None
    with reporting_code(host, protocol):
        if protocol and stand_in.duration > (seconds := time_allowed(host, protocol)):
            # The other side still gets the request, but its answer comes too late.
            with suppress(OperationError):
                replace(stand_in, duration=seconds, sets={}).call(host, activity, *arguments)
            raise timed_out(activity, protocol, seconds)
        return stand_in.call(host, activity, *arguments)
