"""A storage as the Management Console defines it: its name, description and custom fields."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, ClassVar

from ...errors import DatastoreError, suggestion
from ..access import Mode
from .fields import Field, FieldSpec, FieldType, plain, to_field
from .schema import Schema
from .table import Table

if TYPE_CHECKING:
    from .environment import Datastore


class StorageDefinition:
    _BUILT_IN: ClassVar[Mapping[str, str]] = {
        "id": FieldType.TEXT,
        "key": FieldType.TEXT,
        "alternative_key": FieldType.TEXT,
        "value": FieldType.TEXT,
        "created_on": FieldType.DATE,
        "updated_on": FieldType.DATE,
    }
    _INDEXED: ClassVar[tuple[str, ...]] = ("key", "alternative_key")

    def __init__(
        self, datastore: "Datastore", id: int, name: str, fields: Mapping[str, FieldSpec], description: str
    ) -> None:
        self._datastore = datastore
        self._clock = datastore.clock
        self._limits = datastore.limits
        self._id = id
        self._name = name
        self._description = description
        self._table = Table(self._INDEXED)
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
        return self._datastore.environment_name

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
        filtered_on = map(self._schema.spelled, self._datastore.referenced(self._name))
        if name in self._exchanged or name in filtered_on:
            raise DatastoreError(f"The field {name!r} can't be deleted, because an operation references it.")
        self._schema = Schema(self._clock, self._BUILT_IN, custom)
        for record in list(self._table.records.values()):
            self._table.replace(record, {field: value for field, value in record.items() if field != name})

    def field_named(self, spelling: str) -> str:
        """The exact name of the field that an activity spells in snake case, camel case or any other."""
        name = self._schema.spelled(spelling)
        if name is None:
            raise DatastoreError(self._schema.no_such_field(spelling))
        return name

    def is_read_only(self, name: str) -> bool:
        """Whether the storage sets this field itself."""
        return name in self._schema.read_only

    def note_exchanged(self, names: Iterable[str]) -> None:
        """An activity has sent or received these fields, so an operation references them."""
        self._exchanged.update(names)

    def _announce(self, mode: Mode, verb: str) -> None:
        self._datastore._announce(self._name, mode, verb)
        # Checked second, because another operation may have deleted it in between.
        if self._datastore._storages.get(self._name) is not self:
            raise DatastoreError(f"The storage {self._name!r} has been deleted.")

    def _edit(self, name: str | None, description: str | None, environment: str | None) -> None:
        if environment not in (None, self.environment):
            raise DatastoreError(
                f"The storage {self._name!r} belongs to the environment {self.environment!r}, "
                "which can't be changed."
            )
        if name is not None and name != self._name:
            self._datastore._rename(self._name, name)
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
