"""Starts an operation as an API, if its scripts read a request or set a response."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..formats.wire import wire_text
from ..script.variables import variable_key
from .real.data import Reference

_API, _REQUEST = "jitterbit.api.", "jitterbit.api.request."
_GROUPS = {"parameters": "params", "mvparameters": "params", "headers": "headers", "body": "form"}


def serves_an_api(keys: Iterable[str]) -> bool:
    """`keys` are those of the globals that it reads or sets."""
    return any(key.startswith(_API) for key in keys)


def is_in_request(name: str) -> bool:
    return variable_key(name).startswith(_REQUEST)


def takes_a_sample(name: str) -> bool:
    """The method is no free text, and the platform works out the rest."""
    group, _, field = variable_key(name).removeprefix(_REQUEST).partition(".")
    return is_in_request(name) and group in _GROUPS and field != "fulluri"


def api_call(operation: str, variables: Mapping[str, object]) -> dict[str, Any]:
    """The action of a case that gives the request's variables these values."""
    call: dict[str, Any] = {"api": operation}
    for name, value in variables.items():
        group, _, field = name[len(_REQUEST) :].partition(".")
        group = group.lower()
        if value is not None and field and group in _GROUPS:
            field = field.replace("_", "-") if group == "headers" else field
            call.setdefault(_GROUPS[group], {})[field] = wire_text(value)
        elif value is not None and group in ("method", "body"):
            call[group] = value if isinstance(value, Reference) else wire_text(value)
    return {key: value for key, value in call.items() if not (key == "body" and "form" in call)}
