"""Reduces a failing schedule to the fewest departures from the default."""

from collections import deque
from collections.abc import Callable

from .recorder import Departures, Recorder

_BUDGET = 400

# Runs the test with these departures, and says whether it failed.
Trial = Callable[[Departures], tuple[Recorder, bool]]


def shrink(failing: Recorder, trial: Trial) -> Recorder:
    failing = _drop_departures(failing, trial)
    return _find_shorter(len(failing.departures), trial) or failing


def _drop_departures(failing: Recorder, trial: Trial) -> Recorder:
    """Drop runs of departures, long ones first, for as long as the test still fails."""
    size, start = max(1, len(failing.departures) // 2), 0
    for _ in range(_BUDGET):
        departures = list(failing.departures.items())
        if start >= len(departures):
            if size == 1:
                break
            size, start = size // 2, 0
            continue
        run, failed = trial(dict(departures[:start] + departures[start + size :]))
        if failed and len(run.departures) < len(departures):
            failing, start = run, 0
        else:
            start += size
    return failing


def _find_shorter(length: int, trial: Trial) -> Recorder | None:
    """Try schedules with fewer departures, shortest first. They may have nothing in common with ours."""
    queue: deque[Departures] = deque([{}] if length else [])
    for _ in range(_BUDGET):
        if not queue:
            break
        run, failed = trial(plan := queue.popleft())
        if failed:
            return run
        if len(plan) + 1 < length and len(queue) < _BUDGET:
            last = max((index for index, choice in enumerate(run.choices) if choice.taken), default=-1)
            for choice in run.choices[last + 1 :]:
                queue.extend(
                    {**plan, choice.key: choice.options[index]} for index in run.distinct(choice)[1:]
                )
    return None
