"""The storages of one environment, as a test creates and finds them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from ...errors import DatastoreError, suggestion, unknown
from ...safeguards.assertions import Sealed
from ...safeguards.slips import slip_of
from ..access import Mode
from .environment import ALL_STORAGES, Environment
from .fields import FieldSpec
from .status_storage import StatusStorage
from .storage import KeyStorage, Storage

_Kind = TypeVar("_Kind", bound=Storage)


class Datastore(Sealed):
    """One environment's Cloud Datastore: the `cloud_datastore` fixture, and `jitterbit.datastore`.

    It starts empty, so create storages as you would in the Management Console, and find them again by name.
    Use a key storage for look-ups that must last, and a status storage for work that is retried. Whatever the
    platform would refuse raises `DatastoreError` and changes nothing.
    """

    def __init__(self, environment: Environment[Storage], others: "list[Datastore] | None" = None) -> None:
        self._environment = environment
        self._created = 0
        # The datastores of all the organization's environments share this list.
        self._organization = [] if others is None else others
        self._organization.append(self)

    def __repr__(self) -> str:
        return f"<Datastore of {self._environment.name!r}: {list(self._environment.storages)}>"

    def __getitem__(self, name: str) -> Storage:
        if name not in self:
            raise DatastoreError(
                f"The environment {self._environment.name!r} has no storage named {name!r}.{self._hint(name)}"
            )
        return self._environment.storages[name]

    def __contains__(self, name: str) -> bool:
        if not isinstance(name, str):
            raise TypeError(f"A storage is found by its name, not by {name!r}.")
        self._environment.gate.touch(self._environment.resource(name), Mode.READ)
        return name in self._environment.storages

    def __iter__(self) -> Iterator[str]:
        """The storages' names."""
        self._environment.gate.access(ALL_STORAGES, Mode.READ, "listed", "the storages")
        return iter(list(self._environment.storages))

    def environment(self, name: str) -> "Datastore":
        """The datastore of another environment of the same organization."""
        for datastore in self._organization:
            if datastore._environment.name == name:
                return datastore
        if meant := slip_of(name, (each._environment.name for each in self._organization)):
            raise unknown("environment", name, [meant])
        return Datastore(replace(self._environment, name=name, storages={}), self._organization)

    def create_key_storage(
        self, name: str, fields: Mapping[str, FieldSpec] | None = None, description: str = ""
    ) -> KeyStorage:
        """`fields` gives the type of each custom field, as in `{"Amount": "Number"}`."""
        id = self._make_room(name)
        return self._add(KeyStorage(self._environment, id, name, fields or {}, description))

    def create_status_storage(
        self,
        name: str,
        retries: int = 0,
        retry_minutes: int = 5,
        fields: Mapping[str, FieldSpec] | None = None,
        description: str = "",
    ) -> StatusStorage:
        """A failed item is retried up to `retries` times (0 to 5), after `retry_minutes` (5 to 180)."""
        id = self._make_room(name)
        return self._add(
            StatusStorage(self._environment, id, name, fields or {}, description, retries, retry_minutes)
        )

    def delete_storage(self, name: str) -> None:
        """Delete a storage, which must be empty."""
        self._environment.announce(name, Mode.WRITE, "deleted")
        self._environment.gate.touch(ALL_STORAGES, Mode.WRITE)
        storage = self[name]
        if storage._table.records:
            raise DatastoreError(
                f"Failed to delete storage: {name} - Storage with ID {storage.id} cannot be excluded "
                "because it contains items."
            )
        del self._environment.storages[name]

    def _make_room(self, name: str) -> int:
        """Check that a storage of this name can be created, and give the id that it will have."""
        self._environment.announce(name, Mode.WRITE, "created")
        self._environment.claim(name)
        tier, most = self._environment.tier, self._environment.limits.storages
        if sum(len(each._environment.storages) for each in self._organization) >= most:
            raise DatastoreError(
                f"There is no room for the storage {name!r}: the {tier} tier allows an organization "
                f"{most}, in all its environments together."
            )
        return 1 + sum(each._created for each in self._organization)

    def _add(self, storage: _Kind) -> _Kind:
        self._created += 1
        self._environment.storages[storage.name] = storage
        return storage

    def _hint(self, name: str) -> str:
        for datastore in self._organization:
            if name in datastore._environment.storages:
                return f" The one in {datastore._environment.name!r} can't be reached from here."
        others = suggestion(name, self._environment.storages)
        return others or " Create it with create_key_storage or create_status_storage."
