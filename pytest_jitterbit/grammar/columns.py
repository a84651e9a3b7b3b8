"""Rows that are written by column, with one line for each field and one value in it for each row."""

from dataclasses import replace
from typing import Any

from ..errors import CaseError, suggestion
from .nodes import Node

BY_COLUMN, CHANGED_COLUMNS = "by_column", "changed_columns"
# More would make the lines too long to read.
_MOST_ROWS = 12
_FEWEST_COLUMNS = 3


class Column(list[Any]):
    """The values of one field, which are written on one line however long that is."""


def with_rows(root: Node) -> Node:
    """The file as if each table in it were written as a list of rows."""
    shared = _child(root, "given")

    def spelt_out(node: Node, base: Node | None) -> Node:
        """`base` is what the file's own `given` has in this place."""
        if isinstance(node.value, list):
            return replace(
                node, value=[spelt_out(each, _child(base, at)) for at, each in enumerate(node.value)]
            )
        if not isinstance(node.value, dict):
            return node
        if list(node.value) == [CHANGED_COLUMNS]:
            if not (table := _child(base, BY_COLUMN)):
                raise CaseError(
                    f"The file's `given` has no `{BY_COLUMN}` in this place to change.", node.line
                )
            return spelt_out(_rows(_changed(table, node.value[CHANGED_COLUMNS])), None)
        if list(node.value) == [BY_COLUMN]:
            return replace(spelt_out(_rows(node.value[BY_COLUMN]), None), anchor=node.anchor)
        bases = {key: shared if key == "given" and not base else _child(base, key) for key in node.value}
        return replace(node, value={key: spelt_out(each, bases[key]) for key, each in node.value.items()})

    return spelt_out(root, None)


def _child(node: Node | None, key: str | int) -> Node | None:
    children = node.value if node and not isinstance(node.value, str) else {}
    found: Node | None = (children if isinstance(children, dict) else dict(enumerate(children))).get(key)
    return found


def _changed(table: Node, changes: Node) -> Node:
    if not (_is_group(table) and isinstance(changes.value, dict)):
        return changes
    for name, key in changes.keys.items():
        if name not in table.keys:
            hint = suggestion(name, table.keys)
            raise CaseError(f"The file's `given` has no column {key} here.{hint}", key.line)
    changed = {name: _changed(table.value[name], each) for name, each in changes.value.items()}
    return replace(table, value=table.value | changed, keys=table.keys | changes.keys)


def _is_group(node: Node) -> bool:
    return isinstance(node.value, dict) and bool(node.value)


def _rows(table: Node) -> Node:
    if not _is_group(table):
        raise CaseError(f"Expected columns here, as in `sku: [a, b]`, but found {table}.", table.line)
    (first, count), *others = _heights(table) or [(table, 1)]
    for key, height in others:
        if height != count:
            raise CaseError(f"The column {key} has {height} values, and {first} has {count}.", key.line)
    return replace(table, value=[_row(table, number) for number in range(count)], keys={})


def _heights(group: Node) -> list[tuple[Node, int]]:
    found = []
    for name, column in group.value.items():
        if isinstance(column.value, list):
            found.append((group.keys[name], len(column.value)))
        elif isinstance(column.value, dict):
            found += _heights(column)
    return found


def _row(column: Node, number: int) -> Node:
    """One value stands for that value in every row."""
    if isinstance(column.value, dict):
        return replace(column, value={name: _row(each, number) for name, each in column.value.items()})
    return column.value[number] if isinstance(column.value, list) else column


def as_columns(rows: list[Any]) -> dict[str, Any] | None:
    """The table for `by_column`, if these are a few rows of plain values with the same fields."""
    if not (1 < len(rows) <= _MOST_ROWS and isinstance(table := _column(rows), dict)):
        return None
    columns = _columns_in(table)
    has_height = any(isinstance(each, Column) for each in columns)
    return table if has_height and len(columns) >= _FEWEST_COLUMNS and ... not in columns else None


def _column(cells: list[Any]) -> Any:
    """`...` if they can't make a column, or a group of columns."""
    first = cells[0]
    if first and isinstance(first, dict):
        is_alike = all(isinstance(each, dict) and list(each) == list(first) for each in cells)
        if not is_alike or ... in first or first.keys() & {"...", "<<", BY_COLUMN, CHANGED_COLUMNS}:
            return ...
        return {name: _column([each[name] for each in cells]) for name in first}
    if any(isinstance(each, dict | list) or (isinstance(each, str) and "\n" in each) for each in cells):
        return ...
    return first if all(type(each) is type(first) and each == first for each in cells) else Column(cells)


def _columns_in(group: dict[str, Any]) -> list[Any]:
    return [
        inner
        for each in group.values()
        for inner in (_columns_in(each) if isinstance(each, dict) else [each])
    ]
