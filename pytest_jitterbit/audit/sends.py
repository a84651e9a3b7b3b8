"""What a trial sent to the outside, and the expectations that say what it should have sent."""

from bisect import bisect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import unquote

from ..cases.comparing import as_json, writable
from ..connectors import CONNECTORS
from ..effects import Path, moments_of
from ..engine.api import Intent, connector_for
from ..grammar.literals import JsonDocument
from ..harmony import organization_of
from ..model.components import Component
from ..trace.events import Called, Event, OperationStarted, Requested, StepFinished
from ..trials.naming import Identity, identity
from ..trials.samples.origins import text_of
from ..trials.scenario import Slot
from ..trials.trial import Trial

# The keys that tell one item of a list of effects from the next.
_HEADINGS = ("name", "method", "subject")


class Site(NamedTuple):
    """Where something is sent from. The `verb` of a statement tells one use of a database from another."""

    operation: Identity
    part: Identity
    verb: str = ""


@dataclass(frozen=True, eq=False)
class Send:
    """One call, request, e-mail, reply or lasting file. `path` leads to its `data` in an `expect`."""

    trial: Trial
    path: Path
    data: Any
    run: OperationStarted
    # The activity, or else the script or the transformation that called a function.
    by: Component
    moment: int

    @cached_property
    def site(self) -> Site:
        words = str(self.data.get("query", "")).upper().split() if self.path[0] == "calls" else []
        return Site(identity(self.run.operation), identity(self.by), "".join(words[:1]))

    @cached_property
    def intent(self) -> Intent:
        if self.path[0] not in ("calls", "requests"):
            return Intent("changes" if self.data is not None else "deletes")
        if self.by.kind not in ("activity", "endpoint"):
            return Intent("reads")
        return connector_for(self.by, CONNECTORS).intent(self.by, self.data)

    @cached_property
    def texts(self) -> list[tuple[str, str]]:
        """Each value, after the name that it is under. The content of a file has none."""
        return list(_leaves(self.data, ""))

    @cached_property
    def fields(self) -> list[tuple[str, str]]:
        """The values of its records, or of its body if that is JSON."""
        data = self.data if isinstance(self.data, Mapping) else {}
        document = as_json(data.get("body"))
        return list(_leaves(document.data if document else data.get("records", ()), ""))

    @cached_property
    def slots(self) -> set[Slot]:
        """The sample values that it carries. Booleans are too alike to tell."""
        text = unquote("\n".join(text for _, text in self.texts))
        origins = self.trial.origins
        found = (slot for slots in origins.within(text) for slot in slots)
        return {slot for slot in found if str(origins.values[slot]).lower() not in ("true", "false")}


def _leaves(data: object, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(data, Mapping):
        yield from (leaf for key, each in data.items() for leaf in _leaves(each, str(key)))
    elif isinstance(data, list | tuple):
        yield from (leaf for each in data for leaf in _leaves(each, name))
    elif data is not None:
        yield name, data if isinstance(data, str) else text_of(data) or str(data)


def sends_of(trial: Trial) -> list[Send]:
    """In order. They are kept with the trial."""
    if "sends" not in trial.notes:
        trial.notes["sends"] = sorted(_sends(trial), key=lambda each: each.moment)
    return trial.notes["sends"]  # type: ignore[no-any-return]


def _sends(trial: Trial) -> Iterator[Send]:
    if not trial.done:
        return
    did: Any = trial.done.behaviour
    for path, acted in moments_of(organization_of(trial.done.harmony)).items():
        key, place, *rest = path
        if not all(each.lasts(str(key), str(place)) for each in CONNECTORS):
            continue
        step = step_at(trial, acted, acted.run)
        own = acted.replaced if isinstance(acted, Called) else None
        by = acted.activity if isinstance(acted, Requested) else own or step
        data = did[key][place].get(rest[0]) if rest else did[key][place]
        yield Send(trial, path, data, acted.run, by, _moments(trial)[acted])
    if "reply" in did:
        root = trial.trace.runs[0]
        yield Send(trial, ("reply",), did["reply"], root, root.operation, len(trial.trace.events))


def _moments(trial: Trial) -> dict[Event, int]:
    if "moments" not in trial.notes:
        trial.notes["moments"] = {event: at for at, event in enumerate(trial.trace.events)}
    return trial.notes["moments"]  # type: ignore[no-any-return]


def step_at(trial: Trial, event: Event, run: OperationStarted) -> Component:
    """The step that was under way, or else the operation."""
    moments, steps = _moments(trial), trial.trace.steps[run]
    later: list[StepFinished] = steps[bisect(steps, moments[event], key=moments.__getitem__) :]
    return later[0].step if later and isinstance(later[0].step, Component) else run.operation


def expecting(send: Send, wrong: str = "", right: str = "", field: str = "") -> dict[str, Any]:
    """That it has another text in the place of one, or else is as it was. Its neighbours are only named."""
    key, *way = send.path
    data = _replaced(send.data, wrong, right, field) if wrong else send.data
    if wrong and isinstance(data, dict):
        changed = {name: each for name, each in data.items() if each != send.data[name]}
        if isinstance(records := changed.get("records"), list):
            changed["records"] = [*map(_only_changed, send.data["records"], records)]
        elif field and (old := as_json(send.data.get("body"))):
            changed["body"] = JsonDocument(_only_changed(old.data, _replaced(old.data, wrong, right, field)))
        data = _heading(data) | changed
    if not way:
        return {str(key): writable(data)}
    if way[1:]:
        return {str(key): {way[0]: {way[1]: writable(data), ...: None}, ...: None}}
    return {str(key): [writable(data) if each is send else _heading(each.data) for each in _alike(send)]}


def expecting_none_of(unwanted: list[Send]) -> dict[str, Any]:
    return {
        str(unwanted[0].path[0]): [
            _heading(each.data) for each in _alike(unwanted[0]) if each not in unwanted
        ]
    }


def _alike(send: Send) -> list[Send]:
    """All that are in one list of effects with it."""
    return [each for each in sends_of(send.trial) if each.path[0] == send.path[0]]


def _heading(data: Mapping[str, Any]) -> dict[str, Any]:
    return {key: data[key] for key in _HEADINGS if key in data}


def _only_changed(old: Any, new: Any) -> Any:
    if not (isinstance(new, dict) and len(new) > 1):
        return new
    changed = {name: each for name, each in new.items() if each != old[name]}
    return {**(changed or dict([next(iter(new.items()))])), ...: None}


def _replaced(data: Any, wrong: str, right: str, field: str, name: str = "") -> Any:
    """With a `field`, only the values under that name."""
    if isinstance(data, dict):
        return {key: _replaced(each, wrong, right, field, key) for key, each in data.items()}
    if isinstance(data, list):
        return [_replaced(each, wrong, right, field, name) for each in data]
    if field:
        return right if name == field and list(_leaves(data, name)) == [(name, wrong)] else data
    return type(data)(data.replace(wrong, right)) if isinstance(data, str) and wrong in data else data
