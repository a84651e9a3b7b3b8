"""Inserting, finding, updating and deleting items, as both kinds of storage do it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from ...errors import DatastoreError, UnknownNameError
from ..access import Mode
from .definition import StorageDefinition
from .item import Item
from .schema import Record

_Request = TypeVar("_Request")
# A record before and after.
_Change = tuple[Record | None, Record | None]


class Storage(StorageDefinition, ABC):
    _inserted = 0

    def __len__(self) -> int:
        self._announce(Mode.READ, "counted")
        return len(self._table.records)

    def __iter__(self) -> Iterator[Item]:
        return iter(self.query())

    def __contains__(self, key: str | int) -> bool:
        return bool(self._ids_with_key(key))

    def get(self, key: str | int) -> Item | None:
        """The item with this key, or else with this alternative key, or else `None`."""
        ids = self._ids_with_key(key)
        if len(ids) > 1:
            raise UnknownNameError(
                f"{len(ids)} items of the storage {self._name!r} answer to {key!r}. query() gives them all."
            )
        return Item(self._table.records[ids[0]], self._schema) if ids else None

    def query(self, /, **filters: object) -> list[Item]:
        """The items whose fields equal all the filters, oldest first. `None` matches an unset field."""
        self._announce(Mode.READ, "queried")
        return [Item(record, self._schema) for record in self._table.select(self._schema.stored(filters))]

    def insert(
        self, /, key: str | int, value: object = None, alternative_key: object = None, **fields: object
    ) -> Item:
        self._announce(Mode.WRITE, "inserted into")
        values = {"key": key, "value": value, "alternative_key": alternative_key, **fields}
        return Item(self._insert(values)[1], self._schema)

    def update(self, /, id: str, **changes: object) -> Item:
        """Change the fields that are given. `None` clears one."""
        return self.update_many([(id, changes)])[0]

    def delete(self, id: str) -> Item:
        """Delete an item, and return it as it last was."""
        return self.delete_many([id])[0]

    def insert_many(self, items: Iterable[Mapping[str, object]]) -> list[Item]:
        """Insert all the items or none."""
        return self._all_or_nothing("inserted into", self._insert, items)

    def update_many(self, updates: Iterable[tuple[object, Mapping[str, object]]]) -> list[Item]:
        """Make all the updates or none. Each is an id and its changes."""
        return self._all_or_nothing("updated", lambda update: self._update(*update), updates)

    def delete_many(self, ids: Iterable[object]) -> list[Item]:
        """Delete all the items or none."""
        return self._all_or_nothing("deleted from", self._delete, ids)

    @abstractmethod
    def _admit(self, old: Record | None, new: Record) -> None:
        """Apply the rules of this kind of storage to a record that is about to be stored."""

    def _all_or_nothing(
        self, verb: str, apply: Callable[[_Request], _Change], requests: Iterable[_Request]
    ) -> list[Item]:
        # A generator may use the storage itself, which must not happen in mid-batch.
        requests = list(requests)
        self._announce(Mode.WRITE, verb)
        inserted = self._inserted
        changes: list[_Change] = []
        try:
            for request in requests:
                changes.append(apply(request))
        except BaseException as error:
            self._inserted = inserted
            for old, new in reversed(changes):
                self._table.replace(new, old)
            if isinstance(error, DatastoreError) and len(requests) > 1:
                place = f"item {len(changes) + 1} of {len(requests)}"
                raise DatastoreError(f"Nothing was changed, because of {place}: {error.message}") from None
            raise
        return [Item(new or old or {}, self._schema) for old, new in changes]

    def _insert(self, values: Mapping[str, object]) -> tuple[None, Record]:
        if len(self._table.records) >= self._limits.items:
            raise DatastoreError(
                f"The storage {self._name!r} is full: the {self._datastore.tier} tier allows "
                f"{self._limits.items:,} items."
            )
        record = self._schema.changes(values)
        record["id"] = f"{self._id}-{self._inserted + 1}"
        record["created_on"] = record["updated_on"] = self._clock.micros
        self._store(None, record)
        self._inserted += 1
        return None, record

    def _update(self, id: object, values: Mapping[str, object]) -> _Change:
        old = self._record(id)
        new = {**old, **self._schema.changes(values), "updated_on": self._clock.micros}
        self._store(old, new)
        return old, new

    def _delete(self, id: object) -> _Change:
        old = self._record(id)
        self._table.replace(old, None)
        return old, None

    def _store(self, old: Record | None, new: Record) -> None:
        if not new.get("key"):
            raise DatastoreError("An item needs a key.")
        if (size := self._schema.size(new)) > self._limits.item_bytes:
            raise DatastoreError(
                f"The item {new['key'][:60]!r} takes {size:,} bytes, "
                f"and the limit is {self._limits.item_bytes:,}."
            )
        self._admit(old, new)
        self._table.replace(old, new)

    def _record(self, id: object) -> Record:
        if isinstance(id, str) and id in self._table.records:
            return self._table.records[id]
        raise DatastoreError(
            f"The storage {self._name!r} has no item with the id {id!r}. An id is not a key: "
            "it comes from an insert or a query."
        )

    def _ids_with_key(self, key: object) -> list[str]:
        self._announce(Mode.READ, "read")
        if not isinstance(key, str):
            key = self._schema.stored({"key": key})["key"]
            if key is None:
                raise DatastoreError("A look-up needs a key, not None.")
        return list(self._table.ids("key", key) or self._table.ids("alternative_key", key))
