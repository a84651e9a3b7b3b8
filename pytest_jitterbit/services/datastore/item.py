"""What a storage hands out."""

from datetime import datetime
from typing import Any, Self

from ...errors import UnknownNameError
from .fields import ItemStatus
from .schema import Record, Schema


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
