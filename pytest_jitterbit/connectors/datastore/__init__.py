"""Cloud Datastore: the Insert, Update, Query and Delete Items activities, which exchange JSON."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from functools import partial
from typing import Any, ClassVar

from ...engine.api import Connector, Feed, Host, SettingEdit, World
from ...engine.document import Document
from ...engine.encodings import read_text
from ...engine.placeholders import fill_setting
from ...errors import DatastoreError, OperationError
from ...formats.json import read_json
from ...model.project import BaseProject
from ...services.datastore import Datastore, Item, Storage
from ...services.datastore.fields import plain
from ...services.datastore.storage import note_exchanged, schema_of
from .model import DatastoreActivity, DatastoreEndpoint

_Row = dict[str, object]

_SHAPES = 'an object, a list of objects or {"items": [...]}'


class CloudDatastore(Connector):
    """Exchanges JSON with a storage of the environment."""

    endpoints: ClassVar = {"datastore": DatastoreEndpoint}
    components = (DatastoreActivity,)
    descriptions: ClassVar = {"datastore": ("datastore", ("query", {"key": "..."}), ("insert", {}))}

    def edits(self, component: DatastoreActivity) -> Iterator[SettingEdit]:
        for dropped in component.filters:
            others = {name: value for name, value in component.filters.items() if name != dropped}
            yield SettingEdit("dropped query filter", "filters", others)

    def effects(self, world: World) -> dict[str, object]:
        storages = world.datastore
        return {"datastore": {name: [item.as_dict() for item in storages[name]] for name in storages}}

    def feed(self, component: DatastoreActivity) -> Feed:
        return super().feed(component) if component.unsupported else Feed(settings={"create_storage": True})

    def read(self, host: Host, source: DatastoreActivity) -> list[Document]:
        return [_exchange(host, source, None)]

    def write(self, host: Host, target: DatastoreActivity, documents: list[Document]) -> list[Document]:
        return [_exchange(host, target, each) for each in documents]


def fields_in_use(projects: Iterable[BaseProject], storage: str) -> set[str]:
    """The fields that the projects' queries filter on, which a storage mustn't lose."""
    steps = (step for project in projects for each in project.operations.values() for step in each.steps)
    used = (step for step in steps if isinstance(step, DatastoreActivity) and step.storage == storage)
    return {name for activity in used for name in activity.filters}


def _exchange(host: Host, activity: DatastoreActivity, request: Document | None) -> Document:
    fill = partial(fill_setting, host, place=f"the storage or a filter of {activity.name!r}")
    # On demand, here and below, since lxml is slow to import.
    from ..envelopes import paths_read_next
    from .stored_schemas import create_storage

    if activity.create_storage and (name := fill(activity.storage)) not in host.datastore:
        held = (each for each in host.deployment.project.components if isinstance(each, DatastoreActivity))
        create_storage(host.datastore, name, [each for each in held if each.storage == activity.storage])
    data = read_text(host, request, default="utf-8") if request else None
    wanted = paths_read_next(host) if activity.response_schema else []
    return Document(run_datastore_activity(host.datastore, activity, data, fill, wanted), origin=activity)


def run_datastore_activity(
    datastore: Datastore,
    activity: DatastoreActivity,
    data: str | None,
    fill: Callable[[str], str],
    wanted: Iterable[str] = (),
) -> str:
    """Run an activity on the operation's data, and return the items that it found or changed.

    `wanted` are the paths that will be read of a stored response schema.
    """
    from .stored_schemas import rows_in, stored_response

    storage = datastore[fill(activity.storage)]
    rows = rows_in(activity, storage, data) if data and activity.request_schema else None
    if activity.action == "query":
        filters = {
            name: fill(value) if isinstance(value, str) else value for name, value in activity.filters.items()
        }
        rows = [_respelled(storage, filters) | row for row in rows or [{}]]
        items = list(dict.fromkeys(item for row in rows for item in storage.query(**row)))
    else:
        if rows is None:
            rows = [_respelled(storage, row) for row in _rows(storage, _parsed(activity, data))]
        items = _WRITERS[activity.action](storage, rows)
    answers = [item.as_dict() for item in items]
    note_exchanged(storage, (name for row in rows for name in row))
    note_exchanged(storage, (name for each in answers for name, value in each.items() if value is not None))
    if activity.response_schema:
        return stored_response(activity, storage, answers, wanted)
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
    schema = schema_of(storage)
    respelled: _Row = {}
    for spelling, value in row.items():
        if (name := schema.spelled(spelling)) is None:
            raise DatastoreError(schema.no_such_field(spelling))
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
    read_only = schema_of(storage).read_only
    return storage.update_many(
        (_id(row), {name: value for name, value in row.items() if name not in read_only}) for row in rows
    )


_WRITERS: dict[str, Callable[[Storage, list[_Row]], list[Item]]] = {
    "insert": Storage.insert_many,
    "update": _update,
    "delete": lambda storage, rows: storage.delete_many(map(_id, rows)),
}
