"""What an organization's runs did, as plain data."""

from collections.abc import Iterator, Mapping
from datetime import date, time
from enum import Enum
from math import isfinite
from typing import Any

from .engine.api import Effect
from .engine.document import shown_bytes
from .engine.organization import Organization
from .script.values import Date
from .secrets.masking import MASK, MaskedText, Secrets
from .trace.events import Acted, Called, OperationStarted
from .trace.results import changed_variables
from .trace.secrets import add_variables
from .trace.trace import Trace

# The way to one effect, such as ("calls", 0) or ("files", place, name).
Path = tuple[str | int, ...]


def effects_of(org: Organization, keep_originals: bool = False) -> dict[str, Any]:
    """Secrets are masked, because snapshots and case files of this are committed."""
    effects = _gathered(org)
    return dict(zip(effects, as_plain_data([*effects.values()], org.trace, keep_originals), strict=True))


def moments_of(org: Organization) -> dict[Path, Acted]:
    """When each effect came about, as far as that is known."""

    def within(data: object, path: Path) -> Iterator[tuple[Path, Acted]]:
        if isinstance(data, Effect):
            yield from [(path, data.acted)] if data.acted else ()
        elif isinstance(data, dict | list) and len(path) < 3:
            for key, each in data.items() if isinstance(data, dict) else enumerate(data):
                yield from within(each, (*path, key))

    return dict(within(_gathered(org), ()))


def _gathered(org: Organization) -> dict[str, object]:
    trace = org.trace
    calls = (each for each in trace.events if type(each) is Called)
    return {
        "operations": [_operation(trace, run) for run in trace.runs],
        **{key: data for connector in org.connectors for key, data in connector.effects(org).items()},
        "calls": [Effect({"name": each.name, **each.envelope}, each) for each in calls],
        "cache": _cache(org),
        "variables": _variables(org),
        "hazards": [
            {"kind": each.kind, "operation": each.operation, "message": each.message}
            for each in trace.hazards
        ],
    }


def as_plain_data(value: object, trace: Trace, keep_originals: bool = False) -> Any:
    """A copy made of JSON's types, without the secrets that the runs met.

    With `keep_originals`, text that had one becomes a `MaskedText`.
    """
    secrets = Secrets(trace.secrets)
    for run in trace.runs if trace.secrets.are_real else ():
        add_variables(secrets, trace.endings.get(run, run).variables, trace.secrets.names)
    return _plain(value, secrets, keep_originals)


def _operation(trace: Trace, run: OperationStarted) -> dict[str, object]:
    ending = trace.endings.get(run)
    error = ending.error if ending else None
    return {"name": run.name, "status": trace.status_of(run), "error": error, "log": trace.messages[run]}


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


def _variables(org: Organization) -> dict[str, object]:
    variables: dict[str, object] = {}
    for first, *_ in filter(None, org.trace.runs_by_root.values()):
        variables |= changed_variables(first.initial, first.variables)
    return {name: variables[name] for name in sorted(variables) if not name.startswith("jitterbit.")}


def _plain(value: object, secrets: Secrets, keep_originals: bool = False) -> Any:
    match value:
        case Effect():
            return _plain(value.data, secrets, keep_originals)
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
