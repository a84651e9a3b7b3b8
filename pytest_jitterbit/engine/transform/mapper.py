"""Runs a transformation's scripts over one source document."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

from ...errors import FileFunctionError, OperationError, ScriptError
from ...model.components import Script
from ...script.values import Value, share, to_bool, to_string
from ..execution import Execution
from .getters import Getter, Getters
from .paths import ROW
from .progress import Loop, Progress, SortKeys
from .source import Source, SourceNode
from .spelling import check_field_names, check_spelling
from .target import UNMAPPED, TargetNode

Builder = Callable[[], Any]
# These are given a field's value, and need the field.
ASKS_FOR_FIELD = re.compile("GetInputString|IsNil", re.IGNORECASE)


class Mapper:
    """`instances()` builds the target's root or rows. `loops` are the source nodes that drive it."""

    def __init__(self, host: Execution, target: TargetNode, source: Source, blanks: str) -> None:
        self._host = host
        self._source = source
        self._getters = Getters(host, source, blanks)
        self._programs = cache(partial(host.compile, fields=source.fields))
        nodes = [target, *target.descendants()]
        self.progress = Progress([node.name for node in nodes if node.step.repeats])
        self.loops: list[SourceNode] = []
        self.instances = self._loop(target, frozenset())
        check_spelling(source)

    def _entry(self, node: TargetNode, held: frozenset[SourceNode]) -> Builder:
        """What builds a node's entry in an instance of its parent. Outer loops hold the nodes `held`."""
        if node.step.repeats:
            instances = self._loop(node, held)
            return lambda: list(instances())
        content = self._content(node, held)
        if not (node.condition or node.prescript):
            return content
        prescript = self._script(node.prescript, None, None)
        condition = self._script(node.condition, True, None)

        def build() -> Any:
            prescript()
            return content() if to_bool(condition()) else UNMAPPED

        return build

    def _content(self, node: TargetNode, held: frozenset[SourceNode]) -> Builder:
        if not node.children:
            return self._script(node.mapping, node.default, node.default)
        builders = [self._entry(child, held) for child in node.children.values()]
        return lambda: [build() for build in builders]

    def _loop(self, node: TargetNode, held: frozenset[SourceNode]) -> Callable[[], Iterator[Any]]:
        driver = self._driver(node, held)
        self.loops.append(driver)
        held |= set(driver.lineage)
        prescript = self._script(node.prescript, None, None)
        condition = self._script(node.condition, True, None) if node.condition else None
        content = self._content(node, held)
        progress = self.progress

        def instances() -> Iterator[Any]:
            prescript()
            outer, arguments = progress.loop, progress.arguments
            loop = progress.loop = Loop(written=0, item=outer.item)
            for position in self._passes(node.name, driver, loop):
                loop.position = position
                if condition is None or to_bool(condition()):
                    loop.written += 1
                    if (instance := content()) is not UNMAPPED:
                        yield instance
            progress.loop, progress.arguments = outer, arguments

        return instances

    def _passes(self, name: str, driver: SourceNode, loop: Loop) -> Iterator[int]:
        """Makes each instance current in turn, and gives its position in the source."""
        items, order = self.progress.items.pop(name, None), self.progress.orders.pop(name, None)
        if items is not None:
            loop.size = items.__len__
            return self._over_items(_ordered(list(enumerate(items, 1)), order, name), loop)
        loop.size = partial(_count, driver, driver.anchor())
        return driver.revisit(_ordered(driver.stops(), order, name)) if order else driver.visit()

    def _over_items(self, items: list[tuple[int, Value]], loop: Loop) -> Iterator[int]:
        for position, loop.item in items:
            self.progress.arguments = loop.item if isinstance(loop.item, list) else [loop.item]
            yield position

    def _driver(self, node: TargetNode, held: frozenset[SourceNode]) -> SourceNode:
        """The source node that a target node loops over: as stated, or else as its mappings imply."""
        if node.loop is not None:
            return self._source.loop_node(node.loop)
        drivers = [self._source.row] if self._source.row and node.step == ROW else []
        for script in node.own_scripts() if node.step.repeats else ():
            for path in self._programs(script)[0].paths:
                drivers += self._source.repeating(path)
        free = [driver for driver in drivers if driver not in held]
        if node.step.repeats and not free:
            # A node that only groups others goes one level above their loops, so that nesting is kept.
            for inner in node.inner_loops():
                lineage = self._driver(inner, held).lineage if inner.loop is None else []
                free += [each for each in lineage if each.step.repeats and each not in held][-2:-1]
        deepest = max(free, key=lambda driver: len(driver.lineage), default=self._source.root)
        for driver in free:
            if driver not in deepest.lineage:
                raise ScriptError(
                    f"The target node {node.name!r} reads from both {deepest.path} and {driver.path}, which "
                    "repeat separately. Name the one to loop over in loops=, or read the other with #."
                )
        return deepest

    def _script(self, script: Script | None, absent: Any, unmapped: Any) -> Builder:
        """What runs a script. It gives `absent` if there is none, and `unmapped` if that calls `Unmap`."""
        if script is None:
            return lambda: absent
        host, progress = self._host, self.progress
        program, hits = self._programs(script)
        sources = [self._getters.of(path) for path in program.paths]
        if program.only_path:
            return sources[0] if hits is None else _reporting(sources[0], hits)
        if ASKS_FOR_FIELD.search(script.source):
            sources = [self._noting(path, get) for path, get in zip(program.paths, sources, strict=True)]
        run = program.run

        def evaluate() -> Any:
            try:
                value = run(host, progress.arguments, sources, hits)
            except FileFunctionError as error:
                host.script_aborted(error)
                value = None
            except OperationError as error:
                check_field_names(self._source, script, error)
                raise
            if progress.unmapped:
                progress.unmapped = False
                return unmapped
            return value if type(value) is str else share(value)

        return evaluate

    def _noting(self, path: str, get: Getter) -> Getter:
        get_node = self._getters.of(f"[{path.strip('[]')}]")

        def note() -> Any:
            self.progress.last_read = get_node
            return get()

        return note


def _reporting(get: Getter, hits: set[int]) -> Builder:
    """A mapping that is only a path has one probe, and needn't be run as a script to report it."""

    def read() -> Any:
        if not hits:
            hits.add(0)
        return get()

    return read


def _count(driver: SourceNode, anchor: SourceNode) -> int:
    return sum(1 for _ in driver.below(anchor))


def _ordered(instances: list[Any], order: list[SortKeys] | None, name: str) -> list[Any]:
    numbers = list(range(len(instances)))
    for keys, ascending in reversed(order or ()):
        if len(keys) != len(instances):
            raise OperationError(
                f"SortInstances got {len(keys)} keys for {len(instances)} instances of {name}."
            )
        numbers.sort(key=[_rank(key) for key in keys].__getitem__, reverse=not ascending)
    return [instances[number] for number in numbers]


def _rank(key: Value) -> tuple[int, Any]:
    return (0, 0) if key is None else (1, key) if isinstance(key, int | float) else (2, to_string(key))
