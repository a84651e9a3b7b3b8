"""All that a case did, less what is no behaviour. `nothing_else: true` compares this."""

import re
from typing import Any

from ..grammar.literals import JsonDocument
from ..grammar.parts import Entries
from ..trace.events import Status
from .comparing import JsonText, Statement

NOTHING_ELSE = "nothing_else"
_SUCCESS, _LOGGED = Status.SUCCESS.value, Status.SUCCESS_WITH_INFO.value
_STATEMENT = re.compile(
    r"\s*(?:select\b.*\bfrom\b|insert\s+into\b|update\s+\S+\s+set\b|delete\s+from\b|merge\s+into\b)",
    re.IGNORECASE | re.DOTALL,
)
_EMPTY: tuple[object, ...] = (None, "", [], {})


def marked(happened: dict[str, Any]) -> dict[str, Any]:
    """Effects in which statements and documents are known for what they are. They are changed in place."""
    for holder in (*happened.get("requests", ()), *happened.get("calls", ()), happened.get("reply", {})):
        if type(holder.get("body")) is str:
            holder["body"] = JsonText(holder["body"])
        if type(holder.get("query")) is str:
            holder["query"] = Statement(holder["query"])
        if "arguments" in holder:
            holder["arguments"] = [*map(_maybe_statement, holder["arguments"])]
    for files in happened.get("files", {}).values():
        files.update({path: JsonText(text) for path, text in files.items() if type(text) is str})
    if "variables" in happened:
        happened["variables"] = {name: _maybe_statement(each) for name, each in happened["variables"].items()}
    return happened


def _maybe_statement(value: object) -> object:
    """It might be prose after all, so what would be a comment in SQL makes it count in full."""
    is_plain = type(value) is str and "--" not in value and "/*" not in value
    return Statement(value) if is_plain and _STATEMENT.match(str(value)) else value


def behaviour(happened: dict[str, Any]) -> dict[str, Any]:
    """Without logs, the wording and the number of hazards, and whatever is empty."""
    status = happened["status"]
    hazards = {(each["kind"], each["operation"]): None for each in happened["hazards"]}
    plain = happened | {
        "status": [*map(_unlogged, status)] if isinstance(status, list) else _unlogged(status),
        "operations": [_operation(each) for each in happened["operations"]],
        "hazards": [{"kind": kind, "operation": operation} for kind, operation in sorted(hazards)],
    }
    for key in ("requests", "emails", "calls"):
        plain[key] = [_filled(each) for each in happened[key]]
    return {key: each for key, each in plain.items() if each or key == "result"}


def _unlogged(status: str) -> str:
    return _SUCCESS if status == _LOGGED else status


def _operation(ran: dict[str, Any]) -> dict[str, Any]:
    status = _unlogged(ran["status"])
    return _filled(
        {"name": ran["name"], "status": None if status == _SUCCESS else status, "error": ran["error"]}
    )


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value not in _EMPTY}


def exactly(expected: Any) -> Any:
    """An expectation in which a key that is left out says that there is nothing under it."""
    if isinstance(expected, list):
        return [exactly(each) for each in expected]
    if isinstance(expected, JsonDocument) or not isinstance(expected, Entries):
        return expected
    entries = Entries(expected.line)
    entries.update((key, exactly(value)) for key, value in expected.items())
    entries.lines = expected.lines
    return entries


def in_short(expect: dict[str, Any]) -> dict[str, Any]:
    """An operation that succeeded needs only its name."""
    if "operations" not in expect:
        return expect
    return expect | {
        "operations": [each["name"] if len(each) == 1 else each for each in expect["operations"]]
    }
