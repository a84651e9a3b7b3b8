"""What one part of a chain hands to another, and which of that two edits share."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from ..analysis.changes import by_address
from ..analysis.flow import readers, uses, writers
from ..analysis.graph import Graph
from ..analysis.variables import Globals, globals_of
from ..model.components import Component, Operation
from ..model.transformation import Transformation
from .versions import Edit, Versions


class Left(NamedTuple):
    """What a run leaves that something else reads: globals, and the temporary files of some operations."""

    globals: frozenset[str]
    writers: frozenset[str]


class _Chains(NamedTuple):
    """Of all that some roots run: the operations with a changed part, and their changed parts' globals."""

    changed: dict[Operation, list[Component]]
    edited: set[str]
    shared_globals: set[str]


class Handovers:
    """`read_outside` are globals that count as read, though no step reads them."""

    def __init__(self, versions: Versions, read_outside: Collection[str]) -> None:
        self._versions, self._graph = versions, versions.graphs[1]
        self._read = frozenset(read_outside).union(*map(_read_elsewhere, versions.graphs))
        self._chains: dict[frozenset[Operation], _Chains] = {}

    def left_by(self, entry: Operation) -> Left:
        """Less what one edited part of its chains hands to another: the two edits may belong together."""
        chains = self._chains_of(entry)
        writing = (
            writer.full_name
            for graph, family in self._families(entry)
            for writer in family
            for write in uses(graph, writer)
            for read in readers(graph).get(write, ())
            if read.is_temporary and read.operation.full_name not in chains.edited
        )
        return Left(self._read - chains.shared_globals, frozenset(writing))

    def depends_on_edits(self, entry: Operation) -> bool:
        """Run by itself, it would get samples in place of what an edited part of its chain hands it."""
        chains, family = self._chains_of(entry), self._graph.family(entry)
        if not (editors := chains.edited.difference(each.full_name for each in family)):
            return False
        read = Globals(part for each in family for part in chains.changed.get(each, ())).readers
        if not chains.shared_globals.isdisjoint(read):
            beside = (part for each in chains.changed.keys() - family for part in chains.changed[each])
            if not Globals(beside).setters.keys().isdisjoint(read):
                return True
        return any(
            write.operation.full_name in editors
            for graph, operations in self._families(entry)
            for each in operations
            for use in uses(graph, each)
            for write in writers(graph, use)
        )

    def _families(self, entry: Operation) -> Iterable[tuple[Graph, list[Operation]]]:
        entries = self._versions.shared.get(entry), entry
        return (
            (graph, graph.family(each))
            for graph, each in zip(self._versions.graphs, entries, strict=True)
            if each
        )

    def _chains_of(self, entry: Operation) -> _Chains:
        roots = frozenset(self._graph.roots_of(entry))
        if roots not in self._chains:
            operations = self._graph.family(*self._graph.leading_to(entry))
            changed = {each: parts for each in operations if (parts := self._changed_parts(each))}
            edited = {each.full_name for each in operations if each in self._versions.edits_by_user}
            known = Globals(part for parts in changed.values() for part in parts)
            self._chains[roots] = _Chains(changed, edited, _between_parts(known))
        return self._chains[roots]

    def _changed_parts(self, operation: Operation) -> list[Component]:
        edits = self._versions.edits_by_user.get(operation, ())
        changed = [each for edit in edits for each in _edited_parts(edit)]
        changed += self._added.intersection(self._graph.parts(operation))
        return [part for each in changed for part in (each, *each.parts) if isinstance(part, Component)]

    @cached_property
    def _added(self) -> set[Component]:
        components = by_address(self._graph)
        return {components[each] for each in self._versions.changes.added if each in components}


def _edited_parts(edit: Edit) -> list[Component]:
    """Its edited scripts, or all of it if it has another edit."""
    pairs = edit.scripts
    is_more = len(pairs) < len(edit.parts) and not isinstance(edit.new, Transformation)
    return [each for pair in ([(edit.old, edit.new)] if is_more else pairs) for each in pair if each]


def _read_elsewhere(graph: Graph) -> set[str]:
    """The platform reads its own, such as a limit on rows that no sample reaches."""
    known = globals_of(graph)
    return (
        _between_parts(known) | known.quoted | {key for key in known.setters if key.startswith("jitterbit.")}
    )


def _between_parts(known: Globals) -> set[str]:
    """The globals that more than one part deals with. Two versions of a part count as one."""
    return {
        key
        for key, readers in known.readers.items()
        if len({(each.kind, each.full_name) for each in (*readers, *known.setters.get(key, ()))}) > 1
    }
