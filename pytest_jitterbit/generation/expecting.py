"""What each case of a file expects: all that it did, without spelling out again what is above it."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..cases.recording import Recording
from ..grammar.literals import JsonDocument
from ..model.activities import Activity
from ..model.transformation import Transformation
from ..trace.events import Called, StepFinished
from ..trace.results import StepRun
from ..trials.naming import place_of

# In characters. A case that is shorter than this says everything.
_LONG_CASE, _LONG_ITEM = 4000, 160
# The keys that are enough to tell one item of a list from the next.
_HEADINGS = {
    "operations": ("name", "status", "error"),
    "requests": ("method", "url"),
    "emails": ("to", "subject"),
    "calls": ("name",),
    "hazards": ("kind", "operation"),
}
_ANYTHING = {...: None}


class Expectations:
    """Those of one file, in order."""

    def __init__(self) -> None:
        self._stated: set[str] = set()

    def of(self, done: Recording, only_files: bool = False) -> dict[str, Any]:
        if only_files:
            ran = done.expect["operations"]
            few = {key: done.expect[key] for key in ("status", "files", "hazards")}
            if any(each["status"] in ("Error", "SOAP Fault") for each in ran):
                few["operations"] = [{key: each[key] for key in ("name", "status")} for each in ran]
            return dict(_pruned(few))
        expect = dict(done.expect)
        if steps := {place: done.step_outputs(place) for place in _unseen_outputs(done)}:
            expect["steps"] = steps
        stated = set(self._stated)
        self._stated.update(_items(expect))
        if stated and len(repr(expect)) > _LONG_CASE:
            expect = _shortened(expect, stated)
        return dict(_pruned(expect))


def _unseen_outputs(done: Recording) -> Iterator[str]:
    """The places of transformations whose output no effect shows, because it was dropped or overwritten."""
    trace, catalog = done.trace, done.harmony.project.components
    shown = "\n".join(_texts({**done.harmony.effects, "operations": None}))
    calls = {(each.run, each.name) for each in trace.events if isinstance(each, Called)}
    for event in trace.events:
        if not (isinstance(event, StepFinished) and isinstance(event.step, Transformation)):
            continue
        later = event.run.operation.steps[event.position + 1 :]
        taker = next((each for each in later if isinstance(each, Activity | Transformation)), None)
        if isinstance(taker, Activity) and (event.run, taker.name) in calls:
            continue
        lines = (StepRun(trace, event).output or "").splitlines()
        # An output that is empty today is worth noting too, if nothing takes it.
        if event.completed and (taker is None or not all(line in shown for line in lines)):
            yield place_of(event.run.operation, event.position, catalog)


def _texts(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, Mapping | list):
        for each in data.values() if isinstance(data, Mapping) else data:
            yield from _texts(each)


def _items(expect: Mapping[str, Any]) -> Iterator[str]:
    for key in _HEADINGS:
        yield from map(repr, expect[key])
    for entries in (*expect["files"].values(), expect["variables"], expect.get("steps", {})):
        yield from map(repr, entries.items())


def _shortened(expect: dict[str, Any], stated: set[str]) -> dict[str, Any]:
    """What an earlier case states word for word is only named, or is left to `...`."""

    def heading(item: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
        is_repeated = len(text := repr(item)) > _LONG_ITEM and text in stated
        return {key: item[key] for key in keys} if is_repeated else item

    def new(entries: Mapping[Any, Any]) -> Mapping[Any, Any]:
        kept = {name: value for name, value in entries.items() if repr((name, value)) not in stated}
        return entries if len(kept) == len(entries) else {**kept, ...: None}

    short: dict[str, Any] = {
        **expect,
        **{key: [heading(each, keys) for each in expect[key]] for key, keys in _HEADINGS.items()},
        "files": {place: new(files) for place, files in expect["files"].items()},
        "variables": new(expect["variables"]),
    }
    if steps := {place: each for place, each in new(short.pop("steps", {})).items() if place is not ...}:
        short["steps"] = steps
    return short


def _pruned(data: Any, depth: int = 0) -> Any:
    """Without any mapping that has nothing left but `...`, which would hold whatever happened."""
    if isinstance(data, JsonDocument):
        return _ANYTHING if (inner := _pruned(data.data, depth + 1)) == _ANYTHING else JsonDocument(inner)
    if isinstance(data, list):
        items = [_pruned(each, depth + 1) for each in data]
        return _ANYTHING if _ANYTHING in items else items
    if not isinstance(data, dict):
        return data
    kept = {key: inner for key, each in data.items() if (inner := _pruned(each, depth + 1)) != _ANYTHING}
    # At the top, and in an item of `calls` and the like, a key that is absent isn't compared anyway.
    has_fixed_keys = depth == 0 or (depth == 2 and any(data.keys() >= {*keys} for keys in _HEADINGS.values()))
    return kept if has_fixed_keys or len(kept) == len(data) else kept | _ANYTHING
