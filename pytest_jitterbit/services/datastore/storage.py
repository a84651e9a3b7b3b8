"""What both kinds of storage do with their fields and items, and Lookup by Key, which adds little."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import ClassVar, TypeVar

from ...errors import DatastoreError, UnknownNameError, suggestion
from ...safeguards.assertions import Sealed
from ..access import Mode
from .environment import Environment
from .fields import Field, FieldSpec, FieldType, plain, to_field
from .schema import Item, Record, Schema
from .table import Table

_Request = TypeVar("_Request")
# A record before and after.
_Change = tuple[Record | None, Record | None]


class Storage(Sealed, ABC):
    """A named set of items, with the custom fields that they may have.

    An item is found by its key, with `get` or `query`, but is changed and deleted by its `id`. Each change
    returns the item as it then is.
    """

    _BUILT_IN: ClassVar[Mapping[str, str]] = {
        "id": FieldType.TEXT,
        "key": FieldType.TEXT,
        "alternative_key": FieldType.TEXT,
        "value": FieldType.TEXT,
        "created_on": FieldType.DATE,
        "updated_on": FieldType.DATE,
    }

    def __init__(
        self,
        environment: "Environment[Storage]",
        id: int,
        name: str,
        fields: Mapping[str, FieldSpec],
        description: str,
    ) -> None:
        self._environment = environment
        self._clock = environment.clock
        self._limits = environment.limits
        self._id = id
        self._name = name
        self._description = description
        self._table = Table()
        self._inserted = 0
        # The fields that an activity has sent or received.
        self._exchanged: set[str] = set()
        if not isinstance(fields, Mapping):
            raise TypeError('`fields` maps names to types, as in fields={"Amount": "Number"}.')
        self._schema = Schema(self._clock, self._BUILT_IN, {})
        for field_name, spec in fields.items():
            self._add_field(field_name, to_field(spec))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._name!r}, items: {len(self._table.records)}>"

    @property
    def id(self) -> int:
        return self._id

    @property
    def name(self) -> str:
        return self._name

    @property
    def description(self) -> str:
        return self._description

    @property
    def environment(self) -> str:
        return self._environment.name

    @property
    def fields(self) -> Mapping[str, Field]:
        """The custom fields."""
        return MappingProxyType(self._schema.custom)

    def edit(
        self, *, name: str | None = None, description: str | None = None, environment: str | None = None
    ) -> None:
        """Change the settings that are given. Another `environment` is always refused."""
        self._announce(Mode.WRITE, "edited")
        self._edit(name, description, environment)

    def add_field(self, name: str, type: str | type, *, required: bool = False) -> None:
        """Add a custom field. The items that are already there have no value in it."""
        self._announce(Mode.WRITE, "added a field to")
        self._add_field(name, to_field(Field(type, required)))

    def delete_field(self, name: str) -> None:
        """Delete a custom field and its values, unless an operation references it."""
        self._announce(Mode.WRITE, "deleted a field of")
        custom = dict(self._schema.custom)
        if name in self._BUILT_IN:
            raise DatastoreError(f"The field {name!r} is built in, and can't be deleted.")
        if custom.pop(name, None) is None:
            raise DatastoreError(f"There is no custom field named {name!r}.{suggestion(name, custom)}")
        filtered_on = map(self._schema.spelled, self._environment.referenced(self.environment, self._name))
        if name in self._exchanged or name in filtered_on:
            raise DatastoreError(f"The field {name!r} can't be deleted, because an operation references it.")
        self._schema = Schema(self._clock, self._BUILT_IN, custom)
        for record in list(self._table.records.values()):
            self._table.replace(record, {field: value for field, value in record.items() if field != name})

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

    def _announce(self, mode: Mode, verb: str) -> None:
        self._environment.announce(self._name, mode, verb)
        # Checked second, because another operation may have deleted it in between.
        if self._environment.storages.get(self._name) is not self:
            raise DatastoreError(f"The storage {self._name!r} has been deleted.")

    def _edit(self, name: str | None, description: str | None, environment: str | None) -> None:
        if environment not in (None, self.environment):
            raise DatastoreError(
                f"The storage {self._name!r} belongs to the environment {self.environment!r}, "
                "which can't be changed."
            )
        if name is not None and name != self._name:
            self._environment.rename(self._name, name)
            self._name = name
        if description is not None:
            self._description = description

    def _add_field(self, name: str, field: Field) -> None:
        if not isinstance(name, str) or not plain(name) or name != name.strip():
            raise DatastoreError(f"A field needs a name, with no space at either end, not {name!r}.")
        if (taken := self._schema.spelled(name)) is not None:
            raise DatastoreError(f"The field {name!r} can't be added, because there is already {taken!r}.")
        if len(self._schema.custom) >= self._limits.custom_fields:
            raise DatastoreError(f"A storage has at most {self._limits.custom_fields} custom fields.")
        self._schema = Schema(self._clock, self._BUILT_IN, {**self._schema.custom, name: field})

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
                f"The storage {self._name!r} is full: the {self._environment.tier} tier allows "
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


class KeyStorage(Storage):
    """Keeps its items until they are deleted. No two share a key, or an alternative key."""

    def _admit(self, old: Record | None, new: Record) -> None:
        for name in ("key", "alternative_key"):
            holders = self._table.ids(name, new.get(name))
            if holders and new["id"] not in holders:
                raise DatastoreError(
                    f"The storage {self._name!r} already has an item with the "
                    f"{name.replace('_', ' ')} {new[name]!r}."
                )


# An activity needs to know more of a storage than a test is shown.


def schema_of(storage: Storage) -> Schema:
    return storage._schema


def note_exchanged(storage: Storage, fields: Iterable[str]) -> None:
    """An activity has sent or received these fields, so an operation references them."""
    storage._exchanged.update(fields)
