"""The variables of a chain that is being walked, through branches and loops."""

from collections.abc import Callable, Hashable, Sequence

from .mixes import NOTHING, Mix, Origin, joined

# A value that takes more passes of a loop than this to get to a variable is missed.
_MOST_PASSES = 3

Changes = dict[Hashable, Mix]


class Memory:
    """A global is held under its key, and anything else under a tuple.

    `conditions` are all that have decided that the walk got to where it is.
    """

    def __init__(self) -> None:
        self.conditions = NOTHING
        # Each branch that is under way keeps its changes apart.
        self._layers: list[Changes] = [{}]
        # For each loop that is under way: its layer, and what it has read from outside that.
        self._loops: list[tuple[int, set[Hashable]]] = []

    def __getitem__(self, key: Hashable) -> Mix:
        depth, value = self._find(key)
        for layer, read in self._loops:
            if depth < layer:
                read.add(key)
        return value

    def __setitem__(self, key: Hashable, value: Mix) -> None:
        self._layers[-1][key] = value

    def peek(self, key: Hashable) -> Mix:
        """For one that is about to be added to, which calls for no further pass of a loop."""
        return self._find(key)[1]

    def apart(self, walk: Callable[[], object], test: Mix = NOTHING) -> Changes:
        """What a walk would change."""
        outer, self.conditions = self.conditions, joined([self.conditions, test])
        self._layers.append({})
        walk()
        self.conditions = outer
        return self._layers.pop()

    def choose(self, test: Mix, *walks: Callable[[], Mix]) -> Mix:
        """Take each of the ways, and go on with what any of them may leave."""
        test, values = test.serving_as("condition"), []
        outcomes = [self.apart(lambda walk=walk: values.append(walk()), test) for walk in walks]  # type: ignore[misc]
        self._merge(outcomes, test)
        return joined([*values, test])

    def repeat(self, walk: Callable[[], object], *, may_skip: bool) -> None:
        """Again, as long as one pass leaves something new in a variable that the next would read."""
        for _ in range(_MOST_PASSES):
            self._loops.append((len(self._layers), set()))
            changes = self.apart(walk)
            carried = (key for key in self._loops.pop()[1] if key in changes)
            is_new = any(changes[key].flat.flows.keys() - self.peek(key).flat.flows.keys() for key in carried)
            self._merge([changes, {}] if may_skip else [changes], NOTHING)
            if not is_new:
                return

    def _merge(self, outcomes: Sequence[Changes], test: Mix) -> None:
        for key in dict.fromkeys(key for each in outcomes for key in each):
            self[key] = joined([*(each.get(key) or self.peek(key) for each in outcomes), test])

    def _find(self, key: Hashable) -> tuple[int, Mix]:
        for depth in reversed(range(len(self._layers))):
            if key in self._layers[depth]:
                return depth, self._layers[depth][key]
        return 0, Mix.of(Origin("variable", key)) if isinstance(key, str) else NOTHING
