"""Tells how a schedule differs from the default, in the user's words."""

from ..services.access import Access
from ..services.clock import SECOND
from .recorder import Choice, Recorder, Turn, conflict, descends

_MOST_PLACEMENTS = 6
_FAULTS = {
    **dict.fromkeys(("cache", "http", "salesforce"), "The {description} failed in {label}"),
    "agent": "{description} was lost, with its disk, before {label} started",
    "cleanup": "Cleanup removed {description} before {label} read it",
}


def explain(run: Recorder) -> list[str]:
    """One sentence for each departure."""
    return [_sentence(run, choice) for choice in run.choices if choice.taken]


def _sentence(run: Recorder, choice: Choice) -> str:
    kind, task, _ = choice.key
    if choice.is_fault:
        return _FAULTS[kind].format(description=choice.description, label=choice.label)
    if kind == "place":
        return _placement(run, task)
    return _order(run, choice) if kind == "order" else _delay(run, choice)


def _name(run: Recorder, task: str, operation: str) -> str:
    """Chains that start with the same operation are told apart by number."""
    twins = [id for id, (label, _) in run.placements.items() if label == run.placements[task][0]]
    return f"{operation} (run {twins.index(task) + 1})" if len(twins) > 1 else operation


def _placement(run: Recorder, task: str) -> str:
    tasks = list(run.placements)
    position = tasks.index(task)
    nearest = sorted(tasks, key=lambda other: abs(tasks.index(other) - position))[:_MOST_PLACEMENTS]
    places = [(_name(run, each, run.placements[each][0]), run.placements[each][1]) for each in nearest]
    return ", ".join([" ran on ".join(places[0]), *(" on ".join(place) for place in places[1:])])


def _order(run: Recorder, choice: Choice) -> str:
    passed, chosen = str(choice.options[0]), str(choice.options[choice.taken])
    rest = [turn for turn in run.turns[choice.turn :] if turn.round == run.turns[choice.turn].round]
    return (
        _overtaking(run, passed, rest)
        or f"{_name(run, chosen, run.labels[chosen])} went ahead of {_name(run, passed, choice.label)}"
    )


def _delay(run: Recorder, choice: Choice) -> str:
    task, rest = choice.key[1], run.turns[choice.turn :]
    name = _name(run, task, repr(choice.label))
    resumed = next((turn for turn in rest if turn.task == task), None)
    if resumed is None:
        return f"{name} was late, and the test went on without it"
    seconds = (resumed.late - choice.late) / SECOND
    length = f"{seconds:,g} s" if seconds else "a moment"
    had_begun = any(turn.task == task for turn in run.turns[: choice.turn])
    sentence = f"{name} was held up for {length}" if had_begun else f"{name} started {length} late"
    overtaking = _overtaking(run, task, [turn for turn in rest if turn.round <= resumed.round])
    return f"{sentence}, so {overtaking}" if overtaking else sentence


def _overtaking(run: Recorder, passed: str, rest: list[Turn]) -> str:
    """The access among these turns that overtook one of the chain that was passed over, if any did."""
    resumed = next((index for index, turn in enumerate(rest) if turn.task == passed), len(rest))
    delayed = [turn for turn in rest[resumed:] if descends(turn.task, passed)]
    pairs = [
        (first, second, late is not delayed[0])
        for early in rest[:resumed]
        for late in delayed
        if (first := _spoken(early))
        and (second := _spoken(late))
        and conflict(early.footprint, late.footprint)
    ]
    if not pairs:
        return ""
    (task, label, access), (other_task, other_label, other), _ = min(
        pairs, key=lambda pair: _obscurity(pair[0][2], pair[1][2], pair[2])
    )
    subject = "it" if other.subject == access.subject else other.subject
    return (
        f"{_name(run, task, label)} {access.verb} {access.subject} "
        f"before {_name(run, other_task, other_label)} {other.verb} {subject}"
    )


def _obscurity(first: Access, second: Access, is_later: bool) -> tuple[bool, ...]:
    """A read against a write tells the most, and then the very access that was held up.

    That one Python step ran before another tells less than what they did to a file or a cache entry.
    """
    return first.mode is second.mode, first.verb == "ran", is_later, first.subject != second.subject


def _spoken(turn: Turn) -> tuple[str, str, Access] | None:
    return next(((turn.task, label, access) for label, access in turn.accesses if access.verb), None)
