"""Makes one edit in every organization that a test uses, and takes it out again."""

from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple

from ..engine.runner import driver_of
from ..errors import SimulationError
from ..harmony import Harmony
from ..model.catalog import Catalog
from ..model.components import Component, Operation, Script
from ..model.deployment import Deployment
from ..reports.coverage.parts import ScriptPart
from .edits import Edit
from .inventory import Inventories

# An edit may rightly make more work: a smaller chunk, say, or a branch that the plain run passed by.
_TIMES_THE_WORK = 10


class Work(NamedTuple):
    """The most that a test does: script steps in a run, and events and driving calls in an organization."""

    steps: int
    events: int
    uses: int

    @classmethod
    def of(cls, uses: Mapping[Harmony, int]) -> "Work":
        steps = max((budget.spent for harmony in uses for budget in driver_of(harmony).budgets), default=0)
        return cls(steps, max(len(harmony.trace.events) for harmony in uses), max(uses.values()))

    @property
    def allowance(self) -> "Work":
        floors = (20_000, 50, 100)
        return Work(*(done * _TIMES_THE_WORK + floor for done, floor in zip(self, floors, strict=True)))


class Trial(ExitStack):
    """One rerun of a test, in a `with` block. With no `edit`, only the limits on its work apply.

    A test may build its project at any time, so the edit is looked for as each run starts.
    """

    def __init__(self, inventories: Inventories, edit: Edit | None, plain: Work) -> None:
        super().__init__()
        self._inventories = inventories
        self._edit = edit
        self._allowed = plain.allowance
        self._uses = Counter[Harmony]()
        self._made: dict[Component, Component] = {}

    @property
    def was_made(self) -> bool:
        """It isn't if the test has a version of its own, or never got as far as a run."""
        return bool(self._made)

    @property
    def broke_a_script(self) -> bool:
        versions = ((_sources(old), _sources(new)) for old, new in self._made.items())
        return any(ScriptPart(each, "", False).problem for old, new in versions for each in new - old)

    def notice(self, harmony: Harmony) -> None:
        """An organization was made, or is about to be driven."""
        self._uses[harmony] += 1
        if self._uses[harmony] > self._allowed.uses:
            raise SimulationError("With this edit, the test seems never to stop driving its runs.")
        if self._uses[harmony] == 1:
            driver, settings = driver_of(harmony), harmony.settings
            limited = replace(
                settings,
                max_script_steps=min(settings.max_script_steps, self._allowed.steps),
                max_repeats=min(settings.max_repeats, self._allowed.events),
            )
            self._set(driver.org, "settings", limited)
            self._set(driver, "revise", self._revise)

    def _set(self, owner: object, name: str, value: object) -> None:
        self.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)

    def _revise(self, deployment: Deployment, named: str | Operation) -> Operation:
        operation = deployment.operation(named)
        if (edit := self._edit) is None:
            return operation
        project, inventories = deployment.project, self._inventories
        if edit.is_of_file:
            inventory = inventories.of_files(project, [operation, *project.components])
        else:
            inventory = inventories.of_project(project)
        for draft in inventory.drafts_of(edit):
            current = project.components.current(draft.target)
            if fields := draft.change(current):
                edited = self._made[current] = replace(current, **fields)
                self._set(project, "components", Catalog(project.components))
                project.components.substitute(current, edited)
        operation = deployment.operation(operation)
        # The operation of `evaluate` or `transform` is in no project, so it isn't renewed with its step.
        for step in operation.steps[:1]:
            if isinstance(step, Component) and (now := project.components.current(step)) is not step:
                return replace(operation, steps=(now, *operation.steps[1:]))
        return operation


def _sources(component: Component) -> set[str]:
    return {each.source for each in (component, *component.parts) if isinstance(each, Script)}
