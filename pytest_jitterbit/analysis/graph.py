"""How a project's parts hang together. Each answer is worked out when it is first asked for, and kept."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from ..formats.grouping import by_key
from ..model.activities import Activity, connection_of
from ..model.catalog import is_kind
from ..model.components import Component, Operation, Script
from ..model.project import BaseProject
from ..model.transformation import Transformation
from ..script import usage_of
from .references import Reference, closure, reached, references_in, resolve_action, scripts_of
from .triggers import Trigger, triggers

_Question = TypeVar("_Question", bound=Callable[..., Any])


def kept(question: _Question) -> _Question:
    """Have the graph, which is the first argument, keep each answer. No caller may change one."""

    @wraps(question)
    def ask(graph: "Graph", *about: Hashable) -> Any:
        key = (question, *about)
        if key not in graph.answers:
            graph.answers[key] = question(graph, *about)
        return graph.answers[key]

    return cast(_Question, ask)


class Graph:
    """A project's components, with what each operation reaches and may start.

    It holds only until the project's components change. Then make another.
    """

    def __init__(self, project: BaseProject) -> None:
        self.project = project
        self.answers: dict[tuple[Hashable, ...], Any] = {}

    @property
    @kept
    def components(self) -> list[Component]:
        runnable = Operation | Script | Transformation | Activity
        return sorted(
            (each for each in self.project.components if isinstance(each, runnable) or each.kind == "email"),
            key=lambda each: (each.kind, each.full_name, each.id),
        )

    @property
    @kept
    def operations(self) -> list[Operation]:
        return [each for each in self.components if isinstance(each, Operation)]

    @property
    @kept
    def owners(self) -> dict[Script, Component]:
        """Each script, and the component that answers for it."""
        return {script: each for each in self.components for script in scripts_of(each)}

    @kept
    def references(self, script: Script) -> list[Reference]:
        return list(references_in(self.project, script))

    @kept
    def triggers(self, operation: Operation) -> list[Trigger]:
        return triggers(self.project, operation)

    @kept
    def parts(self, operation: Operation) -> list[Component]:
        targets = (resolve_action(self.project, each) for each in operation.actions)
        emails = (each for each in targets if each and each.kind == "email")
        return [*reached(self.project, operation.steps), *emails]

    @property
    @kept
    def used(self) -> set[Component]:
        """Any operation can be started by hand or by an API, so each counts as used."""
        return self.within(self.operations)

    @property
    @kept
    def within_reach(self) -> set[Component]:
        """What is used, and whatever a tag that one of its scripts computes could name.

        A project with no operation is a library, and all of it counts.
        """
        if not self.operations:
            return set(self.components)
        scripts = (script for each in self.used for script in scripts_of(each))
        kinds = {kind for script in scripts for kind in usage_of(script.source).computed_kinds}
        return self.used | {each for each in self.components for kind in kinds if is_kind(each, kind)}

    @property
    @kept
    def users(self) -> dict[Component, list[Operation]]:
        """The operations that each component is a part of. An operation is its own."""
        return by_key((part, each) for each in self.operations for part in (each, *self.parts(each)))

    def parts_of(self, operations: Iterable[Operation]) -> list[Component]:
        return list(dict.fromkeys(part for each in operations for part in self.parts(each)))

    def within(self, operations: Collection[Operation]) -> set[Component]:
        """They and their parts."""
        return {*operations, *self.parts_of(operations)}

    def chain(self, *operations: Operation) -> list[Operation]:
        """They and all that may run on their agents because of them."""
        return closure(operations, lambda each: (to.target for to in self.triggers(each) if to.synchronous))

    def family(self, *operations: Operation) -> list[Operation]:
        """They and all that may run because of them."""
        return closure(operations, self._started_by)

    def callers(self, operation: Operation, *, in_chain: bool = False) -> list[Operation]:
        """Those that may start it themselves."""
        return list(self._callers(in_chain).get(operation, ()))

    def leading_to(self, operation: Operation, *, in_chain: bool = False) -> list[Operation]:
        """It and all that may start it, nearest first."""
        return closure([operation], lambda each: self.callers(each, in_chain=in_chain))

    @kept
    def _callers(self, in_chain: bool) -> dict[Operation, dict[Operation, None]]:
        callers: dict[Operation, dict[Operation, None]] = {}
        for caller in self.operations:
            for trigger in self.triggers(caller):
                if trigger.synchronous or not in_chain:
                    callers.setdefault(trigger.target, {})[caller] = None
        return callers

    def roots_of(self, operation: Operation) -> list[Operation]:
        """The roots that lead to it, nearest first."""
        return [each for each in self.leading_to(operation) if self.is_root(each)]

    def is_root(self, operation: Operation) -> bool:
        return operation in self._roots

    def roots(self) -> list[Operation]:
        """Those that have a schedule or that nothing starts, and one of each cycle that nothing leads to."""
        return list(self._roots)

    @property
    @kept
    def _roots(self) -> dict[Operation, None]:
        roots = [each for each in self.operations if each.schedule or each not in self._callers(False)]
        covered = set(self.family(*roots))
        # One that is picked may turn out to follow from a later one, but never from an earlier one.
        cycles = self._pick(reversed(self._pick(self.operations, set(covered))), covered)[::-1]
        return dict.fromkeys(roots + sorted(cycles, key=lambda each: -len(self.family(each))))

    def _pick(self, operations: Iterable[Operation], covered: set[Operation]) -> list[Operation]:
        """Each that doesn't follow from those before it."""
        picked = []
        for operation in operations:
            if operation not in covered:
                picked.append(operation)
                covered.update(closure([operation], lambda each: set(self._started_by(each)) - covered))
        return picked

    def _started_by(self, operation: Operation) -> Iterator[Operation]:
        return (trigger.target for trigger in self.triggers(operation))


def graph_of(project: BaseProject) -> Graph:
    """A graph that shares its answers with those of any project that has the very same components."""
    graph = Graph(project)
    graph.answers = _answers_for(tuple(project.components))
    return graph


@lru_cache(maxsize=16)
def _answers_for(components: tuple[Component, ...]) -> dict[tuple[Hashable, ...], Any]:
    return {}


def may_use(project: BaseProject, operation: Operation, target: Component | str) -> bool:
    """Whether the operation, or a script that it runs, names a component or calls a function."""
    graph = graph_of(project)
    parts = graph.parts(operation)
    scripts = [usage_of(part.source) for part in parts if isinstance(part, Script)]
    if isinstance(target, str):
        return any(target in usage.functions for usage in scripts)
    if any(is_kind(target, kind) for usage in scripts for kind in usage.computed_kinds):
        return True
    return target in (
        *parts,
        *map(connection_of, parts),
        *(trigger.target for trigger in graph.triggers(operation)),
        *(resolve_action(project, action) for action in operation.actions),
    )
