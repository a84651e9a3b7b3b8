import pytest

from pytest_jitterbit.services.access import Gate
from pytest_jitterbit.services.clock import SimulatedClock
from pytest_jitterbit.services.datastore import Datastore, Environment


class RecordingGate(Gate):
    def __init__(self):
        self.accesses = []
        self.touches = []
        # What other operations do while this one waits at the gate.
        self.meanwhile = []

    def access(self, resource, mode, verb, subject):
        self.accesses.append((resource, mode, verb, subject))
        while self.meanwhile:
            self.meanwhile.pop()()

    def touch(self, resource, mode):
        self.touches.append((resource, mode))


@pytest.fixture
def clock():
    return SimulatedClock("2025-01-01")


@pytest.fixture
def gate():
    return RecordingGate()


@pytest.fixture
def datastore(clock, gate):
    return Datastore(Environment(clock, gate, "Dev"))


@pytest.fixture
def countries(datastore):
    return datastore.create_key_storage("Countries")


@pytest.fixture
def orders(datastore):
    fields = {"Amount": "Number", "Due date": "Date", "Note": "Text"}
    return datastore.create_status_storage("Orders", retries=2, retry_minutes=10, fields=fields)
