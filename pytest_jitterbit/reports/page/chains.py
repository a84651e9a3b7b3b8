"""A project's chains, with what the tests reached of them."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from ..coverage.summary import Entry, Summary
from .arrows import Arrow
from .graph import Box, trees
from .journal import Journal


class Chain(NamedTuple):
    """It `is_missed` if a line of one of its operations never ran, or one of its arrows was never taken."""

    name: str
    schedule: str
    trees: list[Box]
    size: int
    is_missed: bool


class Chains:
    """Scheduled chains come first, and then the largest. `operations` has each one's versions, by name."""

    def __init__(self, project: str, journal: Journal, coverage: Summary, uses: Mapping[Entry, list[Entry]]):
        self._coverage, self._uses = coverage, uses
        self.operations: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in coverage.projects[project]:
            if entry.kind == "operation":
                self.operations[entry.name].append(entry)
        outlines = [(key.name, each) for key, each in journal.outlines.items() if key.project == project]
        schedules = {name: each.schedule for name, each in outlines if each.schedule}
        sizes = {name: each.size for name, each in outlines}
        arrows = self._arrows([arrow for _, each in outlines for arrow in each.arrows], journal, project)
        names = sorted(self.operations, key=lambda name: -sizes.get(name, 1))
        self.listed = [
            self._chain(roots, schedules.get(roots[0].name, ""), sizes.get(roots[0].name, 1))
            for roots in trees(names, arrows, schedules)
        ]

    def lines_missed(self, name: str) -> int:
        """In the scripts and transformations that it may run."""
        used = {each for version in self.operations[name] for each in self._uses.get(version, ())}
        return sum(each.tally.total - each.tally.covered for each in used)

    def state(self, name: str) -> str:
        states = {each.state for each in self.operations[name]}
        is_mixed = len(states) != 1 or (states == {"covered"} and self.lines_missed(name))
        return "partly-ran" if is_mixed else states.pop()

    def _arrows(self, written: list[Arrow], journal: Journal, project: str) -> dict[Arrow, bool]:
        """One that only a run revealed, such as a call from a Python step, is drawn too."""
        arrows: dict[Arrow, bool] = {}
        for arrow in written:
            is_taken = arrow.edge in journal.taken and self._was_reached(arrow)
            # The versions of an operation share the arrows that look alike.
            drawn = arrow._replace(lines=())
            arrows[drawn] = arrows.get(drawn, False) or is_taken
        shown = {arrow.edge for arrow, is_taken in arrows.items() if is_taken}
        revealed = sorted(each for each in journal.taken - shown if each.project == project)
        return arrows | {Arrow(each, each.link): True for each in revealed if each.source in self.operations}

    def _was_reached(self, arrow: Arrow) -> bool:
        for key, line in arrow.lines:
            points = self._coverage.parts[key].points if key else {}
            outcomes = [ran for point, ran in points.items() if point.line == line]
            if outcomes and not any(outcomes):
                return False
        return True

    def _chain(self, roots: list[Box], schedule: str, size: int) -> Chain:
        boxes = [box for root in roots for box in root.walk()]
        names = {box.name for box in boxes if not box.arrow or box.arrow.edge.kind == "operation"}
        is_missed = any(box.arrow and not box.taken for box in boxes) or any(
            self.state(name) != "covered" for name in names
        )
        return Chain(roots[0].name, schedule, roots, max(size, len(names)), is_missed)
