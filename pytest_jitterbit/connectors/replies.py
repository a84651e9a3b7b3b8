"""The variables that say how a server replied, and the time that it has to do so."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..engine.host import OperationHost
from ..errors import OperationError, ReplyError
from ..model.activities import Activity
from ..model.components import Component
from .files.model import FileActivity
from .http.model import HttpRequest
from .outside.model import ConnectorActivity

NO_REPLY = -1
# An FTP server's reply when a file or a folder is missing.
FILE_UNAVAILABLE = 550


@dataclass(frozen=True)
class Protocol:
    """The names of the variables that hold a reply's code and set its timeout, and the code of a success."""

    code: str
    timeout: str
    success: int


WEB_SERVICE = Protocol("web_service_call.status_code", "web_service_call.time_out", 200)
_HTTP = {
    side: Protocol(f"{side}.http.status_code", f"{side}.http.transfer_timeout", 200)
    for side in ("source", "target")
}
_FTP = {
    side: Protocol(f"{side}.ftp.return_code", f"{side}.ftp.transfer_timeout", 226)
    for side in ("source", "target")
}


def side_of(activity: Activity) -> str:
    """The first word of its variables' names."""
    return "source" if activity.role == "source" else "target"


def protocol_of(activity: Component) -> Protocol | None:
    match activity:
        case HttpRequest():
            return _HTTP[side_of(activity)]
        case FileActivity() if activity.endpoint.adapter == "ftp":
            return _FTP[side_of(activity)]
        case ConnectorActivity() if activity.built or activity.endpoint.adapter in ("salesforce", "soap"):
            return WEB_SERVICE
    return None


@contextmanager
def reporting_code(host: OperationHost, protocol: Protocol | None) -> Iterator[None]:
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


def time_allowed(host: OperationHost, protocol: Protocol) -> float:
    seconds = host.system.number(protocol.timeout)
    return seconds if seconds > 0 else float("inf")


def timed_out(activity: Component, protocol: Protocol, seconds: float) -> OperationError:
    return OperationError(
        f"{activity.name!r} timed out after {seconds:,} seconds, the limit in $jitterbit.{protocol.timeout}."
    )


def forget_response(host: OperationHost, activity: HttpRequest) -> None:
    host.system.unset(f"{side_of(activity)}.http.response*")
