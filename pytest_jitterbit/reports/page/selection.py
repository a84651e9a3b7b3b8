"""Chooses the events that a timeline shows."""

from collections.abc import Iterable, Iterator, Mapping

from ...engine.api import Note
from ...model.components import Operation
from ...trace.events import ActionFired, Event, OperationStarted
from ...trace.hazards import Hazard
from ...trace.trace import Trace

Shown = OperationStarted | Note | ActionFired | Hazard

_ALL_OF = 120
_AT_EACH_END = 30
_OF_EACH_TROUBLE = 20
_MOST_CALLERS = 5


def events_of(trace: Trace, notes: Mapping[Event, Note]) -> list[Shown]:
    """An action that runs an operation shows on that operation."""
    return [
        event
        for event in (notes.get(each, each) for each in trace.events)
        if isinstance(event, Shown)
        and not (isinstance(event, ActionFired) and isinstance(event.target, Operation))
    ]


def worth_showing(trace: Trace, events: list[Shown], marked: Iterable[OperationStarted]) -> list[int]:
    """Their places. Differences come first, then failures, hazards with what they refer to, and both ends."""
    places = range(len(events))
    starts = {event: at for at, event in enumerate(events) if isinstance(event, OperationStarted)}
    failures = [run for run in starts if not trace.status_of(run).succeeded]
    troubled = [starts[run] for run in list(marked)[:_OF_EACH_TROUBLE]]
    troubled += [starts[run] for run in failures[:_OF_EACH_TROUBLE] + failures[-1:]]
    for hazard in _first_hazards(events):
        troubled += _referred_to(events, hazard)
    around = [starts[run] for at in troubled for run in _runs_behind(events[at])]
    others = places if len(events) <= _ALL_OF else [*places[:_AT_EACH_END], *places[-_AT_EACH_END:]]
    return list(dict.fromkeys([*troubled, *around, *others]))


def _first_hazards(events: list[Shown]) -> list[int]:
    """Many of one kind don't crowd out the first of another."""
    hazards = {at: event for at, event in enumerate(events) if isinstance(event, Hazard)}
    first_of_kind = {str(event.kind): at for at, event in reversed(hazards.items())}
    return [*first_of_kind.values(), *list(hazards)[:_OF_EACH_TROUBLE]]


def _referred_to(events: list[Shown], place: int) -> list[int]:
    """A hazard, the use that it warns of, and the latest of the runs and files that it involves."""
    hazard = events[place]
    assert isinstance(hazard, Hazard)
    uses = (at for at in range(place, len(events)) if isinstance(events[at], Note))
    following = [at for at in [next(uses, place)] if getattr(events[at], "run", None) is hazard.run]
    writers = [getattr(events[at], "source", None) for at in following]
    latest: dict[object, int] = {}
    for at, event in enumerate(events[:place]):
        if isinstance(event, OperationStarted) and event.name in hazard.involves:
            latest[event.name] = at
        elif isinstance(event, Note) and event.subject in hazard.involves:
            latest[event.verb, event.subject, event.run in writers] = at
        elif isinstance(event, Note) and event.is_missing and event.run.name in hazard.involves:
            latest[event.verb] = at
    return [place, *following, *latest.values()]


def _runs_behind(event: Shown) -> Iterator[OperationStarted]:
    """The run in which it happened, and the nearest of those that led to it."""
    run = event if isinstance(event, OperationStarted) else event.run
    for _ in range(_MOST_CALLERS):
        if run:
            yield run
            run = run.parent
