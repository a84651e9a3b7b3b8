"""Chunking: the source is transformed a few records at a time, on threads that don't share variables."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from ...errors import OperationError
from ...script.values import to_bool
from ..execution import Execution
from .source import SourceNode
from .target import UNMAPPED, TargetNode

_T = TypeVar("_T")
_WARN_ON_ERROR = "jitterbit.operation.chunking.warn_on_error"


def split(outer: Any, lineage: Sequence[SourceNode], size: int) -> Iterator[Any]:
    """Copies of `outer`, each with at most `size` instances of the last node of `lineage`."""
    node, instances = lineage[0], iter(lineage[0].within(outer))
    if len(lineage) > 1:
        parts: Iterator[list[Any]] = ([part] for each in instances for part in split(each, lineage[1:], size))
    else:
        parts = iter(lambda: list(islice(instances, size)), [])
    for part in parts:
        if node.virtual:
            yield from part
        elif isinstance(outer, list):
            yield part
        else:
            yield {**outer, node.key: part if node.step.repeats else part[0]}


def on_threads(host: Execution, chunks: Sequence[Any], threads: int, run: Callable[[Any], _T]) -> list[_T]:
    """Deal the chunks out in turn. Only the first thread works on the operation's own variables."""
    own = host.variables
    before = own.snapshot()
    copies = [own, *(own.snapshot() for _ in range(1, min(threads, len(chunks))))]
    results = []
    try:
        for number, chunk in enumerate(chunks):
            host.variables = copies[number % len(copies)]
            try:
                results.append(run(chunk))
            except OperationError as error:
                if not to_bool(own.get(_WARN_ON_ERROR)):
                    raise
                host.warn(f"Chunk {number + 1} failed: {error.message}")
    finally:
        host.variables = own
    lost = {name for copy in copies[1:] for name in copy if copy.get(name) != before.get(name)}
    if names := sorted(f"${name}" for name in lost if not name.startswith("jitterbit.")):
        host.hazard(
            "chunk-variables",
            f"Changes to {', '.join(names)} were lost: with chunking on {len(copies)} threads, only the "
            "first thread's changes survive. Use one thread, or count in a later operation.",
        )
    return results


def merge(node: TargetNode, whole: Any, part: Any) -> Any:
    """Add a later chunk's output to `whole`. What doesn't repeat stays as the first chunk made it."""
    if whole is UNMAPPED or part is UNMAPPED:
        return part if whole is UNMAPPED else whole
    if node.step.repeats:
        whole.extend(part)
    elif node.children:
        return [merge(*each) for each in zip(node.children.values(), whole, part, strict=True)]
    return whole
