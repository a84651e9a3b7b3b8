"""The Salesforce functions."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...engine.api import Host
from ...engine.placeholders import fill
from ...engine.state import Lifetime, State
from ...errors import OperationError, ScriptError, UnsupportedError, mock_of, suggestion
from ...model.activities import Endpoint
from ...script.notations.zones import zone as zone_named
from ...script.registry import Trait, builtin
from ...script.values import NamedArray, Value
from ...script.variables import variable_key
from ...trace.events import Called
from ..files import buffers
from .model import endpoint_of
from .orgs import Orgs, org_for, org_named, over_the_network

_ORG = ("",)
_SERVER_URL = "https://salesforce.example.com/services/Soap/u"


class CachedLookups(State, dict[tuple[str, str], Value]):
    """The answers of `SfCacheLookup`, by org and SOQL."""

    lifetime = Lifetime.CHAIN


class Sessions(State, set[str]):
    """The session ids that logins have given, or that scripts have set."""

    lifetime = Lifetime.ORGANIZATION


class _Table(NamedTuple):
    """A query's result, with a column for each selected field."""

    names: list[str]
    rows: list[list[str | None]]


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


def _look_up(host: Host, function: str, reference: str, soql: str) -> _Table:
    from ...services.salesforce import parse_query
    from .serving import as_sent

    endpoint, soql = _endpoint(host, function, reference), _filled(host, soql)
    org = org_for(host, endpoint, function)
    query = parse_query(soql)
    if query.children:
        raise UnsupportedError(
            f"It isn't known what {function} gives for a child subquery. Stand in for it:",
            remedies=[mock_of(function)],
        )

    def ask() -> Any:
        result = org.query(soql)
        envelope = {"endpoint": endpoint.full_name, "action": "query", "object": query.object, "query": soql}
        host.record(Called(host.run, function, envelope))
        return result

    result = over_the_network(host, function, ask)
    if query.is_count:
        return _Table(["size"], [[str(result.size)]])
    rows = [[_text(record, path) for path in query.fields] for record in as_sent(result.records)]
    return _Table([".".join(path) for path in query.fields], rows)


def _text(value: Any, path: tuple[str, ...]) -> str | None:
    for name in path:
        fields = value if isinstance(value, Mapping) else {}
        value = next((each for key, each in fields.items() if key.lower() == name.lower()), None)
    if isinstance(value, Mapping):
        raise UnsupportedError(f"A look-up can't give the compound field {'.'.join(path)}. Select its parts.")
    return None if value is None else str(value).lower() if isinstance(value, bool) else str(value)


@builtin(
    "SfLookup",
    Trait.CALLS_OUTSIDE | Trait.NEEDS_ORG,
    refers_to=_ORG,
    assumed="With no record it gives null. `COUNT()` gives the number.",
)
def sf_lookup(host: Host, org: str, soql: str) -> Value:
    """The first field of the first record."""
    return next((row[0] for row in _look_up(host, "SfLookup", org, soql).rows), None)


@builtin(
    "SfCacheLookup",
    Trait.CALLS_OUTSIDE | Trait.NEEDS_ORG,
    refers_to=_ORG,
    assumed="An answer is kept for that org and query, even a null. An asynchronous call starts with none.",
)
def sf_cache_lookup(host: Host, org: str, soql: str) -> Value:
    """`SfLookup`, remembering the first answer for the rest of the chain."""
    answers = host.state(CachedLookups)
    key = _endpoint(host, "SfCacheLookup", org).full_name, _filled(host, soql)
    if key not in answers:
        answers[key] = next((row[0] for row in _look_up(host, "SfCacheLookup", org, soql).rows), None)
    return answers[key]


@builtin(
    "SfLookupAll",
    Trait.CALLS_OUTSIDE | Trait.NEEDS_ORG,
    refers_to=_ORG,
    assumed='A parent\'s field is named as selected: "Account.Name".',
)
def sf_lookup_all(host: Host, org: str, soql: str) -> Value:
    """All records, as an array of arrays whose fields can also be read by name."""
    names, rows = _look_up(host, "SfLookupAll", org, soql)
    return [NamedArray(zip(names, row, strict=True)) for row in rows]


@builtin(
    "SfLookupAllToFile",
    Trait.CALLS_OUTSIDE | Trait.NEEDS_ORG | Trait.WRITES_DATA,
    refers_to=("", None, "target"),
    assumed="The file has no header, quotes only the values that need it, and is written at once.",
)
def sf_lookup_all_to_file(host: Host, org: str, soql: str, target: str) -> int:
    """Writes the records as CSV, and counts them."""
    from ...model.transformation import Delimited, Field
    from ...transform.documents.delimited import write_rows

    place = host.find(target, "target")
    names, rows = _look_up(host, "SfLookupAllToFile", org, soql)
    buffers.add(host, place, write_rows(Delimited(tuple(map(Field, names))), rows, "\n"), "")
    buffers.flush_one(host, place, "")
    return len(rows)


def _log_in(host: Host, function: str, reference: str) -> None:
    endpoint = _endpoint(host, function, reference)
    org, name = org_for(host, endpoint, function), endpoint.full_name
    user_id = over_the_network(host, function, org.log_in)
    host.record(Called(host.run, function, {"endpoint": name, "action": "login"}))
    _use_session(host, f"session of {name}", _SERVER_URL)
    host.variables["salesforce.userid"] = user_id


def _use_session(host: Host, session_id: str, server_url: str) -> None:
    host.state(Sessions).add(session_id)
    host.variables.update({"salesforce.sessionid": session_id, "salesforce.serverurl": server_url})


def _timestamp(host: Host, zone: str) -> str:
    return f"{host.clock.now.astimezone(zone_named(zone or 'UTC')):%Y-%m-%d %H:%M:%S}"


@builtin(
    "SalesforceLogin",
    Trait.CALLS_OUTSIDE | Trait.NEEDS_ORG,
    refers_to=_ORG,
    assumed="A failed login gives false, and sets the last error.",
)
def salesforce_login(host: Host, org: str) -> bool:
    """Logs in, and sets `$Salesforce.SessionID`, `$Salesforce.ServerURL` and `$Salesforce.UserID`."""
    try:
        _log_in(host, "SalesforceLogin", org)
    except OperationError as error:
        host.caught(error)
        return False
    return True


@builtin(
    "SetSalesforceSession", refers_to=_ORG, assumed="Any session is valid. It sets the login's variables."
)
def set_salesforce_session(host: Host, org: str, session_id: str, server_url: str) -> None:
    """Uses an existing session."""
    _endpoint(host, "SetSalesforceSession", org)
    if not (session_id and server_url):
        raise OperationError("SetSalesforceSession needs a session ID and a server URL.")
    _use_session(host, session_id, server_url)


@builtin("GetSalesforceTimestamp", Trait.CALLS_OUTSIDE, assumed="The zone is UTC unless one is given.")
def get_salesforce_timestamp(host: Host, url: str, session_id: str, zone: str = "") -> str:
    """Salesforce's time, which is the simulated clock's. It needs the URL and the session of a login."""
    if not host.state(Orgs):
        raise UnsupportedError(
            "GetSalesforceTimestamp calls Salesforce. Give it an org in memory, or stand in for it:",
            remedies=[org_named(""), mock_of("GetSalesforceTimestamp")],
        )
    if not url or session_id not in host.state(Sessions):
        raise OperationError(
            "INVALID_SESSION_ID: GetSalesforceTimestamp needs the URL and the session of a login."
        )
    return over_the_network(host, "GetSalesforceTimestamp", lambda: _timestamp(host, zone))


@builtin(
    "LoginToSalesforceAndGetTimeStamp",
    Trait.CALLS_OUTSIDE | Trait.NEEDS_ORG,
    refers_to=_ORG,
    assumed="The zone is UTC unless one is given.",
)
def login_to_salesforce_and_get_timestamp(host: Host, org: str, zone: str = "") -> str:
    """Logs in, and gives Salesforce's time."""
    _log_in(host, "LoginToSalesforceAndGetTimeStamp", org)
    return _timestamp(host, zone)
