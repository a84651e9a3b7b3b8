"""Whether an operation is sure to replace a global's value before anything can read it."""

from collections.abc import Iterator

from ..model.activities import Activity, own_settings
from ..model.components import Component, Invoke, Operation, PythonScript, Script
from ..script import usage_of
from ..script.syntax import nodes
from ..script.variables import variable_key
from .control import Branch, situations
from .graph import Graph, kept
from .references import Reference, resolve_action
from .variables import Globals, globals_in

# In order: a component that is sure to set the global, or None where it may be read.
_Uses = Iterator[Component | None]


@kept
def overwriter(graph: Graph, operation: Operation, key: str) -> Component | None:
    """The script or target that does so if all goes well. What can't be followed counts as a read."""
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
        if isinstance(part, Activity) and self._replaces(part):
            yield part
        elif not isinstance(part, Operation | Script) or part in self._seen:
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

    def _replaces(self, target: Activity) -> bool:
        is_it = self._key in map(variable_key, target.variables)
        return is_it and target.role == "target" and not own_settings(target).get("append")

    def _script(self, script: Script) -> _Uses:
        ordered = situations(script.source, False)
        setters = {node: name for node in ordered if (name := self._set_by(node))}
        if _is_open(script) or self._key.startswith(tuple(usage_of(script.source).read_prefixes)):
            yield None
        references: dict[nodes.Node, Reference] = {
            each.call or each.literal: each for each in self._graph.references(script)
        }
        setting: set[Branch] = set()
        for node, here in ordered.items():
            if reference := references.get(node):
                is_called = reference.function in ("runscript", "runoperation") and reference.synchronous
                follow = self._surely if is_called and not (here.branches or here.in_eval) else self._maybe
                yield from follow(reference.target)
            elif self._names_it(node) and node not in setters.values():
                yield None
            elif not here.in_eval and (node in setters or _sets_either_way(node, setting)):
                setting.update(here.branches[-1:])
                yield from () if here.branches else [script]

    def _set_by(self, node: nodes.Node) -> nodes.Node | None:
        """What names the global, if this sets it."""
        match node:
            # The outline of JavaScript has no values, and doesn't say what is conditional.
            case nodes.Assignment(operator="=", target=name) if type(node.value) is not nodes.Node:
                return name if self._names_it(name) else None
            case nodes.Call(arguments=[nodes.String() as name, _]) if node.name.lower() == "set":
                return name if variable_key(name.value) == self._key else None
        return None

    def _names_it(self, node: nodes.Node) -> bool:
        if isinstance(node, nodes.String):
            return self._key in node.value.lower()
        return isinstance(node, nodes.Global) and node.key == self._key


def _sets_either_way(node: nodes.Node, setting: set[Branch]) -> bool:
    is_if = isinstance(node, nodes.Call) and node.name.lower() == "if"
    return is_if and setting >= {Branch(node, 1), Branch(node, 2)}


def _is_open(part: Component) -> bool:
    """There is no telling what it runs or reads."""
    if isinstance(part, Script):
        return bool((usage := usage_of(part.source)).computed_kinds) or not usage.tree
    return isinstance(part, PythonScript)
