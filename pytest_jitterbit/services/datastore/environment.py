"""The storages of one environment, within the limits of its organization."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import partial
from typing import TypeVar

from ...errors import DatastoreError, suggestion, unknown
from ..access import Gate, Mode
from ..clock import SimulatedClock
from .fields import FieldSpec
from .key_storage import KeyStorage
from .limits import TIERS
from .status_storage import StatusStorage
from .storage import Storage

_Kind = TypeVar("_Kind", bound=Storage)

# Which storages the organization has: that decides the next id, and whether there is room for another.
_ALL_STORAGES = ("datastore",)


class Datastore:
    """One environment's Cloud Datastore. `organization` is the list of them all, which this one joins.

    A datastore and its storages use each other's private names, so that users see only checked operations.
    """

    def __init__(
        self,
        clock: SimulatedClock,
        gate: Gate,
        environment: str,
        tier: str = "beta",
        organization: "list[Datastore] | None" = None,
    ) -> None:
        if tier not in TIERS:
            raise unknown("datastore tier", tier, TIERS)
        self.clock = clock
        self.tier = tier
        self.limits = TIERS[tier]
        self.environment_name = environment
        # From a storage's name to the fields that deployed activities name.
        self.referenced: Callable[[str], set[str]] = lambda storage: set()
        self._storages: dict[str, Storage] = {}
        self._gate = gate
        self._created = 0
        self._organization = [] if organization is None else organization
        self._organization.append(self)

    def __repr__(self) -> str:
        return f"<Datastore of {self.environment_name!r}: {list(self._storages)}>"

    def __getitem__(self, name: str) -> Storage:
        if name not in self:
            raise DatastoreError(
                f"The environment {self.environment_name!r} has no storage named {name!r}.{self._hint(name)}"
            )
        return self._storages[name]

    def __contains__(self, name: str) -> bool:
        if not isinstance(name, str):
            raise TypeError(f"A storage is found by its name, not by {name!r}.")
        self._gate.touch(self._resource(name), Mode.READ)
        return name in self._storages

    def __iter__(self) -> Iterator[str]:
        """The storages' names."""
        self._gate.access(_ALL_STORAGES, Mode.READ, "listed", "the storages")
        return iter(list(self._storages))

    def environment(self, name: str) -> "Datastore":
        """The datastore of another environment of the same organization."""
        for datastore in self._organization:
            if datastore.environment_name == name:
                return datastore
        return Datastore(self.clock, self._gate, name, self.tier, self._organization)

    def create_key_storage(
        self, name: str, fields: Mapping[str, FieldSpec] | None = None, description: str = ""
    ) -> KeyStorage:
        """`fields` gives the type of each custom field, as in `{"Amount": "Number"}`."""
        return self._create(name, partial(KeyStorage, fields=fields or {}, description=description))

    def create_status_storage(
        self,
        name: str,
        retries: int = 0,
        retry_minutes: int = 5,
        fields: Mapping[str, FieldSpec] | None = None,
        description: str = "",
    ) -> StatusStorage:
        """A failed item is retried up to `retries` times (0 to 5), after `retry_minutes` (5 to 180)."""
        return self._create(
            name,
            partial(
                StatusStorage,
                fields=fields or {},
                description=description,
                retries=retries,
                retry_minutes=retry_minutes,
            ),
        )

    def delete_storage(self, name: str) -> None:
        """Delete a storage, which must be empty."""
        self._announce(name, Mode.WRITE, "deleted")
        self._gate.touch(_ALL_STORAGES, Mode.WRITE)
        storage = self[name]
        if storage._table.records:
            raise DatastoreError(
                f"Failed to delete storage: {name} - Storage with ID {storage.id} cannot be excluded "
                "because it contains items."
            )
        del self._storages[name]

    def _announce(self, name: str, mode: Mode, verb: str) -> None:
        self._gate.access(self._resource(name), mode, verb, f"the storage {name!r}")

    def _rename(self, old: str, new: str) -> None:
        self._claim(new)
        self._storages[new] = self._storages.pop(old)

    def _resource(self, name: str) -> Hashable:
        return ("datastore", self.environment_name, name)

    def _create(self, name: str, build: Callable[["Datastore", int, str], _Kind]) -> _Kind:
        self._announce(name, Mode.WRITE, "created")
        self._claim(name)
        if sum(len(datastore._storages) for datastore in self._organization) >= self.limits.storages:
            raise DatastoreError(
                f"There is no room for the storage {name!r}: the {self.tier} tier allows an organization "
                f"{self.limits.storages}, in all its environments together."
            )
        storage = build(self, 1 + sum(datastore._created for datastore in self._organization), name)
        self._created += 1
        self._storages[name] = storage
        return storage

    def _claim(self, name: str) -> None:
        if not isinstance(name, str) or not name.strip():
            raise DatastoreError(f"A storage needs a name, not {name!r}.")
        self._gate.touch(_ALL_STORAGES, Mode.WRITE)
        self._gate.touch(self._resource(name), Mode.WRITE)
        if name in self._storages:
            raise DatastoreError(
                f"The environment {self.environment_name!r} already has a storage named {name!r}."
            )

    def _hint(self, name: str) -> str:
        for datastore in self._organization:
            if name in datastore._storages:
                return f" The one in {datastore.environment_name!r} can't be reached from here."
        others = suggestion(name, self._storages)
        return others or " Create it with create_key_storage or create_status_storage."
