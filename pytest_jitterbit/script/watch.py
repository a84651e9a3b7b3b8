"""Keeps the values that a script's expressions have, for a tool that chooses data to steer it."""

from itertools import islice

from .syntax.nodes import Node
from .values import Value

_MOST_VALUES = 24
_MOST_ELEMENTS = 6


class Watch(set[int]):
    """Takes the place of a watched program's `hits`. It holds each node's first values, in order.

    Of a dictionary it keeps a few keys, and of an array a few elements.
    """

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[Node, list[Value]] = {}

    def note(self, node: Node, value: Value) -> Value:
        if len(values := self.values.setdefault(node, [])) < _MOST_VALUES:
            if isinstance(value, dict):
                values.append(dict.fromkeys(islice(value, _MOST_ELEMENTS)))
            else:
                values.append(value[:_MOST_ELEMENTS] if isinstance(value, list) else value)
        return value
