"""Hazards: what the platform does silently."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..errors import unknown
from ..formats.grouping import by_key
from ..safeguards.sets import checked_hash
from .events import Event, OperationStarted

# Each kind, with what must have happened before its absence means anything.
HAZARD_KINDS: dict[str, str] = {}


class _Kind(str):
    """It can be compared only with text that is a kind of hazard too."""

    __hash__ = checked_hash("kind")

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str) and str(other) not in HAZARD_KINDS:
            raise unknown("kind of hazard", other, HAZARD_KINDS)
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


def hazard_kind(name: str, *, possible_once: str) -> str:
    """Declare a kind of hazard, and return its name."""
    HAZARD_KINDS[name] = possible_once
    return _Kind(name)


@dataclass(frozen=True, slots=True)
class Hazard(Event):
    """Something that the platform does silently.

    Its `subject` is the variable, the field or the row that it befell, or the operation that wrote the file.
    It `involves` some files and operations, whose events explain it.
    """

    kind: str
    operation: str
    message: str
    run: OperationStarted | None = field(default=None, repr=False, compare=False)
    subject: str = field(default="", repr=False)
    involves: tuple[str, ...] = field(default=(), repr=False, compare=False)

    def __str__(self) -> str:
        return f"{self.kind}{f' in {self.operation!r}' if self.operation else ''}: {self.message}"


class Hazards(list[Hazard]):
    """`in` also takes a kind, so that `"truncation" not in run.hazards` can fail."""

    def __contains__(self, wanted: object) -> bool:
        if isinstance(wanted, str) and wanted not in HAZARD_KINDS:
            raise unknown("kind of hazard", wanted, HAZARD_KINDS)
        return any(wanted in (hazard, hazard.kind) for hazard in self)


def group_alike(hazards: Iterable[Hazard]) -> dict[tuple[str, str], list[Hazard]]:
    """By kind and operation."""
    return by_key(((each.kind, each.operation), each) for each in hazards)


def describe_alike(hazards: list[Hazard]) -> str:
    others = len(hazards) - 1
    return f"{hazards[0]} There were {others} more like it." if others else str(hazards[0])
