"""Says how to get past a stop, as YAML."""

from ..errors import CaseError, Remedy
from .text.writing import inline


def worded(problem: CaseError) -> str:
    return problem.worded(lambda remedy: f"given: {inline(_as_given(remedy))}")


def _as_given(remedy: Remedy) -> dict[str, object]:
    return {remedy.key: {remedy.name: remedy.value} if remedy.name else [remedy.value]}
