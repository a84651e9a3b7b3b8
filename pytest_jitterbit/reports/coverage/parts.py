"""What coverage counts: the parts of a project, and the points in each."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

from ...analysis.references import resolve_action, scripts_of
from ...errors import JitterbitError
from ...model.components import Action, Component, Invoke, Operation, PythonScript, Script, Step
from ...model.project import BaseProject
from ...model.transformation import Transformation
from ...script import Probe, compile_script
from ...script.syntax.source import Source
from ...secrets.finding import shape_of
from ...trace.results import step_kind, step_name

_CALLED = re.compile(r"\w+(?=\s*\()")


class Measure(StrEnum):
    OPERATIONS = "operations"
    STEPS = "later steps"
    ACTIONS = "actions"
    LINES = "lines"
    BRANCHES = "branches"
    MAPPINGS = "mappings"


class Point(NamedTuple):
    """One thing that ran or didn't. An operation has a line for each step, and then for each action."""

    line: int
    measure: Measure
    label: str = ""


class PartId(NamedTuple):
    """The same in every test and process, although each may build its own project.

    `mapping` names one script of a transformation.
    """

    project: str
    kind: str
    name: str
    mapping: str
    content: str


@dataclass
class OperationPart:
    """`steps` and `actions` are labels. `started` and `fired` hold their positions, from 0."""

    folder: str
    steps: list[str]
    actions: list[str]
    started: set[int] = field(default_factory=set)
    fired: set[int] = field(default_factory=set)
    mocked: bool = False

    def merge(self, other: "OperationPart") -> None:
        self.started |= other.started
        self.fired |= other.fired
        self.mocked |= other.mocked

    @cached_property
    def points(self) -> dict[Point, bool]:
        """The first step stands for the operation, so that one of a single step doesn't count twice."""
        steps = [
            (Measure.STEPS if at else Measure.OPERATIONS, label, at in self.started)
            for at, label in enumerate(self.steps or ["it has no steps"])
        ]
        actions = [(Measure.ACTIONS, label, at in self.fired) for at, label in enumerate(self.actions)]
        lines = enumerate(steps + actions, 1)
        return {Point(line, measure, label): ran for line, (measure, label, ran) in lines}


@dataclass
class ScriptPart:
    """`probes` come from the first run. A script that never ran is compiled only when its points are read."""

    source: str
    file: str
    is_mapping: bool
    folder: str = ""
    probes: tuple[Probe, ...] | None = None
    # By their numbers, since an invented credential moves the columns of those after it.
    reached: set[int] = field(default_factory=set)
    mocked: bool = False
    is_used: bool = False

    def merge(self, other: "ScriptPart") -> None:
        self.probes = self.probes or other.probes
        self.reached |= other.reached
        self.mocked |= other.mocked
        self.is_used |= other.is_used

    @property
    def problem(self) -> str:
        return "can't be compiled" if self._compiled is None else ""

    @cached_property
    def points(self) -> dict[Point, bool]:
        probes = self._compiled
        if probes is None:
            lines = enumerate(Source(self.source, "").text.split("\n"), 1)
            probes = tuple(Probe(number, "") for number, text in lines if text.strip())
        points: dict[Point, bool] = {}
        for number, probe in sorted(enumerate(probes), key=lambda each: each[1].line):
            if probe.branch:
                point = Point(probe.line, Measure.BRANCHES, probe.branch)
            else:
                # A mapping is its own first line, so that one of a single line doesn't count twice.
                is_first = self.is_mapping and probe.line == probes[0].line
                point = Point(probe.line, Measure.MAPPINGS if is_first else Measure.LINES)
            points[point] = points.get(point, False) or number in self.reached
        return points

    @cached_property
    def _compiled(self) -> tuple[Probe, ...] | None:
        if self.probes is not None:
            return self.probes
        # A test could mock any function, also one that we don't know. Mocks don't move the probes.
        called = frozenset(_CALLED.findall(self.source.lower()))
        try:
            return compile_script(self.source, "script", mocked=called, traced=True).probes
        except JitterbitError:
            return None


Part = OperationPart | ScriptPart


def parts_of(component: Component, project: BaseProject) -> Iterable[tuple[Component, PartId, Part]]:
    """A component's own part, and those of the scripts that it holds."""
    if isinstance(component, Script | Transformation):
        for script in scripts_of(component):
            is_mapping = script is not component
            name = _mapping_name(script, component) if is_mapping else ""
            content = _digest(_code(script, component))
            key = PartId(project.name, component.kind, component.full_name, name, content)
            yield script, key, ScriptPart(script.source, script.file, is_mapping, component.folder)
    elif isinstance(component, Operation):
        actions = [f"{when} -> {action_name(action, project)}" for when, action in component.labelled_actions]
        content = _digest(*actions, *map(_step_content, component.steps))
        key = PartId(project.name, "operation", component.full_name, "", content)
        steps = [_step_label(step, component.number_of(at)) for at, step in enumerate(component.steps)]
        yield component, key, OperationPart(component.folder, steps, actions)
        for step in component.steps:
            if isinstance(step, Script | Transformation):
                yield from parts_of(step, project)


def action_name(action: Action, project: BaseProject) -> str:
    target = resolve_action(project, action)
    return target.full_name if target else str(action)


def _mapping_name(script: Script, owner: Component) -> str:
    return script.name.removeprefix(owner.name).lstrip(":, ").removeprefix("mapping ") or script.name


def _step_label(step: Step, number: int) -> str:
    """A script that is written into its operation is named after its place already."""
    name = "" if step_name(step).endswith(f", step {number}") else f" {step_name(step)}"
    return f"step {number} ({step_kind(step)}{name})"


def _step_content(step: Step) -> object:
    """An activity's settings are left out, because `overrides` change them from test to test."""
    if isinstance(step, Invoke):
        return step
    if isinstance(step, Transformation):
        return step.tag, [_code(script, step) for script in step.scripts]
    if isinstance(step, PythonScript):
        return step.tag, getattr(step.function, "__qualname__", "")
    return step.tag, _code(step, step) if isinstance(step, Script) else ""


def _code(script: Script, owner: Component) -> str:
    """An export's script is the same part whether its credentials are stored or invented."""
    return shape_of(script.source) if owner.id else script.source


def _digest(*content: object) -> str:
    return sha256(ascii(content).encode()).hexdigest()[:16]
