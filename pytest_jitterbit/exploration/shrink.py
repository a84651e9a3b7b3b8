"""Reduces a failing schedule to the fewest departures from the default."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import combinations, pairwise

from .recorder import ChoiceKey, Departures, Recorder, descends

_BUDGET = 400

# Runs the test with these departures, and says whether it failed.
Trial = Callable[[Departures], tuple[Recorder, bool]]


def shrink(failing: Recorder, trial: Trial) -> Recorder:
    failing = _improve(failing, trial)
    shorter = _find_shorter(len(failing.departures), trial)
    return _improve(shorter, trial) if shorter else failing


def _cost(run: Recorder) -> tuple[int, int, int]:
    """Of two schedules as short, the one that switches later shows better where the trouble is."""
    switches = sum(number for kind, _, number in run.departures if kind == "order")
    return len(run.departures), sum(_delays(run).values()), -switches


def _delays(run: Recorder) -> dict[ChoiceKey, int]:
    return {choice.key: choice.taken for choice in run.choices if choice.taken and choice.key[0] == "delay"}


def _improve(failing: Recorder, trial: Trial) -> Recorder:
    tried: set[object] = set()
    plans = _variations(failing)
    while len(tried) < _BUDGET and (plan := next(plans, None)) is not None:
        if (identity := frozenset(plan.items())) not in tried:
            tried.add(identity)
            run, failed = trial(plan)
            if failed and _cost(run) < _cost(failing):
                failing, plans = run, _variations(run)
    return failing


def _variations(run: Recorder) -> Iterator[Departures]:
    """Schedules like this one that may be simpler, the boldest first."""
    plan = dict(run.departures)
    keys = list(plan)
    for task in run.placements:
        yield _without_chain(run, task)
    size = len(keys)
    while size:
        for start in range(0, len(keys), size):
            yield {key: plan[key] for key in keys[:start] + keys[start + size :]}
        size //= 2
    for key, rounds in _delays(run).items():
        for cut in range(rounds.bit_length()):
            yield plan | {key: rounds - (rounds >> cut)}
    switches = [key for key in keys if key[0] == "order"]
    for first, second in pairwise(switches):
        yield {key: plan[second if key == first else key] for key in keys if key != second}
    for agent in dict.fromkeys(agent for _, agent in run.placements.values()):
        for other in next((choice.options for choice in run.choices if choice.key[0] == "place"), ()):
            swap = {agent: other, other: agent}
            places = {("place", task, 1): swap.get(at, at) for task, (_, at) in run.placements.items()}
            yield plan | places
    for pair in combinations(keys, 2) if len(keys) <= 8 else ():
        yield {key: plan[key] for key in keys if key not in pair}
    for switch in switches:
        for later in (4, 1):
            postponed = ("order", switch[1], switch[2] + later)
            yield {postponed if key == switch else key: plan[key] for key in keys}


def _without_chain(run: Recorder, task: str) -> Departures:
    """The same turns in the same order, but with this chain left until it has to go."""
    plan = {key: option for key, option in run.departures.items() if key[0] != "order" and key[1] != task}
    counts: dict[str, int] = {}
    previous = ""
    for turn in run.turns:
        if not descends(turn.task, task):
            counts[previous] = counts.get(previous, 0) + 1
            plan["order", previous, counts[previous]] = turn.task
            previous = turn.task
    return plan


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
            for choice in run.choices[run.settled :]:
                queue.extend({**plan, choice.key: choice.options[each]} for each in run.distinct(choice)[1:])
    return None
