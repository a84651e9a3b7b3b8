"""Mocked activities, which set the variables and obey the limits that the real ones do."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..engine.host import OperationHost
from ..errors import OperationError, ReplyError, SimulationError
from ..model.components import Component
from .http.model import HttpRequest
from .replies import (
    WEB_SERVICE,
    forget_response,
    protocol_of,
    reporting_code,
    side_of,
    time_allowed,
    timed_out,
)

_NEVER_RETRIED = (400, 403)


def call(host: OperationHost, activity: Component, *arguments: object) -> Any:
    if isinstance(activity, HttpRequest):
        return _request(host, activity, arguments)
    if protocol_of(activity) is WEB_SERVICE:
        return _call_web_service(host, activity, arguments)
    return _try_once(host, activity, arguments)


def _try_once(host: OperationHost, activity: Component, arguments: tuple[object, ...]) -> Any:
    stand_in, protocol = host.stand_in(activity), protocol_of(activity)
    assert stand_in is not None
    with reporting_code(host, protocol):
        if isinstance(activity, HttpRequest) and host.gate.fault("http", f"connection of {activity.name!r}"):
            raise OperationError(f"{activity.name!r} failed: The connection failed.")
        if protocol and stand_in.duration > (seconds := time_allowed(host, protocol)):
            # The other side still gets the request, but its answer comes too late.
            with suppress(OperationError):
                replace(stand_in, duration=seconds, sets={}).call(host, *arguments)
            raise timed_out(activity, protocol, seconds)
        return stand_in.call(host, *arguments)


def _request(host: OperationHost, activity: HttpRequest, arguments: tuple[object, ...]) -> Any:
    forget_response(host, activity)
    try:
        return _try_once(host, activity, arguments)
    except ReplyError as error:
        host.system[f"{side_of(activity)}.http.response"] = error.body
        if activity.ignore_errors:
            return error.body
        raise


def _call_web_service(host: OperationHost, activity: Component, arguments: tuple[object, ...]) -> Any:
    system = host.system
    for retries in range(host.org.settings.max_repeats + 1):
        try:
            return _try_once(host, activity, arguments)
        except OperationError as error:
            if isinstance(error, ReplyError) and error.code >= 500:
                system["web_service.last_fault"] = system["webservice.last_fault"] = error.body
            is_final = system[WEB_SERVICE.code] in _NEVER_RETRIED
            if is_final or retries >= system.number("web_service_call.number_of_retries"):
                raise
        host.sleep(system.number("web_service_call.retry_wait_seconds"))
        host.check_canceled()
    raise SimulationError(
        f"{activity.name!r} has been retried {host.org.settings.max_repeats:,} times, and still fails. "
        "If that is meant, raise max_repeats."
    )
