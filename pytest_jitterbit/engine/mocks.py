"""Stand-ins for components and functions."""

import re
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any

from ..errors import OperationError, UnknownNameError, suggestion, unknown
from ..model.activities import Activity, Endpoint
from ..model.catalog import ambiguous, is_kind
from ..model.components import Component, Operation, Script
from ..model.project import Project
from ..script.registry import FUNCTIONS
from ..services.access import OUTSIDE, Mode
from .results import VariablesView

if TYPE_CHECKING:
    from unittest.mock import Mock

    from .execution import Execution

KINDS = (
    "operation",
    "script",
    "transformation",
    "activity",
    "source",
    "target",
    "email",
    "endpoint",
    "function",
)
# These decide which of their arguments run, so nothing can stand in for them.
_CONTROL_FLOW = ("if", "case", "while", "eval", "isvalid", "ifempty", "ifnull", "mapcache")


@dataclass(eq=False, repr=False)
class StandIn:
    name: str
    mock: "Mock"
    duration: float
    sets: Mapping[str, object]
    only_in: Operation | None

    def call(self, execution: "Execution", *arguments: object) -> Any:
        if self.duration:
            execution.sleep(self.duration)
        effect = self.mock.side_effect
        try:
            if callable(effect) and not isinstance(effect, type):
                result = execution.org.python.call(f"the mock of {self.name!r}", self.mock, *arguments)
            else:
                execution.gate.access(OUTSIDE, Mode.WRITE, "ran", f"the mock of {self.name!r}")
                result = self.mock(*arguments)
        except OperationError as error:
            # The same error may be raised many times, and each gets the location of its own call.
            raise copy(error) from None
        VariablesView(execution.variables, execution.org).update(self.sets)
        return result


class Mocks:
    def __init__(self) -> None:
        self._stand_ins: dict[Component | str, list[StandIn]] = {}
        self._functions: dict[Operation, frozenset[str]] = {}
        # Names taken to be functions that we don't know, until a script is seen to call them.
        self.unconfirmed: dict[str, str] = {}

    def add(self, name: str | Component, stand_in: StandIn, kind: str, projects: Sequence[Project]) -> None:
        target = _resolve(name, kind, stand_in.only_in, projects) if isinstance(name, str) else name
        if isinstance(target, Component) and not any(_holds(project, target) for project in projects):
            raise UnknownNameError(f"{target!r} isn't part of a deployed project, so its mock can't be used.")
        if isinstance(target, Operation) and stand_in.mock.return_value is False:
            raise ValueError('To make a mocked operation fail, give it side_effect=OperationError("...").')
        if isinstance(target, str) and target not in FUNCTIONS and not kind:
            self.unconfirmed[target] = stand_in.name
        self._stand_ins.setdefault(target, []).insert(0, stand_in)
        self._functions.clear()

    def get(self, target: Component | str, operation: Operation) -> StandIn | None:
        if not self._stand_ins:
            return None
        found = self._stand_ins.get(target, ())
        applying = [each for each in found if each.only_in in (None, operation)]
        if not applying and isinstance(target, Activity):
            return self.get(target.endpoint, operation)
        return min(applying, key=lambda each: each.only_in is None, default=None)

    def functions(self, operation: Operation) -> frozenset[str]:
        if not self._stand_ins:
            return frozenset()
        if operation not in self._functions:
            names = (name for name in self._stand_ins if isinstance(name, str) and self.get(name, operation))
            self._functions[operation] = frozenset(names)
        return self._functions[operation]

    def confirm(self, source: str) -> None:
        for name in [name for name in self.unconfirmed if _calls(source, name)]:
            del self.unconfirmed[name]


def _holds(project: Project, component: Component) -> bool:
    return component in project.components or any(
        component in (*each.steps, *each.on_success, *each.on_fail, *each.unknown_actions)
        for each in project.operations.values()
    )


def _calls(source: str, function: str) -> bool:
    return re.search(rf"(?<![\w$.]){re.escape(function)}\s*\(", source, re.IGNORECASE) is not None


def _resolve(name: str, kind: str, only_in: Operation | None, projects: Sequence[Project]) -> Component | str:
    if kind and kind not in KINDS:
        raise unknown("kind", kind, KINDS)
    found = list(dict.fromkeys(each for project in projects for each in _candidates(project, name, kind)))
    if only_in is not None:
        found = [each for each in found if each in only_in.steps] or found
    if not kind:
        found = [each for each in found if not isinstance(each, Endpoint)] or found
    if len(found) > 1:
        raise ambiguous(name, found, "Add kind= or operation=, or use one of these:")
    if found and not kind and name in (function.name for function in FUNCTIONS.values()):
        kinds = f"kind={found[0].kind!r} or kind='function'"
        raise UnknownNameError(f"{name!r} is ambiguous: it is {found[0].tag} and a function. Add {kinds}.")
    if found:
        return found[0]
    if name.lower() in _CONTROL_FLOW:
        raise ValueError(f"{name} is control flow, and can't be mocked.")
    components = [each for project in projects for each in project.components if is_kind(each, kind)]
    known = [each.tag if name.startswith("<") else each.name for each in components]
    if kind in ("", "function") and name.isidentifier():
        known += [function.name for function in FUNCTIONS.values()]
        called = (_calls(each.source, name) for each in _scripts(projects))
        if kind or name.lower() in FUNCTIONS or any(called) or not _looks_misspelt(name, known):
            return name.lower()
    hint = (
        " For a function that we don't know, add kind='function'." if not kind and name.isidentifier() else ""
    )
    raise UnknownNameError(
        f"There is no {kind or 'component'} named {name!r}.{suggestion(name, known)}{hint}"
    )


def _looks_misspelt(name: str, known: Sequence[str]) -> bool:
    return bool(get_close_matches(name.lower(), [each.lower() for each in known], cutoff=0.75))


def _candidates(project: Project, name: str, kind: str) -> list[Component]:
    """Components of the project, and the steps that only an operation holds."""
    steps = (step for operation in project.operations.values() for step in operation.steps)
    loose = (step for step in steps if isinstance(step, Component) and step.name == name)
    return project.components.matches(name, kind) or [step for step in loose if is_kind(step, kind)]


def _scripts(projects: Sequence[Project]) -> list[Script]:
    return [script for project in projects for script in project.all_scripts()]
