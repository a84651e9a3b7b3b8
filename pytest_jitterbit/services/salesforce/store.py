"""All the records of one org, and the announcements of their use."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from ...errors import Remedy, UnknownNameError
from ..access import Gate, Mode
from ..clock import SimulatedClock
from .field_types import Value, to_text
from .ids import long_id
from .naming import STANDARD_OBJECTS, is_custom, meant_by
from .schema import ObjectSchema
from .table import Row, Table

_NEAR_MISS = 0.88
_ID_LENGTH = 18


class Store:
    """An org's tables. Each is one resource of the gate, and there is one more for reads that span them."""

    def __init__(
        self,
        clock: SimulatedClock,
        gate: Gate,
        name: str,
        schemas: Iterable[ObjectSchema],
        is_meant: Callable[[str], bool],
    ) -> None:
        self.clock = clock
        self.gate = gate
        self.name = name
        self.zone = clock.zone
        self.tables: dict[str, Table] = {}
        self.deleted: set[str] = set()
        # Where the latest call's answer depended on a setting that no export holds.
        self.doubts: dict[str, None] = {}
        self._rows: dict[str, Row] = {}
        self._in_call, self._is_meant = False, is_meant
        for schema in schemas:
            self.table(schema.name).describe(schema)

    def table(self, name: str) -> Table:
        """An object exists once it is named."""
        if not isinstance(name, str) or not name.isidentifier():
            raise ValueError(f"An object is given by its API name, such as 'Account', not by {name!r}.")
        key = name.lower()
        if key not in self.tables:
            self.tables[key] = Table(self.name, STANDARD_OBJECTS.get(key, name), self.zone, self._is_meant)
        return self.tables[key]

    def known_table(self, name: str, *, loosely: bool = True) -> Table:
        """As `table`, but a misspelt name is refused, since it would miss the object's records and rules.

        `loosely` also refuses one that is merely similar.
        """
        if isinstance(name, str) and (key := name.lower()) not in self.tables and key not in STANDARD_OBJECTS:
            known = STANDARD_OBJECTS | {each.key: each.name for each in self.tables.values()}
            alike = [each for each in known if is_custom(each) == is_custom(key)]
            close = get_close_matches(key, alike, n=1, cutoff=_NEAR_MISS) if loosely else []
            if meant := meant_by(name, map(known.__getitem__, alike)) or (close and known[close[0]]):
                raise UnknownNameError(
                    f"The Salesforce org has no object named {name!r}. Did you mean {meant!r}? "
                    "If the name is right, say so:",
                    remedies=[new_object(name)],
                )
        return self.table(name)

    def row(self, id: Value) -> Row | None:
        """The record with this id, of whichever object."""
        if id is None:
            return None
        row = self._rows.get((text := long_id(to_text(id))).lower())
        # A test's own short ids, such as A1, ignore case.
        return row if row and (row.id == text or len(text) != _ID_LENGTH) else None

    def has_used(self, id: str) -> bool:
        return id.lower() in self._rows or id.lower() in self.deleted

    def new_id(self, table: Table) -> str:
        # A test may have given any id to a record of its own.
        while self.has_used(id := next(table.new_ids)):
            pass
        return id

    def put(self, table: Table, id: str, values: dict[str, Value]) -> None:
        self._rows[id.lower()] = table.put(id, values)

    def remove(self, row: Row, stamps: dict[str, Value] | None) -> None:
        """With `stamps`, the record takes them and goes to the recycle bin."""
        row.table.remove(row)
        if stamps is not None:
            row.values = {**row.values, **stamps, "isdeleted": True}
            row.table.recycle_bin.append(row)
        del self._rows[row.id.lower()]
        self.deleted.add(row.id.lower())

    def doubt(self, message: str) -> None:
        self.doubts[message] = None

    @contextmanager
    def call(self, table: Table, mode: Mode, verb: str) -> Iterator[None]:
        """Announce a call. Others may run before it, but not during it, even if a rule uses the org."""
        was_in_call = self._in_call
        if was_in_call:
            self.touch(table, mode)
        else:
            subject = f"{table.name} records in the Salesforce org {self.name!r}"
            self.gate.access(self._resource(table), mode, verb, subject)
            self.doubts.clear()
        if mode is Mode.WRITE:
            self.gate.touch(("salesforce", self.name), Mode.ADD)
        self._in_call = True
        try:
            yield
        finally:
            self._in_call = was_in_call

    def touch(self, table: Table, mode: Mode = Mode.READ) -> None:
        self.gate.touch(self._resource(table), mode)

    def consult(self, object: str | None) -> Table | None:
        """Note that the call depends on another object, or on any if it isn't known which."""
        if object is None:
            self.gate.touch(("salesforce", self.name), Mode.READ)
            return None
        self.touch(table := self.table(object))
        return table

    def _resource(self, table: Table) -> Hashable:
        return "salesforce", self.name, table.key


def new_object(name: str) -> Remedy:
    return Remedy("salesforce", "fields", {name: []}, f"org.add({name!r}, [])")
