"""Tables, their rows, and how they are found by name."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ....errors import suggestion
from .dialects import SQL_SERVER
from .nodes import Check, Column, ForeignKey, Key, Path, Query
from .problems import UndecidedError
from .types import Type

Row = tuple[Any, ...]
Positions = tuple[int, ...]

_DEFAULT_SCHEMAS = ("dbo", "public", "main")


class Rows:
    """Rows by a number that gives their order. The first search by some columns makes an index of them."""

    def __init__(self, types: Sequence[Type], rows: Iterable[Row] = ()) -> None:
        self.by_number = dict(enumerate(rows))
        self._next_number = len(self.by_number)
        self._identities = [SQL_SERVER.identity(each) for each in types]
        self._indexes: dict[Positions, dict[Row, set[int]]] = {}

    def like(self, positions: Positions, values: Iterable[Any]) -> list[int]:
        """The rows that any server might find by these values. NULL finds NULL."""
        if not positions:
            return list(self.by_number)
        if positions not in self._indexes:
            self._indexes[positions] = {}
            for number, row in self.by_number.items():
                self._entry(positions, row).add(number)
        return sorted(self._indexes[positions].get(self._key(positions, values), ()))

    def new_number(self) -> int:
        self._next_number += 1
        return self._next_number

    def put(self, number: int, row: Row | None) -> Row | None:
        """None removes it. Gives the row that was there."""
        old = self.by_number.get(number)
        for positions in self._indexes:
            if old is not None:
                self._entry(positions, old).remove(number)
            if row is not None:
                self._entry(positions, row).add(number)
        if row is None:
            del self.by_number[number]
        else:
            self.by_number[number] = row
        return old

    def restore_order(self) -> None:
        self.by_number = dict(sorted(self.by_number.items()))

    def _entry(self, positions: Positions, row: Row) -> set[int]:
        return self._indexes[positions].setdefault(self._key(positions, cells(row, positions)), set())

    def _key(self, positions: Positions, values: Iterable[Any]) -> Row:
        pairs = zip(positions, values, strict=True)
        return tuple([None if value is None else self._identities[at](value) for at, value in pairs])


def cells(row: Row, positions: Positions) -> Row:
    return tuple([row[at] for at in positions])


class Table:
    def __init__(self, path: Path, columns: list[Column]) -> None:
        self.path = path
        self.name = ".".join(path)
        self.columns = columns
        self.rows = Rows([column.type for column in columns])
        self.keys: dict[Positions, Key] = {}
        self.foreign_keys: list[ForeignKey] = []
        self.checks: list[tuple[Check, list[Callable[[Row], Any]]]] = []
        self._positions = {column.name.lower(): at for at, column in enumerate(columns)}
        if len(self._positions) < len(columns):
            raise UndecidedError(f"Two columns of {self.name!r} have the same name.")

    def positions(self, names: Sequence[str]) -> Positions:
        for name in names:
            if name.lower() not in self._positions:
                known = [column.name for column in self.columns]
                raise UndecidedError(f"{self.name!r} has no column {name!r}.{suggestion(name, known)}")
        if len(set(positions := tuple(self._positions[name.lower()] for name in names))) < len(names):
            raise UndecidedError(f"A column of {self.name!r} is named twice.")
        return positions

    @property
    def primary_key(self) -> Positions:
        return next((positions for positions, key in self.keys.items() if key.is_primary), ())


class Catalog(dict[Path, Table | Query]):
    """Tables and views, by their names in lower case."""

    def key_of(self, path: Path) -> Path | None:
        """A name with no schema finds a table in any. A table with none is in the default schema."""
        if (wanted := lowered(path)) in self:
            return wanted
        if len(wanted) == 2 and wanted[0] in _DEFAULT_SCHEMAS and wanted[1:] in self:
            return wanted[1:]
        found = [key for key in self if key[-len(wanted) :] == wanted]
        return found[0] if len(found) == 1 else None

    def find(self, path: Path) -> Table | Query:
        if (key := self.key_of(path)) is None:
            name = ".".join(path)
            raise UndecidedError(f"The case gives no table {name!r}.{suggestion(name, map('.'.join, self))}")
        return self[key]

    def table(self, path: Path) -> Table:
        if not isinstance(found := self.find(path), Table):
            raise UndecidedError(f"{'.'.join(path)!r} is a view, which can only be read.")
        return found

    @property
    def tables(self) -> list[Table]:
        return [each for each in self.values() if isinstance(each, Table)]


def lowered(path: Path) -> Path:
    return tuple(map(str.lower, path))
