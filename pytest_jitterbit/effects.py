"""What an organization's runs did, as plain data."""

from collections.abc import Mapping
from datetime import date, time
from enum import Enum
from math import isfinite
from typing import TYPE_CHECKING, Any

from .connectors.email import Outbox, SentEmail
from .connectors.files.changes import FileChanges
from .engine.document import shown_bytes
from .engine.organization import Organization
from .script.values import Date
from .secrets.masking import MASK, MaskedText, Secrets
from .trace.events import Called, OperationStarted
from .trace.results import changed_variables
from .trace.secrets import add_variables
from .trace.trace import Trace

if TYPE_CHECKING:
    from requests import PreparedRequest

# `requests` adds these itself, and their values depend on its version.
_LIBRARY_HEADERS = {
    "accept": "*/*",
    "accept-encoding": "gzip, deflate",
    "connection": "keep-alive",
    "content-length": "",
    "user-agent": "python-requests/",
}


def effects_of(org: Organization, keep_originals: bool = False) -> dict[str, Any]:
    """Secrets are masked, because snapshots and case files of this are committed."""
    trace = org.trace
    effects = {
        "operations": [_operation(trace, run) for run in trace.runs],
        "files": org.scope.get(FileChanges).by_place(),
        "requests": [_request(trace, each) for each in org.user_code.requests],
        "emails": [_email(each) for each in org.scope.get(Outbox)],
        "calls": [{"name": each.name, **each.envelope} for each in trace.events if type(each) is Called],
        "cache": _cache(org),
        "datastore": _datastore(org),
        "variables": _variables(org),
        "hazards": [
            {"kind": each.kind, "operation": each.operation, "message": each.message}
            for each in trace.hazards
        ],
    }
    return dict(zip(effects, as_plain_data([*effects.values()], trace, keep_originals), strict=True))


def as_plain_data(value: object, trace: Trace, keep_originals: bool = False) -> Any:
    """A copy made of JSON's types, without the secrets that the runs met.

    With `keep_originals`, text that had one becomes a `MaskedText`.
    """
    secrets = Secrets(trace.secrets)
    for run in trace.runs:
        add_variables(secrets, trace.endings.get(run, run).variables, trace.secrets.names)
    return _plain(value, secrets, keep_originals)


def _operation(trace: Trace, run: OperationStarted) -> dict[str, object]:
    ending = trace.endings.get(run)
    error = ending.error if ending else None
    return {"name": run.name, "status": trace.status_of(run), "error": error, "log": trace.messages[run]}


def _request(trace: Trace, request: "PreparedRequest") -> dict[str, object]:
    sent = {name: str(_plain(value, Secrets())) for name, value in request.headers.items()}
    trace.secrets.learn_request(str(request.url), sent, {})
    headers = {name: value for name, value in sent.items() if not _is_from_library(name.lower(), value)}
    body = request.body if isinstance(request.body, str | bytes | None) else "<a stream>"
    trace.secrets.learn_body(body or "")
    return {"method": request.method, "url": request.url, "headers": headers, "body": body}


def _is_from_library(name: str, value: str) -> bool:
    return name in _LIBRARY_HEADERS and value.startswith(_LIBRARY_HEADERS[name])


def _email(email: SentEmail) -> dict[str, object]:
    return {name: value for name, value in vars(email).items() if not name.startswith("_")}


def _cache(org: Organization) -> list[dict[str, object]]:
    return [
        {
            "key": key,
            "scope": "env" if project is None else "project",
            "value": value,
            "expires": org.clock.to_datetime(expires),
        }
        for (_, project, key), (value, expires) in org.cache_changes.items()
    ]


def _datastore(org: Organization) -> dict[str, object]:
    return {name: [item.as_dict() for item in org.datastore[name]] for name in org.datastore}


def _variables(org: Organization) -> dict[str, object]:
    variables: dict[str, object] = {}
    for first, *_ in filter(None, org.trace.runs_by_root.values()):
        variables |= changed_variables(first.initial, first.variables)
    return {name: variables[name] for name in sorted(variables) if not name.startswith("jitterbit.")}


def _plain(value: object, secrets: Secrets, keep_originals: bool = False) -> Any:
    match value:
        case Enum():
            return value.value
        case str() | bytes():
            text = shown_bytes(value) if isinstance(value, bytes) else str(value)
            hidden = secrets.hide_values(text)
            return MaskedText(hidden, text) if keep_originals and hidden != text else hidden
        case float() if not isfinite(value):
            return str(value)
        case int() | float() if str(value) in secrets:
            return MASK
        case None | bool():
            return value
        case int() | float():
            # A subclass, such as a database's number or a status code, isn't plain data.
            return int(value) if isinstance(value, int) else float(value)
        case Mapping():
            return {
                secrets.hide_values(str(key)): _plain(each, secrets, keep_originals)
                for key, each in value.items()
            }
        case list() | tuple():
            return [_plain(each, secrets, keep_originals) for each in value]
        case Date():
            return value.to_datetime().isoformat()
        case date() | time():
            return value.isoformat()
    return secrets.hide_values(str(value))
