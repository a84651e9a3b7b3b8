"""The figures: for each component, for each measure and in all."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

from .parts import Measure, OperationPart, Part, PartId


class Tally(NamedTuple):
    covered: int
    total: int

    def __str__(self) -> str:
        return f"{self.covered}/{self.total}"

    @property
    def percent(self) -> str:
        """Rounded down, so that what is shown has been reached."""
        if not self.total:
            return "-"
        whole, tenths = divmod(1000 * self.covered // self.total, 10)
        return f"{whole}.{tenths}%"

    def is_below(self, percent: float) -> bool:
        # The float nearest to 33.3 isn't the number that was asked for.
        return 100 * self.covered < Fraction(str(percent)) * self.total


def tally(outcomes: Iterable[bool]) -> Tally:
    listed = list(outcomes)
    return Tally(sum(listed), len(listed))


@dataclass(frozen=True, eq=False)
class Entry:
    """An operation, a script or a transformation.

    `title` is the name, with a version if several have it. `parts` has a transformation's mappings by name.
    """

    project: str
    kind: str
    name: str
    title: str
    parts: Mapping[str, Part]

    @cached_property
    def tally(self) -> Tally:
        return tally(ran for part in self.parts.values() for ran in part.points.values())

    @property
    def folder(self) -> str:
        """It can't be told from the name, which may have a slash of its own."""
        return next(iter(self.parts.values())).folder

    @property
    def mocked(self) -> bool:
        """Whether a mock stood in for it in some test."""
        return any(part.mocked for part in self.parts.values())

    @property
    def is_used(self) -> bool:
        """What a test has reached is in use, whatever led to it."""
        return any(
            isinstance(part, OperationPart) or part.is_used or part.reached or part.mocked
            for part in self.parts.values()
        )

    @property
    def state(self) -> Literal["covered", "partly-ran", "mocked", "never-ran"]:
        """The actions of a mocked operation fire, but that doesn't make it one that ran."""
        part = self.parts.get("")
        if not (part.started if isinstance(part, OperationPart) else self.tally.covered):
            return "mocked" if self.mocked else "never-ran"
        return "covered" if self.tally.covered == self.tally.total else "partly-ran"


class Summary:
    """`entries` are in use, and the figures are theirs. The `unused` are in none."""

    def __init__(self, parts: Mapping[PartId, Part]) -> None:
        self.parts = parts
        counted = sorted(key for key, part in parts.items() if part.points)
        self.entry_of: dict[PartId, Entry] = {}
        for (project, kind, name), group in groupby(counted, lambda key: (key.project, key.kind, key.name)):
            keys = list(group)
            if kind == "transformation":
                names = _numbered([key.mapping for key in keys])
                mappings = {each: parts[key] for each, key in zip(names, keys, strict=True)}
                self.entry_of |= dict.fromkeys(keys, Entry(project, kind, name, name, mappings))
            else:
                for each, key in zip(_numbered([name] * len(keys)), keys, strict=True):
                    self.entry_of[key] = Entry(project, kind, name, each, {"": parts[key]})
        everything = dict.fromkeys(self.entry_of.values())
        self.entries = [each for each in everything if each.is_used]
        self.unused = [each for each in everything if not each.is_used]
        points = [
            each for entry in self.entries for part in entry.parts.values() for each in part.points.items()
        ]
        self.measures = {
            measure: tally(ran for point, ran in points if point.measure is measure) for measure in Measure
        }
        self.total = tally(ran for _, ran in points)

    @property
    def projects(self) -> dict[str, list[Entry]]:
        return {name: list(entries) for name, entries in groupby(self.entries, lambda entry: entry.project)}


def _numbered(names: list[str]) -> list[str]:
    """Different tests may give one name to different components."""
    counts, seen = Counter(names), Counter[str]()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(f"{name} (version {seen[name]})" if counts[name] > 1 else name)
    return distinct
