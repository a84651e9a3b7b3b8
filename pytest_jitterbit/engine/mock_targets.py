"""Works out what the name given to `mock` means."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from ..errors import UnknownNameError, suggestion, unknown
from ..model.activities import Endpoint
from ..model.catalog import Place, is_kind
from ..model.components import Component, Invoke, Operation
from ..model.project import BaseProject
from ..script import usage_of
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


def holds(project: BaseProject, component: Component) -> bool:
    current = project.components.current(component)
    return current in project.components or any(
        current in (*each.steps, *each.actions) for each in project.components if isinstance(each, Operation)
    )


def is_called(function: str, projects: Sequence[BaseProject]) -> bool:
    scripts = (script for project in projects for script in project.components.all_scripts())
    return any(function in usage_of(script.source).functions for script in scripts)


def at_place(place: Place, project: BaseProject) -> Component:
    """To mock an Invoke step is to mock the operation that it runs, there only."""
    step = place.step
    return project.components.action_target(step.operation) if isinstance(step, Invoke) else step


def resolve(
    name: str, kind: str, only_in: Operation | None, projects: Sequence[BaseProject]
) -> Component | str:
    if kind and kind not in KINDS:
        raise unknown("kind", kind, KINDS)
    found = list(dict.fromkeys(each for project in projects for each in _candidates(project, name, kind)))
    if only_in is not None:
        found = [each for each in found if each in only_in.steps] or found
    if not kind:
        found = [each for each in found if not isinstance(each, Endpoint)] or found
    if len(found) > 1:
        raise projects[0].components.ambiguous(
            name, found, "Add a `kind` or an `operation`, or use one of these:"
        )
    if found and not kind and name in (function.name for function in FUNCTIONS.values()):
        kinds = f"the `kind` {found[0].kind!r} or 'function'"
        raise UnknownNameError(f"{name!r} is ambiguous: it is {found[0].tag} and a function. Add {kinds}.")
    if found:
        return found[0]
    if name.lower() in FUNCTIONS and FUNCTIONS[name.lower()].special:
        raise ValueError(f"{name} is control flow or works on a variable itself, so it can't be mocked.")
    if kind == "function" and name.isidentifier():
        return name.lower()
    components = [each for project in projects for each in project.components if is_kind(each, kind)]
    known = [each.tag if name.startswith("<") else each.name for each in components]
    if not kind and name.isidentifier():
        known += [function.name for function in FUNCTIONS.values()]
        is_known = name.lower() in FUNCTIONS or is_called(name.lower(), projects)
        if is_known or not looks_misspelt(name, known):
            return name.lower()
    hint = suggestion(name, known)
    if not kind and name.isidentifier():
        hint += " For a function that we don't know, add the `kind` 'function'."
    raise UnknownNameError(f"There is no {kind or 'component'} named {name!r}.{hint}")


def looks_misspelt(name: str, known: Iterable[str]) -> bool:
    return bool(get_close_matches(name.lower(), [each.lower() for each in known], cutoff=0.75))


def _candidates(project: BaseProject, name: str, kind: str) -> list[Component]:
    """Components of the project, and the steps that only an operation holds."""
    if found := project.components.matches(name, kind):
        return found
    steps = (step for operation in project.operations.values() for step in operation.steps)
    loose = (step for step in steps if isinstance(step, Component) and step.name == name)
    return [step for step in loose if is_kind(step, kind)]
