"""What scripts and operations refer to, as far as that can be told without running them."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from ..errors import UnknownNameError
from ..model.activities import Activity
from ..model.catalog import is_kind
from ..model.components import Component, Invoke, Operation, Script, Unsupported
from ..model.project import BaseProject
from ..script import usage_of
from ..script.syntax import nodes

_T = TypeVar("_T", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Reference:
    """A tag or an id in a script. `target` is None unless it stands for exactly one component.

    `call` is None for one that isn't itself the argument: it is kept in a variable, say, for a later call.
    """

    script: Script
    literal: nodes.String
    call: nodes.Call | None
    kind: str
    target: Component | None

    @property
    def function(self) -> str:
        """In lower case, or "" with no call."""
        return self.call.name.lower() if self.call else ""

    @property
    def synchronous(self) -> bool:
        """False only for a `RunOperation` that is certainly asynchronous."""
        match self.call:
            case nodes.Call(arguments=(_, nodes.Constant(value=flag))) if self.function == "runoperation":
                return bool(flag)
        return True


class Trigger(NamedTuple):
    """A way in which one operation may start another.

    A "mention" is a reference that no call has as its own argument.
    """

    target: Operation
    how: Literal["on success", "on fail", "Invoke", "RunOperation", "mention"]
    synchronous: bool = True


def references_in(project: BaseProject, script: Script) -> Iterator[Reference]:
    for literal, call, kind in usage_of(script.source).mentions:
        yield Reference(script, literal, call, kind, _resolve(project, literal.value, kind))


def reached(project: BaseProject, operation: Operation) -> list[Component]:
    """Its steps and their parts, and all that those refer to, through any `RunScript`. No operations."""

    def parts(component: Component) -> Iterable[Component | None]:
        if isinstance(component, Script):
            return (reference.target for reference in references_in(project, component))
        return (
            _resolve(project, each, "email") if isinstance(each, str) else each for each in component.parts
        )

    return closure(
        (step for step in operation.steps if isinstance(step, Component)),
        lambda component: (part for part in parts(component) if part and not isinstance(part, Operation)),
    )


def triggers(project: BaseProject, operation: Operation) -> list[Trigger]:
    """The operations that it may start: by its steps, by the scripts that it reaches, and by its actions."""
    found = []
    for step in operation.steps:
        if isinstance(step, Invoke) and isinstance(
            target := resolve_action(project, step.operation), Operation
        ):
            found.append(Trigger(target, "Invoke", not step.asynchronous))
    for script in reached(project, operation):
        for each in references_in(project, script) if isinstance(script, Script) else ():
            if isinstance(each.target, Operation) and each.function in ("runoperation", ""):
                found.append(
                    Trigger(each.target, "RunOperation" if each.call else "mention", each.synchronous)
                )
    for action in operation.actions:
        if isinstance(target := resolve_action(project, action), Operation):
            if action in operation.on_success:
                found.append(Trigger(target, "on success"))
            if action in operation.on_fail:
                found.append(Trigger(target, "on fail"))
    return list(dict.fromkeys(found))


def may_use(project: BaseProject, operation: Operation, target: Component | str) -> bool:
    """Whether the operation, or a script that it runs, names a component or calls a function."""
    parts = reached(project, operation)
    scripts = [usage_of(part.source) for part in parts if isinstance(part, Script)]
    if isinstance(target, str):
        return any(target in usage.functions for usage in scripts)
    if any(is_kind(target, kind) for usage in scripts for kind in usage.computed_kinds):
        return True
    return target in (
        *parts,
        *(part.endpoint for part in parts if isinstance(part, Activity)),
        *(trigger.target for trigger in triggers(project, operation)),
        *(resolve_action(project, action) for action in operation.actions),
    )


def resolve_action(project: BaseProject, action: Component | str) -> Component | None:
    try:
        return project.components.action_target(action)
    except UnknownNameError:
        return None


def closure(start: Iterable[_T], following: Callable[[_T], Iterable[_T]]) -> list[_T]:
    """The starting items and all that they lead to, once each, nearest first."""
    found = list(dict.fromkeys(start))
    seen = set(found)
    for item in found:
        for each in following(item):
            if each not in seen:
                seen.add(each)
                found.append(each)
    return found


def _resolve(project: BaseProject, text: str, kind: str) -> Component | None:
    # A component that can't be simulated has lost its kind.
    matches = project.components.matches
    found = matches(text, kind) or [each for each in matches(text) if isinstance(each, Unsupported)]
    return found[0] if len(found) == 1 else None
