"""Walks operations, and notes each field that leaves the project."""

from collections import Counter
from collections.abc import Hashable, Sequence
from re import Match
from typing import NamedTuple

from ...formats.placeholders import PLACEHOLDER
from ...model.activities import Activity, PreviousTarget
from ...model.components import Action, Component, Invoke, Operation, PythonScript, Script
from ...model.transformation import Transformation
from ...script.syntax import nodes
from ...script.variables import variable_key
from ..flow import Use, is_source, is_target, readers, writers
from ..graph import Graph, kept
from ..references import Reference, resolve_action
from ..variables import placeholders
from .memory import Memory
from .mixes import NOTHING, Cell, Mix, Origin, joined
from .scripts import ScriptWalk
from .transformations import transformed

# The ways through a project can be endless, so each call is followed this often under one root.
_MOST_VISITS = 50


class Delivery(NamedTuple):
    """A field that an operation sends to a `target`, which is a component or the name of a function.

    `subject` is the file or the table. A field with no `name` is all of the data. One that a transformation
    or a query made has its `cell`.
    """

    operation: Operation
    target: Component | str
    subject: str
    name: str
    cell: Cell | None


@kept
def deliveries(graph: Graph) -> dict[Delivery, Mix]:
    """All that reaches an outside system, or a file that lasts and that the project never reads."""
    tracer = _Tracer(graph)
    for root in graph.roots():
        tracer.start(root)
    return tracer.delivered


class _Tracer:
    """Walks each root once, and keeps what the walks write."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.delivered: dict[Delivery, Mix] = {}
        self.written: dict[Use, Mix] = {}
        self._waiting = set(graph.roots())

    def start(self, root: Operation) -> None:
        if root in self._waiting:
            self._waiting.remove(root)
            _Chain(self, root).run_operation(root, True, root)

    def data_of(self, write: Use) -> Mix:
        for operation in () if write in self.written else self.graph.leading_to(write.operation):
            self.start(operation)
        return self.written.get(write, NOTHING)


class _Chain:
    """The walk from one root. It is the surroundings of each script on the way."""

    def __init__(self, tracer: _Tracer, root: Operation) -> None:
        self.memory = Memory()
        self._tracer, self.graph = tracer, tracer.graph
        self._operation = root
        self._under_way: list[Component] = []
        self._visits = Counter[Hashable]()

    def run_script(self, script: Component, arguments: Sequence[Mix], call: nodes.Call | None = None) -> Mix:
        if not isinstance(script, Script):
            return Mix.of(Origin("function", script.name))
        if not self._may_enter(script, call and (self._operation, call)):
            return joined(each.flat for each in arguments)
        self._under_way.append(script)
        result = ScriptWalk(self, script, arguments).result()
        self._under_way.pop()
        return result

    def run_operation(self, operation: Operation, synchronous: bool, place: Hashable) -> None:
        if not synchronous:
            self.memory.apart(lambda: self.run_operation(operation, True, place))
            return
        caller, depth = self._operation, len(self._under_way)
        following: Operation | None = operation
        # On Success is followed in a loop, since such chains can be long.
        while following and self._may_enter(following, place):
            self._operation = place = following
            self._under_way.append(following)
            self._steps(following)
            self.memory.choose(NOTHING, self._on_fail, lambda: NOTHING)
            following = self._act(following.on_success)
        self._operation = caller
        del self._under_way[depth:]

    def _may_enter(self, component: Component, place: Hashable) -> bool:
        self._visits[place, component] += place is not None
        return component not in self._under_way and self._visits[place, component] <= _MOST_VISITS

    def _on_fail(self) -> Mix:
        if handler := self._act(self._operation.on_fail):
            self.run_operation(handler, True, self._operation)
        return NOTHING

    def _act(self, actions: Sequence[Action]) -> Operation | None:
        """Send the e-mails, and give the operation."""
        targets = [target for each in actions if (target := resolve_action(self.graph.project, each))]
        for target in targets:
            self.send_settings(target)
        return next((each for each in targets if isinstance(each, Operation)), None)

    def _steps(self, operation: Operation) -> None:
        data: Mix | None = None
        value = request = NOTHING
        for position, step in enumerate(operation.steps):
            if isinstance(step, Invoke):
                if isinstance(target := resolve_action(self.graph.project, step.operation), Operation):
                    self.run_operation(target, not step.asynchronous, (operation, position))
            elif isinstance(step, Script | PythonScript):
                value = self.run_script(step, ())
            elif isinstance(step, Transformation):
                data = transformed(self, step, data or value, request)
            elif isinstance(step, Activity | PreviousTarget) and is_source(step):
                data = self._read(Use(operation, step, position))
            elif isinstance(step, Activity):
                request = data or value
                data = self._write(Use(operation, step, position), request) or data
            else:
                # An e-mail, or a step that can't be read, which is taken for a source until there is data.
                if data or is_target(step):
                    self._deliver(step, "", data or value)
                self.send_settings(step)
                data = data if is_target(step) else Mix.of(Origin("field", "", step))

    # Reading and writing

    def read(self, reference: Reference) -> Mix:
        if not isinstance(reference.target, Activity):
            return Mix.of(Origin("field", "", reference.target))
        return self._read(Use(self._operation, reference.target, None, reference))

    def write(self, reference: Reference, data: Mix) -> None:
        if isinstance(reference.target, Activity) and reference.target.role != "source":
            self._write(Use(self._operation, reference.target, None, reference), data)
        elif reference.target:
            self._deliver(reference.target, "", data)

    def _read(self, use: Use) -> Mix:
        source, keys = use.activity, NOTHING
        if isinstance(source, Activity):
            if source.variables:
                held = self.memory[variable_key(source.variables[0])]
                is_given = all(each.kind == "variable" for each in held.origins())
                return Mix.of(Origin("field", "", source)) if is_given else held
            keys = self.send_settings(source).serving_as("key")
            if source.layout:
                names = enumerate(each.name for each in source.layout.fields)
                return Mix(
                    keys.flows,
                    {Cell(at, name, source): Mix.of(Origin("field", name, source)) for at, name in names},
                )
        writes = writers(self.graph, use)
        written = joined(map(self._tracer.data_of, writes))
        # If no writer has run yet, only a file that lasts can hold anything.
        if written is not NOTHING or (writes and not (use.store and use.store.lasts)):
            return written
        return joined([Mix.of(Origin("field", "", source)), keys])

    def _write(self, use: Use, data: Mix) -> Mix | None:
        """It gives the response, if there is one."""
        target, store, tracer = use.activity, use.store, self._tracer
        assert isinstance(target, Activity)
        subject = PLACEHOLDER.sub(self._constant, store.name if store else target.subject)
        if target.is_outside or (store and store.lasts and use not in readers(self.graph)):
            self._deliver(target, subject, data)
            self.send_settings(target, subject)
        for key in map(variable_key, target.variables):
            kept = [self.memory.peek(key)] if getattr(target, "append", False) or use.reference else []
            self.memory[key] = joined([*kept, data.through(f"${target.variables[0]}")])
        response = Mix.of(Origin("field", "", target)) if target.responds else None
        takers = [each for each in target.parts if response and isinstance(each, Activity)]
        for taker in takers:
            self._write(Use(use.operation, taker), response or NOTHING)
        left = response if response and takers else data.through(f"file {subject}" if store else target.name)
        tracer.written[use] = joined([tracer.written.get(use, NOTHING), left])
        return response

    def _constant(self, placeholder: Match[str]) -> str:
        """A name is clearer with what a script has just put in it."""
        match list(self.memory.peek(variable_key(placeholder[1])).flat.flows.items()):
            case [((Origin(kind="constant", name=text), _), [_])]:
                return text.strip('"')
        return placeholder[0]

    # What leaves the project

    def _deliver(self, target: Component, subject: str, data: Mix) -> None:
        if isinstance(target, Activity) and target.layout:
            for at, column in enumerate(target.layout.fields):
                if column.name:
                    self._note(target, subject, column.name, None, data.field_at(at, f"column {at + 1}"))
            return
        cells = [each for each in data.items if isinstance(each, Cell)]
        around = Mix({flow: way for flow, way in data.flows.items() if flow[1] != "value"})
        for cell in cells:
            self._note(target, subject, cell.name, cell, joined([data.items[cell], around]))
        if not cells or data.own.origins():
            self._note(target, subject, "", None, data.own if cells else data)

    def send(self, target: Component | str, name: str, value: Mix, subject: str = "") -> None:
        """Of settings and arguments, only those count that carry data from a source."""
        if any(origin.is_data and role != "condition" for origin, role in value.flat.flows):
            self._note(target, subject, name, None, value)

    def send_settings(self, target: Component, subject: str = "") -> Mix:
        """It gives the data that its placeholders carry."""
        sent = []
        if subject or not isinstance(target, Activity) or target.is_outside:
            subject = subject or (target.subject if isinstance(target, Activity) else "")
            for each in placeholders(target):
                sent.append(self.memory[variable_key(each.name)].flat)
                self.send(target, f"[{each.name}] in the {each.setting}", sent[-1], subject)
        for part in target.parts:
            if isinstance(part, Component) and part.kind == "email":
                self.send_settings(part)
        return Mix({flow: way for flow, way in joined(sent).flows.items() if flow[0].is_data})

    def _note(self, target: Component | str, subject: str, name: str, cell: Cell | None, value: Mix) -> None:
        delivery, delivered = Delivery(self._operation, target, subject, name, cell), self._tracer.delivered
        delivered[delivery] = joined([delivered.get(delivery, NOTHING), value.flat, self.memory.conditions])
