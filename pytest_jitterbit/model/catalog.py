"""Finds components by name, tag or id."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ..errors import UnknownNameError, unknown
from .activities import Activity
from .components import Component

_KINDS = {
    "Operations": "operation",
    "Scripts": "script",
    "Transformations": "transformation",
    "Sources": "source",
    "Targets": "target",
    "Email Messages": "email",
    "Salesforce Orgs": "endpoint",
}
_DESIGN_STUDIO_PATH = re.compile(rf"(?:(?:Projects/)?[^/]+/)??({'|'.join(_KINDS)})/(.+)")


def is_kind(component: Component, kind: str) -> bool:
    """`kind` is a component's kind, an activity's role, or "" for any."""
    if kind in ("source", "target") and isinstance(component, Activity):
        return component.role in (kind, "call")
    return kind in ("", component.kind)


@lru_cache(maxsize=4096)
def _readings(reference: str) -> tuple[tuple[str, str], ...]:
    """The index keys that a reference may stand for, best first, each with the kind that it implies."""
    text = reference.removeprefix("<TAG>").removesuffix("</TAG>")
    readings = [(text, "")]
    if path := _DESIGN_STUDIO_PATH.fullmatch(text):
        kind, name = _KINDS[path[1]], path[2]
        readings += [(name, kind), (name.rpartition("/")[2], kind)]
    elif text.startswith("connection:"):
        readings.append((text.replace("connection:", "endpoint:", 1), ""))
    return (*readings, (f"/{text}", ""))


def _keys(component: Component) -> set[str]:
    """A leading slash marks a name without its folder, which counts only when no full name matches."""
    name = component.full_name
    keys = {name, component.id, component.tag[5:-6], f"/{component.name}", f"/{name.rpartition('/')[2]}"}
    if isinstance(component, Activity):
        keys.add(f"/{component.endpoint.name}/{component.name}")
    return keys - {""}


class Catalog:
    """The components of a project. One with a `base` also shows that catalog's, and never changes it."""

    def __init__(self, base: "Catalog | None" = None) -> None:
        self._base = base
        self._own: dict[Component, None] = {}
        self._index: dict[str, list[Component]] = {}

    def __iter__(self) -> Iterator[Component]:
        yield from self._base or ()
        yield from self._own

    def __contains__(self, component: Component) -> bool:
        return component in self._own or (self._base is not None and component in self._base)

    def add(self, component: Component) -> None:
        if component not in self:
            self._own[component] = None
            for key in _keys(component):
                self._index.setdefault(key, []).append(component)

    def under(self, key: str) -> list[Component]:
        own = self._index.get(key, [])
        return own if self._base is None else self._base.under(key) + own

    def matches(self, reference: str, kind: str = "") -> list[Component]:
        for key, implied in _readings(reference):
            named = self.under(key)
            if found := named and [each for each in named if is_kind(each, kind) and is_kind(each, implied)]:
                return found
        return []

    def find(self, reference: str, kind: str = "") -> Component:
        found = self.matches(reference, kind)
        if len(found) == 1:
            return found[0]
        if found:
            raise ambiguous(reference, found)
        as_tag = reference.startswith("<TAG>")
        names = [each.tag if as_tag else each.full_name for each in self if is_kind(each, kind)]
        raise unknown(kind or "component", reference, names)


def ambiguous(reference: str, found: list[Component], hint: str = "") -> UnknownNameError:
    tags = [each.tag for each in found]
    choices = [each.id if tags.count(each.tag) > 1 and each.id else each.tag for each in found]
    listing = "".join(f"\n  {choice}" for choice in choices)
    return UnknownNameError(f"{reference!r} is ambiguous. {hint or 'Use one of these:'}{listing}")
