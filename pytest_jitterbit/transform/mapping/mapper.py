"""Runs a transformation's scripts over one source document."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import Any

from ...engine.api import Host
from ...errors import FileFunctionError, JitterbitError, OperationError, ScriptError, UnsetLocalError
from ...formats.paths import ROW
from ...model.components import Script
from ...script import usage_of
from ...script.values import Value, share, to_bool, to_string
from .getters import Getter, Getters
from .normalization import Fields, Normalizer, is_gathered, takes_every_row
from .progress import Loop, Progress, SortKeys
from .source import Source, SourceNode
from .spelling import check_field_names, check_spelling
from .target import UNMAPPED, TargetNode
from .whereabouts import Whereabouts

Builder = Callable[[], Any]
# These are given a field's value, and need the field.
_FIELD_FUNCTIONS = frozenset(("getinputstring", "isnil"))
_TRIM_LINE_BREAKS = "transformation.trim_extra_linebreaks"


def asks_for_field(script: Script) -> bool:
    return not _FIELD_FUNCTIONS.isdisjoint(usage_of(script.source).functions)


class Mapper:
    """Builds a transformation's target from one source document.

    Take these mappings, from XML to XML:

        out$row.id$     orders$order.id$
        out$row.lines$  Count(orders$order.line#.sku$)

    The target is a tree of `TargetNode`: `out`, the repeating `row`, and its fields `id` and `lines`. Each
    repeating target node loops over one source node, its driver. Unless the transformation names it, that is
    the deepest repeating node that the mappings read without a `#`. So `order` drives `row`, not `line`.

    Each target node is turned once into a builder, a function that takes no arguments. That of `row` makes
    each `order` current in turn, and calls those of its fields, whose scripts read from the current one. An
    instance is a list with an entry for each child, so for two orders `instances()` yields one `out`:

        [[["A-1", 2], ["A-2", 1]]]

    The writers put the names back. `loops` lists the drivers, outermost first. `blanks` gives the characters
    to trim from each end of a source's strings, which a pre-script may change.
    """

    def __init__(
        self,
        host: Host,
        target: TargetNode,
        source: Source,
        normalizer: Normalizer | None,
        blanks: Callable[[], str],
    ) -> None:
        self._host = host
        self._target = target
        self._source = source
        self._wanted_blanks = blanks
        self.normalizer = normalizer
        self._programs = cache(partial(host.compile, fields=source.fields))
        nodes = [target, *target.descendants()]
        self._whereabouts = Whereabouts(host, source, is_grouped=bool(normalizer))
        self.progress = Progress(
            [node.name for node in nodes if node.part.repeats], self._whereabouts.with_record
        )
        self._prepare()
        check_spelling(source)

    def _prepare(self) -> None:
        """Turn the target into builders, which have the trimming of strings built in for speed."""
        self._blanks = self._wanted_blanks()
        self._getters = Getters(self._host, self._source, self._blanks)
        if self.normalizer:
            self.normalizer.blanks = self._blanks
        self.loops: list[SourceNode] = []
        self._prescript = self._script(self._target.prescript, None, None)
        self._root = self._loop(self._target, frozenset())

    def instances(self) -> Iterable[Any]:
        """Start on the source, or on the chunk at which it stands."""
        normalizer, target = self.normalizer, self._target
        self.progress.restart()
        if normalizer:
            normalizer.restart()
        self._prescript()
        if target.prescript and self._wanted_blanks() != self._blanks:
            self._prepare()
        if not normalizer:
            return self._root()
        if self.loops[0] is not normalizer.row:
            mappings = [node.mapping for node in target.own_nodes() if node.mapping]
            normalizer.keep_first(self._identity(normalizer, target, mappings))
        instances = list(self._root())
        normalizer.find_duplicates()
        return instances

    def _entry(self, node: TargetNode, held: frozenset[SourceNode]) -> Builder:
        """What builds a node's entry in an instance of its parent. Outer loops hold the nodes `held`."""
        if not (node.part.repeats or node.condition or node.prescript):
            return self._content(node, held)
        prescript = self._script(node.prescript, None, None)
        if node.part.repeats:
            return partial(_build_all, prescript, self._loop(node, held))
        content = self._content(node, held)
        return partial(_build_if, prescript, self._script(node.condition, True, None), content)

    def _content(self, node: TargetNode, held: frozenset[SourceNode]) -> Builder:
        if not node.children:
            return self._script(node.mapping, node.default, node.default)
        builders = [self._entry(child, held) for child in node.children.values()]
        return lambda: [build() for build in builders]

    def _loop(self, node: TargetNode, held: frozenset[SourceNode]) -> Callable[[], Iterator[Any]]:
        driver = self._driver(node, held)
        self.loops.append(driver)
        normalizer = self.normalizer
        if normalizer and driver is normalizer.row:
            # The row isn't held, because an inner loop goes on to divide this one's group.
            passes = partial(_over_groups, normalizer, self._identity(normalizer, node, node.own_scripts()))
        else:
            held |= set(driver.lineage)
            passes = partial(_over_source, driver)
        condition = self._script(node.condition, True, None) if node.condition else None
        content = self._content(node, held)
        progress = self.progress

        def instances() -> Iterator[Any]:
            outer, arguments = progress.loop, progress.arguments
            loop = progress.loop = Loop(written=0, item=outer.item)
            for position in self._passes(node.name, passes, loop):
                loop.position, loop.forced = position, ""
                if condition is None or to_bool(condition()):
                    loop.written += 1
                    if (instance := content()) is not UNMAPPED:
                        yield instance
            progress.loop, progress.arguments = outer, arguments

        return instances

    def _passes(self, name: str, passes: Callable[..., Iterator[int]], loop: Loop) -> Iterator[int]:
        """Makes each instance current in turn, and gives its position in the source."""
        items, order = self.progress.items.pop(name, None), self.progress.orders.pop(name, None)
        if items is not None:
            loop.size = items.__len__
            return self._over_items(_ordered(list(enumerate(items, 1)), order, name), loop)
        return passes(order, name, loop)

    def _over_items(self, items: list[tuple[int, Value]], loop: Loop) -> Iterator[int]:
        for position, loop.item in items:
            self.progress.arguments = loop.item if isinstance(loop.item, list) else [loop.item]
            yield position

    def _identity(self, normalizer: Normalizer, node: TargetNode, scripts: list[Script]) -> Fields:
        paths = [path for script in scripts for path in self._programs(script)[0].paths]
        return normalizer.identify(paths, adds_up=not any(node.inner_loops()) and takes_every_row(scripts))

    def _driver(self, node: TargetNode, held: frozenset[SourceNode]) -> SourceNode:
        """The source node that a target node loops over: as stated, or else as its mappings imply."""
        if node.loop is not None:
            return self._source.loop_node(node.loop)
        drivers = [self._source.row] if self._source.row and node.part == ROW else []
        for script in node.own_scripts() if node.part.repeats else ():
            for path in self._programs(script)[0].paths:
                drivers += self._source.repeating(path)
        free = [driver for driver in drivers if driver not in held]
        if node.part.repeats and not free:
            # A node that only groups others goes one level above their loops, so that nesting is kept.
            for inner in node.inner_loops():
                lineage = self._driver(inner, held).lineage if inner.loop is None else []
                free += [each for each in lineage if each.part.repeats and each not in held][-2:-1]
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
        program, hits = self._programs(script)
        # A field that is only copied needs no script, unless it may end in line breaks.
        if program.only_path and self._blanks:
            get = self._getter(program.only_path)
            return get if hits is None else _reporting(get, hits)
        sources = [self._getter(path) for path in program.paths]
        if asks_for_field(script):
            sources = list(map(self._noting, program.paths, sources))
        return self._evaluation(script, sources, unmapped)

    def _evaluation(self, script: Script, sources: list[Getter], unmapped: Any) -> Builder:
        host, progress = self._host, self.progress
        program, hits = self._programs(script)
        run = host.budget.for_each_row(program.run) if program.spends else program.run

        def evaluate() -> Any:
            try:
                value = run(host, progress.arguments, sources, hits)
            except FileFunctionError as error:
                host.script_aborted(error)
                value = None
            except JitterbitError as error:
                self._explain(script, error)
                raise
            if progress.unmapped:
                progress.unmapped = False
                return unmapped
            if type(value) is not str:
                return share(value)
            # Few values hold a line break, and `in` is the quickest way to pass the rest.
            if ("\n" in value or "\r" in value) and host.system.flag(_TRIM_LINE_BREAKS):
                return value.rstrip("\r\n")
            return value

        return evaluate

    def _explain(self, script: Script, error: JitterbitError) -> None:
        if isinstance(error, UnsetLocalError):
            check_field_names(self._source, script, error)
        if error.location and not error.location.record:
            paths = self._programs(script)[0].paths
            error.location = error.location.for_record(self._whereabouts.with_fields(paths))

    def _getter(self, path: str) -> Getter:
        if self.normalizer and is_gathered(path):
            return self.normalizer.gathering(path, self._getters)
        return self._getters.of(path)

    def _noting(self, path: str, get: Getter) -> Getter:
        get_node = self._getters.of(f"[{path.strip('[]')}]")

        def note() -> Any:
            self.progress.last_read = get_node
            return get()

        return note


def _build_all(prescript: Builder, instances: Callable[[], Iterator[Any]]) -> list[Any]:
    prescript()
    return list(instances())


def _build_if(prescript: Builder, condition: Builder, content: Builder) -> Any:
    prescript()
    return content() if to_bool(condition()) else UNMAPPED


def _reporting(get: Getter, hits: set[int]) -> Builder:
    """A mapping that is only a path has one probe, and needn't be run as a script to report it."""

    def read() -> Any:
        if not hits:
            hits.add(0)
        return get()

    return read


def _over_source(driver: SourceNode, order: list[SortKeys] | None, name: str, loop: Loop) -> Iterator[int]:
    loop.size = partial(_count, driver, driver.anchor())
    return driver.revisit(_ordered(driver.stops(), order, name)) if order else driver.visit()


def _over_groups(
    normalizer: Normalizer, fields: Fields, order: list[SortKeys] | None, name: str, loop: Loop
) -> Iterator[int]:
    groups = normalizer.groups(fields)
    loop.size = groups.__len__
    if not order:
        return normalizer.visit(enumerate(groups, 1))
    order = [(normalizer.keys_of(groups, keys), ascending) for keys, ascending in order]
    return normalizer.visit(_ordered(list(enumerate(groups, 1)), order, name))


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
