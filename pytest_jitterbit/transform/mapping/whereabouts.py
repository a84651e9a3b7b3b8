"""Says which record a transformation has reached. It only looks, so nothing is converted or logged."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import indexOf

from ...engine.api import Host
from ...formats.brief import brief
from .source import UNBOUND, Source, SourceNode


@dataclass
class Whereabouts:
    """The place in the source at which a mapper stands."""

    host: Host
    source: Source
    # Whether normalization visits groups of rows, so that no row has a position.
    is_grouped: bool

    def with_fields(self, paths: Iterable[str]) -> str:
        """Such as "order 3, line 2: orders$order.line.qty$ = 'x'". A path with `#` reads many records."""
        values = [f"{path} = {brief(self.source.node(path).instance())}" for path in paths if "#" not in path]
        return ": ".join(filter(None, (self._name(), ", ".join(values))))

    def with_record(self) -> str:
        held = self._held()
        return f"{self._name()}: {brief(held[-1].current)}" if held else ""

    def _held(self) -> list[SourceNode]:
        nodes = self.source.root.descendants()
        return [node for node in nodes if node.part.repeats and node.current is not UNBOUND]

    def _name(self) -> str:
        name = ", ".join(f"{node.part.name or 'record'} {self._number(node)}" for node in self._held())
        system = self.host.system
        if name and system.flag("transformation.chunking"):
            return f"{name} of chunk {system.number('transformation.chunk_number')}"
        return name

    def _number(self, node: SourceNode) -> int:
        if self.is_grouped and node is self.source.row:
            return 1 + indexOf(node.within(self.source.root.current), node.current)
        return node.position
