"""The rows that answer a SQL statement. The SQL isn't run, so only its start and its columns are read."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from ...formats.paths import parse_path, path_name
from ...formats.sql import Token, select_list, tokenize
from ...model.transformation import Table, Tables
from .shapes import Reader, Shape, plain_name, record_shape, shape_of

_CHANGES = ("INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE", "CREATE", "DROP", "ALTER")
_KEY = re.compile(r"(id|no|num|number|key|code|name)(__c)?$", re.IGNORECASE)
_UNNAMED = ("first", "second", "third")


def opening(sql: str) -> str:
    """The part of a query by which a mock knows it: all its columns, but not the values that come after."""
    listed = max((item.end for item in select_list(sql)), default=0)
    tokens = list(takewhile(lambda token: token.end <= listed or not _leads_to_values(token), tokenize(sql)))
    return sql[tokens[0].start : tokens[-1].end] if tokens else ""


def _leads_to_values(token: Token) -> bool:
    return token.kind in ("string", "unclosed") or token.key in ("WHERE", "ORDER")


def is_query(sql: str) -> bool:
    return not any(token.key in _CHANGES for token in tokenize(sql)[:1])


def is_bounded(sql: str) -> bool:
    """Whether it may well give only one row or a few: it has a limit, or asks for one value of a key."""
    tokens = tokenize(sql)
    keys = (name for name, sign in pairwise(tokens) if sign.key == "=")
    return any(token.key in ("LIMIT", "TOP", "FETCH", "ROWNUM") for token in tokens) or any(
        _KEY.search(each.value) for each in keys
    )


def is_filled_from(sql: str, stored: str) -> bool:
    """Whether it starts as the stored query does, up to the first placeholder."""
    return opening(sql).startswith(opening(stored).partition("[")[0].rstrip())


def columns_of(sql: str) -> list[str]:
    """The names in its select list. `*` has none."""
    names: list[str] = []
    for number, item in enumerate(select_list(sql), 1):
        if (name := item.name or _function_name(sql[item.start : item.end]) or "column") != "*":
            names.append(f"{name}_{number}" if name.lower() in map(str.lower, names) else name)
    return names


def _function_name(item: str) -> str:
    first, *rest = tokenize(item)
    return first.text if first.kind == "word" and rest and rest[0].key == "(" else ""


def table_for(sql: str, tables: Tables) -> Table | None:
    """The table that a transformation fetches with this statement."""

    def fits(table: Table) -> bool:
        if table.sql:
            return is_filled_from(sql, table.sql)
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
