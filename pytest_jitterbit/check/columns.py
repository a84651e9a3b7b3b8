"""Delimited text that one operation writes, and another reads with its columns in another order."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ..analysis.graph import Graph
from ..connectors.files.model import REMOTE_ADAPTERS, FileRead, FileWrite
from ..connectors.previous import PreviousTarget
from ..connectors.variable import VariableActivity
from ..model.activities import Activity
from ..model.components import Component, Encrypted, Operation, Script
from ..model.transformation import Delimited, Transformation
from ..script import usage_of
from ..script.variables import variable_key
from .files import may_read_from, reads_from
from .findings import Finding, label


@dataclass(frozen=True)
class _Side:
    """A source or a target, with the transformation that reads or makes its columns."""

    operation: Operation
    place: Component
    transformation: Transformation
    layout: Delimited

    @cached_property
    def columns(self) -> dict[str, int]:
        """The position of each name that occurs once."""
        keys = [_key(each.name) for each in self.layout.fields]
        counts = Counter(keys)
        return {key: position for position, key in enumerate(keys, 1) if counts[key] == 1}


def shifted_columns(graph: Graph) -> Iterator[Finding]:
    writes = [write for operation in graph.operations for write in _writes(operation)]
    for read in (read for operation in graph.operations for read in _reads(operation)):
        for write in _writers(graph, read, writes):
            if moved := _moved(write, read):
                yield Finding("column-order", read.operation, _message(write, read, moved))


def _neighbours(operation: Operation) -> Iterator[tuple[Component, Component]]:
    """A script leaves the data as it is."""
    return pairwise(
        each for each in operation.steps if isinstance(each, Component) and not isinstance(each, Script)
    )


def _reads(operation: Operation) -> Iterator[_Side]:
    for source, step in _neighbours(operation):
        is_source = isinstance(source, PreviousTarget) or (
            isinstance(source, Activity) and source.role == "source"
        )
        if is_source and isinstance(step, Transformation) and isinstance(step.source, Delimited):
            yield _Side(operation, source, step, step.source)


def _writes(operation: Operation) -> Iterator[_Side]:
    for step, target in _neighbours(operation):
        is_target = isinstance(target, Activity) and target.role == "target"
        if is_target and isinstance(step, Transformation) and isinstance(step.target, Delimited):
            yield _Side(operation, target, step, step.target)


def _writers(graph: Graph, read: _Side, writes: list[_Side]) -> list[_Side]:
    """Those whose data it reads. One name often serves for several files, so any doubt leaves none."""
    reader = read.operation
    direct = [
        each
        for each in writes
        if (_comes_first(each, read) if each.operation is reader else _starts(graph, each.operation, reader))
    ]
    if isinstance(read.place, PreviousTarget):
        return [each for each in direct if each.operation is not reader and _is_last(each)]
    if certain := [each for each in direct if _feeds(each.place, read.place)]:
        return certain
    likely = [
        each
        for each in writes
        if each.operation is not reader
        and _are_alike(each, read)
        and (
            _feeds(each.place, read.place)
            or (_feeds(each.place, read.place, perhaps=True) and reader in graph.family(each.operation))
        )
    ]
    return likely if all(_moved(each, read) for each in likely) else []


def _comes_first(write: _Side, read: _Side) -> bool:
    return read.operation.steps.index(write.place) < read.operation.steps.index(read.place)


def _starts(graph: Graph, caller: Operation, operation: Operation) -> bool:
    return any(trigger.target is operation for trigger in graph.triggers[caller])


def _is_last(write: _Side) -> bool:
    targets = [each for each in write.operation.steps if isinstance(each, Activity) and each.role != "source"]
    return targets[-1] is write.place


def _feeds(target: Component, source: Component, perhaps: bool = False) -> bool:
    """`perhaps` allows any values for the placeholders, as in a loop over `FileList`."""
    if isinstance(target, VariableActivity) and isinstance(source, VariableActivity):
        return variable_key(target.variable) == variable_key(source.variable)
    if not (isinstance(target, FileWrite) and isinstance(source, FileRead)):
        return False
    is_remote = source.endpoint.adapter in REMOTE_ADAPTERS
    servers = {
        each.server for each in (source, target) if is_remote and not isinstance(each.server, Encrypted)
    }
    is_one_place = source.endpoint.adapter == target.endpoint.adapter and len(servers) < 2
    return is_one_place and (may_read_from if perhaps else reads_from)(source, target)


def _are_alike(write: _Side, read: _Side) -> bool:
    return 2 * len(write.columns.keys() & read.columns.keys()) > max(len(write.columns), len(read.columns))


def _moved(write: _Side, read: _Side) -> list[tuple[str, int, int]]:
    """Each misplaced column that the reader's mappings use, with where it is written and where it is read."""
    usages = [usage_of(script.source) for script in read.transformation.scripts]
    used = {_key(name) for usage in usages for name in (*usage.locals, *usage.paths)}
    written = write.columns
    return [
        (read.layout.fields[position - 1].name, written[key], position)
        for key, position in read.columns.items()
        if key in used and written.get(key, position) != position
    ]


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _message(write: _Side, read: _Side, moved: list[tuple[str, int, int]]) -> str:
    name, written, expected = moved[0]
    others = f" In all, {len(moved)} columns that it uses are out of place." if moved[1:] else ""
    return (
        f"Its {label(read.transformation)} reads {name!r} from column {expected}, but "
        f"{write.operation.name!r} writes it in column {written} of its {label(write.place)}.{others}"
    )
