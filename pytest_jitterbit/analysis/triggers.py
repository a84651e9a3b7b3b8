"""Which operations an operation starts, in the order in which it does."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..model.components import Action, Component, Invoke, Operation, Script
from ..model.project import BaseProject
from ..model.transformation import Transformation
from ..script.syntax.nodes import Node
from .control import Branch, OnFailure, reactions, situations
from .references import Reference, references_in, resolve_action, scripts_of

# Scripts that call one another may have endless ways down, so each is followed this often in one step.
_MOST_VISITS = 50


class Trigger(NamedTuple):
    """One place at which an operation may start another. A "mention" is a tag that no call is given directly.

    An action has no `position`. It `repeats` in a loop, and in a transformation that reads records.
    """

    target: Operation
    how: Literal["on success", "on fail", "on SOAP fault", "Invoke", "RunOperation", "mention"]
    synchronous: bool = True
    position: int | None = None
    reference: Reference | None = None
    branches: tuple[Branch, ...] = ()
    repeats: bool = False
    on_failure: OnFailure = "ignored"
    # Whether a failure keeps the caller's own actions from running.
    cancels_actions: bool = False

    def excludes(self, other: "Trigger") -> bool:
        """Whether the two are alternatives, rather than one after the other."""
        if self.how != other.how and {self.how, other.how} <= {"on success", "on fail", "on SOAP fault"}:
            return True
        pairs = zip(self.branches, other.branches, strict=False)
        return self.position == other.position and any(mine.excludes(theirs) for mine, theirs in pairs)


def triggers(project: BaseProject, operation: Operation) -> list[Trigger]:
    found: list[Trigger] = []
    for position, step in enumerate(operation.steps):
        if not isinstance(step, Invoke):
            found += _in_scripts(project, step, position)
        elif isinstance(target := resolve_action(project, step.operation), Operation):
            invoked = Trigger(
                target, "Invoke", not step.asynchronous, position, cancels_actions=step.cancel_chain
            )
            found.append(invoked._replace(on_failure="stops") if step.raise_error else invoked)
    found += (Trigger(each, "on success") for each in _operations(project, operation.on_success))
    found += [Trigger(each, "on fail") for each in _operations(project, operation.on_fail)]
    return found + [Trigger(each, "on SOAP fault") for each in _operations(project, operation.on_soap_fault)]


def _operations(project: BaseProject, actions: tuple[Action, ...]) -> list[Operation]:
    return [target for each in actions if isinstance(target := resolve_action(project, each), Operation)]


def _in_scripts(project: BaseProject, step: Component, position: int) -> Iterator[Trigger]:
    visits = Counter[Script]()
    is_mapping = isinstance(step, Transformation)
    # Each script, with those that led to it, whether its value is used, and the branches and loop around it.
    pending: list[Trigger | tuple[Script, tuple[Script, ...], bool, tuple[Branch, ...], bool]]
    pending = [(each, (), is_mapping, (), False) for each in reversed(scripts_of(step))]
    while pending:
        if isinstance(item := pending.pop(), Trigger):
            yield item._replace(repeats=True) if isinstance(step, Transformation) and step.source else item
            continue
        script, callers, is_used, branches, repeats = item
        visits[script] += 1
        references: dict[Node, Reference] = {
            each.call or each.literal: each for each in references_in(project, script)
        }
        if not references or script in callers or visits[script] > _MOST_VISITS:
            continue
        for node, here in reversed(situations(script.source, is_used).items()):
            if not ((reference := references.get(node)) and (target := reference.target)):
                continue
            around = (*branches, *here.branches), repeats or here.repeats
            if not isinstance(target, Operation):
                pending += ((each, (*callers, script), here.is_used, *around) for each in scripts_of(target))
            elif not reference.call:
                pending.append(Trigger(target, "mention", True, position, reference, *around))
            elif reference.function == "runoperation":
                waits = reference.synchronous
                reaction = (
                    reactions(script.source, is_used).get(reference.call, "ignored") if waits else "ignored"
                )
                pending.append(Trigger(target, "RunOperation", waits, position, reference, *around, reaction))
