import datetime
import sys
import time
from types import ModuleType

import pytest


@pytest.fixture
def helpers(monkeypatch):
    module = ModuleType("a_users_helpers")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    return module


def seen_by(jitterbit, function):
    seen = []
    jitterbit.run(
        jitterbit.project.operation(f"Look {len(jitterbit.runs)}", lambda _: seen.append(function()))
    )
    return seen[0]


def test_a_module_that_gains_a_time_function_later_is_frozen(jitterbit, helpers):
    assert seen_by(jitterbit, lambda: datetime.date.today().year) == 2025

    helpers.now, helpers.date = time.time, datetime.date

    assert seen_by(jitterbit, lambda: (helpers.now(), helpers.date.today().year)) == (1736154000, 2025)
    assert (helpers.now, helpers.date) == (time.time, datetime.date)


def test_a_module_with_no_time_function_of_its_own_gets_the_simulated_time(jitterbit, helpers):
    exec("import time\ndef now(): return time.time()", vars(helpers))

    assert seen_by(jitterbit, helpers.now) == 1736154000


def test_a_module_whose_name_starts_with_a_timeless_ones_is_frozen(jitterbit, helpers, monkeypatch):
    longer = ModuleType("a_users_helpers_for_dates")
    longer.now = time.time
    monkeypatch.setitem(sys.modules, longer.__name__, longer)

    assert seen_by(jitterbit, lambda: longer.now()) == 1736154000
