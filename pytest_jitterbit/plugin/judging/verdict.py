"""Judges a test whose body has passed: its markers, its unfinished work and its hazards."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from inspect import signature
from typing import Any

import pytest

from ...errors import HazardWarning, JitterbitError, suggestion
from ...exploration.options import Options
from ...settings import DEFAULTS, check_settings
from ...trace.hazards import describe_alike, group_alike
from ..fixtures import marked_settings
from ..stash import HARMONY, MARKED_SETTINGS, WARNED
from .expectations import Affinity, Evidence, Expectation, HazardArose, Outcome, Truncation
from .watch import Watch

_READERS: dict[str, Callable[..., Any]] = {
    "jitterbit": lambda **settings: check_settings(settings),
    "jitterbit_truncation": Truncation,
    "jitterbit_affinity": Affinity,
    "jitterbit_outcome": Outcome,
    "jitterbit_hazard": HazardArose,
    "jitterbit_explore": Options,
}


def read_marker(mark: pytest.Mark) -> Any:
    __tracebackhide__ = True
    if mark.name not in _READERS:
        pytest.fail(
            f"There is no marker named {mark.name!r}.{suggestion(mark.name, _READERS)}", pytrace=False
        )
    try:
        return _READERS[mark.name](*mark.args, **mark.kwargs)
    except (TypeError, ValueError, JitterbitError) as error:
        problem = str(error).rpartition("() ")[2]
        parameters = signature(_READERS[mark.name]).parameters
        for name in mark.kwargs if mark.name != "jitterbit" else ():
            if name not in parameters:
                problem = f"There is no argument named {name!r}.{suggestion(name, parameters)}"
    pytest.fail(f"{_written(mark)} is wrong. {problem}", pytrace=False)


def read_markers(
    marks: Sequence[pytest.Mark], config: pytest.Config
) -> list[tuple[pytest.Mark, Expectation]]:
    __tracebackhide__ = True
    ours = [mark for mark in marks if mark.name in _READERS or not _is_registered(mark.name, config)]
    read = [(mark, read_marker(mark)) for mark in ours]
    return [(mark, each) for mark, each in read if isinstance(each, Expectation)]


def _is_registered(name: str, config: pytest.Config) -> bool:
    """A misspelt marker would assert nothing, but users may register a `jitterbit_slow` of their own."""
    return any(re.match(rf"{name}\b", line) for line in config.getini("markers"))


def _written(mark: pytest.Mark) -> str:
    arguments = [*map(repr, mark.args), *(f"{name}={value!r}" for name, value in mark.kwargs.items())]
    return f"@pytest.mark.{mark.name}({', '.join(arguments)})"


def judge_body(item: pytest.Item, watch: Watch) -> None:
    __tracebackhide__ = True
    evidence = Evidence(watch.harmonies)
    problems = [*_markers_without_effect(item, watch), *_unfinished(item, watch)]
    problems += _broken(watch.expectations, evidence)
    _conclude(item, watch, evidence, problems)


def judge_teardown(item: pytest.Item, watch: Watch) -> None:
    """Fixtures may run more as they end."""
    __tracebackhide__ = True
    problems = list(_unfinished(item, watch))
    if problems or any(len(each.trace.events) > judged for each, judged in watch.harmonies.items()):
        evidence = Evidence(watch.harmonies)
        problems += [
            f"{_written(mark)} doesn't hold. This hazard arose in teardown: {hazard}"
            for mark, expectation in watch.expectations
            for hazard in evidence.hazards
            if expectation.asserts_absence and expectation.concerns(hazard)
        ]
        _conclude(item, watch, evidence, problems)


def _markers_without_effect(item: pytest.Item, watch: Watch) -> Iterator[str]:
    names = {mark.name for mark in watch.marks}
    if "jitterbit_explore" in names and not item.config.pluginmanager.has_plugin("jitterbit-explorer"):
        yield "@pytest.mark.jitterbit_explore had no effect: it was applied after the test had begun."
    if "jitterbit" not in names:
        return
    marked, used = marked_settings(item), item.stash.get(MARKED_SETTINGS, None)
    if used is not None:
        ignored = [name for name in marked if name not in used or used[name] != marked[name]]
        reason = "it was applied after the jitterbit fixture was set up."
    else:
        own = {name for mark in item.own_markers if mark.name == "jitterbit" for name in mark.kwargs}
        ignored = []
        for name, wanted in marked.items():
            given = [getattr(harmony.settings, name) for harmony in watch.harmonies]
            # The marker of a class or a module may be meant for its other tests.
            seems_meant = item.config.getoption("jitterbit_strict") and DEFAULTS[name] in given
            if wanted not in given and (name in own or seems_meant):
                ignored.append(name)
        reason = "it sets up our fixtures, and the test uses none. Harmony() and explore() take arguments."
    if ignored:
        settings = ", ".join(f"{name}={marked[name]!r}" for name in ignored)
        yield f"@pytest.mark.jitterbit({settings}) had no effect: {reason}"


def _unfinished(item: pytest.Item, watch: Watch) -> Iterator[str]:
    for harmony in watch.harmonies:
        try:
            # A `with` block checks its own as it ends.
            if harmony is item.stash.get(HARMONY, None) or not harmony.closed:
                harmony.check_finished()
        except JitterbitError as error:
            yield str(error)


def _broken(expectations: Sequence[tuple[pytest.Mark, Expectation]], evidence: Evidence) -> Iterator[str]:
    for mark, expectation in expectations:
        if not evidence.projects:
            yield f"{_written(mark)} has nothing to judge: the test uses none of our fixtures."
            continue
        try:
            problem = expectation.problem(evidence)
        except JitterbitError as error:
            problem = str(error)
        if problem:
            yield f"{_written(mark)} doesn't hold. {problem}"
        elif expectation.asserts_absence and evidence.unfinished:
            name = evidence.unfinished[0]
            yield f"{_written(mark)} can't be judged until {name!r} has ended. Call jitterbit.settle()."


def _conclude(item: pytest.Item, watch: Watch, evidence: Evidence, problems: list[str]) -> None:
    __tracebackhide__ = True
    watch.harmonies = {harmony: len(harmony.trace.events) for harmony in watch.harmonies}
    unexpected = group_alike(
        hazard
        for hazard in evidence.hazards
        if not any(each.expects(hazard) for _, each in watch.expectations)
    )
    if unexpected and item.config.getoption("jitterbit_strict"):
        problems += [
            f"Unexpected hazard (--jitterbit-strict). {describe_alike(each)}" for each in unexpected.values()
        ]
    if problems:
        pytest.fail("\n".join(problems), pytrace=False)
    # An exploration runs the test many times, and should warn of each hazard once.
    warned = item.stash.get(WARNED, set())
    for key, hazards in unexpected.items():
        if key not in warned:
            warning = HazardWarning(describe_alike(hazards))
            warnings.warn_explicit(warning, HazardWarning, str(item.path), (item.location[1] or 0) + 1)
            warned.add(key)
