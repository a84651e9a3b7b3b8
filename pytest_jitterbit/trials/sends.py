"""What a trial sent to the outside."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import unquote

from ..cases.comparing import as_json
from ..connectors import CONNECTORS, connector_of
from ..effects import Path
from ..engine.api import Intent
from ..model.components import Component
from ..trace.events import Called, OperationStarted, Requested
from .naming import Identity, identity
from .samples.origins import text_of
from .scenario import Slot
from .trial import Trial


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
        return connector_of(self.by).intent(self.by, self.data)

    @cached_property
    def texts(self) -> list[tuple[str, str]]:
        """Each value, after the name that it is under. The content of a file has none."""
        return list(leaves(self.data, ""))

    @cached_property
    def fields(self) -> list[tuple[str, str]]:
        """The values of its records, or of its body if that is JSON."""
        data = self.data if isinstance(self.data, Mapping) else {}
        document = as_json(data.get("body"))
        return list(leaves(document.data if document else data.get("records", ()), ""))

    @cached_property
    def slots(self) -> set[Slot]:
        """The sample values that it carries. Booleans are too alike to tell."""
        text = unquote("\n".join(text for _, text in self.texts))
        origins = self.trial.origins
        found = (slot for slots in origins.within(text) for slot in slots)
        return {slot for slot in found if str(origins.values[slot]).lower() not in ("true", "false")}


def leaves(data: object, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(data, Mapping):
        yield from (leaf for key, each in data.items() for leaf in leaves(each, str(key)))
    elif isinstance(data, list | tuple):
        yield from (leaf for each in data for leaf in leaves(each, name))
    elif data is not None:
        yield name, data if isinstance(data, str) else text_of(data) or str(data)


def lasts(key: str, place: str) -> bool:
    """Whether the outside can still see an effect under this place after the run."""
    return all(each.lasts(key, place) for each in CONNECTORS)


def sends_of(trial: Trial) -> list[Send]:
    """In order."""
    if trial.sends is None:
        trial.sends = sorted(_sends(trial), key=lambda each: each.moment) if trial.done else []
    return trial.sends


def _sends(trial: Trial) -> Iterator[Send]:
    did: Any = trial.behaviour
    for path, acted in trial.acts.items():
        key, place, *rest = path
        if lasts(str(key), str(place)):
            own = acted.replaced if isinstance(acted, Called) else None
            by = acted.activity if isinstance(acted, Requested) else own or trial.step_at(acted, acted.run)
            data = did[key][place].get(rest[0]) if rest else did[key][place]
            yield Send(trial, path, data, acted.run, by, trial.trace.moment_of(acted))
    if "reply" in did:
        root = trial.trace.runs[0]
        yield Send(trial, ("reply",), did["reply"], root, root.operation, len(trial.trace.events))
