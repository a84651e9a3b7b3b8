"""The rows that answer a SQL statement. The SQL isn't run, so only its start and its columns are read."""

import re
from collections.abc import Sequence

from ...formats.paths import parse_path, path_name
from ...model.transformation import Table, Tables
from .shapes import Reader, Shape, plain_name, record_shape, shape_of

_QUOTED_OR_NESTED = re.compile(r"'[^']*'|\([^()]*\)")
_SELECTED = re.compile(r"\bselect\s+(?:distinct\s+|top\s+\d+\s+)*(.+?)(?:\sfrom\b|$)", re.I | re.S)
_LAST_NAME = re.compile(r"""(?:"([^"]+)"|\[([^\]]+)\]|`([^`]+)`|(\w+))[\s;]*$""")
# A statement's values, which differ from call to call, come after these.
_BEFORE_VALUES = re.compile(r"\s(?:where|order\s+by)\b|(?<!\[)'(?!\])", re.I)
_UNNAMED = ("first", "second", "third")


def opening(sql: str) -> str:
    """The part of a query by which a mock knows it."""
    return _BEFORE_VALUES.split(sql, maxsplit=1)[0].strip()


def is_query(sql: str) -> bool:
    return not re.match(r"\s*(?:insert|update|delete|merge|truncate|create|drop|alter)\b", sql, re.I)


def columns_of(sql: str) -> list[str]:
    """The names in its select list. Empty for `*`, and for a statement that has no such list."""
    removed = 1
    while removed:
        sql, removed = _QUOTED_OR_NESTED.subn(" ", sql)
    selected = _SELECTED.search(sql)
    if not selected or selected[1].rstrip().endswith("*"):
        return []
    names: list[str] = []
    for number, column in enumerate(selected[1].split(","), 1):
        found = _LAST_NAME.search(column)
        name = found[found.lastindex or 0] if found else "column"
        names.append(f"{name}_{number}" if name.lower() in map(str.lower, names) else name)
    return names


def table_for(sql: str, tables: Tables) -> Table | None:
    """The table that a transformation fetches with this statement."""

    def fits(table: Table) -> bool:
        if table.sql:
            return opening(sql).startswith(opening(table.sql).partition("[")[0].rstrip())
        return path_name(opening(sql)) == path_name(f"SELECT * FROM {table.name}")

    return max(filter(fits, tables.tables), key=lambda table: len(opening(table.sql)), default=None)


def row_shape(sql: str, readers: Sequence[Reader]) -> Shape:
    columns = columns_of(sql)
    joins: dict[str, str] = {}
    for reader in readers:
        structure = reader.structure
        if isinstance(structure, Tables) and (table := table_for(sql, structure)):
            joins = _join_columns(structure, table)
            columns += [*joins, *_read_columns(reader, table, is_alone=len(structure.tables) == 1)]
        else:
            columns += [each.name for each in _innermost_record(shape_of([reader])).ordered]
    row = record_shape(columns or _UNNAMED)
    shared = {path_name(name).lower(): group for name, group in joins.items()}
    for column in row.children.values():
        column.shared = shared.get(path_name(column.name).lower(), "")
    return row


def _innermost_record(shape: Shape) -> Shape:
    inner = next((each for each in shape.ordered if each.children), None)
    return shape if shape.repeats or inner is None else _innermost_record(inner)


def _read_columns(reader: Reader, table: Table, is_alone: bool) -> list[str]:
    names = list(reader.names) if is_alone else []
    for *above, last in map(parse_path, reader.paths):
        if not last.mark and (path_name(above[-1].name) == path_name(table.node) if above else is_alone):
            names.append(last.name)
    return [plain_name(name) for name in names]


def _join_columns(tables: Tables, table: Table) -> dict[str, str]:
    """Each of its columns that a join uses, with a name for all the columns that must equal it."""
    groups: list[list[tuple[str, str]]] = []
    for relation in tables.relations:
        for parent, child in relation.columns:
            pair = [(relation.parent, parent), (relation.child, child)]
            linked = [group for group in groups if any(each in group for each in pair)]
            groups = [group for group in groups if group not in linked]
            groups.append([each for group in (*linked, pair) for each in group])
    return {column: " ".join(group[0]) for group in groups for node, column in group if node == table.node}
