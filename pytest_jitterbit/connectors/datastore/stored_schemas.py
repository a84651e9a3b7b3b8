"""Requests and responses in the shape of the schemas that an export stores for an activity."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...errors import DatastoreError
from ...model.transformation import SchemaNode
from ...services.datastore import Datastore, Storage
from ...services.datastore.storage import schema_of
from ..envelopes import enveloped, nodes_below, opened, pairs_in, plain, unexplained
from .model import DatastoreActivity

Row = dict[str, Any]

_OF_ANY_ITEM = {"id", "key", "alternativekey", "value", "createdon", "updatedon"}
_OF_A_STATUS = {"status", "statusmessage", "messagebody", "tryingamount"}
_SYNONYMS = {
    "itemid": "id",
    "altkey": "alternativekey",
    **dict.fromkeys(("createdat", "created", "createddate"), "createdon"),
    **dict.fromkeys(("updatedat", "updated", "updateddate"), "updatedon"),
}
_OF_THE_STORAGE = {"storageid", "storagename", "storage"}
_TYPES = {"integer": "Number", "double": "Number", "date": "Date"}


def _field(name: str) -> str:
    return _SYNONYMS.get(plain(name), plain(name))


def _item_node(root: SchemaNode) -> SchemaNode | None:
    """The node that holds one item's fields. One that repeats comes first."""
    holders = [
        each
        for each in (root, *nodes_below(root))
        if any(
            _field(child.name) in {*_OF_ANY_ITEM, "messagebody"} and not child.children
            for child in each.children
        )
    ]
    return min(holders, key=lambda each: not each.repeats, default=None)


def rows_in(activity: DatastoreActivity, storage: Storage, data: str) -> list[Row] | None:
    """The items of a request, or a query's filters. None if the data isn't of the activity's schema."""
    assert activity.request_schema
    if (request := opened(data, activity.request_schema())) is None:
        return None
    outer: Row = {}
    lists = list(_flatten(request, outer, activity.action == "query"))
    if len(lists) > 1:
        raise unexplained(activity, "request", "a second list")
    rows = []
    for item in lists[0] if lists else [{}]:
        row = dict(outer)
        if not isinstance(item, dict):
            row["id"] = item
        elif any(_flatten(item, row, True)):
            raise unexplained(activity, "request", "a list inside an item")
        rows.append(_known(activity, storage, row))
    rows = [row for row in rows if row]
    if activity.action in ("update", "delete") and not _has_id(activity.request_schema()):
        # Its schema offers only the key to find an item by.
        if not all("key" in row for row in rows):
            raise unexplained(activity, "request", "an item with no id or key")
        return [row | {"id": item.id} for row in rows for item in storage.query(key=row["key"])]
    return rows


def _has_id(root: SchemaNode) -> bool:
    return any(_field(each.name).removesuffix("s") in ("id", "itemid") for each in nodes_below(root))


def _flatten(data: Any, row: Row, has_pairs: bool) -> Iterator[list[Any]]:
    """Puts the single values in the row, and gives the lists. With `has_pairs`, a list may name fields."""
    if isinstance(data, list):
        is_pairs = has_pairs and not any(
            isinstance(each, dict) and "key" in map(plain, each) for each in data
        )
        if is_pairs and (pairs := pairs_in(data)) is not None:
            row.update(pairs)
        else:
            yield data
        return
    for name, value in data.items() if isinstance(data, dict) else ():
        if isinstance(value, dict | list):
            yield from _flatten(value, row, has_pairs)
        elif value is not None:
            row[name] = value


def _known(activity: DatastoreActivity, storage: Storage, row: Row) -> Row:
    known = {}
    for name, value in row.items():
        if field := schema_of(storage).spelled(name) or schema_of(storage).spelled(_field(name)):
            known[field] = value
        elif plain(name) not in _OF_THE_STORAGE:
            raise unexplained(activity, "request", name)
        elif str(value) not in ("", str(storage.id), storage.name):
            raise DatastoreError(
                f"The request's {name} is {value!r}, which isn't the storage {storage.name!r}."
            )
    return known


def stored_response(
    activity: DatastoreActivity, storage: Storage, items: list[Row], wanted: Iterable[str]
) -> str:
    assert activity.response_schema
    root = activity.response_schema()
    about = {"storageid": storage.id, "storagename": storage.name, "success": True}
    about |= {"error": None, "errors": [], "errormessage": None}
    rows = [about | _facts(item) for item in items]
    facts: Row = about | dict.fromkeys(
        ("count", "total", "totalitems", "totalcount", "itemcount"), len(items)
    )
    node = _item_node(root)
    if node and node.repeats:
        facts[plain(node.name)] = rows
    elif len(items) == 1:
        facts |= rows[0]
    elif not items:
        facts |= dict.fromkeys((*map(plain, schema_of(storage).types), *_SYNONYMS))
    return enveloped(activity, root, facts, wanted)


def _facts(item: Row) -> Row:
    facts = {plain(name): value for name, value in item.items()}
    return {synonym: facts[name] for synonym, name in _SYNONYMS.items()} | facts


def create_storage(datastore: Datastore, name: str, activities: Iterable[DatastoreActivity]) -> None:
    """Of the kind, and with the custom fields, that the schemas of its activities show."""
    fields: dict[str, SchemaNode] = {}
    for activity in activities:
        fields = {_field(each): SchemaNode(each) for each in activity.filters} | fields
        for schema in filter(None, (activity.request_schema, activity.response_schema)):
            item = _item_node(schema())
            fields |= {
                _field(each.name): each for each in (nodes_below(item) if item else ()) if not each.children
            }
    built_in = {*_OF_ANY_ITEM, *_OF_A_STATUS, *_OF_THE_STORAGE, "success", "error", "errormessage"}
    custom = {node.name: _TYPES.get(node.type, "Text") for key, node in fields.items() if key not in built_in}
    create = (
        datastore.create_key_storage if _OF_A_STATUS.isdisjoint(fields) else datastore.create_status_storage
    )
    create(name, fields=custom)
