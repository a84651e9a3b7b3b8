"""Divides a transformation's output among files that each hold a limited number of records."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import groupby
from operator import itemgetter
from typing import Any

from ...errors import ScriptError, suggestion
from ...formats.paths import PathPart, parse_path, path_name
from ..chunks import Batch, merge
from ..mapping.target import UNMAPPED, TargetNode

# The names of the nodes from the root down to the one whose instances are counted.
Route = tuple[str, ...]
# The way to one instance: at each node of the route, which child it is and which of that child's instances.
# A shorter one ends at a node that has no records.
_Trail = tuple[tuple[int, int], ...]


def record_route(root: TargetNode, wanted: str) -> Route:
    """The way to the repeating node with this name or path, or else to the first. Empty if none repeats."""
    routes = list(_routes(root))
    if root.part.repeats or not wanted:
        return routes[0] if routes else ()
    names = tuple(path_name(part.name) for part in parse_path(wanted))
    # A JSON array's name stands for its items.
    for ending in (names, (*names, "item")):
        for route in routes:
            if route[-len(ending) :] == ending:
                return route
    raise ScriptError(
        f"The target can't be split into files at {wanted!r}: it has no such repeating node with a mapping."
        + suggestion(wanted, [route[-1] for route in routes])
    )


def _routes(node: TargetNode, above: Route = ()) -> Iterator[Route]:
    route = (*above, path_name(node.part.name))
    if node.part.repeats:
        yield route
    for child in node.children.values():
        yield from _routes(child, route)


def divide(root: TargetNode, route: Route, batches: Sequence[Batch], limit: int) -> Iterator[Batch]:
    """One batch for each file, with the variables of the chunk that made its first record.

    Each of `batches` is the rows of a flat target, or one tree. What is around the records is in every file.
    """
    top = TargetNode(PathPart("", "$"), children={root.part: root})
    trees = [[list(batch.instances)] if root.part.repeats else list(batch.instances) for batch in batches]
    trails = [(number, trail) for number, tree in enumerate(trees) for trail in _trails(top, tree, route)]
    for file in _files(trails, len(route), limit):
        pieces = [
            _pruned(top, trees[number], route, [trail for _, trail in group])
            for number, group in groupby(file, itemgetter(0))
        ]
        [entry] = reduce(partial(merge, top), pieces)
        first = next((number for number, trail in file if len(trail) == len(route)), file[0][0])
        yield Batch(entry if root.part.repeats else [entry], batches[first].variables)


def _files(
    trails: Iterable[tuple[int, _Trail]], depth: int, limit: int
) -> Iterator[list[tuple[int, _Trail]]]:
    file: list[tuple[int, _Trail]] = []
    records = 0
    for number, trail in trails:
        if len(trail) == depth:
            if records == limit:
                yield file
                file, records = [], 0
            records += 1
        file.append((number, trail))
    if file:
        yield file


def _trails(node: TargetNode, instance: Any, route: Route) -> list[_Trail]:
    if not route:
        return [()]
    return [
        ((place, number), *rest)
        for place, child in enumerate(node.children.values())
        if path_name(child.part.name) == route[0]
        for number, inner in enumerate(child.instances_in(instance[place]))
        for rest in _trails(child, inner, route[1:])
    ] or [()]


def _pruned(node: TargetNode, instance: Any, route: Route, trails: list[_Trail]) -> Any:
    """A copy of an instance that has, along the route, only what the trails lead to."""
    if not trails[0]:
        return instance
    children = list(node.children.values())
    copy: list[Any] = [
        entry if path_name(child.part.name) != route[0] else [] if child.part.repeats else UNMAPPED
        for child, entry in zip(children, instance, strict=True)
    ]
    for (place, number), group in groupby(trails, itemgetter(0)):
        child = children[place]
        inner = child.instances_in(instance[place])[number]
        pruned = _pruned(child, inner, route[1:], [trail[1:] for trail in group])
        if child.part.repeats:
            copy[place].append(pruned)
        else:
            copy[place] = pruned
    return copy
