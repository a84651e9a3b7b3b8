"""Every use of pytest's private names, for what it has no public way to do."""

import sys
from typing import Any

import pytest


def stop_assertion_rewriting() -> None:
    """pytest recompiles every module of a plugin, which takes half a second wherever it can't cache them."""
    for finder in sys.meta_path:
        getattr(finder, "_must_rewrite", set()).discard("pytest_jitterbit")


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


def unknown_ini_keys(config: pytest.Config) -> set[str]:
    return set(config._get_unknown_ini_keys())
