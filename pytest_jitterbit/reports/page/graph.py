"""Which operation leads to which, drawn as trees.

An operation is opened up once and only named elsewhere, so a shared error handler doesn't tangle the picture.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from .arrows import Arrow

# A longer chain goes on in a tree of its own, so that it fits the page.
_COLUMNS = 4


@dataclass
class Box:
    """`arrow` leads to it. Links lead to the one that `is_home`, where what follows is drawn."""

    name: str
    arrow: Arrow | None = None
    taken: bool = False
    is_home: bool = False
    # Whether something follows it, which is drawn in another place.
    elsewhere: bool = False
    children: list["Box"] = field(default_factory=list)

    def walk(self) -> Iterator["Box"]:
        yield self
        for child in self.children:
            yield from child.walk()


def trees(names: Iterable[str], arrows: Mapping[Arrow, bool], scheduled: Collection[str]) -> list[list[Box]]:
    """Each chain as its first tree and those in which it goes on. `arrows` says which were taken."""
    leaving: defaultdict[str, list[Arrow]] = defaultdict(list)
    for arrow in arrows:
        leaving[arrow.edge.source].append(arrow)
    targets = {each.edge.target for each in arrows if each.edge.kind == "operation"}
    placed = set(scheduled)

    def grow(name: str, roots: list[Box]) -> list[str]:
        """Add a tree, and return the operations at which it was cut off."""
        root = Box(name, is_home=True)
        pending, cut = deque([(root, 1)]), []
        while pending:
            node, column = pending.popleft()
            for arrow in leaving[node.name]:
                child = Box(arrow.edge.target, arrow, arrows[arrow])
                node.children.append(child)
                if arrow.edge.kind != "operation":
                    continue
                is_first = child.name not in placed
                placed.add(child.name)
                child.is_home = is_first and (column + 1 < _COLUMNS or not leaving[child.name])
                child.elsewhere = not child.is_home and bool(leaving[child.name])
                if child.is_home:
                    pending.append((child, column + 1))
                elif is_first:
                    cut.append(child.name)
        roots.append(root)
        return cut

    chains = []
    # After the scheduled operations come those that nothing leads to. What is left then starts in a cycle.
    for name in sorted(names, key=lambda name: (name not in scheduled, name in targets)):
        if name in scheduled or name not in placed:
            placed.add(name)
            roots, starts = list[Box](), [name]
            while starts:
                starts += reversed(grow(starts.pop(), roots))
            chains.append(roots)
    return chains
