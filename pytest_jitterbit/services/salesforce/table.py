"""One object's fields and records."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import replace
from datetime import tzinfo
from itertools import count
from operator import attrgetter
from typing import Any

from ...errors import Remedy, UnknownNameError, suggestion
from . import naming
from .field_types import FieldType, Value, comparable, shape_of
from .ids import new_ids
from .results import Refusal
from .schema import FieldSchema, ObjectSchema

Rule = Callable[[dict[str, Any]], str | None]

# Where an index files the values that aren't of its type.
MISFIT = object()

_SYSTEM_FIELDS = [
    FieldSchema("Id", FieldType.ID),
    FieldSchema("IsDeleted", FieldType.BOOLEAN, creatable=False, updatable=False),
    *(
        FieldSchema(name, FieldType.DATETIME, creatable=False, updatable=False)
        for name in ("CreatedDate", "LastModifiedDate", "SystemModstamp")
    ),
    *(
        FieldSchema(f"{name}Id", FieldType.ID, name, "User", creatable=False, updatable=False)
        for name in ("CreatedBy", "LastModifiedBy")
    ),
]
_SYSTEM_KEYS = {field.name.lower() for field in _SYSTEM_FIELDS}


class Row:
    """A stored record. Its values are under their fields' names in lower case."""

    __slots__ = ("id", "position", "table", "values")

    def __init__(self, table: "Table", id: str, position: int) -> None:
        self.table = table
        self.id = id
        self.position = position
        self.values: dict[str, Value] = {}


def oldest_first(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=attrgetter("position"))


class Table:
    """The records of one object, oldest first. A field gets an index when it is first searched.

    `is_meant` says whether a project uses a name itself.
    """

    def __init__(self, org: str, name: str, zone: tzinfo, is_meant: Callable[[str], bool] = bool) -> None:
        self.name = name
        self.key = name.lower()
        self.new_ids = new_ids(org, name)
        self.rows: dict[str, Row] = {}
        self.recycle_bin: list[Row] = []
        self.rules: list[Rule] = []
        # The fields that a schema describes or a record has had, and child relationships, by lower-case name.
        self.fields = {field.name.lower(): field for field in _SYSTEM_FIELDS}
        self.children: dict[str, tuple[str, str]] = {}
        self._zone, self._is_meant = zone, is_meant
        self._forbidden = {"delete"} if self.key == "user" else set()
        self._shapes: dict[str, set[FieldType]] = {}
        self._is_complete = False
        self._links = {field.relationship.lower(): field for field in _SYSTEM_FIELDS if field.relationship}
        self._positions = count()
        self._indexes: dict[tuple[str, FieldType], dict[Hashable, set[Row]]] = {}

    def describe(self, schema: ObjectSchema) -> None:
        """Take in a schema. Where two describe a field, a complete one wins, and else the first."""
        for field in schema.fields:
            key = field.name.lower()
            if key not in self.fields or (schema.complete and key not in _SYSTEM_KEYS):
                self.fields[key] = field = self._with_conventions(field)
                if field.relationship and field.type is not FieldType.TEXT:
                    self._links[field.relationship.lower()] = field
        self.children |= {name.lower(): (name, child) for name, child in schema.children.items()}
        self._is_complete |= schema.complete
        self._forbidden |= schema.forbidden

    def check_allows(self, action: str) -> None:
        if action in self._forbidden:
            raise Refusal("INVALID_TYPE_FOR_OPERATION", f"{self.name} allows no {action}")

    def field(self, name: str) -> FieldSchema:
        if field := self.fields.get(name.lower()):
            return field
        # Schemas leave compound fields out, and list their parts.
        if self._is_complete and name.lower() not in naming.ADDRESSES:
            raise self.unknown("field", name, [field.name for field in self.fields.values()])
        is_made = self.key in naming.PEOPLE and name.lower() == "name"
        return self._with_conventions(FieldSchema(name, creatable=not is_made, updatable=not is_made))

    def field_to_read(self, name: str, soql: str = "") -> FieldSchema:
        """As `field`, but a misspelt name is refused, since it would always be null."""
        field = self.field(name)
        if name.lower() in self.fields:
            return field
        # A query that names both means both, and CreatedDate__c is no slip for a field that all records have.
        named = {*re.findall(r"\w+", soql.lower()), *(_SYSTEM_KEYS if naming.is_custom(name) else ())}
        others = [each.name for key, each in self.fields.items() if key not in named]
        alike = (each for each in others if each.lower() not in _SYSTEM_KEYS and naming.resembles(name, each))
        doubtful = (each for each in alike if not (self._is_meant(name) and self._is_meant(each)))
        if meant := naming.meant_by(name, others) or next(doubtful, ""):
            python = f"org.add_fields({self.name!r}, {name!r})"
            raise UnknownNameError(
                f"No {self.name} record has a field named {name!r}, but there is {meant!r}. Correct "
                "the misspelt one. If both are right, say so:",
                remedies=[Remedy("salesforce", "fields", {self.name: [name]}, python)],
            )
        return field

    def note(self, field: FieldSchema, value: Value) -> None:
        """Learn from a value of a field that has no stored type."""
        # A day is often sent as its midnight.
        if (shape := shape_of(value)) and not (shape is FieldType.DATETIME and _is_midnight(value)):
            self._shapes.setdefault(field.name.lower(), set()).add(shape)

    def apparent_type(self, field: FieldSchema) -> FieldType | None:
        """Its stored type, or else that of a checkbox, a date or a time, if its values agree on one."""
        shapes = self._shapes.get(field.name.lower(), ())
        return field.type or (next(iter(shapes)) if len(shapes) == 1 else None)

    def field_to_write(self, name: str) -> FieldSchema:
        """As `field`, and a new field keeps this spelling from now on."""
        field = self.fields[name.lower()] = self.field(name)
        return field

    def link(self, relationship: str, soql: str = "") -> FieldSchema:
        """The field that holds the id of the parent with this name."""
        if field := self._links.get(relationship.lower()):
            return field
        if self._is_complete:
            known = [field.relationship for field in self._links.values() if field.relationship]
            raise self.unknown("parent relationship", relationship, known)
        return self.field_to_read(naming.link_field(relationship), soql)

    def unknown(self, what: str, name: str, known: list[str]) -> UnknownNameError:
        return UnknownNameError(
            f"The Salesforce object {self.name} has no {what} named {name!r}.{suggestion(name, known)}"
        )

    def spelled(self, values: Mapping[str, Value]) -> dict[str, Any]:
        """A record as a test sees it: the fields that were set, and the checkboxes."""
        record = {self.fields[key].name: value for key, value in values.items()}
        for key, field in self.fields.items():
            if values.get(key) is None and key != "isdeleted" and self.when_unset(field) is False:
                record[field.name] = False
        return record

    def when_unset(self, field: FieldSchema) -> bool | None:
        """A checkbox is never null."""
        return False if self.apparent_type(field) is FieldType.BOOLEAN else None

    def find(self, field: str, kind: FieldType, wanted: Hashable) -> Collection[Row]:
        """The rows, in no order, whose `field` is `wanted` when it is made `comparable` as a `kind`."""
        return self._index(field, kind).get(wanted, ())

    def any_id_in(self, field: str) -> Value:
        """One of a field's values, read as an id."""
        holders = (rows for key, rows in self._index(field, FieldType.ID).items() if isinstance(key, str))
        return next((row.values[field] for rows in holders for row in rows), None)

    def put(self, id: str, values: dict[str, Value]) -> Row:
        if row := self.rows.get(id):
            self._unindex(row)
        else:
            row = self.rows[id] = Row(self, id, next(self._positions))
        row.values = values
        for (field, kind), index in self._indexes.items():
            index.setdefault(self._index_key(values.get(field), kind), set()).add(row)
        return row

    def remove(self, row: Row) -> None:
        self._unindex(row)
        del self.rows[row.id]

    def _index(self, field: str, kind: FieldType) -> dict[Hashable, set[Row]]:
        index = self._indexes.get((field, kind))
        if index is None:
            index = self._indexes[field, kind] = {}
            for row in self.rows.values():
                index.setdefault(self._index_key(row.values.get(field), kind), set()).add(row)
        return index

    def _unindex(self, row: Row) -> None:
        for (field, kind), index in self._indexes.items():
            key = self._index_key(row.values.get(field), kind)
            index[key].remove(row)
            if not index[key]:
                del index[key]

    def _index_key(self, value: Value, kind: FieldType) -> Any:
        try:
            return comparable(value, kind, self._zone)
        except ValueError:
            return MISFIT

    def _with_conventions(self, field: FieldSchema) -> FieldSchema:
        """Fill in what the field's name says about it. An export's trees call an id a string."""
        key = field.name.lower()
        if field.type is None and naming.is_checkbox(field.name):
            return replace(field, type=FieldType.BOOLEAN)
        if key in naming.ADDRESSES or (key == "description" and self.key in naming.DESCRIBED_AT_LENGTH):
            return replace(field, filterable=False)
        relationship = field.relationship or naming.relationship_of(field.name)
        if not relationship or field.type not in (None, FieldType.ID, FieldType.TEXT):
            return field
        parent = field.parent or naming.parent_object(self.name, relationship)
        is_polymorphic = field.is_polymorphic or naming.is_polymorphic(self.name, relationship)
        kind = FieldType.ID if parent or field.relationship or is_polymorphic else field.type
        return replace(
            field, type=kind, relationship=relationship, parent=parent, is_polymorphic=is_polymorphic
        )


def _is_midnight(moment: Value) -> bool:
    return str(moment)[11:].startswith("00:00:00")
