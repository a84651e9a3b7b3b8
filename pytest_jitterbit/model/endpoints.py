"""What the builders of all connectors share."""

import codecs
from itertools import count
from typing import Any, Protocol, TypeVar

from ..errors import check_flags
from .activities import Activity, Endpoint, Role
from .catalog import Catalog, untagged

_A = TypeVar("_A", bound=Activity)
_FLAGS = ("append", "delete", "ignore_errors", "skip_empty")


def known_encoding(encoding: str) -> str:
    """A misspelt encoding fails on the line that names it."""
    codecs.lookup(encoding or "utf-8")
    return encoding


class HasComponents(Protocol):
    """A project, as far as a builder needs it."""

    components: Catalog


class EndpointBuilder:
    """An endpoint that a test describes in Python. Each public method of a subclass adds an activity.

    `Project` has a shortcut for each built-in one. Any other is made directly: `Queue(project, "Orders")`.
    Making it again gives the same endpoint, so that a test can add activities to a shared project's.
    """

    adapter = "connector"

    def __init__(self, project: HasComponents, name: str, adapter: str = "") -> None:
        self._catalog = project.components
        new = Endpoint(name, adapter or self.adapter)
        known = (each for each in self._catalog.under(untagged(new.tag)) if isinstance(each, Endpoint))
        self._endpoint = next(known, new)
        self._catalog.add(self._endpoint)
        self._numbers: dict[str, count[int]] = {}
        self.name = name
        self.tag = new.tag

    def _is_taken(self, name: str) -> bool:
        namesakes = self._catalog.under(f"/{self.name}/{name}")
        return any(isinstance(each, Activity) and each.endpoint is self._endpoint for each in namesakes)

    def _add(self, kind: type[_A], verb: str, role: Role, name: str | None, **settings: Any) -> _A:
        if name is not None and self._is_taken(name):
            raise ValueError(f"The endpoint {self.name!r} already has an activity named {name!r}.")
        while name is None or self._is_taken(name):
            number = next(self._numbers.setdefault(verb, count(1)))
            name = verb if number == 1 else f"{verb} {number}"
        check_flags(**{flag: settings[flag] for flag in _FLAGS if flag in settings})
        settings.setdefault("function", f"{self._endpoint.adapter}_{verb.lower()}")
        activity = kind(name, endpoint=self._endpoint, role=role, **settings)
        self._catalog.add(activity)
        return activity
