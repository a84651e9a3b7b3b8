"""Chunking: the source is transformed a few records at a time, on threads that don't share variables."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from ..engine.api import Host
from ..errors import OperationError
from ..script.values import Value
from .functions.instances import CHUNK_SCOPE
from .hazards import CHUNK_VARIABLES
from .mapping.source import SourceNode
from .mapping.target import UNMAPPED, TargetNode

_T = TypeVar("_T")
_THREAD_NUMBER = ("transformation.thread_number", "transformation.source.thread_number")


class Batch(NamedTuple):
    """The instances of the target's root that one chunk built, and that chunk's variables."""

    instances: Iterable[Any]
    variables: Mapping[str, Value]


@contextmanager
def describing(host: Host, facts: Mapping[str, Value]) -> Iterator[None]:
    """Set informational variables for a while. A transformation that called this one gets its own back."""
    system = host.system
    before = {name: system[name] for name in facts}
    for name, value in facts.items():
        system[name] = value
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                system.unset(name)
            else:
                system[name] = value


def chunk_facts(chunked: bool, chunks: int = 1, threads: int = 1) -> dict[str, Value]:
    """The informational variables as the first chunk sees them."""
    return {
        "transformation.chunking": chunked,
        "transformation.total_chunks": chunks,
        "transformation.total_threads": threads,
        "transformation.chunk_number": 1,
        **dict.fromkeys(_THREAD_NUMBER, 1),
    }


@contextmanager
def chunk_scope(host: Host, inherited: Mapping[str, Value] | None = None) -> Iterator[Mapping[str, Value]]:
    """Chunk variables last until the block ends. Its dict then gets them, with and without the prefix."""
    variables, before = host.variables, _chunk_variables(host.variables)
    variables.update(_chunk_variables(inherited or {}))
    kept: dict[str, Value] = {}
    try:
        yield kept
    finally:
        for key in _chunk_variables(variables):
            kept[key] = kept[key.removeprefix(CHUNK_SCOPE)] = variables.pop(key)
        variables.update(before)


def _chunk_variables(variables: Mapping[str, Value]) -> dict[str, Value]:
    # This runs for each chunk, and `in` is several times quicker than `startswith`.
    return {key: variables[key] for key in variables if CHUNK_SCOPE in key and key.startswith(CHUNK_SCOPE)}


def split(outer: Any, lineage: Sequence[SourceNode], size: int) -> Iterator[Any]:
    """Copies of `outer`, each with at most `size` instances of the last node of `lineage`."""
    node, instances = lineage[0], iter(lineage[0].within(outer))
    if len(lineage) > 1:
        pieces: Iterator[list[Any]] = (
            [piece] for each in instances for piece in split(each, lineage[1:], size)
        )
    else:
        pieces = iter(lambda: list(islice(instances, size)), [])
    for piece in pieces:
        if node.virtual:
            yield from piece
        elif isinstance(outer, list):
            yield piece
        else:
            yield {**outer, node.key: piece if node.part.repeats else piece[0]}


def on_threads(host: Host, chunks: Sequence[Any], threads: int, run: Callable[[Any], _T]) -> list[_T]:
    """Deal the chunks out in turn. Only the first thread works on the operation's own variables."""
    own, threads, results = host.variables, min(threads, len(chunks)), []
    if threads > 1:
        host.gate.leave_unvaried("the order of chunks on different threads")
    with describing(host, chunk_facts(True, len(chunks), threads)):
        before = own.snapshot()
        copies = [own, *(own.snapshot() for _ in range(1, threads))]
        try:
            for number, chunk in enumerate(chunks):
                host.variables = copies[number % threads]
                system = host.system
                system["transformation.chunk_number"] = number + 1
                for name in _THREAD_NUMBER:
                    system[name] = number % threads + 1
                try:
                    results.append(run(chunk))
                except OperationError as error:
                    if not system.flag("operation.chunking.warn_on_error"):
                        raise
                    host.variables = own
                    host.warn(f"Chunk {number + 1} failed: {error.message}")
        finally:
            host.variables = own
    lost = {name for copy in copies[1:] for name in copy if copy.get(name) != before.get(name)}
    if names := sorted(f"${name}" for name in lost if not name.startswith("jitterbit.")):
        host.hazard(
            CHUNK_VARIABLES,
            f"Changes to {', '.join(names)} were lost: with chunking on {len(copies)} threads, only the "
            "first thread's changes survive. Use one thread, or count in a later operation.",
            " ".join(names),
        )
    return results


def merge(node: TargetNode, whole: Any, piece: Any) -> Any:
    """Add a later chunk's output to `whole`. What doesn't repeat stays as the first chunk made it."""
    if whole is UNMAPPED or piece is UNMAPPED:
        return piece if whole is UNMAPPED else whole
    if node.part.repeats:
        whole.extend(piece)
    elif node.children:
        return [merge(*each) for each in zip(node.children.values(), whole, piece, strict=True)]
    return whole
