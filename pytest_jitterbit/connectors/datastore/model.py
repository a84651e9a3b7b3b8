"""Cloud Datastore's activities, and how a test describes them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ...model.activities import Activity, Role
from ...model.endpoints import EndpointBuilder
from ...model.transformation import SchemaNode


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DatastoreActivity(Activity):
    """Works on a storage. `action` is "insert", "update", "query" or "delete"."""

    fixed = ("action",)

    action: str
    storage: str
    filters: Mapping[str, object] = field(default_factory=dict)
    # Whether a storage that the test hasn't made is made from what the export says of it.
    create_storage: bool = False
    # The schemas that an export stores for it.
    request_schema: Callable[[], SchemaNode] | None = field(default=None, repr=False)
    response_schema: Callable[[], SchemaNode] | None = field(default=None, repr=False)

    @property
    def subject(self) -> str:
        return self.storage


class DatastoreEndpoint(EndpointBuilder):
    """Cloud Datastore. An activity that names no storage works on the one named like the endpoint."""

    adapter = "clouddatastore"

    def insert(self, storage: str = "", *, name: str | None = None) -> DatastoreActivity:
        return self._items("Insert", "call", storage, name, {})

    def update(self, storage: str = "", *, name: str | None = None) -> DatastoreActivity:
        return self._items("Update", "call", storage, name, {})

    def delete(self, storage: str = "", *, name: str | None = None) -> DatastoreActivity:
        return self._items("Delete", "call", storage, name, {})

    def query(self, storage: str = "", *, name: str | None = None, **filters: object) -> DatastoreActivity:
        return self._items("Query", "source", storage, name, filters)

    def _items(
        self, verb: str, role: Role, storage: str, name: str | None, filters: Mapping[str, object]
    ) -> DatastoreActivity:
        settings = {"function": f"{verb.lower()}_items", "storage": storage or self.name, "filters": filters}
        return self._add(DatastoreActivity, f"{verb} Items", role, name, action=verb.lower(), **settings)
