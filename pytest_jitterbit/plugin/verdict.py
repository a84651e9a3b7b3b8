"""Judges a test whose body has passed: its markers, its unfinished work and its hazards."""

import re
import warnings
from collections.abc import Callable, Sequence
from inspect import signature
from typing import Any

import pytest

from ..engine.trace import Hazard
from ..errors import HazardWarning, JitterbitError, suggestion
from ..exploration.options import Options
from ..settings import check_settings
from .expectations import Affinity, Expectation, HazardArose, Outcome, Truncation
from .options import MARKERS
from .stash import HARMONY, WARNED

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
        pytest.fail(f"There is no marker named {mark.name!r}.{suggestion(mark.name, MARKERS)}", pytrace=False)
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
    ours = [mark for mark in marks if mark.name in MARKERS or not _is_registered(mark.name, config)]
    read = [(mark, read_marker(mark)) for mark in ours]
    return [(mark, each) for mark, each in read if isinstance(each, Expectation)]


def _is_registered(name: str, config: pytest.Config) -> bool:
    """A misspelt marker would assert nothing, but users may register a `jitterbit_slow` of their own."""
    return any(re.match(rf"{name}\b", line) for line in config.getini("markers"))


def _written(mark: pytest.Mark) -> str:
    arguments = [*map(repr, mark.args), *(f"{name}={value!r}" for name, value in mark.kwargs.items())]
    return f"@pytest.mark.{mark.name}({', '.join(arguments)})"


def judge(item: pytest.Item, expectations: Sequence[tuple[pytest.Mark, Expectation]]) -> None:
    __tracebackhide__ = True
    harmony = item.stash.get(HARMONY, None)
    if harmony is None:
        for mark, _ in expectations:
            pytest.fail(f"{_written(mark)} has nothing to judge: the test uses none of our fixtures.", False)
        return
    problems = []
    try:
        harmony.check_finished()
    except JitterbitError as error:
        problems.append(str(error))
    for mark, expectation in expectations:
        try:
            problem = expectation.problem(harmony)
        except JitterbitError as error:
            problem = str(error)
        if problem:
            problems.append(f"{_written(mark)} doesn't hold. {problem}")
    unexpected: dict[tuple[str, str], list[Hazard]] = {}
    for hazard in harmony.hazards:
        if not any(expectation.expects(hazard) for _, expectation in expectations):
            unexpected.setdefault((hazard.kind, hazard.operation), []).append(hazard)
    if unexpected and item.config.getoption("jitterbit_strict"):
        problems += [
            f"Unexpected hazard (--jitterbit-strict). {_describe(each)}" for each in unexpected.values()
        ]
    if problems:
        pytest.fail("\n".join(problems), pytrace=False)
    # An exploration runs the test many times, and should warn of each hazard once.
    warned = item.stash.get(WARNED, set())
    for key, hazards in unexpected.items():
        if key not in warned:
            warning = HazardWarning(_describe(hazards))
            warnings.warn_explicit(warning, HazardWarning, str(item.path), (item.location[1] or 0) + 1)
            warned.add(key)


def _describe(hazards: list[Hazard]) -> str:
    more = f" There were {len(hazards) - 1} more like it." if len(hazards) > 1 else ""
    return f"{hazards[0]}{more}"
