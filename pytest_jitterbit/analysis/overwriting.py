"""Whether an operation is sure to replace a global's value before anything can read it."""

from collections.abc import Iterator
from typing import TypeGuard

from ..model.activities import Activity
from ..model.components import Component, Invoke, Operation, PythonScript, Script
from ..script import usage_of
from ..script.syntax import nodes
from .control import situations
from .graph import Graph, kept
from .references import Reference, resolve_action
from .variables import Globals, globals_in

# In order: a script that is sure to set the global, or None where it may be read.
_Uses = Iterator[Script | None]


@kept
def overwriter(graph: Graph, operation: Operation, key: str) -> Script | None:
    """The script that does so. Whatever can't be followed counts as reading the global."""
    if not any(key in globals_in(graph, each).setters for each in graph.chain(operation)):
        return None
    return next(_Walk(graph, key).operation(operation), None)


class _Walk:
    def __init__(self, graph: Graph, key: str) -> None:
        self._graph, self._key = graph, key
        self._seen: set[Component] = set()

    def operation(self, operation: Operation, is_called: bool = False) -> _Uses:
        """A caller goes on even if its callee ends early, as it does when a source finds nothing."""
        for action in (*operation.on_fail, *operation.on_soap_fault):
            yield from self._maybe(action)
        follow = self._surely
        for step in (*operation.steps, *operation.on_success):
            if isinstance(step, Invoke):
                yield from (self._maybe if step.asynchronous else follow)(step.operation)
            else:
                follow = self._maybe if is_called and isinstance(step, Activity) else follow
                yield from follow(step)

    def _surely(self, target: Component | str | None) -> _Uses:
        part = target and resolve_action(self._graph.project, target)
        if not isinstance(part, Operation | Script) or part in self._seen:
            yield from self._maybe(target)
        else:
            self._seen.add(part)
            yield from self.operation(part, True) if isinstance(part, Operation) else self._script(part)

    def _maybe(self, target: Component | str | None) -> _Uses:
        """For what may not run, or may run in any order."""
        part = target and resolve_action(self._graph.project, target)
        if not isinstance(part, Component):
            yield None
            return
        graph, holder = self._graph, part if isinstance(part, Operation) else Operation("", (part,))
        parts = graph.parts_of(graph.family(holder))
        if Globals(parts).may_read(self._key) or any(map(_is_open, parts)):
            yield None

    def _script(self, script: Script) -> _Uses:
        if _is_open(script) or Globals([script]).may_read_by_name(self._key):
            yield None
        references: dict[nodes.Node, Reference] = {
            each.call or each.literal: each for each in self._graph.references(script)
        }
        ordered = situations(script.source, False)
        targets = {node.target for node in ordered if _is_plain_assignment(node)}
        for node, here in ordered.items():
            is_sure = not (here.branches or here.in_eval)
            if reference := references.get(node):
                is_called = is_sure and reference.function in ("runscript", "runoperation")
                follow = self._surely if is_called and reference.synchronous else self._maybe
                yield from follow(reference.target)
            elif self._is_it(node) and node not in targets:
                yield None
            elif is_sure and _is_plain_assignment(node) and self._is_it(node.target):
                yield script

    def _is_it(self, node: nodes.Node) -> bool:
        return isinstance(node, nodes.Global) and node.key == self._key


def _is_plain_assignment(node: nodes.Node) -> TypeGuard[nodes.Assignment]:
    """The outline of JavaScript has no values, and doesn't say what is conditional."""
    return isinstance(node, nodes.Assignment) and node.operator == "=" and type(node.value) is not nodes.Node


def _is_open(part: Component) -> bool:
    """There is no telling what it runs or reads."""
    if isinstance(part, Script):
        return bool(usage_of(part.source).computed_kinds)
    return isinstance(part, PythonScript)
