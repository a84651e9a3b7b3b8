from datetime import UTC
from random import Random

import pytest

from pytest_jitterbit.script import compile_script
from pytest_jitterbit.script.running.budget import Budget
from pytest_jitterbit.script.system_variables import SystemVariables
from pytest_jitterbit.script.values import Date, to_python
from pytest_jitterbit.script.variables import Variables
from pytest_jitterbit.settings import Settings


class BareHost:
    """The least that a script needs, without the engine."""

    def __init__(self, zone=UTC, **variables):
        self.variables = Variables(variables)
        self.system = SystemVariables(self.variables)
        self.last_error = ""
        self.javascript_max_iterations = Settings.javascript_max_iterations
        self.budget = Budget(Settings.max_script_steps)
        self.zone = zone
        self.random = Random(0)
        self.mocks = {}
        self._ms = 1_700_000_000_000

    def now(self):
        return Date(self._ms + 250, self.zone)

    def distinct_now(self):
        return Date(self._ms, self.zone)

    def caught(self, error):
        self.last_error = error.message

    def call_mock(self, function, arguments):
        return self.mocks[function](*arguments)

    def run(self, source, *args):
        return to_python(compile_script(source, "test", mocked=frozenset(self.mocks)).run(self, args))


@pytest.fixture(scope="session")
def make_host():
    return BareHost


@pytest.fixture
def host():
    return BareHost()


@pytest.fixture(scope="session")
def run():
    """Runs a script with fresh globals, given as keywords."""
    return lambda source, *args, **variables: BareHost(**variables).run(source, *args)
