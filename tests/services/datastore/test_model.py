"""Random uses of a storage, checked against a list that is brought up to date by brute force."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from pytest_jitterbit.errors import DatastoreError
from pytest_jitterbit.services.access import Gate
from pytest_jitterbit.services.clock import SimulatedClock
from pytest_jitterbit.services.datastore import Datastore, Environment

STATUSES = ["PENDING", "PROCESSING", "PROCESSED", "TEMPORARY_ERROR", "PERMANENT_ERROR", "ABORTED"]
KEYS = ["a", "b", "c", "d"]
TICK = timedelta(microseconds=1)

keys = st.sampled_from(KEYS)
statuses = st.sampled_from(["TEMPORARY_ERROR"] * 4 + ["PROCESSED", *STATUSES])
picks = st.integers(0, 20)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=25, stateful_step_count=40)


def refused_if(condition):
    return pytest.raises(DatastoreError) if condition else nullcontext()


@dataclass
class Row:
    id: str
    key: str
    created: datetime
    updated: datetime
    status: str = ""
    tries: int = 0
    since: datetime | None = None
    wait: timedelta = timedelta()

    def gone_at(self):
        limits = [self.created + timedelta(days=90)]
        if self.status == "PROCESSED":
            limits.append(self.since + timedelta(days=60))
        return min(limits)


class StatusStorageMachine(RuleBasedStateMachine):
    @initialize(retries=st.integers(0, 2))
    def create(self, retries):
        self.clock = SimulatedClock("2025-01-01")
        self.storage = Datastore(Environment(self.clock, Gate(), "Dev")).create_status_storage("S", retries)
        self.retries, self.minutes = retries, 5
        self.rows = []
        # Instants that have been superseded stay here too: nothing may happen at them.
        self.boundaries = set()

    def set_status(self, row, status):
        if status == row.status:
            return
        if status == "TEMPORARY_ERROR" and row.tries >= self.retries:
            status = "PERMANENT_ERROR"
        row.status, row.since, row.wait = status, self.clock.now, timedelta(minutes=self.minutes)
        self.boundaries.add(row.since + row.wait if status == "TEMPORARY_ERROR" else row.gone_at())

    def move_to(self, when):
        self.clock.public.move_to(when)
        self.boundaries = {boundary for boundary in self.boundaries if boundary > when}
        self.rows = [row for row in self.rows if when < row.gone_at()]
        for row in self.rows:
            if row.status == "TEMPORARY_ERROR" and when >= row.since + row.wait:
                row.status, row.tries = "PENDING", row.tries + 1

    @rule(key=keys, status=statuses)
    def insert(self, key, status):
        row = Row(self.storage.insert(key, status=status).id, key, self.clock.now, self.clock.now)
        self.boundaries.add(row.gone_at())
        self.set_status(row, status)
        self.rows.append(row)

    @precondition(lambda self: self.rows)
    @rule(updates=st.lists(st.tuples(picks, statuses), min_size=1, max_size=3), spoil=st.booleans())
    def update(self, updates, spoil):
        chosen = [(self.rows[pick % len(self.rows)], status) for pick, status in updates]
        with refused_if(spoil):
            self.storage.update_many(
                [(row.id, {"status": status}) for row, status in chosen] + [("", {})] * spoil
            )
            for row, status in chosen:
                row.updated = self.clock.now
                self.set_status(row, status)

    @precondition(lambda self: self.rows)
    @rule(pick=picks, delete=st.booleans())
    def abort_or_delete(self, pick, delete):
        row = self.rows[pick % len(self.rows)]
        if delete:
            self.storage.delete(row.id)
            self.rows.remove(row)
            return
        with refused_if(row.status == "ABORTED"):
            self.storage.abort(row.id)
        self.set_status(row, "ABORTED")

    @rule(retries=st.integers(0, 5), minutes=st.sampled_from([5, 6, 180]))
    def edit(self, retries, minutes):
        self.storage.edit(retries=retries, retry_minutes=minutes)
        self.retries, self.minutes = retries, minutes

    @rule(wait=st.sampled_from([TICK, timedelta(minutes=1), timedelta(days=1), timedelta(days=30)]))
    def let_time_pass(self, wait):
        self.move_to(self.clock.now + wait)

    @precondition(lambda self: self.boundaries)
    @rule(skip=st.integers(0, 2))
    def cross_a_boundary(self, skip):
        boundary = sorted(self.boundaries)[: skip + 1][-1]
        self.move_to(boundary - TICK)
        self.agrees()
        self.move_to(boundary)

    @invariant()
    def agrees(self):
        assert [
            (i.id, i.key, i.status, i.trying_amount, i.created_on, i.updated_on) for i in self.storage
        ] == [(row.id, row.key, row.status, row.tries, row.created, row.updated) for row in self.rows]
        for name, values in (("status", STATUSES), ("key", KEYS)):
            for value in values:
                found = [item.id for item in self.storage.query(**{name: value})]
                assert found == [row.id for row in self.rows if getattr(row, name) == value]


@dataclass(frozen=True)
class Pair:
    key: str
    alternative_key: str | None
    id: str = ""


pairs = st.builds(Pair, keys, st.none() | keys)


def has_duplicates(rows):
    columns = [row.key for row in rows], [row.alternative_key for row in rows if row.alternative_key]
    return any(len(set(column)) < len(column) for column in columns)


class KeyStorageMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.storage = Datastore(Environment(SimulatedClock("2025-01-01"), Gate(), "Dev")).create_key_storage(
            "S"
        )
        self.rows = []

    @rule(new=st.lists(pairs, max_size=2))
    def insert(self, new):
        with refused_if(has_duplicates(self.rows + new)):
            items = self.storage.insert_many(
                {"key": p.key, "alternative_key": p.alternative_key} for p in new
            )
            self.rows += [replace(pair, id=item.id) for pair, item in zip(new, items, strict=True)]

    @precondition(lambda self: self.rows)
    @rule(pick=picks, new=pairs)
    def update(self, pick, new):
        id = self.rows[pick % len(self.rows)].id
        after = [replace(new, id=id) if row.id == id else row for row in self.rows]
        with refused_if(has_duplicates(after)):
            self.storage.update(id, key=new.key, alternative_key=new.alternative_key)
            self.rows = after

    @precondition(lambda self: self.rows)
    @rule(pick=picks)
    def delete(self, pick):
        self.storage.delete(self.rows.pop(pick % len(self.rows)).id)

    @invariant()
    def agrees(self):
        assert [Pair(item.key, item.alternative_key, item.id) for item in self.storage] == self.rows
        ids = {row.alternative_key: row.id for row in self.rows} | {row.key: row.id for row in self.rows}
        for key in KEYS:
            assert getattr(self.storage.get(key), "id", None) == ids.get(key)


TestStatusStorage = StatusStorageMachine.TestCase
TestKeyStorage = KeyStorageMachine.TestCase
TestStatusStorage.settings = TestKeyStorage.settings = seeded
