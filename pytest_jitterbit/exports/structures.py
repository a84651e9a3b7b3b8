"""What the structures of transformations have in common across the formats."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from ..model.transformation import Delimited, Field, SchemaNode, Structure, ValueType
from .settings import StoredSettings

Side = Literal["source", "target"]

_TYPE_NAMES: dict[ValueType, str] = {
    "string": "string",
    "integer": "integer int long short byte unsignedlong unsignedint unsignedshort unsignedbyte "
    "positiveinteger negativeinteger nonpositiveinteger nonnegativeinteger",
    "double": "double float decimal",
    "boolean": "boolean",
    "date": "date datetime",
}
# By the lower-case names that XML Schema and Jitterbit give them.
VALUE_TYPES = {name: kind for kind, names in _TYPE_NAMES.items() for name in names.split()}


def value_type(name: str) -> ValueType:
    return VALUE_TYPES.get(name.lower(), "string")


def delimited(name: str, settings: StoredSettings, delimiter: str, fields: Iterable[Field]) -> Structure:
    qualifier = settings.text("text_qualifier")
    if len(delimiter) != 1 or len(qualifier) > 1:
        settings.refuse("only a delimiter and a qualifier of one character are simulated")
    if "use_end_of_line" in settings and not settings.flag("use_end_of_line"):
        settings.refuse("only records that end with the line are simulated")
    always = settings.choice("qualifier_mode", {"when_needed": False, "always": True})
    escapes = settings.flag("escape_sequences")
    return settings.checked(name, Delimited(tuple(fields), delimiter, qualifier, always, escapes))


def with_children(node: SchemaNode, children: Sequence[SchemaNode]) -> SchemaNode:
    return replace(node, expand=lambda: children)


def segment(node: SchemaNode) -> str:
    return node.name + ("." if node.repeats else "$")


def within(path: str, node: SchemaNode) -> SchemaNode:
    """The node, below new ones that spell out the path."""
    for name, separator in reversed(re.findall(r"([^$.]+)([$.])", path)):
        node = with_children(SchemaNode(name, repeats=separator == "."), [node])
    return node
