"""Describes the activities of databases in Python."""

from ...model.endpoints import EndpointBuilder
from .model import DatabaseQuery


class DatabaseEndpoint(EndpointBuilder):
    """A database, whose connection the test supplies."""

    adapter = "database"

    def query(self, sql: str, *, name: str | None = None) -> DatabaseQuery:
        return self._add(DatabaseQuery, "Query", "source", name, sql=sql)
