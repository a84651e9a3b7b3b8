"""What the trees of a source and of a target share."""

from collections.abc import Iterator
from typing import Self

from ...formats.paths import PathPart


class Node:
    __slots__ = ()

    children: dict[PathPart, Self]

    def descendants(self) -> Iterator[Self]:
        for child in self.children.values():
            yield child
            if child.children:
                yield from child.descendants()
