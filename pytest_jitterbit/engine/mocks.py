"""Stand-ins for components and functions."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TYPE_CHECKING, Any, NoReturn

from ..analysis.graph import may_use
from ..errors import OperationError, SimulationError, UnknownNameError, suggestion
from ..model.activities import Activity
from ..model.catalog import Catalog
from ..model.components import Component, Operation
from ..model.project import BaseProject
from ..script import usage_of
from ..script.registry import FUNCTIONS
from ..services.access import OUTSIDE, Mode
from ..trace.events import Called, Status
from ..trace.results import VariablesView
from .mock_targets import at_place, holds, is_called, looks_misspelt, resolve

if TYPE_CHECKING:
    from unittest.mock import Mock

    from .api import Host

_FAILURES = (False, Status.ERROR.value, Status.SOAP_FAULT.value, Status.CANCELED.value)


class Canned:
    """A side effect that only picks among answers, and so needs no frozen clock."""


_INERT_EFFECTS: tuple[type, ...] = (type(None), type, BaseException, Canned, type(iter([])), type(iter(())))


@dataclass(eq=False, repr=False)
class StandIn:
    """One call of `jitterbit.mock`: the `Mock` that the test holds, and where and how it applies."""

    name: str
    mock: "Mock"
    duration: float
    sets: Mapping[str, object]
    only_in: Operation | None
    # The one step of that operation that it stands in for, if it was named by its place.
    position: int | None = None
    # The operations that would have got the real thing, because the mock is limited to another.
    bypassed_in: dict[Operation, None] = field(default_factory=dict)
    # How often the test had let runs go on by the time that it made this.
    made_after: int = 0

    def __post_init__(self) -> None:
        value = self.mock.return_value
        if isinstance(value, BaseException) or (isinstance(value, type) and issubclass(value, BaseException)):
            raise ValueError(f"A mock would return {value!r}, not raise it. Pass it as side_effect=.")

    def call(self, host: "Host", target: Component | str, *arguments: object) -> Any:
        """`target` is what it stands in for this time: a function's name, or a component."""
        name = self.name if isinstance(target, str) else target.name
        replaced = None if isinstance(target, str) else target
        host.record(Called(host.run, name, _envelope(host, target, arguments), replaced))
        if self.duration:
            host.sleep(self.duration)
        effect = self.mock.side_effect
        try:
            # Any other iterator, such as a generator, runs the user's code.
            if not isinstance(effect, _INERT_EFFECTS):
                result = host.user_code.call(f"the mock of {self.name!r}", self.mock, *arguments)
            else:
                host.gate.access(OUTSIDE, Mode.WRITE, "ran", f"the mock of {self.name!r}")
                result = self.mock(*arguments)
        except OperationError as error:
            # The same error may be raised many times, and each gets the location of its own call.
            raise copy(error) from None
        VariablesView(host.variables, host.secrets, host.zone).update(self.sets)
        return result

    def shadow(self, reason: str) -> None:
        """It can never be called. That is how a default is overridden, but asking about calls is a slip."""

        def refuse(mock: object) -> NoReturn:
            raise SimulationError(f"This mock of {self.name!r} could never be called, because {reason}.")

        # Each Mock has a class of its own.
        for name in ("called", "call_count", "call_args", "call_args_list"):
            setattr(type(self.mock), name, property(refuse, lambda mock, value: None))

    def check_limit(self, target: Component | str, projects: Sequence[BaseProject]) -> None:
        """Fail if it is limited to the wrong operation."""
        if self.mock.mock_calls or self.only_in is None or self.position is not None:
            return

        def uses(operation: Operation) -> bool:
            versions = ((each, each.components.current(operation)) for each in projects)
            return any(may_use(project, current, target) for project, current in versions)

        # Functions are looked up for every script, so one that was bypassed may never have been called.
        users = [each for each in self.bypassed_in if isinstance(target, Component) or uses(each)]
        if users and not uses(self.only_in):
            raise UnknownNameError(
                f"The mock of {self.name!r} is limited to {self.only_in.name!r}, which didn't use it. "
                f"{users[0].name!r} did, and got the real one."
            )


class Mocks:
    """An organization's stand-ins, by the component or the function that each replaces."""

    def __init__(self) -> None:
        self._stand_ins: dict[Component | str, list[StandIn]] = {}
        # For each operation, the targets of the mocks that are limited to it.
        self._limited_to: dict[Component | str, dict[Component | str, None]] = {}
        self._function_names: set[str] = set()
        self._functions: dict[Operation, frozenset[str]] = {}
        # Names taken to be functions that we don't know, until a script is seen to call them.
        self.unconfirmed: dict[str, str] = {}
        # The globals in `sets` that no run has checked the spelling of.
        self.unchecked: list[str] = []
        # How often the test has let runs go on.
        self.drives = 0

    def add(
        self, name: str | Component, stand_in: StandIn, kind: str, projects: Sequence[BaseProject]
    ) -> None:
        target = name
        if isinstance(name, str):
            target = _placed(name, stand_in, projects) or resolve(name, kind, stand_in.only_in, projects)
        if isinstance(target, Component) and not any(holds(project, target) for project in projects):
            raise UnknownNameError(f"{target!r} isn't part of a deployed project, so its mock can't be used.")
        if isinstance(target, Operation) and _plain(stand_in.mock.return_value) in _FAILURES:
            raise ValueError('To make a mocked operation fail, give it side_effect=OperationError("...").')
        is_email = isinstance(target, Component) and target.kind == "email"
        if is_email and stand_in.mock.return_value not in (None, True, ""):
            raise ValueError('To make a mocked e-mail fail, give it side_effect=OperationError("...").')
        is_unknown_function = isinstance(target, str) and target not in FUNCTIONS
        if is_unknown_function and (not kind or looks_misspelt(stand_in.name, FUNCTIONS)):
            self.unconfirmed[stand_in.name.lower()] = stand_in.name
        stand_in.made_after = self.drives
        self._stand_ins.setdefault(target, []).insert(0, stand_in)
        if isinstance(target, str):
            self._function_names.add(target)
            self._functions.clear()
        self.unchecked += stand_in.sets
        if stand_in.only_in:
            self._limited_to.setdefault(stand_in.only_in, {})[target] = None
        for affected in (target, *self._limited_to.get(target, ())):
            self._find_shadowed(affected)

    def _find_shadowed(self, target: Component | str) -> None:
        """Only a mock that no run has met yet can be shadowed for the whole of its life."""
        places = set()
        for each in takewhile(lambda each: each.made_after == self.drives, self._stand_ins[target]):
            if (each.only_in, each.position) in places:
                each.shadow("a later one took its place")
            elif each.only_in and self._hides(each.only_in, target):
                each.shadow(f"{each.only_in.name!r} is mocked as a whole")
            places.add((each.only_in, each.position))

    def _hides(self, operation: Operation, target: Component | str) -> bool:
        """A mocked operation runs no steps, but its actions fire."""
        may_be_action = isinstance(target, Component) and (
            target.kind in ("operation", "email") or target in operation.unknown_actions
        )
        return self.covers(operation) and not may_be_action

    def get(
        self, target: Component | str, operation: Operation, position: int | None, catalog: Catalog
    ) -> StandIn | None:
        """The stand-in for something that an operation uses while the step at `position` runs."""
        if not self._stand_ins:
            return None
        found = self._stand_ins.get(target, [])
        if catalog.has_replacements and isinstance(target, Component):
            earlier = (key for key in self._stand_ins if isinstance(key, Component) and key is not target)
            found = found + [
                each for key in earlier if catalog.current(key) is target for each in self._stand_ins[key]
            ]
        applying = [
            each
            for each in found
            if each.only_in is None
            or (catalog.current(each.only_in) is operation and each.position in (None, position))
        ]
        if applying:
            # The latest wins, but one limited to this step or this operation comes before any other.
            return min(applying, key=lambda each: (each.position is None, each.only_in is None))
        for each in found:
            each.bypassed_in[operation] = None
        return (
            self.get(target.endpoint, operation, position, catalog) if isinstance(target, Activity) else None
        )

    def covers(self, target: Component | str) -> bool:
        """Whether a mock stands in for it wherever it is used."""
        is_covered = any(each.only_in is None for each in self._stand_ins.get(target, ()))
        return is_covered or (isinstance(target, Activity) and self.covers(target.endpoint))

    def functions(self, operation: Operation, catalog: Catalog) -> frozenset[str]:
        if not self._function_names:
            return frozenset()
        if operation not in self._functions:
            self._functions[operation] = frozenset(
                name for name in self._function_names if self.get(name, operation, None, catalog)
            )
        return self._functions[operation]

    def confirm(self, source: str) -> None:
        for name in usage_of(source).functions & self.unconfirmed.keys():
            del self.unconfirmed[name]

    def check_applied(self, projects: Sequence[BaseProject]) -> None:
        """Fail for a mock that can't have stood in for anything, since `assert_not_called` would pass."""
        for key, name in self.unconfirmed.items():
            if not is_called(key, projects):
                hint = suggestion(name, (function.name for function in FUNCTIONS.values()))
                raise UnknownNameError(
                    f"mock({name!r}) named no component, and no function that a script calls.{hint}"
                )
        for target, stand_ins in self._stand_ins.items():
            for stand_in in stand_ins:
                stand_in.check_limit(target, projects)
                if 0 < stand_in.made_after == self.drives:
                    raise SimulationError(
                        f"The mock of {stand_in.name!r} was made after the last run. Make it before."
                    )
            if (
                isinstance(target, Component)
                and not stand_ins[0].mock.mock_calls
                and not any(holds(each, target) for each in projects)
            ):
                raise UnknownNameError(f"{target.name!r} was replaced, so its mock can't be used.")


def _envelope(host: "Host", target: Component | str, arguments: Sequence[object]) -> dict[str, object]:
    if isinstance(target, str) or target.kind in ("script", "operation"):
        return {"arguments": list(arguments)} if arguments else {}
    connector = host.connector(target)
    envelope = connector.envelope(host, target)
    for given in arguments:
        asks = target.kind == "endpoint" or connector.is_source(target)
        envelope["records" if isinstance(given, list) else "query" if asks else "body"] = given
    return envelope


def _plain(value: object) -> object:
    return value.value if isinstance(value, Status) else value


def _placed(name: str, stand_in: StandIn, projects: Sequence[BaseProject]) -> Component | None:
    """What stands at a place such as "Load, step 2". The stand-in is limited to that place."""
    for project in projects:
        if place := project.components.place(name):
            if stand_in.only_in not in (None, place.operation):
                raise ValueError(f"{name!r} names its operation, so leave out `operation`.")
            stand_in.only_in, stand_in.position = place
            return at_place(place, project)
    return None
