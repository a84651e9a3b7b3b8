"""The fixtures."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any

import pytest

from .stash import CHOOSER, FOLLOW_SCRIPTS, HARMONY, INI_SETTINGS

if TYPE_CHECKING:
    from ..engine.runner import Runner
    from ..harmony import Harmony
    from ..model.project import Project
    from ..services.agents import AgentGroup
    from ..services.cache import Cache
    from ..services.clock import Clock
    from ..services.datastore import Datastore


def marked_settings(node: pytest.Item) -> dict[str, Any]:
    """The nearest marker wins."""
    return {
        name: value
        for mark in reversed(list(node.iter_markers("jitterbit")))
        for name, value in mark.kwargs.items()
    }


def resolve_project(project: Any, config: pytest.Config) -> Project:
    """A path is relative to the ini file."""
    if not isinstance(project, str | PathLike):
        return project  # type: ignore[no-any-return]
    from ..exports import load_project

    return load_project((config.inipath.parent if config.inipath else config.rootpath) / project)


@pytest.fixture(scope="session")
def jitterbit_settings() -> Mapping[str, Any]:
    """Settings that outrank the ini file and yield to markers. Override it, at any scope."""
    return {}


@pytest.fixture
def jitterbit_project(request: pytest.FixtureRequest, jitterbit_settings: Mapping[str, Any]) -> Project:
    """The project under test. Override it, at any scope, or give the `project` setting."""
    from ..model.project import Project

    settings = {**request.config.stash[INI_SETTINGS], **jitterbit_settings, **marked_settings(request.node)}
    project = settings.get("project")
    return Project() if project is None else resolve_project(project, request.config).copy()


@pytest.fixture
def jitterbit(
    request: pytest.FixtureRequest, jitterbit_project: Project, jitterbit_settings: Mapping[str, Any]
) -> Iterator[Harmony]:
    """A fresh simulated organization."""
    from ..engine.trace import Trace
    from ..harmony import Harmony

    config, stash = request.config, request.node.stash
    if jitterbit_project is None:
        raise TypeError(
            "The jitterbit_project fixture gave None. It must return a Project or an export's path."
        )
    settings = {
        **config.stash[INI_SETTINGS],
        **jitterbit_settings,
        "project": jitterbit_project,
        **marked_settings(request.node),
    }
    settings["project"] = resolve_project(settings["project"], config)
    trace = Trace(config.stash.get(FOLLOW_SCRIPTS, False))
    harmony = stash[HARMONY] = Harmony(chooser=stash.get(CHOOSER, None), trace=trace, **settings)
    yield harmony
    del stash[HARMONY]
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
