"""Databases."""

from collections.abc import Callable
from typing import ClassVar

from ...engine.api import Connector, Host, Need
from ...engine.document import Document, Record
from ...model.components import Component
from . import functions  # noqa: F401  (registers them)
from .model import DatabaseQuery
from .statements import Database, is_database, read_source


class Databases(Connector):
    """Runs SQL on the connection that the test gave, or on a mock."""

    descriptions: ClassVar = {"database": ('project.database("Name").query("SELECT ...")', "")}
    gives_rows = True

    def runs(self, component: Component) -> bool:
        return is_database(component)

    def needs(self, component: Component) -> Need:
        return (super().needs(component) or Need("connection"))._replace(records=True)

    def read(self, host: Host, source: DatabaseQuery) -> list[Document]:
        return read_source(host, source)

    # A mock takes the connection's place, and is given the same SQL.
    read_mocked = read

    def keeps_blanks(self, host: Host) -> bool:
        return host.system.flag("source.db.preserve_char_whitespace")

    def table_reader(self, host: Host, source: DatabaseQuery) -> Callable[[str], list[Record]] | None:
        return None if source.sql else lambda sql: Database(host, source).select(sql)
