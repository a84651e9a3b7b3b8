"""The SQL that puts a record into a table. Values are always parameters."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property

from ...engine.document import Record
from ...formats.sql import name_parts, tokenize
from .drivers import Statements
from .model import DatabaseWrite


class TableWriter:
    """Writes one activity's records, one at a time, as an agent does."""

    def __init__(self, statements: Statements, target: DatabaseWrite, schema_delimiter: str) -> None:
        self._statements = statements
        self._target = target
        # A target sends NULL only where it is allowed. DBLoad sends it anywhere.
        self._spares_required = target.quotes_words
        parts = [self._name(part.strip()) for part in name_parts(target.table) if part]
        self._table = schema_delimiter.join(parts)
        # SQLite takes an unknown name in quotes for a string, unless it follows its table's.
        self._where = " AND ".join(f"{parts[-1]}.{self._column(key)} = {{}}" for key in target.keys)
        self._insert_sql, self._update_sql = cache(self._insert_of), cache(self._update_of)
        actions = {"insert": self._insert, "update": self._update, "upsert": self._upsert}
        self._write: Callable[[Record], None] = actions[target.action]

    @property
    def selection(self) -> str:
        return f"SELECT * FROM {self._table.format()}"

    def write(self, record: Record) -> None:
        if self._spares_required and None in record.values():
            required = self._required
            record = {
                name: value
                for name, value in record.items()
                if value is not None or name.lower() not in required
            }
        self._write(record)

    @cached_property
    def _required(self) -> set[str]:
        return set(map(str.lower, self._statements.required_columns(self._table.format())))

    def _insert(self, record: Record) -> None:
        self._statements.run(self._insert_sql(tuple(record)), record.values())

    def _update(self, record: Record) -> None:
        if changes := {name: value for name, value in record.items() if name not in self._target.keys}:
            self._statements.run(self._update_sql(tuple(changes)), [*changes.values(), *self._keys(record)])

    def _upsert(self, record: Record) -> None:
        found = self._statements.run(f"SELECT 1 FROM {self._table} WHERE {self._where}", self._keys(record))
        (self._update if found else self._insert)(record)

    def _keys(self, record: Record) -> Iterable[object]:
        return map(record.get, self._target.keys)

    def _insert_of(self, names: tuple[str, ...]) -> str:
        columns = ", ".join(map(self._column, names))
        values = f"({columns}) VALUES ({', '.join(['{}'] * len(names))})" if names else "DEFAULT VALUES"
        return f"INSERT INTO {self._table} {values}"

    def _update_of(self, names: tuple[str, ...]) -> str:
        assignments = ", ".join(f"{self._column(name)} = {{}}" for name in names)
        return f"UPDATE {self._table} SET {assignments} WHERE {self._where}"

    def _name(self, name: str) -> str:
        """It may bring quotes of its own."""
        if len(tokens := tokenize(name)) == 1 and tokens[0].kind == "quoted":
            return _quote(tokens[0].value)
        return name if name.isidentifier() and not self._target.quotes_words else _quote(name)

    def _column(self, name: str) -> str:
        """Only in a script's call do quotes mean anything."""
        return _quote(name) if self._target.quotes_words else self._name(name)


def _quote(name: str) -> str:
    """Braces are doubled too, since `{}` marks a parameter."""
    return '"' + name.replace('"', '""').replace("{", "{{").replace("}", "}}") + '"'
