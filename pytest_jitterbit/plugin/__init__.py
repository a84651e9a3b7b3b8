"""The pytest plugin: the only code that imports pytest.

It is loaded for every pytest run, so the simulator is imported only when a test or an option needs it.
"""

# ruff: noqa: E402, F401  (pytest finds the fixtures and hooks that are imported here)
from .internals import stop_assertion_rewriting

stop_assertion_rewriting()

from .fixtures import agent_group, chain_runner, cloud_cache, cloud_datastore, frozen_clock
from .hooks import (
    pytest_load_initial_conftests,
    pytest_runtest_call,
    pytest_runtest_makereport,
    pytest_runtest_setup,
    pytest_runtest_teardown,
)
from .options import (
    pytest_addoption,
    pytest_cmdline_main,
    pytest_collect_file,
    pytest_collection_modifyitems,
    pytest_configure,
    pytest_terminal_summary,
)
