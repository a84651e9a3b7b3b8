"""Says how to get past a stop, and past all those that would follow it, as YAML."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..analysis.variables import Globals
from ..connectors import need_of
from ..errors import CaseError, Remedy, mock_of, value_for
from ..grammar.keys import Keys
from ..grammar.offers import Reach
from ..model.components import Encrypted, Script
from ..script import usage_of
from ..script.registry import FUNCTIONS, Support
from ..script.variables import variable_key
from ..trace.events import FoundNothing
from ..trace.trace import Trace
from .text.writing import format_cases, indented, inline


def worded(problem: CaseError) -> str:
    return problem.worded(_as_yaml)


def _as_yaml(remedy: Remedy) -> str:
    return f"run: {inline(remedy.value)}" if remedy.key == "run" else f"given: {inline(_as_given([remedy]))}"


def advice(reach: Reach, keys: list[Keys], trace: Trace, stop: list[Remedy]) -> str:
    """All that the case's operations still need, so that it needn't fail once for each.

    It is given after a stop, which has these remedies, and after a source has found nothing for want of it.
    """
    catalog = reach.project.components
    empty = {catalog.name_of(each.source, "source") for each in trace.of(FoundNothing)}
    if not (stop or empty):
        return ""
    lacking = [*(each for one in keys for each in one.lacks(reach)), *_lacking(reach)]
    if not {each[:2] for each in lacking} & {each[:2] for each in stop}:
        lacking += (each for each in stop[:1] if each.key != "run")
    given = _as_given(lacking)
    is_said = any(given == _as_given([each]) for each in stop)
    if is_said or not (given and (stop or empty & {each.name for each in lacking})):
        return ""
    block = indented(format_cases(given).splitlines(), 6)
    return "\n".join(
        ["This is all that the case lacks. Put it under its `given`, with your own data:", *block]
    )


def _lacking(reach: Reach) -> Iterator[Remedy]:
    used = Globals(reach.unmocked)
    for name, value in reach.project.variables.items():
        if isinstance(value, Encrypted) and (
            variable_key(name) in used.readers or variable_key(name) in used.quoted
        ):
            yield value_for(name)
    for part in reach.unmocked:
        if (need := need_of(part)) and need.what == "mock":
            yield need.mock_of(part, reach.project.components)
        for call in usage_of(part.source).calls if isinstance(part, Script) else ():
            function = FUNCTIONS.get(name := call.name.lower())
            is_simulated = function and function.support is not Support.NEEDS_MOCK
            if not (is_simulated or reach.is_mocked(name)):
                yield mock_of(function.name) if function else mock_of(call.name, "function")


def _as_given(remedies: Iterable[Remedy]) -> dict[str, Any]:
    """Of several for one name, the first counts."""
    given: dict[str, Any] = {}
    for key, name, value, _ in remedies:
        if name:
            given.setdefault(key, {}).setdefault(name, value)
        elif value not in given.setdefault(key, []):
            given[key].append(value)
    return given
