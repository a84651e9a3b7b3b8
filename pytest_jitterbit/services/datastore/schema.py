"""A storage's fields, how their values are stored and shown, and the items that show them."""

import reprlib
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import partial
from typing import Any, Self

from ...errors import DatastoreError, UnknownNameError, suggestion
from ..clock import SimulatedClock
from .fields import Field, FieldType, ItemStatus, plain, to_instant, to_number, to_status, to_text

# An item as it is stored, with dates in microseconds. It never changes, so snapshots can share it.
Record = dict[str, Any]

# The type of the built-in `status` field, which no custom field can have.
STATUS_TYPE = "Status"

# The storage sets these itself.
_READ_ONLY = frozenset({"id", "created_on", "updated_on", "trying_amount"})


class Schema:
    """The fields of one storage. It never changes: editing them gives the storage a new schema."""

    def __init__(
        self, clock: SimulatedClock, built_in: Mapping[str, str], custom: Mapping[str, Field]
    ) -> None:
        self._clock = clock
        self.custom = custom
        self.types = {**built_in, **{name: str(field.type) for name, field in custom.items()}}
        converters: dict[str, Callable[[object], object]] = {
            FieldType.TEXT: to_text,
            FieldType.BIG_TEXT: to_text,
            FieldType.NUMBER: to_number,
            FieldType.DATE: partial(to_instant, clock),
            STATUS_TYPE: to_status,
        }
        self._converters = {name: converters[kind] for name, kind in self.types.items()}
        self._by_plain_name = {plain(name): name for name in self.types}
        self.read_only = _READ_ONLY & built_in.keys()
        self._sized = {name for name, kind in self.types.items() if kind != STATUS_TYPE} - self.read_only

    def spelled(self, spelling: str) -> str | None:
        """The field that has this name, give or take case, spaces and underscores."""
        return self._by_plain_name.get(plain(spelling))

    def no_such_field(self, name: str) -> str:
        return f"There is no field named {name!r}.{suggestion(name, self.types)}"

    def stored(self, values: Mapping[str, object]) -> Record:
        """The values as they are stored and compared."""
        record = {}
        for name, value in values.items():
            convert = self._converters.get(name)
            if convert is None:
                raise DatastoreError(self.no_such_field(name))
            try:
                record[name] = None if value is None else convert(value)
            except ValueError as wanted:
                raise DatastoreError(
                    f"The field {name!r} takes {wanted}, not {reprlib.repr(value)}."
                ) from None
        return record

    def changes(self, values: Mapping[str, object]) -> Record:
        """Like `stored`, for values that are about to be written."""
        if not self.read_only.isdisjoint(values):
            raise DatastoreError(
                f"The storage itself sets the field {min(self.read_only & values.keys())!r}."
            )
        record = self.stored(values)
        if record.get("alternative_key") == "":
            record["alternative_key"] = None
        return record

    def shown(self, record: Record, name: str) -> Any:
        value = record.get(name)
        if value is not None and self.types[name] == FieldType.DATE:
            return self._clock.to_datetime(value)
        return value

    def size(self, record: Record) -> int:
        """The bytes that count towards the limit: text in UTF-8, and 8 for a number or a date."""
        size = 0
        for name, value in record.items():
            if value is not None and name in self._sized:
                size += len(value.encode(errors="surrogatepass")) if isinstance(value, str) else 8
        return size


class Item:
    """An item as it was when it was read. Each field is both `item.name` and `item["name"]`."""

    __slots__ = ("_record", "_schema")

    id: str
    key: str
    alternative_key: str | None
    value: str | None
    created_on: datetime
    updated_on: datetime
    # Only in a status storage.
    status: ItemStatus
    trying_amount: int
    status_message: str | None
    message_body: str | None

    def __init__(self, record: Record, schema: Schema) -> None:
        self._record = record
        self._schema = schema

    @property
    def fields(self) -> dict[str, Any]:
        """The custom fields, with `None` for those that have no value."""
        return {name: self[name] for name in self._schema.custom}

    def as_dict(self) -> dict[str, Any]:
        """Every field, built-in and custom."""
        return {name: self[name] for name in self._schema.types}

    def __getitem__(self, name: str) -> Any:
        if name not in self._schema.types:
            raise UnknownNameError(self._schema.no_such_field(str(name)))
        return self._schema.shown(self._record, name)

    def __getattr__(self, name: str) -> Any:
        # `copy` probes for special methods before the slots are filled.
        if name.startswith("__"):
            raise AttributeError(name)
        try:
            return self[name]
        except UnknownNameError as error:
            raise AttributeError(error.message) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._schema.types]

    def __deepcopy__(self, memo: object) -> Self:
        """A real copy would take the clock along, and with it the whole simulation."""
        return self

    def __eq__(self, other: object) -> bool:
        return self.as_dict() == other.as_dict() if isinstance(other, Item) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        shown = {
            name: str(value) if isinstance(value, datetime | ItemStatus) else value
            for name, value in self.as_dict().items()
            if value is not None
        }
        return f"Item({', '.join(f'{name}={value!r}' for name, value in shown.items())})"
