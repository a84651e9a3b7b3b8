"""The edits of an operation, and of the settings of its activities."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ..connectors import CONNECTORS
from ..engine.api import connector_for
from ..model.components import CONDITIONS, Component, Invoke, Operation
from ..model.project import BaseProject
from ..model.transformation import Transformation
from ..reports.coverage.parts import action_name
from .edits import Draft


def operation_drafts(operation: Operation, project: BaseProject) -> Iterator[Draft]:
    for setting, condition in CONDITIONS.items():
        actions = getattr(operation, setting)
        for at, action in enumerate(actions):
            change = partial(_setting, operation, setting, actions[:at] + actions[at + 1 :])
            before, fired = f"{condition}: {action_name(action, project)}", (operation.tag, condition.lower())
            yield Draft("dropped action", before, "", operation, change, fired)
    for position, step in enumerate(operation.steps):
        if not isinstance(step, Invoke):
            continue
        for kind, new in _invocations(step):
            before, after = (_written(each, project) for each in (step, new))
            change, part = partial(_step, position, step, new), f"step {operation.number_of(position)}"
            yield Draft(kind, before, after, operation, change, (operation.tag, position), part)
    chunking = operation.chunking
    if chunking and chunking.size and any(isinstance(step, Transformation) for step in operation.steps):
        size = 2 if chunking.size == 1 else 1
        change = partial(_setting, operation, "chunking", replace(chunking, size=size))
        yield Draft(
            "changed chunk size", f"size={chunking.size}", f"size={size}", operation, change, operation.tag
        )


def setting_drafts(component: Component) -> Iterator[Draft]:
    """Those that its connector declares."""
    for kind, setting, value in connector_for(component, CONNECTORS).edits(component):
        before, after = (f"{setting}: {each}" for each in (getattr(component, setting), value))
        yield Draft(
            kind, before, after, component, partial(_setting, component, setting, value), component.tag
        )


def _invocations(step: Invoke) -> Iterator[tuple[str, Invoke]]:
    if step.asynchronous:
        yield "made synchronous", replace(step, asynchronous=False)
    else:
        yield "made asynchronous", Invoke(step.operation, asynchronous=True)
        yield "changed Invoke option", replace(step, raise_error=not step.raise_error)
        yield "changed Invoke option", replace(step, cancel_chain=not step.cancel_chain)


def _written(step: Invoke, project: BaseProject) -> str:
    options = (f", {name}=True" for name, value in vars(step).items() if value is True)
    return f"Invoke({action_name(step.operation, project)!r}{''.join(options)})"


def _setting(original: Component, name: str, value: object, current: Component) -> dict[str, object] | None:
    """`overrides` keep a component's name, tag and id, and `replace` doesn't."""
    is_same = type(current) is type(original) and (current.tag, current.id) == (original.tag, original.id)
    return {name: value} if is_same and getattr(current, name) == getattr(original, name) else None


def _step(position: int, old: Invoke, new: Invoke, current: Operation) -> dict[str, object] | None:
    steps = current.steps
    return {"steps": (*steps[:position], new, *steps[position + 1 :])} if steps[position] is old else None
