"""What an organization's runs did, as plain data."""

from collections.abc import Container, Iterator, Mapping
from datetime import date, time
from enum import Enum
from math import isfinite
from typing import Any

from .engine.api import Effect
from .engine.document import shown_bytes
from .engine.organization import Organization
from .script.values import Date
from .secrets.gathering import Labels
from .trace.events import Acted, Called, OperationStarted
from .trace.results import changed_variables
from .trace.trace import Trace

# The way to one effect, such as ("calls", 0) or ("files", place, name).
Path = tuple[str | int, ...]


def effects_of(org: Organization, labels: Labels | None = None, past: Container[str] = ()) -> dict[str, Any]:
    """Secrets get labels, because snapshots and case files of this are committed.

    Globals end with their chain, so those of the `past` roots are left out.
    """
    effects = _gathered(org, past)
    return dict(zip(effects, as_plain_data([*effects.values()], labels or Labels(org.trace)), strict=True))


def moments_of(org: Organization) -> dict[Path, Acted]:
    """When each effect came about, as far as that is known."""

    def within(data: object, path: Path) -> Iterator[tuple[Path, Acted]]:
        if isinstance(data, Effect):
            yield from [(path, data.acted)] if data.acted else ()
        elif isinstance(data, dict | list) and len(path) < 3:
            for key, each in data.items() if isinstance(data, dict) else enumerate(data):
                yield from within(each, (*path, key))

    return dict(within(_gathered(org), ()))


def _gathered(org: Organization, past: Container[str] = ()) -> dict[str, object]:
    trace = org.trace
    return {
        "operations": [_operation(trace, run) for run in trace.runs],
        **{key: data for connector in org.connectors for key, data in connector.effects(org).items()},
        "calls": [Effect({"name": each.name, **each.envelope}, each) for each in trace.of(Called)],
        "cache": _cache(org),
        "variables": _variables(org, past),
        "hazards": [
            {"kind": each.kind, "operation": each.operation, "message": each.message}
            for each in trace.hazards
        ],
    }


def as_plain_data(value: object, labels: Labels) -> Any:
    """A copy made of JSON's types, with a label for each secret."""
    match value:
        case Effect():
            return as_plain_data(value.data, labels)
        case Enum():
            return value.value
        case str() | bytes():
            return labels(shown_bytes(value) if isinstance(value, bytes) else str(value))
        case float() if not isfinite(value):
            return str(value)
        case None | bool():
            return value
        case int() | float():
            # A subclass, such as a database's number or a status code, isn't plain data.
            return labels(int(value) if isinstance(value, int) else float(value))
        case Mapping():
            return {labels(str(key)): as_plain_data(each, labels) for key, each in value.items()}
        case list() | tuple():
            return [as_plain_data(each, labels) for each in value]
        case Date():
            return value.to_datetime().isoformat()
        case date() | time():
            return value.isoformat()
    return labels(str(value))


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


def _variables(org: Organization, past: Container[str]) -> dict[str, object]:
    variables: dict[str, object] = {}
    for root, runs in org.trace.runs_by_root.items():
        if runs and root not in past:
            variables |= changed_variables(runs[0].initial, runs[0].variables)
    return {name: variables[name] for name in sorted(variables) if not name.startswith("jitterbit.")}
