"""What stands for a value while a project is walked: all the origins that may have gone into it."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from ...formats.grouping import by_key
from ...model.components import Component, Script

# An origin gives a value, or is a key by which one is looked up, or decides which one is taken.
Role = Literal["value", "key", "condition"]
# Among a collection's items: those whose index is worked out, and a dictionary's keys themselves.
ANY, KEYS = object(), object()


class Origin(NamedTuple):
    """Where a value enters the project. A "field" with no `name` is all of its source's data."""

    kind: Literal["field", "look-up", "constant", "variable", "cache", "function", "nothing"]
    name: str = ""
    source: Component | None = None

    @property
    def is_data(self) -> bool:
        return self.kind in ("field", "look-up")


class Cell(NamedTuple):
    """A field of a document. Its `place` is a column's position, or the names on its path."""

    place: int | tuple[str, ...]
    name: str
    maker: Component
    mapping: Script | None = None
    path: str = ""


@dataclass(frozen=True, eq=False)
class Mix:
    """`flows` has what each origin has passed through, and applies to the `items` too.

    Those are the elements of a collection, or the cells of a document.
    """

    flows: Mapping[tuple[Origin, Role], tuple[str, ...]] = field(default_factory=dict)
    items: Mapping[Hashable, "Mix"] = field(default_factory=dict)

    @classmethod
    def of(cls, origin: Origin) -> "Mix":
        return cls({(origin, "value"): ()})

    @cached_property
    def flat(self) -> "Mix":
        """As one value, as when a collection is turned into text."""
        return joined([self.own, *(each.flat for each in self.items.values())]) if self.items else self

    @property
    def own(self) -> "Mix":
        return Mix(self.flows)

    @cached_property
    def cells(self) -> dict[int | tuple[str, ...], list[Cell]]:
        return by_key((each.place, each) for each in self.items if isinstance(each, Cell))

    def origins(self, role: Role = "value") -> list[Origin]:
        return [origin for origin, its in self.flat.flows if its == role]

    def through(self, stop: str) -> "Mix":
        flows = {flow: way if stop in way else (*way, stop) for flow, way in self.flows.items()}
        return Mix(flows, {key: each.through(stop) for key, each in self.items.items()})

    def serving_as(self, role: Role) -> "Mix":
        """A constant is of interest only as a value, and a count or a date isn't as a key."""
        dull = ("constant", "nothing", "function") if role == "key" else ("constant", "nothing")
        flows = ((flow, way) for flow, way in self.flat.flows.items() if flow[0].kind not in dull)
        return Mix({(origin, its if its == "condition" else role): way for (origin, its), way in flows})

    def item(self, index: Hashable) -> "Mix":
        fitting = (
            each
            for key, each in self.items.items()
            if key is not KEYS and (index is ANY or key is ANY or key == index or isinstance(key, Cell))
        )
        return joined([self.own, *fitting])

    def with_item(self, indexes: list[Hashable], value: "Mix") -> "Mix":
        if not indexes:
            return value
        first, old = indexes[0], self.items.get(indexes[0], NOTHING)
        new = old.with_item(indexes[1:], value)
        return Mix(self.flows, {**self.items, first: joined([old, new]) if first in (ANY, KEYS) else new})

    def field_at(self, place: int | tuple[str, ...], name: str, *, with_all_below: bool = False) -> "Mix":
        """Of a document. Data that came straight from outside has the reader's `name` for it."""
        places = [place]
        if with_all_below and isinstance(place, tuple):
            places = [each for each in self.cells if isinstance(each, tuple) and each[: len(place)] == place]
        named = {
            (origin._replace(name=name) if origin.kind == "field" and not origin.name else origin, role): way
            for (origin, role), way in self.flows.items()
        }
        found = [self.items[cell] for each in places for cell in self.cells.get(each, ())]
        if self.items and not self.cells:
            # A script wrote a collection as text. The elements of its rows are the columns.
            found = [Mix(items=self.items).item(ANY).item(place if isinstance(place, int) else ANY).flat]
        elif self.cells and not found:
            wanted = f"column {place + 1}" if isinstance(place, int) else name
            found = [Mix.of(Origin("nothing", f"{wanted} isn't written"))]
        return joined([*found, Mix(named)])


NOTHING = Mix()


def joined(mixes: Iterable[Mix]) -> Mix:
    """One that may be any of them, or is made of them all."""
    distinct = [each for each in dict.fromkeys(mixes) if each.flows or each.items]
    if len(distinct) < 2:
        return distinct[0] if distinct else NOTHING
    flows: dict[tuple[Origin, Role], tuple[str, ...]] = {}
    items: dict[Hashable, list[Mix]] = {}
    for mix in distinct:
        for flow, way in mix.flows.items():
            known = flows.setdefault(flow, way)
            if known != way:
                flows[flow] = tuple(dict.fromkeys((*known, *way)))
        for key, each in mix.items.items():
            items.setdefault(key, []).append(each)
    return Mix(flows, {key: joined(each) for key, each in items.items()})
