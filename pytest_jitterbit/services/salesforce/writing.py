"""Insert, update and upsert. A call judges all its records first, and then saves those that pass."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import UTC, date
from typing import Any, NamedTuple

from . import naming
from .changes import ChangeReader, Changes
from .field_types import FieldType, Value, comparable, is_storable, shape_of, to_text
from .ids import id_key, is_id
from .keys import doubt_case, key_field, rows_with_key
from .results import Refusal, SaveResult, attempt, conclude
from .schema import FieldSchema
from .store import Store
from .table import Row, Table, oldest_first

Records = Iterable[Mapping[str, object]]
# A record's changes, and its key in comparable form.
_Keyed = tuple[Changes, Any]
_MAX_REPEATED_UPDATES = 12
_EMAIL = re.compile(r"[^@\s]+@[^@\s,;]+\.[^@\s,;]+")


class _Draft(NamedTuple):
    """A record as it would be saved."""

    id: str
    values: Changes
    created: bool


class _AnyCase(dict[str, Any]):
    """The record that a rule sees. A field is found however the mapping spelled it."""

    def __init__(self, table: Table, values: Changes) -> None:
        super().__init__(table.spelled(values))
        self._table = table

    def __missing__(self, name: str) -> Any:
        for spelling, value in self.items():
            if spelling.lower() == name.lower():
                return value
        raise KeyError(name)

    def __contains__(self, name: object) -> bool:
        return str(name).lower() in map(str.lower, self)

    def get(self, name: str, default: Any = None, /) -> Any:
        if name in self:
            return self[name]
        self._table.field_to_read(name)  # A misspelt name is refused.
        return default


def existing_row(store: Store, table: Table | None, id: Value, field: str = "Id") -> Row:
    """The record that an id must name, which is one of `table` if that is given."""
    text = to_text(id)
    if not text:
        raise Refusal("MISSING_ARGUMENT", "Id not specified", field)
    row = store.row(text)
    if row and table in (None, row.table):
        return row
    if row:
        raise Refusal("INVALID_CROSS_REFERENCE_KEY", f"{field}: {text} is an id of {row.table.name}", field)
    if id_key(text) in store.deleted:
        raise Refusal("ENTITY_IS_DELETED", f"{field}: the record {text} has been deleted", field)
    if not is_id(text):
        raise Refusal("MALFORMED_ID", f"{field}: {text!r} isn't an id", field)
    raise Refusal("INVALID_CROSS_REFERENCE_KEY", f"{field}: no record has the id {text}", field)


def user_named(store: Store, username: str | None) -> Row | None:
    if not username:
        return None
    store.touch(users := store.table("User"))
    return next(iter(oldest_first(users.find("username", FieldType.TEXT, username.lower()))), None)


def stamps(store: Store) -> Changes:
    """The times that any change of a record sets."""
    now = store.clock.now.astimezone(UTC).replace(microsecond=0)
    return {"lastmodifieddate": now, "systemmodstamp": now}


class Writing:
    """One call that writes records of one object. `username` is the login of the user who makes it.

    With `clear_nulls`, a field that is `None` or "" is cleared, and otherwise it is left alone. The Bulk API
    is the one that never `trims` text.
    """

    def __init__(
        self,
        store: Store,
        table: Table,
        username: str | None = None,
        *,
        all_or_none: bool = False,
        clear_nulls: bool = True,
        trims: bool = True,
    ) -> None:
        self._store = store
        self._table = table
        self._all_or_none = all_or_none
        self._reader = ChangeReader(store, table, clear_nulls=clear_nulls, trims=trims)
        self._modified = stamps(store)
        self._created: Changes = {"createddate": self._modified["systemmodstamp"]}
        # What the call's earlier records have made of each row.
        self._drafted: dict[Row, Changes] = {}
        if user := user_named(store, username):
            self._modified["lastmodifiedbyid"] = self._created["createdbyid"] = user.id

    def add(self, record: Mapping[str, object]) -> str:
        """Store a test's own record, which may set any field and has no rule to pass."""
        changes = self._reader.read(record)
        id = to_text(changes.pop("id", None)) or self._store.new_id(self._table)
        if self._store.has_used(id):
            raise Refusal("DUPLICATE_VALUE", f"another record has the id {id}")
        # The times that aren't given follow those that are.
        now = self._created["createddate"]
        modified = next(
            filter(None, map(changes.get, ("lastmodifieddate", "systemmodstamp", "createddate"))), now
        )
        values = {"id": id, **changes}
        for key in ("createddate", "lastmodifieddate", "systemmodstamp"):
            values[key] = changes.get(key) or modified
        if not changes.get("name"):
            self._name_person(values, changes)
        self._store.put(self._table, id, values)
        if values.get("isdeleted"):
            self._store.remove(self._table.rows[id], {})
        return id

    def insert(self, records: Records) -> list[SaveResult]:
        drafts = attempt(lambda record: self._draft(None, self._reader.read(record)), records)
        return conclude(self._save, drafts, self._all_or_none)

    def save_by_key(self, records: Records, key: str, *, creates: bool) -> list[SaveResult]:
        """Update the records that have these keys. With `creates`, insert the others."""
        field = key_field(self._table, key)
        name, kind, zone = key.lower(), field.type or FieldType.TEXT, self._store.zone
        spellings: dict[object, list[str]] = {}
        updates: Counter[object] = Counter()

        def read(record: Mapping[str, object]) -> _Keyed:
            changes = self._reader.read(record)
            wanted = comparable(changes.get(name), kind, zone)
            spellings.setdefault(wanted, []).append(to_text(changes.get(name)))
            return changes, wanted

        def draft(keyed: _Keyed) -> _Draft:
            changes, wanted = keyed
            updates[wanted] += 1
            is_repeated = len(spellings[wanted]) > 1 if creates else updates[wanted] > _MAX_REPEATED_UPDATES
            if wanted is not None and is_repeated:
                if field.is_external_id and len(set(spellings[wanted])) > 1:
                    doubt_case(self._store, field)
                often = "once" if creates else f"{_MAX_REPEATED_UPDATES} times"
                message = f"{field.name}: {to_text(changes[name])!r} occurs more than {often} in the call"
                raise Refusal("DUPLICATE_VALUE", message, field.name)
            if name != "id":
                return self._draft(self._match(field, changes.get(name)), changes)
            if wanted is None and creates:
                return self._draft(None, changes)
            return self._draft(existing_row(self._store, self._table, changes.get("id")), changes)

        return conclude(self._save, attempt(draft, attempt(read, records)), self._all_or_none)

    def _match(self, field: FieldSchema, value: Value) -> Row | None:
        if value is None:
            raise Refusal("MISSING_ARGUMENT", f"{field.name} not specified", field.name)
        rows = rows_with_key(self._store, self._table, field, value)
        if len(rows) > 1:
            ids = ", ".join(sorted(row.id for row in rows))
            raise Refusal("DUPLICATE_EXTERNAL_ID", f"{field.name}: several records match: {ids}", field.name)
        return next(iter(rows), None)

    def _draft(self, old: Row | None, changes: Changes) -> _Draft:
        given_id = changes.pop("id", None)
        if given_id is not None and (old is None or self._store.row(given_id) is not old):
            raise Refusal("INVALID_FIELD_FOR_INSERT_UPDATE", "An Id can't be set or changed", "Id")
        self._table.check_allows("update" if old else "insert")
        self._check_fields(old, changes)
        if old is None:
            id = self._store.new_id(self._table)
            values = {"id": id, **changes, **self._created, **self._modified}
        else:
            id, values = old.id, {**self._drafted.get(old, old.values), **changes}
            values.pop("lastmodifiedbyid", None)
            values |= self._modified
        self._name_person(values, changes)
        for rule in self._table.rules:
            verdict = rule(_AnyCase(self._table, values))
            if verdict is not None:
                if not isinstance(verdict, str) or not verdict:
                    raise TypeError(f"A rule returns an error's text, or None to accept, not {verdict!r}.")
                raise Refusal.from_rule(verdict)
        if old:
            self._drafted[old] = values
        return _Draft(id, values, created=old is None)

    def _check_fields(self, old: Row | None, changes: Changes) -> None:
        fields = self._table.fields
        for key, value in list(changes.items()):
            field = fields[key]
            if not (field.updatable if old else field.creatable):
                if value is None:
                    del changes[key]
                # An upsert repeats its key, which may be a field that can be set only once.
                elif not (old and field.creatable and field.identifies and old.values.get(key) == value):
                    message = f"{field.name} can't be {'updated' if old else 'set'}"
                    raise Refusal("INVALID_FIELD_FOR_INSERT_UPDATE", message, field.name)
            elif field.type is FieldType.ID and value is not None:
                changes[key] = self._parent_id(field, value)
            elif value is not None and (field.domain or shape_of(value)):
                changes[key] = self._accepted(field, value)

    def _accepted(self, field: FieldSchema, value: Value) -> Value:
        """What Salesforce keeps of a value of the right type, if it takes it."""
        text = to_text(value)
        if isinstance(value, date) and not is_storable(value):
            raise Refusal("FIELD_INTEGRITY_EXCEPTION", f"{field.name}: {text} is out of range", field.name)
        if field.type is None and isinstance(value, str) and shape_of(value) and not is_storable(value):
            self._store.doubt(
                f"{field.name} took a date outside the years 1700 to 4000. If it is a date field, Salesforce "
                "refuses the record. Send null for no date."
            )
        if field.domain == "email":
            if not _EMAIL.fullmatch(text):
                raise Refusal("INVALID_EMAIL_ADDRESS", f"{field.name}: {text!r} isn't an address", field.name)
            return text.lower()
        chosen = text.lower().split(";") if field.domain == "multipicklist" else [text.lower()]
        if field.choices and not set(chosen) <= set(map(str.lower, field.choices)):
            self._store.doubt(
                f"The picklist {field.name} took a value that isn't on its list. If it is restricted, which "
                "the export doesn't say, Salesforce refuses the record. Map to one of its values."
            )
        return value

    def _parent_id(self, field: FieldSchema, id: Value) -> Value:
        parents = self._store.consult(field.parent)
        if parents and parents.key in naming.SETUP_OBJECTS:
            if not parents.rows and is_id(to_text(id)):
                return id
            # An owner may be a queue.
            if (row := self._store.row(id)) and row.table.key == "group":
                return row.id
        return existing_row(self._store, parents, id, field.name).id

    def _name_person(self, values: Changes, changes: Changes) -> None:
        if self._table.key in naming.PEOPLE and ("firstname" in changes or "lastname" in changes):
            self._table.field_to_write("Name")
            parts = (values.get("firstname"), values.get("lastname"))
            values["name"] = " ".join(to_text(part) for part in parts if part is not None) or None

    def _save(self, draft: _Draft) -> SaveResult:
        self._store.put(self._table, draft.id, draft.values)
        return SaveResult(draft.id, draft.created)
