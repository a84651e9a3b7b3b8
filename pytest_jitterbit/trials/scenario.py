"""What a generated case sets up, before it is written out as data."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from ..engine.api import Feed
from ..formats.grouping import by_key
from ..model.catalog import Catalog
from ..model.components import Component, Operation
from ..script.variables import variable_key
from .naming import identity, name_of
from .real.data import Outlet, Pair, RealData
from .samples.inventing import Kind
from .samples.queries import row_shape
from .samples.shapes import Reader, Shape, record_shape, shape_of

# The subject of the try that is to start at an operation other than the root.
ALONE = "alone"


class Door(NamedTuple):
    """A way in for data, in the terms of a case file.

    `detail` is a file's name, the opening of a query, or a cache entry's scope. A mock with an `operation`
    answers only there.
    """

    by: Literal["mock", "function", "query", "route", "file", "variable", "cache"]
    name: str
    detail: str = ""
    operation: str = ""


def door_at(operation: Operation, position: int, catalog: Catalog) -> Door:
    """The mock of one step. Where it has a name of its own, that outlasts a change in the steps' numbers."""
    step, name = operation.steps[position], name_of(operation, catalog)
    if isinstance(step, Component) and step.id and operation.steps.count(step) == 1:
        return Door("mock", name_of(step, catalog), step.kind, name)
    return Door("mock", f"{name}, step {operation.number_of(position)}")


class Slot(NamedTuple):
    """One value of the sample data. `instance` has an index for each repeating node above it."""

    door: Door
    field: tuple[str, ...] = ()
    instance: tuple[int, ...] = ()

    @property
    def name(self) -> str:
        return self.field[-1] if self.field else self.door.name

    @property
    def column(self) -> "Slot":
        """It stands for the same field in every instance."""
        return Slot(self.door, self.field)


@dataclass(frozen=True)
class Input:
    """The data at one door. With no `readers` and no fields of its own, it is a single value.

    `counts` are the numbers of records that its calls send, and so get back. A stand-in has a `reason`.
    A global that `is_unset` is neither a project variable nor set by any script of the scenario.
    Its values follow from the names of their fields and from its `seed`, or else from its door's name.
    """

    door: Door
    component: Component | None = None
    feed: Feed = field(default_factory=Feed)
    readers: tuple[Reader, ...] = ()
    counts: tuple[int, ...] = ()
    state: Literal["", "empty", "refused", "failing", "once"] = ""
    reason: str = ""
    is_unset: bool = False
    seed: str = ""
    # Its number of records, if that isn't the usual one.
    size: int = 0
    # The step that it mocks, if it is only there to give one of the user's files.
    stands_for: Outlet | None = None

    @cached_property
    def shape(self) -> Shape | None:
        if self.door.by == "query":
            return row_shape(self.door.detail, self.readers)
        if self.readers and ((shape := shape_of(self.readers)).children or not self.feed.fields):
            return shape
        return record_shape(self.feed.fields) if self.feed.fields else None

    def is_for(self, component: Component | None) -> bool:
        return bool(self.component and component and identity(self.component) == identity(component))

    def read_by(self, reader: Reader) -> "Input":
        """Data has one format, so a reader of another is left to fail."""
        fits = not self.readers or type(self.readers[0].structure) is type(reader.structure)
        return replace(self, readers=(*self.readers, reader)) if fits and reader not in self.readers else self


class Fault(NamedTuple):
    """Those of a door's calls fail that hold the text `when`. If it `is_midway`, only the second does."""

    door: Door
    when: str = ""
    is_midway: bool = False


@dataclass(frozen=True)
class Scenario:
    """An operation to run, and all that it is given.

    `kinds` are what runs have shown that fields must hold, and `edits` the values chosen to reach a branch.
    `failing` are mocks that raise, and `combination` picks the booleans. `tries` says what it is for.
    """

    entry: Operation
    is_api: bool = False
    inputs: Mapping[Door, Input] = field(default_factory=dict)
    overrides: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    kinds: Mapping[Slot, Kind] = field(default_factory=dict)
    edits: Mapping[Slot, object] = field(default_factory=dict)
    failing: tuple[Door, ...] = ()
    combination: int = 0
    runs_twice: bool = False
    faults: tuple[Fault, ...] = ()
    # A case's `run`, for more than one run of the entry.
    actions: tuple[object, ...] = ()
    # The user's files, which take the place of invented data, and the pair of a debug log that it is for.
    real: tuple[RealData, ...] = ()
    logged: Pair | None = None
    tries: Mapping[Hashable, str] = field(default_factory=dict)

    @cached_property
    def choices(self) -> dict[str, list[tuple[Slot, str]]]:
        """Its kinds and edits, by the name of their door."""
        chosen = (*self.kinds.items(), *self.edits.items())
        return by_key((slot.door.name, (slot, repr(choice))) for slot, choice in chosen)

    def variable(self, name: str) -> Door | None:
        """The door of a variable that it is given, however that is spelt."""
        doors = (door for door in self.inputs if door.by == "variable")
        return next((door for door in doors if variable_key(door.name) == variable_key(name)), None)

    def queries(self, door: Door) -> list[Input]:
        """The statements that one operation sends to the database at this door."""
        database = door._replace(detail="")
        return [each for at, each in self.inputs.items() if at.detail and at._replace(detail="") == database]

    def with_inputs(self, *inputs: Input) -> "Scenario":
        return replace(self, inputs={**self.inputs, **{each.door: each for each in inputs}})

    def with_settings(self, name: str, settings: Mapping[str, object]) -> "Scenario":
        merged = {**self.overrides.get(name, {}), **settings}
        return replace(self, overrides={**self.overrides, name: merged}) if settings else self

    def with_edits(self, edits: Mapping[Slot, object]) -> "Scenario":
        """A variable that is edited becomes an input."""
        new = [slot.door for slot in edits if slot.door.by == "variable" and slot.door not in self.inputs]
        return replace(self.with_inputs(*map(Input, new)), edits={**self.edits, **edits})

    def trying(self, what: str, subject: Hashable = None) -> "Scenario":
        """A later try with the same subject takes the place of an earlier one."""
        return replace(self, tries={**self.tries, subject or what: what})
