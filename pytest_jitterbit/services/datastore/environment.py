"""What the storages of one environment share, and what each subscription tier allows."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from ...errors import DatastoreError
from ..access import Gate, Mode
from ..clock import SimulatedClock

_Storage = TypeVar("_Storage")

# Which storages the organization has: that decides the next id, and whether there is room for another.
ALL_STORAGES = ("datastore",)


class Limits(NamedTuple):
    """`storages` is for the whole organization; `items` and `custom_fields` are for each storage."""

    storages: int
    items: int
    custom_fields: int = 20
    item_bytes: int = 25_000


TIERS = {
    "beta": Limits(storages=15, items=100_000),
    "basic": Limits(storages=1, items=1_000),
    "premium": Limits(storages=10, items=100_000),
}


@dataclass(eq=False)
class Environment(Generic[_Storage]):
    """Keeps storages under their names, and announces each use of one."""

    clock: SimulatedClock
    gate: Gate
    name: str
    tier: str = "beta"
    # Given an environment's name and a storage's, the fields that deployed activities name.
    referenced: Callable[[str, str], set[str]] = lambda environment, storage: set()
    storages: dict[str, _Storage] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.limits = TIERS[self.tier]

    def announce(self, name: str, mode: Mode, verb: str) -> None:
        self.gate.access(self.resource(name), mode, verb, f"the storage {name!r}")

    def rename(self, old: str, new: str) -> None:
        self.claim(new)
        self.storages[new] = self.storages.pop(old)

    def resource(self, name: str) -> Hashable:
        return ("datastore", self.name, name)

    def claim(self, name: str) -> None:
        if not isinstance(name, str) or not name.strip():
            raise DatastoreError(f"A storage needs a name, not {name!r}.")
        self.gate.touch(ALL_STORAGES, Mode.WRITE)
        self.gate.touch(self.resource(name), Mode.WRITE)
        if name in self.storages:
            raise DatastoreError(f"The environment {self.name!r} already has a storage named {name!r}.")
