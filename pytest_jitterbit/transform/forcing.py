"""How `SetDBInsert` and `SetDBUpdate` reach the target of the record that is being built."""

from typing import Any

from ..engine.document import Record
from ..engine.state import Lifetime, State
from .progress import Loop


class ForcedRecord(dict[str, Any]):
    """A record that is written by `action`, whatever its target's own is."""

    def __init__(self, record: Record, action: str) -> None:
        super().__init__(record)
        self.action = action


class Forcing(State):
    """The latest request. It lapses with its pass of the loop, which a condition may have dropped."""

    lifetime = Lifetime.STEP

    def __init__(self) -> None:
        self._loop: Loop | None = None
        self._position, self._action = 0, ""

    def ask(self, loop: Loop, action: str) -> None:
        self._loop, self._position, self._action = loop, loop.position, action

    def applied(self, loop: Loop, record: Record) -> Record:
        is_current = loop is self._loop and loop.position == self._position
        return ForcedRecord(record, self._action) if is_current else record
