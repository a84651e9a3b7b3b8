"""Which fields of its source a transformation reads."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..model.transformation import Transformation
from ..script import usage_of
from ..script.syntax import nodes


class FieldsRead(NamedTuple):
    """Paths as they are written, and the bare names that stand for fields of a flat source."""

    paths: tuple[str, ...]
    names: tuple[str, ...]


def fields_read(transformation: Transformation) -> FieldsRead:
    sources = [script.source for script in transformation.scripts]
    paths = dict.fromkeys(path for source in sources for path in usage_of(source).paths)
    return FieldsRead(tuple(paths), tuple(dict.fromkeys(name for each in sources for name in _names(each))))


@lru_cache(maxsize=32_768)
def _names(source: str) -> list[str]:
    usage = usage_of(source)
    return list(_read_first(usage.tree, set())) if usage.tree and usage.locals else []


def _read_first(node: nodes.Node, written: set[str]) -> Iterator[str]:
    """The bare names that are read before they are assigned, and so must be fields of a flat source."""
    if isinstance(node, nodes.Assignment) and isinstance(node.target, nodes.Name):
        yield from _read_first(node.value, written)
        written.add(node.target.name.lower())
    elif isinstance(node, nodes.Name):
        if node.name.lower() not in written and not node.name.lstrip("_").isdigit():
            yield node.name
    else:
        for child in node.children():
            yield from _read_first(child, written)
