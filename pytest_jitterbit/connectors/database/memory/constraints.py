"""Changes rows, keeps them true to their tables' constraints, and can undo it."""

from collections.abc import Iterator
from typing import NamedTuple

from .dialects import POSTGRESQL
from .nodes import ForeignKey
from .problems import RefusalError, UndecidedError, differing
from .tables import Catalog, Positions, Row, Table, cells
from .types import shown


class Change(NamedTuple):
    """`old` is None for an insert, and `new` for a delete."""

    table: Table
    number: int
    old: Row | None
    new: Row | None


class Link(NamedTuple):
    """A foreign key, with both of its ends found."""

    key: ForeignKey
    child: Table
    columns: Positions
    parent: Table
    parent_columns: Positions


class Journal:
    """The changes that aren't committed."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.changes: list[Change] = []

    def apply(self, table: Table, rows: dict[int, Row | None]) -> None:
        """One statement's rows, by their numbers. Foreign keys are left to `check_links`."""
        start = len(self.changes)
        # PostgreSQL checks each row as it changes, and the others only the outcome.
        passes_another = any(self._takes_a_key(table, number, row) for number, row in rows.items())
        for number, row in rows.items():
            self.changes.append(Change(table, number, table.rows.put(number, row), row))
        for number, row in rows.items():
            if row is not None:
                check_row(table, number, row)
        if passes_another:
            raise differing(f"a key of {table.name!r} that another row gives up in the same statement")
        for change in self.changes[start:]:
            if change.old is not None:
                self._follow(change, change.old)

    def _takes_a_key(self, table: Table, number: int, row: Row | None) -> bool:
        if row is None or number not in table.rows.by_number:
            return False
        keys = (key for key in table.keys if None not in cells(row, key))
        return any(other != number for key in keys for other in table.rows.like(key, cells(row, key)))

    def _follow(self, change: Change, old: Row) -> None:
        for link in links_to(change.table, self._catalog):
            values = cells(old, link.parent_columns)
            action = link.key.on_delete if change.new is None else link.key.on_update
            if not action or (change.new is not None and cells(change.new, link.parent_columns) == values):
                continue
            children = {n: link.child.rows.by_number[n] for n in _equal(link.child, link.columns, values)}
            if children and change.new is not None:
                raise UndecidedError(f"ON UPDATE {action} isn't simulated.")
            self.apply(
                link.child,
                {
                    number: tuple(None if at in link.columns else cell for at, cell in enumerate(row))
                    if action == "SET NULL"
                    else None
                    for number, row in children.items()
                },
            )

    def check_links(self, start: int, end: int | None = None) -> None:
        """Of these changes: each new row has its parents, and no old one has left a child without."""
        for table, number, old, _ in self.changes[start:end]:
            if (row := table.rows.by_number.get(number)) is not None:
                for link in links_from(table, self._catalog):
                    check_parent(link, cells(row, link.columns))
            for link in links_to(table, self._catalog) if old is not None else ():
                values = cells(old or (), link.parent_columns)
                if (row is None or cells(row, link.parent_columns) != values) and _equal(
                    link.child, link.columns, values
                ):
                    check_parent(link, values)

    def undo(self, start: int = 0) -> None:
        undone, self.changes = self.changes[start:], self.changes[:start]
        for table, number, old, _ in reversed(undone):
            table.rows.put(number, old)
        for table in {change.table for change in undone if change.new is None}:
            table.rows.restore_order()


def links_from(child: Table, catalog: Catalog) -> Iterator[Link]:
    for key in child.foreign_keys:
        parent, columns = catalog.table(key.parent), child.positions(key.columns)
        wanted = parent.positions(key.parent_columns) or parent.primary_key
        if len(wanted) != len(columns) or sorted(wanted) not in map(sorted, parent.keys):
            raise UndecidedError(f"A foreign key of {child.name!r} refers to no key of {parent.name!r}.")
        for ours, theirs in zip(columns, wanted, strict=True):
            if child.columns[ours].type.kind != parent.columns[theirs].type.kind:
                raise UndecidedError(f"A foreign key of {child.name!r} has the wrong type.")
        yield Link(key, child, columns, parent, wanted)


def links_to(parent: Table, catalog: Catalog) -> list[Link]:
    return [link for table in catalog.tables for link in links_from(table, catalog) if link.parent is parent]


def check_parent(link: Link, values: Row) -> None:
    if None not in values and not _equal(link.parent, link.parent_columns, values):
        if "" in values:
            raise differing(f"whether empty text in a foreign key of {link.child.name!r} is NULL")
        raise RefusalError(
            f"a row of {link.child.name!r} refers to {_shown(link.parent, link.parent_columns, values)}, "
            f"which {link.parent.name!r} doesn't have"
        )


def check_row(table: Table, number: int, row: Row) -> None:
    for column, cell in zip(table.columns, row, strict=True):
        if column.required and cell is None:
            raise RefusalError(f"{table.name}.{column.name} can't be NULL")
    for check, tests in table.checks:
        if len(verdicts := {test(row) is False for test in tests}) > 1:
            raise differing(f"whether a row of {table.name!r} passes CHECK {check.text}")
        if True in verdicts:
            raise RefusalError(f"a row of {table.name!r} fails CHECK {check.text}")
    for key in table.keys:
        values = cells(row, key)
        if len(table.rows.like(key, values)) > 1:
            if None in values or "" in values:
                raise differing(f"whether two rows of {table.name!r} may have {_shown(table, key, values)}")
            _equal(table, key, values)
            raise RefusalError(f"{table.name!r} already has a row with {_shown(table, key, values)}")


def _equal(table: Table, positions: Positions, values: Row) -> list[int]:
    """The rows that have these values. None may have them only for SQL Server."""
    numbers = [] if None in values else table.rows.like(positions, values)
    identities = [POSTGRESQL.identity(table.columns[at].type) for at in positions]
    for number in numbers:
        found = cells(table.rows.by_number[number], positions)
        if any(key(one) != key(other) for key, one, other in zip(identities, found, values, strict=True)):
            one, other = (_shown(table, positions, each) for each in (values, found))
            raise differing(f"whether {one} is the same key of {table.name!r} as {other}")
    return numbers


def _shown(table: Table, positions: Positions, values: Row) -> str:
    pairs = zip(positions, values, strict=True)
    return " and ".join(f"{table.columns[at].name} = {shown(value)}" for at, value in pairs)
