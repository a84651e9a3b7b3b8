"""The formats and paths of a transformation that is written by hand, which needs no schema."""

from collections.abc import Mapping
from typing import Literal

from ..errors import check_known, unknown
from .transformation import Delimited, Field, Json, Message, Structure, Transformation, ValueType, Xml

_TYPES = ("string", "integer", "double", "boolean")


class Csv:
    """Delimited text with these fields. `types` maps a field to "integer", "double" or "boolean"."""

    def __init__(
        self,
        *fields: str,
        types: Mapping[str, ValueType] | None = None,
        delimiter: str = ",",
        qualifier: str = '"',
        always_qualify: bool = False,
    ) -> None:
        types = types or {}
        if not fields or len({name for name in fields if isinstance(name, str)}) < len(fields):
            raise ValueError('Csv needs the name of each field, once: Csv("sku", "quantity").')
        if len(delimiter) != 1 or len(qualifier) > 1 or delimiter == qualifier:
            raise ValueError("Csv needs a delimiter of one character, and a different qualifier or none.")
        check_known("field", types, fields)
        check_known("type", map(str, types.values()), _TYPES)
        typed = tuple(Field(name, types.get(name, "string")) for name in fields)
        self.structure = Delimited(typed, delimiter, qualifier, always_qualify)


Format = Csv | Literal["csv", "json", "xml", "records"]
_FORMATS: dict[str, Structure] = {"json": Json(), "xml": Xml(), "records": Message()}


def check_paths(transformation: Transformation) -> None:
    """With no schema, the mappings are all that the other paths can be held against."""
    name, target, mapped = transformation.name, transformation.target, list(transformation.mappings)
    for path in transformation.loops.values():
        if path and not path.endswith((".", "$")):
            raise ValueError(
                f"{name}: a loop's source is a node, such as {path + '.'!r}, or '' for flat rows."
            )
    nodes = [*transformation.loops, *transformation.conditions, *transformation.prescripts]
    if isinstance(target, Delimited):
        check_known("target field", mapped, [field.name for field in target.fields])
        check_known("target node", nodes, [""])
    else:
        _check_tree(name, target, mapped, nodes)


def structure_of(given: Format) -> Structure:
    if isinstance(given, Csv):
        return given.structure
    if not isinstance(given, str) or given not in _FORMATS:
        raise unknown("format", str(given), ["csv", *_FORMATS])
    return _FORMATS[given]


def _check_tree(name: str, target: Structure, paths: list[str], nodes: list[str]) -> None:
    ancestors = {path[: end + 1]: None for path in paths for end, mark in enumerate(path) if mark in "$."}
    check_known("target node", nodes, ["", *ancestors])
    if isinstance(target, Message):
        return
    root = "json$" if isinstance(target, Json) else next(iter(ancestors), "")
    if not (paths and root.endswith("$") and all(path.startswith(root) for path in paths)):
        example = "json$orders$item.sku$" if isinstance(target, Json) else "orders$order.sku$"
        raise ValueError(f"{name}: every target path must start at the one root, as {example!r} does.")
