"""What the outside sees of a run, and what only explains it."""

from collections.abc import Collection
from itertools import islice
from typing import Any, NamedTuple

from ..cases.comparing import restated, same, writable
from ..cases.differences import Difference, Where, differences
from ..cases.makers import Makers
from ..script.values import to_string
from ..script.variables import variable_key
from ..trace.events import Status
from ..trials.sends import lasts, sends_of
from ..trials.trial import Trial
from .handovers import Left

# A run with nothing but these does nothing that anyone can see.
_ABOUT_THE_RUN = {"status", "schedules", "failures"}
_MOST_DIFFERENCES = 1000
_DELETED = "deleted"
_ENDINGS = {each.value for each in Status if not each.succeeded}


def seen_outside(trial: Trial, left: Left) -> dict[str, Any]:
    """Without logs and hazards, and without the globals and temporary files that nothing else reads."""
    seen = dict(trial.behaviour)
    ran, variables, _ = (seen.pop(key, {}) for key in ("operations", "variables", "hazards"))
    seen["failures"] = [f"{each['name']}: {each['status']}" for each in ran if each.get("status") in _ENDINGS]
    variables = {**variables, **_platform_variables(trial)}
    seen["variables"] = {name: each for name, each in variables.items() if variable_key(name) in left.globals}
    seen["files"] = _lasting_files(trial, seen.get("files", {}), left.writers)
    return {key: value for key, value in seen.items() if value}


def _platform_variables(trial: Trial) -> dict[str, str]:
    """A run's effects leave these out."""
    last = trial.trace.runs[0].variables.items() if trial.trace.runs else ()
    return {key: to_string(value) for key, value in last if key.startswith("jitterbit.")}


def _lasting_files(trial: Trial, places: dict[str, Any], read_by_others: Collection[str]) -> dict[str, Any]:
    """A deleted file counts only if it was there before the run."""
    given = {door.detail.rpartition("/")[2] for door in trial.scenario.inputs if door.by == "file"}

    def counts(place: str, path: str, content: object) -> bool:
        if content is None:
            return path.rpartition("/")[2] in given
        acted = trial.acts.get(("files", place, path)) if read_by_others else None
        return lasts("files", place) or bool(acted and acted.run.operation.full_name in read_by_others)

    kept = {
        place: {
            path: _DELETED if each is None else each
            for path, each in files.items()
            if counts(place, path, each)
        }
        for place, files in places.items()
    }
    return {place: files for place, files in kept.items() if files}


def seen_inside(trial: Trial) -> dict[str, Any]:
    """All that the run did, with its logs."""
    seen = {key: value for key, value in trial.behaviour.items() if key != "hazards"}
    return seen | {"logs": [line for run in trial.trace.runs for line in trial.trace.messages[run]]}


def does_nothing(trial: Trial, seen: dict[str, Any]) -> bool:
    """To ask another system for data is to do nothing with it yet."""
    return seen.keys() <= _ABOUT_THE_RUN | {"calls", "requests"} and all(
        each.by.kind == "activity" and each.intent.does == "reads" for each in sends_of(trial)
    )


class Effect(NamedTuple):
    """A difference, and the step of the new export that made it."""

    step: str
    difference: Difference

    @property
    def kind(self) -> tuple[str, str]:
        """The same for each record."""
        return self.step, self.difference.kind_of_place

    @property
    def is_direct(self) -> bool:
        """A global or a temporary file matters only through what reads it."""
        key, place, *_ = map(str, (*self.difference.where.way, ""))
        return key != "variables" and lasts(key, place)


def differing(before: dict[str, Any], after: dict[str, Any]) -> list[Difference]:
    if same(before, after):
        return []
    expected = writable(_with_places_of(after, before))
    actual = restated(_with_places_of(before, after), expected)
    return list(islice(differences(expected, actual, Where()), _MOST_DIFFERENCES))


def effects_in(trial: Trial, found: list[Difference]) -> list[Effect]:
    """In the order in which they came about, with a request's URL before the fields of its body."""
    assert trial.done
    makers = Makers(trial.done.harmony)
    made = sorted(((makers.of(each), each) for each in found), key=lambda pair: pair[0].moment)
    items = {way: place for place, way in enumerate(dict.fromkeys(each.where.way[:2] for _, each in made))}
    made.sort(key=lambda pair: (items[pair[1].where.way[:2]], len(pair[1].where.way)))
    return sorted((Effect(maker.place, each) for maker, each in made), key=lambda each: not each.is_direct)


def _with_places_of(other: dict[str, Any], seen: dict[str, Any]) -> dict[str, Any]:
    """So that the first file, global or call of a run is a difference like any other."""
    filled = {key: type(each)() for key, each in other.items() if type(each) in (list, dict)} | seen
    if "files" in other:
        filled["files"] = {place: {} for place in other["files"]} | filled["files"]
    return filled
