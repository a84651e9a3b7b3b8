"""The nodes of a source that a transformation reads, and the instance at which each one stands.

Every format is first read into nested dicts and lists, so one way of following paths serves them all.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice, zip_longest
from typing import Any

from ...errors import ScriptError
from ...formats.paths import ROW, PathPart, parse_path, path_name
from ...model.transformation import SchemaNode
from ..paths import CHOICE, is_derived_type, picks_in, schema_child
from .nodes import Node

UNBOUND: Any = object()
# A loop's position, with the position and the instance of each node on the way.
Stop = tuple[int, list[tuple["SourceNode", int, Any]]]


class Siblings(list[Any]):
    """XML elements that share a name. Unlike a JSON array, they aren't a node of their own."""


class Stream(Iterable[Any]):
    """Instances that are made again on each pass, so that a large file is never held as records."""


@dataclass
class Data:
    """One source document. `tree` holds its root, or under "" the rows of a flat structure.

    `names` are the fields of a flat structure. Rows are `complete`: each has every column, whose
    letter case doesn't matter, so a name that they lack is a mistake.
    `records` is as in a `Message`.
    """

    tree: dict[str, Any]
    schema: SchemaNode | None = None
    names: tuple[str, ...] | None = None
    complete: bool = False
    json: bool = False
    records: str = ""


class SourceNode(Node):
    """A place in the source that some path reads, such as `orders$order.`.

    `current` is the instance that a loop is visiting. `found` says whether the data has the node.
    """

    __slots__ = (
        "children",
        "current",
        "found",
        "key",
        "lineage",
        "parent",
        "part",
        "position",
        "schema",
        "virtual",
    )

    def __init__(self, parent: "SourceNode | None", part: PathPart, schema: SchemaNode | None) -> None:
        self.parent = parent or self
        self.part = part
        self.schema = schema
        self.key = schema.name if schema else part.name
        self.virtual = bool(schema and schema.virtual)
        self.found = self.virtual
        self.children: dict[PathPart, SourceNode] = {}
        self.current = UNBOUND
        self.position = 1
        # The nodes from the document's root down to this one.
        self.lineage: list[SourceNode] = [*parent.lineage, self] if parent else []

    @property
    def path(self) -> str:
        return "".join(node.part.name + node.part.mark for node in self.lineage if node.part != ROW)

    def within(self, outer: Any) -> Iterable[Any]:
        """This node's instances in one instance of its parent."""
        repeats = self.part.mark == "."
        if self.virtual:
            return _alternatives(outer) if repeats else (outer,)
        if isinstance(outer, list):
            if repeats:
                return outer
            raise self.parent.misread_list()
        if not isinstance(outer, dict) or self.key not in outer:
            return ()
        value = outer[self.key]
        if repeats and isinstance(value, list | Stream):
            return value
        if type(value) is Siblings:
            # Salesforce sends each record's Id twice.
            if value.count(value[0]) < len(value):
                raise self.misread_list()
            return value[:1]
        return () if repeats and value is None else (value,)

    def misread_list(self) -> ScriptError:
        return ScriptError(
            f"{self.path} repeats in the source. End a repeating node with a dot, as in orders$order.sku$, "
            "or for a JSON array json$orders$item.sku$."
        )

    def instance(self) -> Any:
        """The instance being visited, or else the first."""
        if self.current is not UNBOUND:
            return self.current
        for instance in self.within(self.parent.instance()):
            return instance
        return None

    def visit(self) -> Iterator[int]:
        """Stand at each instance in turn, and give its number. Nodes that a loop already holds stay put."""
        if self.current is not UNBOUND:
            yield self.position
            return
        for outer_position in self.parent.visit():
            first = 1 if self.part.repeats else outer_position
            for position, instance in enumerate(self.within(self.parent.current), first):
                self.position, self.current = position, instance
                yield position
            self.current = UNBOUND

    def stops(self) -> list[Stop]:
        """Where `visit` stands each time, for `revisit` to go there in another order."""
        free = [node for node in self.lineage if node.current is UNBOUND]
        return [
            (position, [(node, node.position, node.current) for node in free]) for position in self.visit()
        ]

    @staticmethod
    def revisit(stops: list[Stop]) -> Iterator[int]:
        for position, places in stops:
            for node, number, instance in places:
                node.position, node.current = number, instance
            yield position
            for node, _, _ in places:
                node.current = UNBOUND

    def anchor(self) -> "SourceNode":
        """The nearest node, from this one up, that a loop holds."""
        return self.parent.anchor() if self.current is UNBOUND else self

    def below(self, anchor: "SourceNode | None" = None) -> Iterator[Any]:
        """Every instance under the current one of `anchor`, or in the whole document."""
        if self is anchor or self.parent is self:
            yield self.current
        else:
            for outer in self.parent.below(anchor):
                yield from self.within(outer)


class Source:
    """One document as a transformation reads it: a tree of the nodes that its paths have asked for."""

    def __init__(self, data: Data) -> None:
        self.data = data
        self.root = SourceNode(None, PathPart("", "$"), data.schema)
        self.root.current = data.tree
        self._nodes: dict[str, SourceNode] = {}
        self._firsts: dict[SourceNode, list[Any]] = {}
        self.row = None if data.names is None else self._child(self.root, ROW, None)
        self.fields = _fields_of(data.names or ())
        if "." in data.records:
            record, _, wrappers = data.records.rpartition(".")
            node = self.node(f"{record}.")
            for part in parse_path(wrappers):
                node = self._child(node, part, None, optional=True)

    def node(self, path: str) -> SourceNode:
        if path not in self._nodes:
            node = self.row or self.root
            for part, following in _steps(path):
                node = node.children.get(part) or self._child(node, part, following)
            self._nodes[path] = node
        return self._nodes[path]

    def loop_node(self, path: str) -> SourceNode:
        """Exports name the rows of a flat source in several ways, none of them a path that repeats."""
        return self.row if self.row and (self.data.complete or "." not in path) else self.node(path)

    def repeating(self, path: str) -> list[SourceNode]:
        """The repeating nodes whose current instance a path depends on."""
        lineage = self.node(path).lineage
        return [node for node in lineage[: len(lineage) - len(picks_in(path))] if node.part.repeats]

    def restart(self, tree: dict[str, Any]) -> None:
        """Go to the start of the document, or of one chunk of it."""
        self.root.current = tree
        for node in self.root.descendants():
            node.current = UNBOUND

    def _child(
        self, parent: SourceNode, part: PathPart, following: PathPart | None, optional: bool = False
    ) -> SourceNode:
        """An `optional` part is one that the data may leave out, with its children standing in its place."""
        node = parent.children[part] = SourceNode(parent, part, schema_child(parent.schema, part))
        if node.virtual:
            return node
        # The first instance usually settles it, and a stream would parse that again for each field.
        if (first := self._firsts.get(parent)) is None:
            first = self._firsts[parent] = list(islice(parent.below(), 1))
        for outer in chain(first, parent.below()) if first else ():
            if (key := _key_in(outer, node, self.data.complete)) is not None:
                node.key, node.found = key, True
                return node
        if optional or (following and _is_type_choice(parent, part)):
            node.virtual = node.found = True
        elif node.schema is None and (part.name == CHOICE or is_derived_type(parent.schema, part, following)):
            node.virtual = node.found = True
            node.schema = parent.schema
        return node


@lru_cache(maxsize=256)
def _fields_of(names: tuple[str, ...]) -> frozenset[str]:
    """Compiled mappings are looked up by their fields, which is quick only if each run has the same set."""
    return frozenset(map(path_name, names))


def _steps(path: str) -> Iterable[tuple[PathPart, PathPart | None]]:
    """Each part without its pick, and the one that follows it."""
    parts = parse_path(path)
    if "#" in path:
        parts = tuple(PathPart(part.name, part.mark) for part in parts)
    return zip_longest(parts, parts[1:])


def _is_type_choice(parent: SourceNode, part: PathPart) -> bool:
    """A connector's schema shows an abstract type as nothing but a choice between its derived types."""
    owner = parent.parent.schema
    return parent.part.name == CHOICE and part.mark == "$" and (owner is None or len(owner.children) == 1)


def _key_in(outer: Any, node: SourceNode, any_case: bool) -> str | None:
    if isinstance(outer, list):
        return node.key
    if not isinstance(outer, dict):
        return None
    if not node.part.mark and f"@{node.key}" in outer:
        return f"@{node.key}"
    if node.key in outer:
        return node.key
    name = path_name(node.key)
    if any_case:
        return next((key for key in outer if path_name(key).lower() == name.lower()), None)
    return next((key for key in outer if path_name(str(key)) == name), None) if "?" in name else None


def _alternatives(outer: Any) -> list[dict[str, Any]]:
    """A repeating choice has one instance for each child element."""
    items = outer.items() if isinstance(outer, dict) else ()
    return [
        {name: each}
        for name, value in items
        if not name.startswith(("#", "@"))
        for each in (value if isinstance(value, list) else [value])
    ]
