"""Finds the pairs of steps in a run whose order matters and could have been the other way round.

Sets of steps are held as the bits of an integer.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ..services.access import EVERYTHING, Mode
from .recorder import Step


class Race(NamedTuple):
    """To reverse it, one of `openers` must take the turn that the `earlier` of its two steps had."""

    earlier: Step
    openers: list[str]


def find_races(steps: Sequence[Step]) -> Iterator[Race]:
    start = 0
    for _, group in groupby(steps, lambda step: step.epoch):
        epoch = list(group)
        if len(epoch) > 1:
            yield from _races_in_epoch(epoch, start)
        start += len(epoch)


def _races_in_epoch(steps: list[Step], start: int) -> Iterator[Race]:
    history: list[int] = []  # For each step, itself and all that must come before it.
    latest: dict[str, int] = {}
    users: defaultdict[tuple[object, Mode], int] = defaultdict(int)
    for index, step in enumerate(steps):
        before = history[latest[step.task]] if step.task in latest else 0
        if step.enabled_by is not None and step.enabled_by >= start:
            before |= history[step.enabled_by - start]
        footprint, rivals = step.footprint, users[EVERYTHING, Mode.WRITE]
        for resource, mode in footprint:
            if resource == EVERYTHING:
                rivals = (1 << index) - 1
            for other in Mode:
                if other is not mode or mode is Mode.WRITE:
                    rivals |= users.get((resource, other), 0)
        racing = []
        while rivals := rivals & ~before:
            racing.append(rivals.bit_length() - 1)
            before |= history[racing[-1]]
        history.append(before | 1 << index)
        latest[step.task] = index
        for use in footprint:
            users[use] |= 1 << index
        for earlier in racing:
            yield Race(steps[earlier], _openers(steps, history, earlier, index))


def _openers(steps: list[Step], history: list[int], earlier: int, later: int) -> list[str]:
    """The chains that can go first among the steps that don't depend on `earlier`, and `later` itself."""
    moved, openers = 0, []
    for index in range(earlier + 1, later + 1):
        if index == later or not history[index] >> earlier & 1:
            if not history[index] & moved:
                openers.append(steps[index].task)
            moved |= 1 << index
    return openers
