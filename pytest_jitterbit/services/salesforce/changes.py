"""Reads a record that is to be written: its values, the fields to clear, and its parents by external id."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any

from ...errors import UnsupportedError
from . import naming
from .field_types import FieldType, Value, convert, to_text
from .keys import key_field, rows_with_key
from .results import Refusal
from .schema import FieldSchema
from .store import Store
from .table import Row, Table

Changes = dict[str, Value]
_WHITE_SPACE = " \t\r\n"


class ChangeReader:
    """Turns the records of one call into changes: values under their fields' names in lower case."""

    def __init__(self, store: Store, table: Table, *, clear_nulls: bool, trims: bool) -> None:
        self._store = store
        self._table = table
        self._clear_nulls = clear_nulls
        self._trims = trims
        self._fields: dict[str, tuple[str, FieldSchema]] = {}

    def read(self, record: Mapping[str, object]) -> Changes:
        if not isinstance(record, Mapping):
            raise TypeError(f"A record is a dict of fields, not {record!r}.")
        changes: Changes = {}
        parents: dict[str, dict[str, Any]] = {}
        to_clear: object = None
        for name, value in record.items():
            if known := self._fields.get(name):
                key, field = known
            elif not isinstance(name, str) or not name.replace(".", "_", 1).isidentifier():
                raise ValueError(f"A field is given by its API name, such as 'Code__c', not by {name!r}.")
            elif name.lower() == "fieldstonull":
                to_clear = value
                continue
            elif "." in name:
                relationship, _, above = name.partition(".")
                parents.setdefault(relationship, {})[above] = value
                continue
            elif isinstance(value, Mapping):
                parents.setdefault(name, {}).update(value)
                continue
            elif value in (None, "") and self._is_relationship(name):
                continue
            else:
                key, field = self._fields[name] = name.lower(), self._table.field_to_write(name)
            if value is not None and value != "":
                changes[key] = self._converted(field, value)
                if field.type is None:
                    self._table.note(field, changes[key])
            elif self._clear_nulls:
                changes[key] = None
        for relationship, reference in parents.items():
            self._link(changes, relationship, reference)
        if to_clear:
            self._clear(changes, to_clear)
        return changes

    def _is_relationship(self, name: str) -> bool:
        if name.lower() in self._table.fields:
            return False
        return name.lower().endswith("__r") or naming.parent_object(self._table.name, name) is not None

    def _converted(self, field: FieldSchema, value: object) -> Value:
        if type(value) is not str and not isinstance(value, Value):
            raise TypeError(
                f"{self._table.name}.{field.name} holds text, a number, a boolean or a date, not {value!r}."
            )
        if isinstance(value, datetime) and value.tzinfo is None:
            value = value.replace(tzinfo=self._store.zone)
        if self._trims and isinstance(value, str) and field.type in (None, FieldType.TEXT):
            return value.strip(_WHITE_SPACE) or None
        if field.type is None:
            return value
        try:
            return convert(value, field.type, self._store.zone)
        except ValueError:
            message = f"{field.name}: {to_text(value)!r} isn't a valid {field.type}"
            raise Refusal("INVALID_TYPE_ON_FIELD_IN_RECORD", message, field.name) from None

    def _clear(self, changes: Changes, names: Any) -> None:
        for each in names if isinstance(names, list | tuple) else [names]:
            for name in to_text(each).replace(",", " ").split():
                field = self._table.field_to_write(name)
                if changes.setdefault(name.lower(), None) is not None:
                    message = f"{field.name} has a value, and is in fieldsToNull too"
                    raise Refusal("INVALID_FIELD", message, field.name)

    def _link(self, changes: Changes, relationship: str, reference: dict[str, Any]) -> None:
        """Set a link from a reference such as {"Code__c": "A1"}, which may name the parent's `type` too."""
        link = self._table.field_to_write(self._table.link(relationship).name)
        object = reference.pop("type", None) or link.parent
        given = [(name, value) for name, value in reference.items() if value is not None and value != ""]
        if not given:
            return
        if len(given) > 1 or changes.get(link.name.lower()) is not None:
            raise Refusal("INVALID_FIELD", f"{relationship} is identified by more than one field", link.name)
        [(name, value)] = given
        rows = self._parents(relationship, object, name, value)
        if len(rows) != 1:
            status = "DUPLICATE_EXTERNAL_ID" if rows else "INVALID_FIELD"
            message = f"{relationship}: {len(rows) or 'no'} records have the {name} {to_text(value)!r}"
            raise Refusal(status, message, link.name)
        changes[link.name.lower()] = next(iter(rows)).id

    def _parents(self, relationship: str, object: str | None, name: str, value: object) -> Collection[Row]:
        if table := self._store.consult(object):
            return self._matches(table, name, value)
        # A custom relationship is often named after its object. Failing that, the key has to tell.
        stem = relationship.lower().removesuffix("__r")
        if table := self._store.tables.get(f"{stem}__c") or self._store.tables.get(stem):
            return self._matches(table, name, value)
        tables = [table for table in self._store.tables.values() if name.lower() in table.fields]
        rows = [row for table in tables for row in self._matches(table, name, value)]
        if len(objects := sorted({row.table.name for row in rows})) > 1:
            raise UnsupportedError(
                f"It isn't known which object {self._table.name}.{relationship} leads to, and records of "
                f"{' and '.join(objects)} have the {name} {value!r}. Give them different values."
            )
        return rows

    def _matches(self, table: Table, name: str, value: object) -> Collection[Row]:
        field = key_field(table, name)
        return rows_with_key(self._store, table, field, self._converted(field, value))
