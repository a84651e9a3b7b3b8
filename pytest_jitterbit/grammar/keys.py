"""What a connector declares, to have keys of its own in case files."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from typing import Any, ClassVar

from ..analysis.graph import Graph, graph_of
from ..engine.organization import Organization
from ..errors import Remedy
from ..model.activities import Activity
from ..model.components import Component, Operation, Script
from ..script import usage_of
from ..trace.events import Called
from .offers import Entry, Offer, Reach
from .parts import Entries, Shape, at_line

# What a file and then its case have under one key of `given`, each with its place.
Layers = list[tuple[Any, Entry]]


class Keys:
    """A connector's keys of `given`, `expect` and `replace`. Each run of a case has its own instance."""

    # Its key of `given`, a sentence for editors to show, and what the key holds.
    given: ClassVar[tuple[str, str, Shape] | None] = None
    # A key of `expect` is compared with the connector's effect of that name, unless it is `observed`.
    expect: ClassVar[Mapping[str, Shape]] = {}
    observed: ClassVar[bool] = False
    # The kinds of step that `replace` takes, beside the activities of `Connector.endpoints`.
    steps: ClassVar[Mapping[str, Shape]] = {}

    def __init__(self, org: Organization, offers: list[Offer], cleanup: ExitStack) -> None:
        self.org, self.offers, self.cleanup = org, offers, cleanup
        self.project = org.deployments[0].project

    def set_up(self, layers: Layers) -> None:
        """Override this for a key that holds anything but entries by name."""
        give_each(layers, self.give)

    def give(self, name: str, value: Any, entry: Entry) -> None:
        """Set up one entry, and add an `Offer` of it so that it can't be given in vain."""
        raise NotImplementedError

    def lacks(self, reach: Reach) -> Iterable[Remedy]:
        """What the operations need of this key, and haven't been given. A stop lists it."""
        return ()

    def observe(self, wanted: Any) -> object:
        """How those things stand that the case names under its key of `expect`."""
        raise NotImplementedError

    def shows(self, maker: Component | str) -> bool:
        """Whether its key of `expect` shows what this component does, or the function with this name."""
        return False

    def bypassing(self, expected: Any) -> Called | None:
        """The call of a mock without which this value of its key of `expect` might not have held."""

        def makers(call: Called) -> Iterable[Component | str]:
            mocked = call.replaced
            if isinstance(mocked, Script | Operation):
                return () if expected else _all_in(mocked, graph_of(self.project))
            is_source = isinstance(mocked, Activity) and mocked.role == "source"
            return () if expected and (is_source or ... in expected) else [mocked or call.name]

        return next((call for call in self.calls if any(map(self.shows, makers(call)))), None)

    @property
    def calls(self) -> list[Called]:
        return self.org.trace.of(Called)

    def step(self, name: str, described: Any) -> Component:
        """The step that is to replace the one with this name."""
        raise NotImplementedError


def _all_in(mocked: Script | Operation, graph: Graph) -> Iterator[Component | str]:
    """The components and the functions that it might have run. A mocked operation's actions still fire."""
    for part in graph.parts_of(graph.family(Operation("", getattr(mocked, "steps", (mocked,))))):
        yield from usage_of(part.source).functions if isinstance(part, Script) else [part]


def give_each(
    layers: Layers, give: Callable[[str, Any, Entry], None], identity: Callable[[str], str] = str
) -> None:
    """An entry of the case's own replaces the one with that name that its file shares."""
    for name, value, entry in {identity(each[0]): each for each in _entries(layers)}.values():
        with at_line(entry.line):
            give(name, value, entry)


def _entries(layers: Layers) -> Iterator[tuple[str, Any, Entry]]:
    for entries, entry in layers:
        yield from (
            (name, each, entry.inner(name, line=entries.lines[name])) for name, each in entries.items()
        )


def only_mocked(calls: list[Called]) -> Called | None:
    """The first of these, if mocks took them all. A function's mock is given arguments."""
    are_mocked = all(each.replaced or "arguments" in each.envelope for each in calls)
    return calls[0] if calls and are_mocked else None


def mocked_problem(name: str, calls: list[Called]) -> str | None:
    call = only_mocked(calls)
    return f"The mock of {call.name!r} answered, so nothing reached {name!r}." if call else None


def unreached_problem(calls: int, turn: int, key: str, reach: Reach) -> str | None:
    """For an answer that has this many before it, in a row that has had that many calls."""
    if not 0 < calls <= turn or reach.minds(key):
        return None
    return (
        f"This is answer {turn + 1}, but the calls stopped after {calls}. Remove it or, to show that it "
        f"isn't reached, say what `{key}` must be."
    )


def named(entries: Entries | None, what: str) -> Entries:
    if not entries:
        raise ValueError(f"This names no {what}, so it would hold whatever happened.")
    return entries
