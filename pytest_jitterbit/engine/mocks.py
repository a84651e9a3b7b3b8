"""Stand-ins for components and functions."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..errors import OperationError, UnknownNameError, suggestion
from ..model.activities import Activity
from ..model.components import Component, Operation
from ..model.project import Project
from ..script.registry import FUNCTIONS
from ..services.access import OUTSIDE, Mode
from .mock_targets import all_scripts, calls, holds, looks_misspelt, may_use, resolve
from .results import Status, VariablesView

if TYPE_CHECKING:
    from unittest.mock import Mock

    from .execution import Execution

_FAILURES = (False, Status.ERROR, Status.CANCELED)
_INERT_EFFECTS: tuple[type, ...] = (type(None), type, BaseException, type(iter([])), type(iter(())))


@dataclass(eq=False, repr=False)
class StandIn:
    name: str
    mock: "Mock"
    duration: float
    sets: Mapping[str, object]
    only_in: Operation | None
    # An operation that used the real thing, because the mock is limited to another.
    bypassed_in: Operation | None = None

    def __post_init__(self) -> None:
        value = self.mock.return_value
        if isinstance(value, BaseException) or (isinstance(value, type) and issubclass(value, BaseException)):
            raise ValueError(f"A mock would return {value!r}, not raise it. Pass it as side_effect=.")

    def call(self, execution: "Execution", *arguments: object) -> Any:
        if self.duration:
            execution.sleep(self.duration)
        effect = self.mock.side_effect
        try:
            # Any other iterator, such as a generator, runs the user's code.
            if not isinstance(effect, _INERT_EFFECTS):
                result = execution.org.python.call(f"the mock of {self.name!r}", self.mock, *arguments)
            else:
                execution.gate.access(OUTSIDE, Mode.WRITE, "ran", f"the mock of {self.name!r}")
                result = self.mock(*arguments)
        except OperationError as error:
            # The same error may be raised many times, and each gets the location of its own call.
            raise copy(error) from None
        VariablesView(execution.variables, execution.org).update(self.sets)
        return result

    def check_limit(self, target: Component, projects: Sequence[Project]) -> None:
        """Fail if it is limited to the wrong operation."""
        if self.mock.called or self.only_in is None or self.bypassed_in is None:
            return
        if not may_use(self.only_in, target, projects):
            raise UnknownNameError(
                f"The mock of {self.name!r} is limited to {self.only_in.name!r}, which didn't use it. "
                f"{self.bypassed_in.name!r} did, and got the real one."
            )


class Mocks:
    def __init__(self) -> None:
        self._stand_ins: dict[Component | str, list[StandIn]] = {}
        self._functions: dict[Operation, frozenset[str]] = {}
        # Names taken to be functions that we don't know, until a script is seen to call them.
        self.unconfirmed: dict[str, str] = {}

    def add(self, name: str | Component, stand_in: StandIn, kind: str, projects: Sequence[Project]) -> None:
        target = resolve(name, kind, stand_in.only_in, projects) if isinstance(name, str) else name
        if isinstance(target, Component) and not any(holds(project, target) for project in projects):
            raise UnknownNameError(f"{target!r} isn't part of a deployed project, so its mock can't be used.")
        if isinstance(target, Operation) and stand_in.mock.return_value in _FAILURES:
            raise ValueError('To make a mocked operation fail, give it side_effect=OperationError("...").')
        is_unknown_function = isinstance(target, str) and target not in FUNCTIONS
        if is_unknown_function and (not kind or looks_misspelt(stand_in.name, FUNCTIONS)):
            self.unconfirmed[stand_in.name.lower()] = stand_in.name
        self._stand_ins.setdefault(target, []).insert(0, stand_in)
        self._functions.clear()

    def get(self, target: Component | str, operation: Operation) -> StandIn | None:
        if not self._stand_ins:
            return None
        found = self._stand_ins.get(target, ())
        applying = [each for each in found if each.only_in in (None, operation)]
        if applying:
            # The latest wins, but one limited to this operation comes before any other.
            return min(applying, key=lambda each: each.only_in is None)
        for each in found:
            each.bypassed_in = operation
        return self.get(target.endpoint, operation) if isinstance(target, Activity) else None

    def functions(self, operation: Operation) -> frozenset[str]:
        if not self._stand_ins:
            return frozenset()
        if operation not in self._functions:
            names = (name for name in self._stand_ins if isinstance(name, str) and self.get(name, operation))
            self._functions[operation] = frozenset(names)
        return self._functions[operation]

    def confirm(self, source: str) -> None:
        for name in [name for name in self.unconfirmed if calls(source, name)]:
            del self.unconfirmed[name]

    def check_applied(self, projects: Sequence[Project]) -> None:
        """Fail for a mock that can't have stood in for anything, since `assert_not_called` would pass."""
        for script in all_scripts(projects) if self.unconfirmed else ():
            self.confirm(script.source)
        for name in self.unconfirmed.values():
            hint = suggestion(name, (function.name for function in FUNCTIONS.values()))
            raise UnknownNameError(
                f"mock({name!r}) named no component, and no function that a script calls.{hint}"
            )
        for target, stand_ins in self._stand_ins.items():
            # Functions are looked up for every script, so one that was bypassed may never have been called.
            if isinstance(target, Component):
                for stand_in in stand_ins:
                    stand_in.check_limit(target, projects)
