"""Databases."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar

from ...engine.api import Connector, Feed, Host, Intent, Need, SettingEdit
from ...engine.document import Document, Record
from ...model.components import Component
from ..queries import query_edits, statement_intent, tables_in
from . import functions  # noqa: F401  (registers them)
from .model import DatabaseEndpoint, DatabaseQuery, DatabaseWrite
from .statements import Database, envelope_of, is_database, read_source
from .targets import write_target


class Databases(Connector):
    """Runs SQL on the connection that the test gave, or on a mock."""

    endpoints: ClassVar = {"database": DatabaseEndpoint}
    descriptions: ClassVar = {
        "database": (
            "database",
            ("query", {"sql": "SELECT ..."}),
            ("upsert", {"table": "table", "keys": ["id"]}),
        )
    }
    gives_rows = takes_rows = True
    responds = False

    def runs(self, component: Component) -> bool:
        return is_database(component)

    def needs(self, component: Component) -> Need:
        return (super().needs(component) or Need("connection"))._replace(records=True)

    def feed(self, component: Component) -> Feed:
        return super().feed(component) if super().needs(component) else Feed("query", is_outside=True)

    def intent(self, component: Component, sent: Mapping[str, Any]) -> Intent:
        if "query" in sent:
            return statement_intent(sent["query"])
        table = tables_in(f"INTO {sent.get('table', '')}")
        return Intent("adds" if sent.get("action") == "insert" else "changes", table)

    def edits(self, component: Component) -> Iterator[SettingEdit]:
        if isinstance(component, DatabaseQuery):
            yield from query_edits("sql", component.sql)
        elif isinstance(component, DatabaseWrite) and len(keys := component.keys) > 1:
            for dropped in keys:
                yield SettingEdit("dropped key", "keys", tuple(key for key in keys if key != dropped))
        elif isinstance(component, DatabaseWrite) and keys:
            yield SettingEdit("dropped key", "action", "insert")

    def read(self, host: Host, source: DatabaseQuery) -> list[Document]:
        return read_source(host, source)

    def write(self, host: Host, target: DatabaseWrite, documents: list[Document]) -> list[Document]:
        write_target(host, target, documents)
        return documents

    # A mock takes the connection's place, and is given the same SQL and records.
    read_mocked = read

    def write_mocked(self, host: Host, target: DatabaseWrite, documents: list[Document]) -> list[Document]:
        return (super().write_mocked if target.unsupported else self.write)(host, target, documents)

    def envelope(self, host: Host, component: Component) -> dict[str, object]:
        return envelope_of(component)

    def keeps_blanks(self, host: Host) -> bool:
        return host.system.flag("source.db.preserve_char_whitespace")

    def table_reader(self, host: Host, source: DatabaseQuery) -> Callable[[str], list[Record]] | None:
        return None if source.sql else lambda sql: Database(host, source).select(sql)
