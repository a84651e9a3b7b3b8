"""What changed between two exports of a project. Components are known by address, and never by id."""

from ast import literal_eval
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from ..model.activities import Endpoint
from ..model.components import Component, Encrypted
from .contents import contents_of
from .graph import Graph, kept

VARIABLE = "project variable"
_LIKENESSES = 5


class Outline(NamedTuple):
    """Enough of a component to know it again: a digest of what it says, and the addresses of its links."""

    digest: str
    links: tuple[str, ...] = ()


Outlines = Mapping[str, Outline]
# Where a component is linked to: each owner's address, and the position among its links.
_Places = list[tuple[str, int]]


@dataclass(frozen=True)
class Changes:
    """Addresses in the new export, but for those `removed` and the keys of `renamed`."""

    edited: list[str]
    added: list[str]
    removed: list[str]
    renamed: dict[str, str]


@kept
def by_address(graph: Graph) -> dict[str, Component]:
    catalog = graph.project.components
    endpoints = [each for each in catalog if isinstance(each, Endpoint)]
    unread = [each for each in catalog if each.kind == "component" and each.id]
    return {catalog.address(each): each for each in (*graph.components, *endpoints, *unread)}


def outlines_of(graph: Graph) -> dict[str, Outline]:
    """Of its components, less their formats, and of its variables. Its credentials must be invented ones."""
    addresses = {component: address for address, component in by_address(graph).items()}
    outlines = {}
    for component, address in addresses.items():
        parts = contents_of(graph, component)
        links = (addresses.get(link, link.name) for part in parts.values() for link in part.links)
        outlines[address] = Outline(
            _digest([(name, part.form) for name, part in parts.items()]), tuple(links)
        )
    for name, value in graph.project.variables.items():
        outlines[f"{VARIABLE} {name!r}"] = Outline(_digest(None if isinstance(value, Encrypted) else value))
    return dict(sorted(outlines.items()))


def _digest(content: object) -> str:
    return sha256(ascii(sorted(content) if isinstance(content, list) else content).encode()).hexdigest()[:8]


def changes_between(old: Outlines, new: Outlines) -> Changes:
    renamed = _renames(old, new)
    now = {renamed.get(address, address): _relinked(outline, renamed) for address, outline in old.items()}
    return Changes(
        edited=[address for address, outline in new.items() if now.get(address, outline) != outline],
        added=[address for address in new if address not in now],
        removed=[address for address in old if renamed.get(address, address) not in new],
        renamed=renamed,
    )


def kind_and_name(address: str) -> tuple[str, str]:
    """The name is in quotes, as Python writes them."""
    kind, quote, name = min((address.partition(f" {mark}") for mark in "'\""), key=lambda each: len(each[0]))
    return kind, literal_eval(quote.strip() + name)


def _relinked(outline: Outline, renamed: Mapping[str, str]) -> Outline:
    return outline._replace(links=tuple(renamed.get(link, link) for link in outline.links))


def _renames(old: Outlines, new: Outlines) -> dict[str, str]:
    """A component went and one of its kind came, with the same content or in the same places."""
    gone = {each for each in old if each not in new and not each.startswith(VARIABLE)}
    came = {each for each in new if each not in old}
    renamed: dict[str, str] = {}
    old_places, new_places = _places(old, gone), _places(new, came)
    key = 0
    while gone and came and key < _LIKENESSES:
        moved = {each: [(renamed.get(owner, owner), at) for owner, at in old_places[each]] for each in gone}
        before = _unique(key, {each: _relinked(old[each], renamed) for each in gone}, moved)
        after = _unique(key, {each: new[each] for each in came}, new_places)
        found = {before[each]: after[each] for each in before.keys() & after.keys()}
        renamed |= found
        gone, came = gone - found.keys(), came - set(found.values())
        # One rename may be what makes another plain.
        key = 0 if found else key + 1
    return dict(sorted(renamed.items()))


def _likenesses(address: str, outline: Outline, places: _Places) -> tuple[Hashable, ...]:
    """The ways to know a component under another name, the surest first. None says nothing."""
    kind, name = kind_and_name(address)
    return (
        (kind, outline, frozenset(places)),
        (kind, outline),
        (kind, name.rpartition("/")[2]),
        (kind, frozenset(places)) if places else None,
        # Operations of one pattern differ only in their links.
        (kind, outline.digest) if kind != "operation" else (kind, outline.links) if outline.links else None,
    )


def _places(outlines: Outlines, wanted: Iterable[str]) -> dict[str, _Places]:
    places: dict[str, _Places] = {address: [] for address in wanted}
    for owner, outline in outlines.items():
        for position, link in enumerate(outline.links):
            if link in places:
                places[link].append((owner, position))
    return places


def _unique(key: int, outlines: Outlines, places: Mapping[str, _Places]) -> dict[Hashable, str]:
    """Each address by that one of its likenesses, unless another has it too."""
    found = {address: _likenesses(address, each, places[address])[key] for address, each in outlines.items()}
    counts = Counter(found.values())
    return {each: address for address, each in found.items() if each is not None and counts[each] == 1}
