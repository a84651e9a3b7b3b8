"""Works out what the name given to `mock` means."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from ..errors import UnknownNameError, suggestion, unknown
from ..model.activities import Activity, Endpoint
from ..model.catalog import ambiguous, is_kind
from ..model.components import Component, Invoke, Operation, Script
from ..model.project import Project
from ..model.transformation import Transformation
from ..script.registry import FUNCTIONS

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


def may_use(operation: Operation, target: Component, projects: Sequence[Project]) -> bool:
    """Whether the operation, or a script that it runs, names the target."""
    scripts = [each for project in projects for each in project.scripts.values()]
    parts: list[object] = [*operation.steps, *operation.on_success, *operation.on_fail]
    for part in parts:  # It grows as the loop goes.
        if _names(part, target):
            return True
        if isinstance(part, Transformation):
            parts += part.scripts
        elif isinstance(part, Script):
            parts += [each for each in scripts if _names(part, each) and each not in parts]
    return False


def _names(part: object, target: Component) -> bool:
    if isinstance(part, Invoke):
        part = part.operation
    if part is target or (isinstance(part, Activity) and part.endpoint is target):
        return True
    text = part.source if isinstance(part, Script) else part
    return isinstance(text, str) and any(name in text for name in (target.name, target.id) if name)


def holds(project: Project, component: Component) -> bool:
    return component in project.components or any(
        component in (*each.steps, *each.on_success, *each.on_fail, *each.unknown_actions)
        for each in project.operations.values()
    )


def calls(source: str, function: str) -> bool:
    return re.search(rf"(?<![\w$.]){re.escape(function)}\s*\(", source, re.IGNORECASE) is not None


def resolve(name: str, kind: str, only_in: Operation | None, projects: Sequence[Project]) -> Component | str:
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
    if name.lower() in FUNCTIONS and FUNCTIONS[name.lower()].special:
        raise ValueError(f"{name} is control flow or works on a variable itself, so it can't be mocked.")
    components = [each for project in projects for each in project.components if is_kind(each, kind)]
    known = [each.tag if name.startswith("<") else each.name for each in components]
    if kind in ("", "function") and name.isidentifier():
        known += [function.name for function in FUNCTIONS.values()]
        called = (calls(each.source, name) for each in all_scripts(projects))
        if kind or name.lower() in FUNCTIONS or any(called) or not looks_misspelt(name, known):
            return name.lower()
    hint = suggestion(name, known)
    if not kind and name.isidentifier():
        hint += " For a function that we don't know, add kind='function'."
    raise UnknownNameError(f"There is no {kind or 'component'} named {name!r}.{hint}")


def looks_misspelt(name: str, known: Iterable[str]) -> bool:
    return bool(get_close_matches(name.lower(), [each.lower() for each in known], cutoff=0.75))


def _candidates(project: Project, name: str, kind: str) -> list[Component]:
    """Components of the project, and the steps that only an operation holds."""
    steps = (step for operation in project.operations.values() for step in operation.steps)
    loose = (step for step in steps if isinstance(step, Component) and step.name == name)
    return project.components.matches(name, kind) or [step for step in loose if is_kind(step, kind)]


def all_scripts(projects: Sequence[Project]) -> list[Script]:
    return [script for project in projects for script in project.all_scripts()]
