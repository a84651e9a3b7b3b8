"""The Decision tool of Integration Studio, and the condition of Design Studio."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from .components import Operation, Script

Branches: TypeAlias = Mapping[str, "str | Operation | Branches"]

_ELSE = "else"


@dataclass(frozen=True, eq=False, repr=False)
class DecisionScript(Script):
    """A decision as a step. Being a script, it shows its branches to coverage and to every other tool."""

    # A reference to each operation that it may run.
    operations: tuple[str, ...] = ()


class Decision:
    """Runs the operation of the first condition that holds. Each condition is Jitterbit Script.

    A branch leads to an operation, or to further branches. The last may have the condition "else".
    """

    def __init__(self, branches: Branches) -> None:
        self._operations: list[str] = []
        self._source = "\n".join(self._lines(branches))

    def as_step(self, name: str) -> DecisionScript:
        return DecisionScript(name, self._source, operations=tuple(self._operations))

    def _lines(self, branches: Branches) -> Iterator[str]:
        if not isinstance(branches, Mapping) or not all(isinstance(each, str) for each in branches):
            raise TypeError(f"A decision maps conditions, as text, to operations. {branches!r} doesn't.")
        if not branches or _ELSE in list(branches)[:-1] or list(branches) == [_ELSE]:
            raise ValueError('A decision needs at least one condition, and "else" can only come last.')
        yield "Case("
        for number, (condition, target) in enumerate(branches.items()):
            # On a line of its own, a condition is what an error shows, and its comment hides nothing.
            yield f"  {'true' if condition == _ELSE else condition}"
            *opening, closing = self._lines(target) if isinstance(target, Mapping) else [self._call(target)]
            yield "  , " + "\n    ".join([*opening, closing + ("," if number < len(branches) - 1 else "")])
        yield ")"

    def _call(self, operation: object) -> str:
        if not isinstance(operation, str | Operation) or not operation:
            raise TypeError(f"A branch leads to an operation or to further branches, not to {operation!r}.")
        reference = operation if isinstance(operation, str) else operation.id or operation.tag
        self._operations.append(reference)
        return 'RunOperation("{}")'.format(reference.replace("\\", "\\\\").replace('"', '\\"'))
