"""What scripts and operations refer to, as far as that can be told without running them."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from ..errors import UnknownNameError
from ..model.components import Component, Operation, Script, Step, Unsupported
from ..model.project import BaseProject
from ..model.transformation import Transformation
from ..script import usage_of
from ..script.registry import Trait, has_trait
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


def references_in(project: BaseProject, script: Script) -> Iterator[Reference]:
    for literal, call, kind in usage_of(script.source).mentions:
        yield Reference(script, literal, call, kind, _resolve(project, literal.value, kind))


def reached(project: BaseProject, steps: Iterable[Step]) -> list[Component]:
    """The steps and their parts, and all that those refer to, through any `RunScript`. No operations."""

    def parts(component: Component) -> Iterable[Component | None]:
        if isinstance(component, Script):
            return (reference.target for reference in references_in(project, component))
        return (
            _resolve(project, each, "email") if isinstance(each, str) else each for each in component.parts
        )

    return closure(
        (step for step in steps if isinstance(step, Component)),
        lambda component: (part for part in parts(component) if part and not isinstance(part, Operation)),
    )


def scripts_of(component: Component) -> list[Script]:
    if isinstance(component, Transformation):
        return component.scripts
    return [component] if isinstance(component, Script) else []


def any_calls(parts: Iterable[Component], traits: Trait) -> bool:
    """Whether a script among them calls a function that has one of the traits."""
    usages = (usage_of(each.source) for each in parts if isinstance(each, Script))
    return any(has_trait(name, traits) for each in usages for name in each.functions)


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
