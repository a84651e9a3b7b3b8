"""Says which schedule was running when pytest-timeout ends the whole process, as it does on Windows."""

from threading import Timer
from typing import Any

import pytest

from ...exploration.recorder import Recorder
from ...exploration.token import ReplayToken
from ..stash import CHOOSER

_TIMER = pytest.StashKey[Timer]()


def where_it_ended(chooser: Recorder, item: pytest.Item) -> str:
    token = ReplayToken.of(chooser, item.nodeid)
    return f"The timeout covers the whole search. It ended it at --jitterbit-replay={token}"


@pytest.hookimpl(optionalhook=True)
def pytest_timeout_set_timer(item: pytest.Item, settings: Any) -> bool | None:
    is_explored = item.get_closest_marker("jitterbit_explore") or item.config.getoption("jitterbit_explore")
    if settings.method != "thread" or not is_explored:
        return None
    timer = item.stash[_TIMER] = Timer(settings.timeout, _end_the_process, (item, settings))
    timer.start()
    return True


@pytest.hookimpl(optionalhook=True)
def pytest_timeout_cancel_timer(item: pytest.Item) -> None:
    if timer := item.stash.get(_TIMER, None):
        timer.cancel()
        timer.join()


def _end_the_process(item: pytest.Item, settings: Any) -> None:
    """pytest-timeout shows what was printed before it exits."""
    from pytest_timeout import timeout_timer  # type: ignore[import-untyped,import-not-found,unused-ignore]

    if isinstance(chooser := item.stash.get(CHOOSER, None), Recorder):
        print(where_it_ended(chooser, item))
    timeout_timer(item, settings)
