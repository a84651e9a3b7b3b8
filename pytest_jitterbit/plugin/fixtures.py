"""The fixtures."""

from __future__ import annotations

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from .stash import (
    CHOOSER,
    FOLLOW_SCRIPTS,
    HARMONY,
    INI_PROJECT,
    INI_SETTINGS,
    INVENTS,
    MARKED_SETTINGS,
    WATCH,
)

if TYPE_CHECKING:
    from ..engine.runner import Runner
    from ..harmony import Harmony
    from ..project import Project
    from ..services.agents import AgentGroup
    from ..services.cache import Cache
    from ..services.clock import Clock
    from ..services.datastore import Datastore


def farthest_first(item: pytest.Item, name: str) -> list[pytest.Mark]:
    """pytest's own order takes a base class to be nearer than its subclass, and a function than its case."""
    marks: list[pytest.Mark] = []
    for node in item.listchain():
        if own := [mark for mark in node.own_markers if mark.name == name]:
            marks += own if isinstance(node, pytest.Class) else reversed(own)
    of_the_case = item.callspec.marks if hasattr(item, "callspec") else ()
    return sorted(marks, key=lambda mark: mark in of_the_case)


def marked_settings(item: pytest.Item) -> dict[str, Any]:
    return {name: value for mark in farthest_first(item, "jitterbit") for name, value in mark.kwargs.items()}


def export_path(path: str | PathLike[str], config: pytest.Config) -> Path:
    """A relative one starts at the ini file, which `--rootdir` doesn't move."""
    return (config.inipath.parent if config.inipath else config.rootpath) / path


def resolve_project(project: Any, config: pytest.Config) -> Project:
    if not isinstance(project, str | PathLike):
        return project  # type: ignore[no-any-return]
    from ..project import load_project

    return load_project(export_path(project, config))


class MainFixtures:
    """As methods of a plugin they have the config at hand, and needn't pay for `request` in every test."""

    def pytest_configure(self, config: pytest.Config) -> None:
        self._config = config

    @pytest.fixture
    def jitterbit_project(self) -> Project:
        """The project under test. Override it, at any scope, or name an export in the ini file."""
        from ..project import Project

        if INI_PROJECT not in self._config.stash:
            path = self._config.stash[INI_SETTINGS].get("project")
            project = Project() if path is None else resolve_project(path, self._config)
            self._config.stash[INI_PROJECT] = project
        return self._config.stash[INI_PROJECT].copy()

    @pytest.fixture
    def jitterbit(self, jitterbit_project: Project) -> Iterator[Harmony]:
        """A fresh simulated organization."""
        from ..harmony import Harmony
        from ..trace.trace import Trace

        config = self._config
        watch = config.stash[WATCH]
        item = watch.item
        assert item is not None
        if jitterbit_project is None:
            raise TypeError("The jitterbit_project fixture gave None, not a Project or an export's path.")
        marked = item.stash[MARKED_SETTINGS] = marked_settings(item)
        settings = {**config.stash[INI_SETTINGS], "project": jitterbit_project, **marked}
        settings["project"] = resolve_project(settings["project"], config)
        if item.stash.get(INVENTS, False):
            from ..secrets.stored import invent_credentials

            settings["project"] = invent_credentials(settings["project"])
        settings |= {
            "chooser": item.stash.get(CHOOSER, None),
            "trace": Trace(config.stash.get(FOLLOW_SCRIPTS, False)),
        }
        harmony = item.stash[HARMONY] = Harmony(**settings)
        yield harmony
        del item.stash[HARMONY], item.stash[MARKED_SETTINGS]
        try:
            # The fixtures that use this one may have started more as they ended.
            if watch.has_passed:
                harmony.check_finished()
        finally:
            harmony.close()


@pytest.fixture
def agent_group(jitterbit: Harmony) -> AgentGroup:
    """The agents, each with its own disk."""
    return jitterbit.agents


@pytest.fixture
def frozen_clock(request: pytest.FixtureRequest, jitterbit: Harmony) -> Iterator[Clock]:
    """The simulated clock. The test's own `datetime.now()` and `time.time()` follow it."""
    freezer = request.getfixturevalue("freezer") if "freezer" in request.fixturenames else None
    with jitterbit.frozen(freezer):
        yield jitterbit.clock


@pytest.fixture
def cloud_cache(jitterbit: Harmony) -> Cache:
    """The cloud cache, as the project under test sees it."""
    return jitterbit.cache


@pytest.fixture
def cloud_datastore(jitterbit: Harmony) -> Datastore:
    """The environment's Cloud Datastore."""
    return jitterbit.datastore


@pytest.fixture
def chain_runner(jitterbit: Harmony) -> Runner:
    """`run`, `start` and `settle`."""
    return jitterbit.runner
