"""The record of everything that happened. Markers, hazards, coverage and reports all read it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from ..errors import unknown
from ..model.components import Component, Script
from ..script import Program
from .results import OperationRun

HAZARD_KINDS = {
    # Each kind, with what must have happened before its absence means anything.
    "truncation": "a Variable endpoint carried data",
    "slow-variable": "a Variable endpoint carried data",
    "agent-affinity": "a file was read from an agent",
    "expired-file": "a file was read from an agent",
    "unflushed-read": "a file was read",
    "overwrite": "a file was written",
    "unset-placeholder": "a path, a file name or an HTTP request was filled in",
    "script-aborted": "a file function was called",
    "log-truncation": "a message was logged",
    "cache-expiry": "an operation used the cloud cache",
    "chunk-variables": "a transformation was chunked",
    "merged-records": "flat rows were normalized into a tree",
    "encoding": "text was read from bytes",
    "secret-exposed": "a message was logged or sent while a hidden variable had a telling value",
}


@dataclass(frozen=True, slots=True)
class Hazard:
    """Something that the platform does silently. `subject` is the variable that was cut, for a truncation."""

    kind: str
    operation: str
    message: str
    run: OperationRun | None = field(default=None, repr=False, compare=False)
    subject: str = field(default="", repr=False)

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
    groups: dict[tuple[str, str], list[Hazard]] = {}
    for hazard in hazards:
        groups.setdefault((hazard.kind, hazard.operation), []).append(hazard)
    return groups


def describe_alike(hazards: list[Hazard]) -> str:
    others = len(hazards) - 1
    return f"{hazards[0]} There were {others} more like it." if others else str(hazards[0])


@dataclass(frozen=True, slots=True)
class VariableCarried:
    run: OperationRun
    variable: str
    size: int
    kept: int


@dataclass(frozen=True, slots=True)
class FileUsed:
    """`writer` is the run that wrote a file which is now read or missed. `place` is an agent or a server."""

    run: OperationRun
    action: Literal["wrote", "read", "missed"]
    path: str
    place: str
    writer: OperationRun | None = None


@dataclass(frozen=True, slots=True)
class ActionFired:
    run: OperationRun
    condition: Literal["on success", "on fail"]
    target: Component


@dataclass(frozen=True, slots=True)
class ScriptTraced:
    """`hits` goes on filling with the indexes of the `program.probes` that are reached."""

    script: Script
    program: Program
    hits: set[int]


# An operation's run enters the trace as it starts.
Event = OperationRun | Hazard | VariableCarried | FileUsed | ActionFired | ScriptTraced
_E = TypeVar("_E", bound=Event)


class Trace:
    def __init__(self, follows_scripts: bool = False) -> None:
        self.events: list[Event] = []
        self.follows_scripts = follows_scripts
        # The kinds of hazard that had a chance to arise.
        self.exercised: set[str] = set()

    def of(self, kind: type[_E]) -> list[_E]:
        return [event for event in self.events if type(event) is kind]

    @property
    def hazards(self) -> Hazards:
        return Hazards(self.of(Hazard))

    def hazards_of(self, wanted: Callable[[OperationRun], bool]) -> Hazards:
        return Hazards(hazard for hazard in self.hazards if hazard.run and wanted(hazard.run))
