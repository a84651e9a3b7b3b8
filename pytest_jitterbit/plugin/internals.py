"""Every use of pytest's private names, for what it has no public way to do.

Any release of pytest may rename them. That must never break a suite which merely has this plugin installed.
"""

import logging
import sys
from collections.abc import Callable
from typing import Any

import pytest

from ..errors import ExplorationError


def stop_assertion_rewriting() -> None:
    """pytest recompiles every module of a plugin, which takes half a second wherever it can't cache them."""
    for finder in sys.meta_path:
        if isinstance(names := getattr(finder, "_must_rewrite", None), set):
            names.discard("pytest_jitterbit")


def check_can_rerun(item: pytest.Item) -> None:
    """Call it before `reset_test` and `tear_down_for`."""
    state = getattr(item.session, "_setupstate", None)
    needed = [(item, "_initrequest"), (item, "_report_sections"), (state, "teardown_exact")]
    if not all(hasattr(owner, name) for owner, name in needed):
        raise ExplorationError(
            f"This test can't be rerun under pytest {pytest.__version__}. Use the function explore()."
        )


def reset_test(item: pytest.Item, for_good: bool = False) -> None:
    """Forget a run's fixtures, captured output and test-class instance."""
    test: Any = item
    if for_good:
        test._request, test.funcargs = False, None
        return
    test._initrequest()
    test._report_sections.clear()
    if test.cls is not None:
        test._obj = None
        vars(test).pop("_instance", None)


def tear_down_for(item: pytest.Item, nextitem: pytest.Item | None) -> None:
    """Tear down the wider-scoped fixtures that the next test doesn't share."""
    item.session._setupstate.teardown_exact(nextitem)


def snapshot_assertions(config: pytest.Config) -> list[object]:
    """The list from which syrupy, if it is installed, counts its snapshots at the end."""
    return getattr(getattr(config, "_syrupy", None), "_assertions", [])


def filter_snapshots(item: pytest.Item, change: Callable[[str], str]) -> None:
    """Change each text that syrupy, if it is installed, saves or compares during this test."""
    assertion: Any = getattr(sys.modules.get("syrupy.assertion"), "SnapshotAssertion", None)
    if serialize := getattr(assertion, "_serialize", None):

        def changed(*arguments: object) -> object:
            return change(text) if isinstance(text := serialize(*arguments), str) else text

        assertion._serialize = changed
        item.addfinalizer(lambda: setattr(assertion, "_serialize", serialize))


def unknown_ini_keys(config: pytest.Config) -> set[str]:
    """Without the private method there are none, and pytest's own warning of them is all there is."""
    try:
        return set(config._get_unknown_ini_keys())
    except (AttributeError, TypeError):
        return set()


def suite_properties(config: pytest.Config) -> list[tuple[str, str]]:
    """What `record_testsuite_property` has kept for the JUnit file. It is on no test's report."""
    for plugin in config.pluginmanager.get_plugins():
        if type(plugin).__name__ == "LogXML":
            return getattr(plugin, "global_properties", [])
    return []


def filter_live_logs(config: pytest.Config, change: Callable[[str], str]) -> None:
    """Change what the live log and the log file show, and not the records, which `caplog` has too."""
    plugin = config.pluginmanager.get_plugin("logging-plugin")
    has_file = plugin and (config.getoption("log_file", None) or config.getini("log_file"))
    for name in ("log_cli_handler", "log_file_handler") if has_file else ("log_cli_handler",):
        handler: Any = getattr(plugin, name, None)
        if isinstance(handler, logging.StreamHandler):
            vars(handler)["format"] = lambda record, format=handler.format: change(format(record))
