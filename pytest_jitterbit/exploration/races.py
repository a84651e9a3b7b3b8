"""Finds the pairs of turns in a run whose order matters and could have been the other way round.

Sets of turns are held as the bits of an integer.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ..engine.queue import EndOf
from ..services.access import EVERYTHING, Expiry, Mode
from .recorder import Turn, conflict

_RIVALS = {mode: [other for other in Mode if other is not mode or mode is Mode.WRITE] for mode in Mode}


class Race(NamedTuple):
    """To reverse it, one of `openers` must take the turn that the `earlier` of its two turns had."""

    earlier: Turn
    openers: list[str]


class HiddenRace(NamedTuple):
    """A race that time decided. To reverse it, the `earlier` of its two turns must sit out more `rounds`."""

    earlier: Turn
    rounds: int


def find_races(turns: Sequence[Turn], max_delay: int) -> Iterator[Race | HiddenRace]:
    start = 0
    for _, group in groupby(turns, lambda turn: turn.era):
        era = list(group)
        if any(turn.task != era[0].task for turn in era):
            yield from _races_in_era(era, start, max_delay)
        yield from _races_with_expiry(era, max_delay)
        start += len(era)


def _races_with_expiry(turns: list[Turn], max_delay: int) -> Iterator[HiddenRace]:
    """Time passes even while no chain sleeps. One that sits out every round is as late as it can be."""
    for turn in turns:
        expiries = [resource.micros for resource, _ in turn.footprint if isinstance(resource, Expiry)]
        if expiries and min(expiries) - turn.micros < max_delay - turn.late:
            yield HiddenRace(turn, turns[-1].round - turn.round + 1)


def _races_in_era(turns: list[Turn], start: int, max_delay: int) -> Iterator[Race | HiddenRace]:
    history: list[int] = []  # For each turn, itself and all that must come before it.
    latest: dict[str, int] = {}
    users: defaultdict[tuple[object, Mode], int] = defaultdict(int)
    expiring: dict[int, int] = {}  # The turns that used something short-lived, and when it expires.
    for index, turn in enumerate(turns):
        before = history[latest[turn.task]] if turn.task in latest else 0
        for enabler in turn.enabled_by:
            if enabler >= start:
                before |= history[enabler - start]
        footprint, rivals = turn.footprint, users[EVERYTHING, Mode.WRITE]
        for resource, mode in footprint:
            if resource == EVERYTHING:
                rivals = (1 << index) - 1
            for other in _RIVALS[mode]:
                rivals |= users.get((resource, other), 0)
        racing = []
        while rivals := rivals & ~before:
            racing.append(rivals.bit_length() - 1)
            before |= history[racing[-1]]
        history.append(before | 1 << index)
        latest[turn.task] = index
        for earlier, expiry in list(expiring.items()):
            if expiry <= turn.micros and not before >> earlier & 1:
                del expiring[earlier]
                if _can_fall_behind(turns[earlier], turn, max_delay):
                    yield HiddenRace(turns[earlier], _rounds_between(turns, start, earlier, index))
        for resource, mode in footprint:
            users[resource, mode] |= 1 << index
            if isinstance(resource, Expiry):
                expiring[index] = resource.micros
        for earlier in racing:
            if turns[earlier].round == turn.round:
                yield Race(turns[earlier], _openers(turns, history, earlier, index))
            elif _can_fall_behind(turns[earlier], turn, max_delay) and not _awaits(turn, turns[earlier]):
                yield HiddenRace(turns[earlier], _rounds_between(turns, start, earlier, index))


def _can_fall_behind(earlier: Turn, later: Turn, max_delay: int) -> bool:
    left = max_delay - earlier.late
    return left > 0 and later.micros - earlier.micros <= left


def _awaits(later: Turn, earlier: Turn) -> bool:
    """A chain that waits for a run to end would only wait longer."""
    unawaited = frozenset(use for use in later.footprint if not isinstance(use[0], EndOf))
    return not conflict(earlier.footprint, unawaited)


def _rounds_between(turns: list[Turn], start: int, earlier: int, later: int) -> int:
    """The rounds after that of `earlier`, up to that of `later`, that would take place without its chain."""
    stalled, rounds = {turns[earlier].task}, {turns[later].round}
    for turn in turns[earlier:later]:
        if any(each - start >= earlier and turns[each - start].task in stalled for each in turn.enabled_by):
            stalled.add(turn.task)
        if turn.task not in stalled:
            rounds.add(turn.round)
    return len(rounds - {turns[earlier].round})


def _openers(turns: list[Turn], history: list[int], earlier: int, later: int) -> list[str]:
    """The chains that can go first among the turns that don't depend on `earlier`, and `later` itself."""
    moved, openers = 0, []
    for index in range(earlier + 1, later + 1):
        if index == later or not history[index] >> earlier & 1:
            if not history[index] & moved:
                openers.append(turns[index].task)
            moved |= 1 << index
    return openers
