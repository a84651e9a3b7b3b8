"""How a project's parts hang together, worked out once for all the rules."""

from collections.abc import Iterable

from ..analysis.references import closure, reached, references_in, resolve_action, triggers
from ..connectors import CONNECTORS
from ..engine.api import Need, connector_for
from ..errors import Location
from ..model.activities import Activity
from ..model.components import Component, Operation, Script
from ..model.project import BaseProject
from ..model.transformation import Transformation
from ..script.syntax import nodes
from ..script.syntax.source import Source


class Survey:
    """A project's components, with what each operation reaches and may start."""

    def __init__(self, project: BaseProject) -> None:
        self.project = project
        checked = Operation | Script | Transformation | Activity
        self.components: list[Component] = sorted(
            (each for each in project.components if isinstance(each, checked) or each.kind == "email"),
            key=lambda each: (each.kind, each.full_name, each.id),
        )
        self.operations = [each for each in self.components if isinstance(each, Operation)]
        # Each script, and the component that answers for it.
        self.owners = {script: each for each in self.components for script in _scripts(each)}
        self.references = {script: list(references_in(project, script)) for script in self.owners}
        self.triggers = {each: triggers(project, each) for each in self.operations}
        self.parts = {each: [*reached(project, each), *self._emails(each)] for each in self.operations}
        # Any operation can be started by hand or by an API, so each counts as used.
        self.used = {*self.operations, *self.parts_of(self.operations)}

    def parts_of(self, operations: Iterable[Operation]) -> list[Component]:
        return list(dict.fromkeys(part for each in operations for part in self.parts[each]))

    def chain(self, operation: Operation) -> list[Operation]:
        """It and all that may run on its agent because of it."""
        return closure([operation], lambda each: (to.target for to in self.triggers[each] if to.synchronous))

    def family(self, *operations: Operation) -> list[Operation]:
        """They and all that may run because of them."""
        return closure(operations, lambda each: (trigger.target for trigger in self.triggers[each]))

    def roots(self) -> list[Operation]:
        """Those that have a schedule or that nothing starts, and one of each cycle that nothing leads to."""
        started = {trigger.target for each in self.operations for trigger in self.triggers[each]}
        roots = [each for each in self.operations if each.schedule or each not in started]
        covered = set(self.family(*roots))
        for operation in sorted(self.operations, key=lambda each: -len(self.family(each))):
            if operation not in covered:
                roots.append(operation)
                covered.update(self.family(operation))
        return roots

    def _emails(self, operation: Operation) -> list[Component]:
        targets = (resolve_action(self.project, each) for each in operation.actions)
        return [each for each in targets if each and each.kind == "email"]


def _scripts(component: Component) -> list[Script]:
    if isinstance(component, Transformation):
        return component.scripts
    return [component] if isinstance(component, Script) else []


def need_of(component: Component) -> Need | None:
    """What its connector says that a test must supply."""
    return connector_for(component, CONNECTORS).needs(component)


def location_of(node: nodes.Node, script: Script) -> Location:
    return Source(script.source, script.full_name).location(node.line, node.column)
