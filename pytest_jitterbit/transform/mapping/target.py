"""The nodes of a target that a transformation fills."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from ...errors import UnsupportedError
from ...formats.paths import ROW, PathPart, parse_path, path_name
from ...model.components import Script
from ...model.transformation import Delimited, Json, Message, SchemaNode, Transformation, ValueType, Xml
from ..documents.scalars import CONVERSIONS
from ..paths import CHOICE, TEXT, as_copy, holder, is_derived_type, record_path, schema_child
from .nodes import Node

# What a field holds after `Unmap`, and a node whose condition was false.
UNMAPPED: Any = object()


@dataclass(eq=False, slots=True)
class TargetNode(Node):
    """A place in the target that a mapping reaches, with the scripts that fill it.

    An instance is the mapping's value if there are no `children`, and else a list with one entry for each.
    The entry of a repeating child is a list of its instances.
    """

    part: PathPart
    schema: SchemaNode | None = None
    virtual: bool = False
    children: dict[PathPart, "TargetNode"] = field(default_factory=dict)
    mapping: Script | None = None
    condition: Script | None = None
    prescript: Script | None = None
    loop: str | None = None
    default: Any = UNMAPPED
    name: str = field(init=False)
    type: ValueType | None = field(init=False)
    # Whether its type leaves a string as it is.
    keeps_text: bool = field(init=False)
    # Whether, in JSON, it stands for the list of its items.
    is_array: bool = False
    # The names of its children, if each is a single field that leaves a string as it is.
    text_fields: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.name = self.schema.name if self.schema and not self.virtual else self.part.name
        self.type = self.schema.type if self.schema else None
        self.keeps_text = self.type not in CONVERSIONS

    @property
    def is_attribute(self) -> bool:
        return self.schema.attribute if self.schema else not self.part.mark

    @property
    def is_flat(self) -> bool:
        return self.part == ROW and not any(
            each.children or each.part.repeats for each in self.children.values()
        )

    def inner_loops(self) -> Iterator["TargetNode"]:
        """The nearest repeating nodes below this one."""
        for child in self.children.values():
            yield from [child] if child.part.repeats else child.inner_loops()

    def own_nodes(self) -> Iterator["TargetNode"]:
        """This node, and those below it that occur once in each of its instances."""
        yield self
        for child in self.children.values():
            if not child.part.repeats:
                yield from child.own_nodes()

    def own_scripts(self) -> list[Script]:
        """The scripts that run once for each instance."""
        return [script for node in self.own_nodes() for script in (node.condition, node.mapping) if script]

    def instances_in(self, entry: Any) -> Sequence[Any]:
        """This node's instances, given its entry in an instance of its parent."""
        return () if entry is UNMAPPED else entry if self.part.repeats else (entry,)


@lru_cache(maxsize=64)
def target_tree(transformation: Transformation) -> TargetNode:
    """The root of the target, or the row of a flat one. Nothing changes it, so runs share it."""
    structure = transformation.target
    assert isinstance(structure, Delimited | Xml | Json | Message)
    if isinstance(structure, Delimited):
        return _row(transformation, structure)
    flat = isinstance(structure, Message) and not record_path(structure)
    top = TargetNode(ROW, holder(structure.root))

    def live(scripts: Mapping[str, Script]) -> list[tuple[str, Script]]:
        # A connector's stored tree can lack fields that exist, such as those of related objects.
        known = None if isinstance(structure, Message) else top.schema
        return [(path, script) for path, script in scripts.items() if not _is_stale(known, path)]

    for path, script in live(transformation.mappings):
        _reach(top, path).mapping = script
    root = top if flat else next(iter(top.children.values()), TargetNode(PathPart("", "$")))
    for path, script in live(transformation.conditions):
        (_reach(top, path) if path else root).condition = script
    for path, script in live(transformation.prescripts):
        (_reach(top, path) if path else root).prescript = script
    for path, source in transformation.loops.items():
        # A loop with no mapping below it writes nothing.
        if node := (_find(top, parse_path(path)) if path else root):
            node.loop = source
    for node in [top, *top.descendants()]:
        if node.children or node.virtual:
            _arrange(node)
    return top if flat else next(iter(top.children.values()), root)


def _is_stale(schema: SchemaNode | None, path: str) -> bool:
    """Whether a path leads to a node that has since been removed from the schema."""
    parts = parse_path(path)
    for part, following in zip_longest(parts, parts[1:]):
        if not (schema and schema.children):
            return False
        if not (child := schema_child(schema, as_copy(schema, part))):
            # A nillable node has `xsi:nil` without the schema declaring it.
            if (
                part.name == CHOICE
                or part.name.startswith("xsi:")
                or is_derived_type(schema, part, following)
            ):
                return False
            if any(not each.name and each.attribute != bool(part.mark) for each in schema.children):
                raise UnsupportedError(
                    f"The target's schema doesn't declare {path}, but has a wildcard (xs:any) there. It "
                    "isn't known what the platform writes. Mock the transformation."
                )
            return True
        schema = child
    return False


def _find(node: TargetNode, parts: tuple[PathPart, ...]) -> TargetNode | None:
    if not parts:
        return node
    child = node.children.get(as_copy(node.schema, parts[0]))
    return child and _find(child, parts[1:])


def _row(transformation: Transformation, layout: Delimited) -> TargetNode:
    row = TargetNode(
        ROW,
        condition=transformation.conditions.get(""),
        prescript=transformation.prescripts.get(""),
        loop=transformation.loops.get(""),
    )
    # A stale mapping, for a field that has since been removed, is never looked up.
    scripts = {path_name(name): script for name, script in transformation.mappings.items()}
    for number, each in enumerate(layout.fields):
        part = PathPart(each.name, "", str(number))
        script = transformation.mappings.get(each.name) or scripts.get(path_name(each.name))
        row.children[part] = TargetNode(
            part, SchemaNode(each.name, type=each.type), mapping=script, default=each.default
        )
    return row


def _reach(node: TargetNode, path: str) -> TargetNode:
    parts = parse_path(path)
    for written, following in zip_longest(parts, parts[1:]):
        part = as_copy(node.schema, written)
        if part not in node.children:
            if schema := schema_child(node.schema, part):
                node.children[part] = TargetNode(part, schema, schema.virtual)
            elif is_derived_type(node.schema, part, following) or (part.name == CHOICE and following):
                node.children[part] = TargetNode(part, node.schema, virtual=True)
            else:
                node.children[part] = TargetNode(part)
        node = node.children[part]
    return node


def _arrange(node: TargetNode) -> None:
    """Put the children in the schema's order, after the node's own text. Copies follow their original."""
    places = {name: place for place, name in enumerate(dict.fromkeys(part[:2] for part in node.children))}
    parts = sorted(node.children, key=lambda part: (places[part[:2]], int(part.pick or 0)))
    node.children = {part: node.children[part] for part in parts}
    if node.schema:
        order: dict[object, int] = {child: number for number, child in enumerate(node.schema.children)}
        ranked = sorted(node.children.values(), key=lambda child: order.get(child.schema, len(order)))
        node.children = {child.part: child for child in ranked}
    if node.mapping:
        text = TargetNode(
            PathPart(TEXT, "$"), node.schema and SchemaNode(TEXT, type=node.schema.type), mapping=node.mapping
        )
        node.children, node.mapping = {text.part: text, **node.children}, None
    has_only_items = all(part.repeats and part.name in ("item", "array") for part in node.children)
    node.is_array = node.schema.array if node.schema else has_only_items
    fields = node.children.values()
    are_single = not any(each.children or each.virtual or each.part.repeats for each in fields)
    if are_single and all(each.keeps_text and each.name != TEXT for each in fields):
        node.text_fields = tuple(each.name for each in fields)
