"""Finding records by an external id, or by another field that identifies them."""

from collections.abc import Collection
from dataclasses import replace

from .field_types import FieldType, Value, comparable, to_text
from .naming import is_custom
from .schema import FieldSchema
from .store import Store
from .table import Row, Table


def key_field(table: Table, name: str) -> FieldSchema:
    """A field by which records are matched. A custom one is known from now on to be an external id."""
    field = table.field_to_read(name)
    if not field.identifies:
        known = [each.name for each in table.fields.values() if each.identifies and each.creatable]
        raise table.unknown("external id", name, known)
    if is_custom(name) and not field.is_external_id:
        field = table.fields[name.lower()] = replace(field, is_external_id=True)
    return field


def rows_with_key(store: Store, table: Table, field: FieldSchema, value: Value) -> Collection[Row]:
    key, kind = field.name.lower(), field.type or FieldType.TEXT
    rows = table.find(key, kind, comparable(value, kind, store.zone))
    if not (rows and field.is_external_id and kind is FieldType.TEXT):
        return rows
    # Keys that differ only by case show that the field tells them apart.
    if exact := [row for row in rows if to_text(row.values[key]) == to_text(value)]:
        return exact
    doubt_case(store, field)
    return rows


def doubt_case(store: Store, field: FieldSchema) -> None:
    store.doubt(
        f"Two values of the external id {field.name} that differ only by case were taken as one. Whether "
        "Salesforce does so depends on the field's settings, which the export lacks. Always send one case."
    )
