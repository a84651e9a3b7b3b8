"""Finds components by name, tag or id, and names them without one."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from ..errors import UnknownNameError, holds_login, unknown
from .activities import Activity
from .components import Action, Component, Invoke, Operation, Script, Step
from .decisions import DecisionScript
from .transformation import Transformation

_C = TypeVar("_C", bound=Component)

_SECTIONS = {
    "Operations": "operation",
    "Scripts": "script",
    "Transformations": "transformation",
    "Sources": "source",
    "Targets": "target",
    "Email Messages": "email",
    "Salesforce Orgs": "endpoint",
}
_PLACE = re.compile(r"(.+), step (\d{1,9})")
_DESIGN_STUDIO_PATH = re.compile(rf"(?:(?:Projects/)?[^/]+/)??({'|'.join(_SECTIONS)})/(.+)")


def is_kind(component: Component, kind: str) -> bool:
    """`kind` is a component's kind, an activity's role, or "" for any."""
    if kind in ("source", "target") and isinstance(component, Activity):
        return component.role in (kind, "call")
    return kind in ("", component.kind)


def untagged(reference: str) -> str:
    return reference.removeprefix("<TAG>").removesuffix("</TAG>")


def section_and_name(reference: str) -> tuple[str, str]:
    """For "Sources/Inbox", the kind and the rest. The kind is "" if it starts with no section."""
    section, _, name = reference.partition("/")
    return (_SECTIONS[section], name) if section in _SECTIONS and name else ("", reference)


def noun(component: Component) -> str:
    """A source and a target often share a name."""
    return component.role if isinstance(component, Activity) and component.role != "call" else component.kind


@lru_cache(maxsize=4096)
def _readings(reference: str) -> tuple[tuple[str, str], ...]:
    """The index keys that a reference may stand for, best first, each with the kind that it implies."""
    text = untagged(reference)
    readings = [(text, "")]
    if path := _DESIGN_STUDIO_PATH.fullmatch(text):
        kind, name = _SECTIONS[path[1]], path[2]
        readings += [(name, kind), (f"/{name}", kind), (name.rpartition("/")[2], kind)]
        # There, a database is a source or a target. In Python it is an endpoint.
        if kind in ("source", "target"):
            readings += [(f"endpoint:database/{each}", "") for each in (name, name.rpartition("/")[2])]
    elif text.startswith("connection:"):
        readings.append((text.replace("connection:", "endpoint:", 1), ""))
    return (*readings, (f"/{text}", ""))


def _keys(component: Component) -> set[str]:
    """A leading slash marks a name without its folder, which counts only when no full name matches."""
    name, stored = component.full_name, f"{component.folder}/{component.name}".removeprefix("/")
    keys = {name, stored, component.id, untagged(component.tag)}
    keys |= {f"/{component.name}", f"/{name.rpartition('/')[2]}"}
    if isinstance(component, Activity):
        endpoint = component.endpoint
        keys |= {f"/{each}/{component.name}" for each in (endpoint.name, endpoint.full_name)}
    keys.discard("")
    return keys


class Place(NamedTuple):
    """One step of one operation, which users write as "Operation, step N"."""

    operation: Operation
    position: int

    @property
    def step(self) -> Step:
        return self.operation.steps[self.position]

    def __str__(self) -> str:
        return f"{self.operation.full_name}, step {self.operation.number_of(self.position)}"


class Catalog:
    """The components of a project. One with a `base` also shows that catalog's, and never changes it."""

    def __init__(self, base: "Catalog | None" = None, *, of_export: bool = False) -> None:
        self._base = base
        # What the export holds, without all that tests have added or replaced. None in a built project.
        self.export: Catalog | None = base if of_export else base and base.export
        self._own: dict[Component, None] = {}
        self._index: dict[str, list[Component]] = {}
        # What now stands for each component that was replaced. None if nothing can be referred to.
        self._successors: dict[Component, Any] = {}
        self._newcomers: set[Step] = set()

    def __iter__(self) -> Iterator[Component]:
        return iter(self._renewed([*(self._base or ()), *self._own]))

    def __contains__(self, component: Component) -> bool:
        is_held = component in self._own or (self._base is not None and component in self._base)
        return is_held and component not in self._successors

    def add(self, component: Component) -> None:
        if component not in self:
            self._own[component] = None
            for key in _keys(component):
                self._index.setdefault(key, []).append(component)

    def under(self, key: str) -> list[Component]:
        named = self._index.get(key, [])
        if self._base is not None:
            named = self._base.under(key) + named
        return self._renewed(named) if self._successors else named

    def _renewed(self, components: list[Component]) -> list[Component]:
        if not self._successors:
            return components
        return list(filter(None, dict.fromkeys(self._successors.get(each, each) for each in components)))

    def mapped(
        self, change: Callable[[Any], Any], shared: "Mapping[Catalog, Catalog] | None" = None
    ) -> "Catalog":
        """The same catalog, with `change` made to each component. Those in `shared` have had it made."""
        if shared and self in shared:
            return shared[self]
        base = self._base and self._base.mapped(change, shared)
        other = Catalog(base, of_export=self.export is self._base)
        for component in self._own:
            other.add(change(component))
        other._successors = {change(old): change(new) for old, new in self._successors.items()}
        other._newcomers = set(map(change, self._newcomers))
        return other

    def originals(self) -> list[Component]:
        """What it would hold if nothing had been replaced."""
        inherited = self._base.originals() if self._base else []
        return [each for each in (*inherited, *self._own) if each not in self._newcomers]

    @property
    def has_replacements(self) -> bool:
        return bool(self._successors) or (self._base is not None and self._base.has_replacements)

    def current(self, component: _C) -> _C:
        """The component, or what has taken its place since the caller got hold of it."""
        inherited = self._base.current(component) if self._base else component
        return self._successors.get(inherited) or inherited

    def substitute(self, old: Component, new: Step) -> None:
        """Make all that held or named `old` reach `new`. Components are frozen, so holders are made anew."""
        successor = new if isinstance(new, Component) else None
        self._successors = {key: successor if now is old else now for key, now in self._successors.items()}
        self._successors[old] = successor
        self._newcomers.add(new)
        if successor:
            self._successors.pop(successor, None)
            self.add(successor)
        for holder in self:
            if isinstance(holder, Operation) and old in holder.steps:
                steps = tuple(new if step is old else step for step in holder.steps)
                self.substitute(holder, replace(holder, steps=steps))
            elif isinstance(holder, Activity):
                held = {name: new for name, value in vars(holder).items() if value is old}
                if held:
                    self.substitute(holder, replace(holder, **held))  # type: ignore[arg-type]

    def put(self, place: Place, new: Step) -> None:
        """Change one step. References follow, unless the old step goes on serving somewhere else."""
        operation, position = place
        self._newcomers.add(new)
        if isinstance(place.step, Component) and self.places(place.step) == [place]:
            self.substitute(place.step, new)
        else:
            steps = (*operation.steps[:position], new, *operation.steps[position + 1 :])
            self.substitute(operation, replace(operation, steps=steps))

    def places(self, step: Step) -> list[Place]:
        operations = (each for each in self if isinstance(each, Operation))
        return [Place(each, at) for each in operations for at, held in enumerate(each.steps) if held is step]

    def place(self, reference: str) -> Place | None:
        """None unless the reference has the form of a place, and an operation has that name."""
        written = _PLACE.fullmatch(reference)
        if not (written and self.matches(written[1], "operation")):
            return None
        operation = self.find(written[1], "operation")
        assert isinstance(operation, Operation)
        places = {operation.number_of(at): Place(operation, at) for at in range(len(operation.steps))}
        if int(written[2]) not in places:
            listing = "".join(f"\n  {place}: {place.step!r}" for place in places.values())
            raise UnknownNameError(f"{operation.name!r} has no step {written[2]}. Its steps are:{listing}")
        return places[int(written[2])]

    def name_of(self, component: Component, kind: str = "") -> str:
        """The shortest reference that stands for nothing else of that kind. It holds no id and no login."""
        component = self.current(component)
        names = [component.full_name if holds_login(component.name) else component.name, component.full_name]
        if isinstance(component, Activity):
            names.append(f"{component.endpoint.full_name}/{component.name}")
        sections = [section for section, each in _SECTIONS.items() if each == noun(component)]
        names += [f"{section}/{name}" for section in sections for name in names]
        names += [] if holds_login(component.tag) else [component.tag]
        if unique := next((each for each in names if self.matches(each, kind) == [component]), None):
            return unique
        return str(next(iter(self.places(component)), component.full_name))

    def address(self, component: Component) -> str:
        """Its kind, folder and name, by which people know it from one export to the next."""
        name = component.full_name
        if isinstance(component, Activity) and self.matches(name, noun(component))[1:]:
            name = f"{component.endpoint.full_name}/{name}"
        return f"{noun(component)} {name!r}"

    def matches(self, reference: str, kind: str = "") -> list[Component]:
        for key, implied in _readings(reference):
            named = self.under(key)
            if found := named and [each for each in named if is_kind(each, kind) and is_kind(each, implied)]:
                return found
            # What can't be simulated has lost its kind.
            if implied and (found := [each for each in named if each.kind == "component" and not kind]):
                return found
        return []

    def find(self, reference: str, kind: str = "") -> Component:
        found = self.matches(reference, kind)
        if len(found) == 1:
            return found[0]
        if found:
            raise self.ambiguous(reference, found)
        if not list(self):
            raise UnknownNameError(
                f"There is no {kind or 'component'} named {reference!r}, because the project is empty. "
                "Name an export, with `project:` in a case file or `jitterbit_project` in pytest.ini."
            )
        as_tag = reference.startswith("<TAG>")
        names = [each.tag if as_tag else each.full_name for each in self if is_kind(each, kind)]
        raise unknown(kind or "component", reference, names)

    def all_scripts(self) -> list[Script]:
        """Every piece of Jitterbit Script: named scripts, steps written in place, and mappings."""
        parts: list[object] = []
        for each in self:
            parts += each.steps if isinstance(each, Operation) else [each]
        parts += [script for each in parts if isinstance(each, Transformation) for script in each.scripts]
        return list(dict.fromkeys(each for each in parts if isinstance(each, Script)))

    def action_target(self, action: Action) -> Component:
        if not isinstance(action, str):
            return self.current(action)
        if len(operations := self.matches(action, "operation")) == 1:
            return operations[0]
        is_email = not operations and self.matches(action, "email")
        return self.find(action, "email" if is_email else "operation")

    def check_links(self, operation: Operation) -> None:
        """Refuse a misspelt or impossible link even if this run won't follow it."""
        for step in operation.steps:
            if isinstance(step, Invoke) and isinstance(step.operation, str):
                self.find(step.operation, "operation")
            for reference in step.operations if isinstance(step, DecisionScript) else ():
                self.find(reference, "operation")
        links = {"success": operation.on_success, "fail": operation.on_fail}
        for condition, actions in (*links.items(), ("SOAP fault", operation.on_soap_fault)):
            if actions and sum(isinstance(self.action_target(action), Operation) for action in actions) > 1:
                raise ValueError(
                    f"{operation.name!r} runs two operations on {condition}, but the platform allows one."
                )

    def ambiguous(self, reference: str, found: list[Component], hint: str = "") -> UnknownNameError:
        listing = "".join(f"\n  {self.name_of(each)}" for each in found)
        return UnknownNameError(f"{reference!r} is ambiguous. {hint or 'Use one of these:'}{listing}")
