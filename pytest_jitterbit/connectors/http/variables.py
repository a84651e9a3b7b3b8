"""The variables in which an HTTP activity reports its response."""

from ...engine.api import Host
from ..replies import NO_REPLY, Protocol, side_of
from .model import HttpRequest

_PROTOCOLS = {
    side: Protocol(f"{side}.http.status_code", f"{side}.http.transfer_timeout", 200)
    for side in ("source", "target")
}


def protocol_of(activity: HttpRequest) -> Protocol:
    return _PROTOCOLS[side_of(activity)]


def forget_response(host: Host, activity: HttpRequest) -> None:
    host.system.unset(f"{side_of(activity)}.http.response*")
    host.system[protocol_of(activity).code] = NO_REPLY
