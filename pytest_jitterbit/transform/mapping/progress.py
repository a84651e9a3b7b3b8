"""Where a transformation has got to, for the functions that ask or steer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...engine.state import Lifetime, State
from ...script.values import Value

# One key for each instance, and whether they go in ascending order.
SortKeys = tuple[list[Value], bool]


@dataclass(slots=True)
class Loop:
    """The pass that a repeating target node has reached.

    `written` counts an instance once its condition has passed. `item` is from `SetInstances`, and `forced`
    is the action that `SetDBInsert` or `SetDBUpdate` has asked for in this pass.
    """

    size: Callable[[], int] = lambda: 1
    position: int = 1
    written: int = 1
    item: Value = None
    forced: str = ""

    def total(self) -> int:
        total = self.size()
        self.size = lambda: total
        return total


class ForcedRecord(dict[str, Any]):
    """A record that is written by `action`, whatever its target's own is."""

    def __init__(self, record: Mapping[str, Any], action: str) -> None:
        super().__init__(record)
        self.action = action


@dataclass(slots=True)
class Progress:
    """What the mapper shares with the script functions that ask about it or steer it.

    `items` and `orders` wait, by the name of a target node, for that node's loop to start.
    """

    loop_names: list[str]
    describe_record: Callable[[], str]
    loop: Loop = field(default_factory=Loop)
    arguments: list[Value] | tuple[()] = ()
    items: dict[str, list[Value]] = field(default_factory=dict)
    orders: dict[str, list[SortKeys]] = field(default_factory=dict)
    unmapped: bool = False
    # Gives the source node that the running mapping read last, if that mapping might ask.
    last_read: Callable[[], Any] | None = None

    def restart(self) -> None:
        """Forget what an earlier chunk left, above all one that failed half way."""
        self.loop, self.arguments, self.unmapped, self.last_read = Loop(), (), False, None
        self.items.clear()
        self.orders.clear()


class Transforming(State):
    """What an operation's transformations leave for their functions, and for each other."""

    lifetime = Lifetime.OPERATION

    def __init__(self) -> None:
        # That of the one under way.
        self.progress: Progress | None = None
        # The variables of each chunk that the last one made into a request.
        self.sent_chunks: list[Mapping[str, Value]] = []
