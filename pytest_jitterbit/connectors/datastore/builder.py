"""Describes the activities of Cloud Datastore in Python."""

from collections.abc import Mapping

from ...model.activities import Role
from ...model.endpoints import EndpointBuilder
from .model import DatastoreActivity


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
        return self._add(DatastoreActivity, f"{verb} Items", role, name, **settings)
