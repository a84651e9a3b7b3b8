"""The Salesforce functions."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from ...engine.api import Host
from ...engine.placeholders import fill
from ...engine.state import Lifetime, State
from ...errors import OperationError, ScriptError, SoapFault, UnsupportedError, mock_of, suggestion
from ...model.activities import Endpoint
from ...script.notations.zones import zone as zone_named
from ...script.registry import Trait, builtin
from ...script.values import NamedArray, Value
from ...script.variables import variable_key
from ..files import buffers
from .model import endpoint_of
from .orgs import Orgs, org_named, over_the_network

if TYPE_CHECKING:
    from .asking import Answer

_T = TypeVar("_T")
_ORG = ("",)
_ORGS_ZONE = "The org's time and zone are the simulated clock's."
_SERVER_URL = "https://salesforce.example.com/services/Soap/u"


class CachedLookups(State, dict[tuple[str, str], Value]):
    """The answers of `SfCacheLookup`, by org and SOQL."""

    lifetime = Lifetime.CHAIN


class Sessions(State, set[str]):
    """The session ids that logins have given, or that scripts have set."""

    lifetime = Lifetime.ORGANIZATION


def _endpoint(host: Host, function: str, reference: str) -> Endpoint:
    components = host.deployment.project.components
    if not components.matches(reference, "endpoint"):
        # The usual error would list the endpoints, and so their logins.
        hint = suggestion(
            reference, sorted({each.full_name for each in map(endpoint_of, components) if each})
        )
        raise UnsupportedError(
            f"{function} names {reference!r}, and the project has no such endpoint.{hint} "
            "Add it to the project, or stand in for the function:",
            remedies=[mock_of(function)],
        )
    component = host.find(reference, "endpoint")
    if not (endpoint := endpoint_of(component)):
        raise ScriptError(f"{component.full_name!r} isn't a Salesforce endpoint.")
    return endpoint


def _filled(host: Host, soql: str) -> str:
    """Brackets around anything but a variable that is set are likelier to be part of the data."""

    def keep(name: str, default: str | None) -> str | None:
        return f"[{name}]" if default is None and host.variables[variable_key(name)] is None else None

    return fill(soql, host.variables, keep)


def _null_on_failure(host: Host, call: Callable[[], _T]) -> _T | None:
    """The script goes on, and only the last error tells this null from any other."""
    try:
        return call()
    except OperationError as error:
        host.caught(error)
        return None


def _look_up(host: Host, function: str, reference: str, soql: str) -> "Answer | None":
    from .asking import look_up

    endpoint = _endpoint(host, function, reference)
    return _null_on_failure(host, partial(look_up, host, function, endpoint, _filled(host, soql)))


def _first_value(answer: "Answer | None") -> Value:
    return answer.rows[0][0] if answer and answer.rows and answer.names else None


@builtin(
    "SfLookup",
    Trait.CALLS_OUTSIDE | Trait.NEEDS_ORG,
    refers_to=_ORG,
    assumed="Finding no record sets no last error. `COUNT()` gives the number.",
)
def sf_lookup(host: Host, org: str, soql: str) -> Value:
    """The first field of the first record. It is null with no record, and if the call fails."""
    return _first_value(_look_up(host, "SfLookup", org, soql))


@builtin(
    "SfCacheLookup",
    Trait.CALLS_OUTSIDE | Trait.NEEDS_ORG,
    refers_to=_ORG,
    assumed="A null is kept too, but not a failure. An asynchronous call starts with no answers.",
)
def sf_cache_lookup(host: Host, org: str, soql: str) -> Value:
    """`SfLookup`, remembering the first answer for the rest of the chain."""
    answers = host.state(CachedLookups)
    key = _endpoint(host, "SfCacheLookup", org).full_name, _filled(host, soql)
    if key not in answers and (answer := _look_up(host, "SfCacheLookup", org, soql)):
        answers[key] = _first_value(answer)
    return answers.get(key)


@builtin(
    "SfLookupAll",
    Trait.CALLS_OUTSIDE | Trait.NEEDS_ORG,
    refers_to=_ORG,
    assumed='A parent\'s field is named as selected: "Account.Name".',
)
def sf_lookup_all(host: Host, org: str, soql: str) -> Value:
    """All records, as an array of arrays whose fields can also be read by name, or null as for `SfLookup`."""
    names, rows = _look_up(host, "SfLookupAll", org, soql) or ([], [])
    return [NamedArray(zip(names, row, strict=True)) for row in rows] or None


@builtin(
    "SfLookupAllToFile",
    Trait.CALLS_OUTSIDE | Trait.NEEDS_ORG | Trait.WRITES_DATA,
    refers_to=("", None, "target"),
    assumed="The file has no header and no needless quotes. It is written at once, unless it is empty.",
)
def sf_lookup_all_to_file(host: Host, org: str, soql: str, target: str) -> Value:
    """Writes the records as CSV, and gives their number, or null as for `SfLookup`."""
    from ...model.transformation import Delimited, Field
    from ...transform.documents.delimited import write_rows

    place = host.find(target, "target")
    names, rows = _look_up(host, "SfLookupAllToFile", org, soql) or ([], [])
    if not rows:
        return None
    buffers.add(host, place, write_rows(Delimited(tuple(map(Field, names))), rows, "\n"), "")
    buffers.flush_one(host, place, "")
    return len(rows)


def _log_in(host: Host, function: str, reference: str) -> bool:
    from .asking import log_in

    endpoint = _endpoint(host, function, reference)
    if user_id := _null_on_failure(host, partial(log_in, host, function, endpoint)):
        _use_session(host, f"session of {endpoint.full_name}", _SERVER_URL)
        host.variables["salesforce.userid"] = user_id
    return bool(user_id)


def _use_session(host: Host, session_id: str, server_url: str) -> None:
    host.state(Sessions).add(session_id)
    host.variables.update({"salesforce.sessionid": session_id, "salesforce.serverurl": server_url})


def _timestamp(host: Host, zone: str) -> str:
    return f"{host.clock.now.astimezone(zone_named(zone) if zone else host.zone):%Y-%m-%d %H:%M:%S}"


@builtin(
    "SalesforceLogin",
    Trait.CALLS_OUTSIDE | Trait.NEEDS_ORG,
    refers_to=_ORG,
)
def salesforce_login(host: Host, org: str) -> bool:
    """Logs in, and sets `$Salesforce.SessionID`, `.ServerURL` and `.UserID`. It gives false if that fails."""
    return _log_in(host, "SalesforceLogin", org)


@builtin(
    "SetSalesforceSession", refers_to=_ORG, assumed="Any session is valid. It sets the login's variables."
)
def set_salesforce_session(host: Host, org: str, session_id: str, server_url: str) -> None:
    """Uses an existing session."""
    _endpoint(host, "SetSalesforceSession", org)
    if not (session_id and server_url):
        raise OperationError("SetSalesforceSession needs a session ID and a server URL.")
    _use_session(host, session_id, server_url)


@builtin("GetSalesforceTimestamp", Trait.CALLS_OUTSIDE, assumed=_ORGS_ZONE)
def get_salesforce_timestamp(host: Host, url: str, session_id: str, zone: str = "") -> Value:
    """Salesforce's time, or null if the call fails. It needs the URL and the session of a login."""
    if not (host.state(Orgs) or host.state(Sessions)):
        raise UnsupportedError(
            "GetSalesforceTimestamp calls Salesforce. Give it an org in memory, or stand in for it:",
            remedies=[org_named(""), mock_of("GetSalesforceTimestamp")],
        )

    def ask() -> str:
        if not url or session_id not in host.state(Sessions):
            raise SoapFault(
                "INVALID_SESSION_ID", "GetSalesforceTimestamp needs the URL and session of a login."
            )
        return _timestamp(host, zone)

    return _null_on_failure(host, partial(over_the_network, host, "GetSalesforceTimestamp", ask))


@builtin("LoginToSalesforceAndGetTimeStamp", refers_to=_ORG, assumed=_ORGS_ZONE)
def login_to_salesforce_and_get_timestamp(host: Host, org: str, zone: str = "") -> Value:
    """Logs in, and gives Salesforce's time, or null if the call fails."""
    return _timestamp(host, zone) if _log_in(host, "LoginToSalesforceAndGetTimeStamp", org) else None
