"""Lookup by Value: statuses, retries and retention."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from functools import partial
from math import inf
from typing import ClassVar

from ...errors import DatastoreError
from ..access import Mode
from ..clock import DAY, MINUTE, SimulatedClock
from .environment import Environment
from .fields import FieldSpec, FieldType, ItemStatus
from .schema import STATUS_TYPE, Item, Record
from .storage import Storage

_RETENTION = 90 * DAY
_RETENTION_ONCE_PROCESSED = 60 * DAY

# Where a record keeps the instant at which its status runs out. No field's name starts with a space.
_STATUS_ENDS = " status ends"


class StatusStorage(Storage):
    """A storage for work in progress, whose items have a status. Keys may repeat.

    An item set to `TEMPORARY_ERROR` is `PENDING` again after `retry_minutes`, until it has had its `retries`.
    Every item is deleted in the end. Advance the clock to see either happen.
    """

    _BUILT_IN: ClassVar[Mapping[str, str]] = {
        **Storage._BUILT_IN,
        "status": STATUS_TYPE,
        "trying_amount": FieldType.NUMBER,
        "status_message": FieldType.TEXT,
        "message_body": FieldType.BIG_TEXT,
    }

    def __init__(
        self,
        environment: Environment[Storage],
        id: int,
        name: str,
        fields: Mapping[str, FieldSpec],
        description: str,
        retries: int,
        retry_minutes: int,
    ) -> None:
        super().__init__(environment, id, name, fields, description)
        self._retries, self._retry_minutes = _checked_retries(retries, retry_minutes)
        self._reminders = Reminders(self._clock, self._review)

    @property
    def retries(self) -> int:
        return self._retries

    @property
    def retry_minutes(self) -> int:
        return self._retry_minutes

    def edit(
        self,
        *,
        name: str | None = None,
        description: str | None = None,
        environment: str | None = None,
        retries: int | None = None,
        retry_minutes: int | None = None,
    ) -> None:
        """Change the settings that are given. An item that is waiting for a retry keeps its turn."""
        self._announce(Mode.WRITE, "edited")
        checked = _checked_retries(
            self._retries if retries is None else retries,
            self._retry_minutes if retry_minutes is None else retry_minutes,
        )
        self._edit(name, description, environment)
        self._retries, self._retry_minutes = checked

    def abort(self, id: str) -> Item:
        """The console's "Move to aborted". Not being an update, it leaves `updated_on` alone."""
        self._announce(Mode.WRITE, "aborted an item of")
        old = self._record(id)
        if old["status"] is ItemStatus.ABORTED:
            raise DatastoreError(f"The item {old['key']!r} is already aborted.")
        new = {**old, "status": ItemStatus.ABORTED}
        self._store(old, new)
        return Item(new, self._schema)

    def _admit(self, old: Record | None, new: Record) -> None:
        if old is None:
            new["trying_amount"] = 0
            new["status"] = new.get("status") or ItemStatus.PENDING
            self._reminders.add(_RETENTION, new["id"])
        elif new["status"] is None:
            raise DatastoreError("An item's status can't be cleared.")
        elif new["status"] is old["status"]:
            return
        new[_STATUS_ENDS] = inf
        if new["status"] is ItemStatus.PROCESSED:
            new[_STATUS_ENDS] = self._reminders.add(_RETENTION_ONCE_PROCESSED, new["id"])
        elif new["status"] is ItemStatus.TEMPORARY_ERROR:
            if new["trying_amount"] < self._retries:
                new[_STATUS_ENDS] = self._reminders.add(self._retry_minutes * MINUTE, new["id"])
            else:
                new["status"] = ItemStatus.PERMANENT_ERROR

    def _review(self, id: str) -> None:
        """The record says what is due, since it may have changed or gone during the wait."""
        record = self._table.records.get(id)
        if record is None:
            return
        status_ends = record[_STATUS_ENDS] <= self._clock.micros
        too_old = record["created_on"] + _RETENTION <= self._clock.micros
        if too_old or (status_ends and record["status"] is ItemStatus.PROCESSED):
            self._table.replace(record, None)
        elif status_ends:
            retry = {"status": ItemStatus.PENDING, "trying_amount": record["trying_amount"] + 1}
            self._table.replace(record, {**record, **retry, _STATUS_ENDS: inf})


def _checked_retries(retries: int, retry_minutes: int) -> tuple[int, int]:
    for name, value, least, most in (("retries", retries, 0, 5), ("retry_minutes", retry_minutes, 5, 180)):
        if type(value) is not int or not least <= value <= most:
            raise DatastoreError(f"`{name}` is a whole number from {least} to {most}, not {value!r}.")
    return retries, retry_minutes


class Reminders:
    """Calls `remind(id)` when a wait ends. Equal waits end in the order they began, so they share a timer."""

    def __init__(self, clock: SimulatedClock, remind: Callable[[str], None]) -> None:
        self._clock = clock
        self._remind = remind
        self._queues: defaultdict[int, deque[tuple[int, str]]] = defaultdict(deque)

    def add(self, wait: int, id: str) -> int:
        """Returns the instant at which the wait ends."""
        instant = self._clock.micros + wait
        queue = self._queues[wait]
        if not queue:
            self._clock.call_at(instant, partial(self._drain, queue))
        queue.append((instant, id))
        return instant

    def _drain(self, queue: deque[tuple[int, str]]) -> None:
        while queue and queue[0][0] <= self._clock.micros:
            self._remind(queue.popleft()[1])
        if queue:
            self._clock.call_at(queue[0][0], partial(self._drain, queue))
