"""Ties a difference to the step and the mapping that made the value."""

from functools import cached_property
from typing import NamedTuple

from ..analysis.flow import giver
from ..effects import moments_of
from ..formats.brief import shared_start
from ..formats.paths import parse_path, path_name
from ..harmony import Harmony, organization_of
from ..model.components import Component
from ..model.transformation import Delimited, Transformation
from ..script import usage_of
from ..script.variables import variable_key
from ..trace.events import Acted, OperationStarted, StepFinished
from .differences import Difference


class Maker(NamedTuple):
    """`step` made the value, by its `mapping` if it is a transformation. `moment` orders what happened.

    An action has no step, and what never happened has no run either.
    """

    moment: int
    run: OperationStarted | None = None
    step: StepFinished | None = None
    mapping: str = ""

    @property
    def component(self) -> Component | None:
        if self.step and isinstance(self.step.step, Component):
            return self.step.step
        return self.run.operation if self.run else None

    @property
    def place(self) -> str:
        if not self.run:
            return ""
        return f"{self.run.name}, step {self.step.number}" if self.step else self.run.name


class Makers:
    """For the differences in what one organization did."""

    def __init__(self, jitterbit: Harmony) -> None:
        self._org, self._trace = organization_of(jitterbit), jitterbit.trace
        self.catalog = jitterbit.project.components
        self.steps = self._trace.of(StepFinished)
        self._moment = self._trace.moment_of

    @cached_property
    def _acts(self) -> dict[tuple[str | int, ...], Acted]:
        return moments_of(self._org)

    def of(self, difference: Difference) -> Maker:
        kind, *rest = way = difference.where.way
        for length in (2, 3):
            if acted := self._acts.get(way[:length]):  # type: ignore[arg-type]
                return self._of_data(acted, self._trace.step_around(acted, acted.run), way[length:])
        match kind, rest:
            case "operations", [int(index), *fields]:
                run = self._trace.runs[index]
                if fields and fields != ["name"]:
                    failed = next((each for each in self._trace.steps[run] if not each.completed), None)
                    return Maker(self._moment(failed or self._trace.endings.get(run) or run), run, failed)
                return Maker(self._moment(run), run.parent or run)
            case "variables", [str(name), *_]:
                return self._of_variable(variable_key(name))
            case "steps", [str(name), _, *fields]:
                place, named = self.catalog.place(name), self.catalog.matches(name, "transformation")
                for each in self.steps:
                    if each.step in named or (each.run.operation, each.position) == place:
                        return Maker(self._moment(each), each.run, each, _mapping(each, tuple(fields)))
        return Maker(len(self._trace.events))

    def _of_data(self, acted: Acted, step: StepFinished | None, fields: tuple[object, ...]) -> Maker:
        """What a target sends was made by the step before it."""
        steps = self._trace.steps[acted.run]
        if step and (at := giver(acted.run.operation, step.position)) is not None and step.input is not None:
            is_data = (
                not fields
                or fields[0] in ("body", "records", "attachments")
                or not isinstance(fields[0], str)
            )
            if (mapping := _mapping(steps[at], fields)) or (is_data and fields):
                return Maker(self._moment(steps[at]), acted.run, steps[at], mapping)
        return Maker(self._moment(acted), acted.run, step)

    def _of_variable(self, key: str) -> Maker:
        """The first step after which it had its last value."""
        final = self.steps[-1].variables.get(key) if self.steps else None
        step = next(
            (each for each in self.steps if key in each.variables and each.variables[key] == final), None
        )
        if step is None:
            return Maker(len(self._trace.events))
        scripts = step.step.mappings.items() if isinstance(step.step, Transformation) else ()
        setters = (path for path, script in scripts if key in usage_of(script.source).written_globals)
        return Maker(self._moment(step), step.run, step, next(setters, ""))


def _mapping(finished: StepFinished, fields: tuple[object, ...]) -> str:
    """The one whose path ends most like the way to the value. Delimited text has a line and a column."""
    step = finished.step
    if not isinstance(step, Transformation):
        return ""
    if isinstance(step.target, Delimited) and [type(each) for each in fields[-2:]] == [int, int]:
        column = fields[-1]
        names = [field.name for at, field in enumerate(step.target.fields) if at == column]
    else:
        names = [each.lstrip("@").partition(" #")[0] for each in fields if isinstance(each, str)]
    wanted = [path_name(name) for name in reversed(names) if name != "text()"]

    def likeness(path: str) -> int:
        own = [path_name(part.name) for part in reversed(parse_path(path)) if part.name != "item"]
        return shared_start(own, wanted)

    best = max(step.mappings, key=likeness, default="")
    return best if best and likeness(best) else ""
