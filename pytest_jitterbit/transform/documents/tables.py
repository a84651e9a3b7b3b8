"""Reads a Design Studio database source: one SELECT for each table, joined here into a tree.

A join in SQL would need column lists, which exports lack, and a mock couldn't answer table by table.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable

from ...engine.document import Document, Record
from ...errors import ScriptError, UnsupportedError, suggestion
from ...formats.sql import name_parts
from ...model.transformation import Relation, Table, Tables
from ..mapping.source import Data
from .readers import flat

Select = Callable[[str], list[Record]]


def read_tables(source: Tables, select: Select, schema_delimiter: str = ".") -> Data:
    tables = {table.node: table for table in source.tables}
    if len(tables) == 1:
        return flat(select(_query(source.tables[0], source.quotes, schema_delimiter)), complete=True)
    relations = [each for each in source.relations if each.parent in tables and each.child in tables]
    children = [relation.child for relation in relations]
    if len(set(children)) < len(children) or len(children) != len(tables) - 1:
        raise UnsupportedError(
            f"The tables {', '.join(tables)} aren't joined into one tree, so they can't be read. "
            "Mock the transformation."
        )

    def rows_of(node: str) -> list[Record]:
        rows = select(_query(tables[node], source.quotes, schema_delimiter))
        for relation in relations:
            if relation.parent == node:
                rows = _joined(rows, rows_of(relation.child), relation)
        return rows

    return Data({node: rows_of(node) for node in tables if node not in children}, complete=True)


def from_records(source: Tables, document: Document) -> Data:
    """Rows that are already joined: each holds its child tables' rows under their names."""
    if not isinstance(document.content, list):
        raise UnsupportedError(
            "The transformation reads database tables, so its source must be a list of dicts."
        )
    if len(source.tables) == 1:
        return flat(document.content, complete=True)
    children = {relation.child for relation in source.relations}
    roots = (table.node for table in source.tables if table.node not in children)
    return Data(dict.fromkeys(roots, document.content), complete=True)


def _query(table: Table, quotes: tuple[str, str], schema_delimiter: str) -> str:
    if table.sql:
        return table.sql
    name = schema_delimiter.join(name_parts(table.name))

    def quoted(column: str) -> str:
        return f"{name}.{column.join(quotes)}"

    sql = f"SELECT * FROM {name}"
    if table.filters:
        sql += " WHERE " + " AND ".join(f"({quoted(column)} {test})" for column, test in table.filters)
    if table.order_by:
        sql += " ORDER BY " + ", ".join(
            quoted(column) + ("" if up else " DESC") for column, up in table.order_by
        )
    return sql


def _joined(parents: list[Record], children: list[Record], relation: Relation) -> list[Record]:
    parent_key = _key(parents, [pair[0] for pair in relation.columns], relation.parent)
    child_key = _key(children, [pair[1] for pair in relation.columns], relation.child)
    matches: defaultdict[Hashable, list[Record]] = defaultdict(list)
    for child in children:
        if None not in (key := child_key(child)):
            matches[key].append(child)
    unmatched = [dict.fromkeys(children[0] if children else ())] if relation.outer else []
    for parent in parents:
        found = matches.get(parent_key(parent), unmatched)
        parent[relation.child] = found[0] if found and relation.one_to_one else found
    return [parent for parent in parents if relation.outer or parent[relation.child]]


def _key(rows: list[Record], columns: list[str], table: str) -> Callable[[Record], tuple[Hashable, ...]]:
    known = {name.lower(): name for row in rows[:1] for name in row}
    for column in columns:
        if rows and column.lower() not in known:
            raise ScriptError(f"{table} has no column {column!r} to join on.{suggestion(column, rows[0])}")
    names = [known.get(column.lower(), column) for column in columns]
    # A database compares the number 7 with the text "7" as equal.
    return lambda row: tuple([str(value) if type(value := row.get(name)) is int else value for name in names])
