"""The Insert, Update, Query and Delete Items activities, which exchange JSON with a storage."""

import json
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from ...errors import DatastoreError, OperationError, UnsupportedError
from ...formats.json import read_json
from ...services.datastore import Datastore, Item, Storage
from ...services.datastore.fields import plain
from ...services.datastore.storage import ActivityFields
from .model import DatastoreActivity

_Row = dict[str, object]

_SHAPES = 'an object, a list of objects or {"items": [...]}'


def run_datastore_activity(
    datastore: Datastore, activity: DatastoreActivity, data: str | None, fill: Callable[[str], str]
) -> str:
    """Run an activity on the operation's data, and return the items that it found or changed."""
    if activity.function != "query_items" and activity.function not in _WRITERS:
        raise UnsupportedError(
            f"The Cloud Datastore activity {activity.name!r} ({activity.function}) can't be simulated. "
            f"Stand in for it with jitterbit.mock({activity.name!r})."
        )
    storage = datastore[fill(activity.storage)]
    if activity.function == "query_items":
        filters = {
            name: fill(value) if isinstance(value, str) else value for name, value in activity.filters.items()
        }
        rows = [_respelled(storage, filters)]
        items = storage.query(**rows[0])
    else:
        rows = [_respelled(storage, row) for row in _rows(storage, _parsed(activity, data))]
        items = _WRITERS[activity.function](storage, rows)
    answers = [item.as_dict() for item in items]
    fields = ActivityFields(storage)
    fields.note_exchanged(name for row in rows for name in row)
    fields.note_exchanged(name for answer in answers for name, value in answer.items() if value is not None)
    response = {"storage_id": storage.id, "items": answers}
    return json.dumps(response, ensure_ascii=False, default=lambda moment: moment.isoformat())


def _parsed(activity: DatastoreActivity, data: str | None) -> object:
    if not data:
        raise DatastoreError(f"{activity.name!r} got no data. The step before it must give JSON: {_SHAPES}.")
    try:
        # As a float, 1.10 would lose a digit on its way into a text field.
        return read_json(data, f"The data given to {activity.name!r}", fraction=Decimal)
    except OperationError as error:
        raise DatastoreError(f"{error.message} It starts with {data[:60]!r}.") from None


def _rows(storage: Storage, request: object) -> list[_Row]:
    if isinstance(request, dict):
        request = _unwrapped(storage, request)
    rows: list[Any] = request if isinstance(request, list) else [request]
    for row in rows:
        if not isinstance(row, dict):
            raise DatastoreError(f"A request is {_SHAPES}, and {str(row)[:60]!r} is not an object.")
    return rows


def _unwrapped(storage: Storage, request: _Row) -> object:
    envelope = {plain(name): value for name, value in request.items()}
    # No field holds a list or an object, so this can't be an item with a custom field named "items".
    if not isinstance(envelope.get("items"), list | dict):
        return request
    for name in request:
        if plain(name) not in ("items", "storageid"):
            raise DatastoreError(f"A request may have 'storage_id' beside its 'items', but not {name!r}.")
    if str(given := envelope.get("storageid", storage.id)) != str(storage.id):
        raise DatastoreError(
            f"The request is for the storage with ID {given}, but {storage.name!r} has the ID {storage.id}."
        )
    return envelope["items"]


def _respelled(storage: Storage, row: Mapping[str, object]) -> _Row:
    fields = ActivityFields(storage)
    respelled: _Row = {}
    for spelling, value in row.items():
        name = fields.named(spelling)
        if name in respelled:
            raise DatastoreError(f"The field {name!r} is given twice, the second time as {spelling!r}.")
        respelled[name] = value
    return respelled


def _id(row: _Row) -> object:
    if "id" not in row:
        raise DatastoreError("Items are updated and deleted by 'id', which is missing. Query Items gives it.")
    return row["id"]


def _update(storage: Storage, rows: list[_Row]) -> list[Item]:
    # Skipping what the storage sets itself lets a query's response come back as a request.
    fields = ActivityFields(storage)
    return storage.update_many(
        (_id(row), {name: value for name, value in row.items() if not fields.is_read_only(name)})
        for row in rows
    )


_WRITERS: dict[str, Callable[[Storage, list[_Row]], list[Item]]] = {
    "insert_items": Storage.insert_many,
    "update_items": _update,
    "delete_items": lambda storage, rows: storage.delete_many(map(_id, rows)),
}
