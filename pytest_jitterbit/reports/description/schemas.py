"""The tree of a structure. Schemas can be endless, so a large one shows only what its mappings use."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from ...errors import JitterbitError
from ...formats.paths import PathPart, parse_path
from ...model.transformation import SchemaNode
from ...transform.paths import CHOICE, as_copy, holder, schema_child

SHOWN_WHOLE = 100
_SAMPLES = {"string": "", "integer": 0, "double": 0.0, "boolean": False, "date": "2025-01-31"}


@dataclass
class Used:
    """A node that some path leads to or through. With no `schema`, only the path tells of it."""

    schema: SchemaNode | None
    children: dict[PathPart, "Used"] = field(default_factory=dict)

    def reach(self, parts: Iterable[PathPart]) -> "Used":
        node = self
        for written in parts:
            part = as_copy(node.schema, written)._replace(pick=None)
            if part not in node.children:
                node.children[part] = Used(schema_child(node.schema, part))
            node = node.children[part]
        return node


def schema_lines(
    root: SchemaNode | None, paths: Iterable[str], record: Sequence[PathPart] | None
) -> Iterator[str]:
    """`record` leads to the node that a mock's records stand for, if there is one."""
    top = Used(holder(root))
    try:
        for path in sorted(set(paths)):
            top.reach(parse_path(path))
        if record is not None:
            yield f"a mock's record: {json.dumps(_sample(top.reach(record)) or {}, ensure_ascii=False)}"
        if root:
            yield "schema:"
            yield from _lines(top, _is_small(root), "  ")
    except JitterbitError as error:
        yield f"the rest of the schema can't be read: {getattr(error, 'reason', 'it is damaged')}"


def _is_small(root: SchemaNode) -> bool:
    nodes = [root]
    for node in islice(nodes, SHOWN_WHOLE):
        nodes += node.children
        if len(nodes) > SHOWN_WHOLE:
            return False
    return True


def _lines(parent: Used, whole: bool, indent: str) -> Iterator[str]:
    assert parent.schema is not None
    used = {each.schema: each for each in parent.children.values()}
    nodes = parent.schema.children
    turns = list(dict.fromkeys(each.sequence for each in nodes if each.sequence is not None))
    for node in nodes:
        if whole or node in used:
            turn = (
                [f"repeats in turn with group {turns.index(node.sequence) + 1}"]
                if node.sequence in turns
                else []
            )
            facts = ", ".join([*_facts(node, parent.schema), *turn])
            yield f"{indent}{'@' * node.attribute}{node.name or '*'}{f' ({facts})' if facts else ''}"
            if whole or used[node].children:
                yield from _lines(used.get(node) or Used(node), whole, indent + "  ")
    if not whole and (unused := sum(node not in used for node in nodes)):
        yield f"{indent}... and {unused} that no mapping uses"


def _facts(node: SchemaNode, parent: SchemaNode) -> Iterator[str]:
    yield from (flag for flag in ("repeats", "array", "virtual", "derived") if getattr(node, flag))
    yield from dict.fromkeys(each for each in (node.type, node.xsd_type) if each not in ("", "string"))
    if node.namespace != parent.namespace and (node.namespace or not node.attribute):
        yield f"in {node.namespace or 'no namespace'}"


def _sample(node: Used) -> object:
    if not node.children:
        return _SAMPLES[node.schema.type if node.schema else "string"]
    record: dict[str, object] = {}
    for part, child in node.children.items():
        value = _sample(child)
        if isinstance(value, dict) and (child.schema.virtual if child.schema else part.name == CHOICE):
            record |= value
        else:
            record[child.schema.name if child.schema else part.name] = [value] if part.repeats else value
    return record
