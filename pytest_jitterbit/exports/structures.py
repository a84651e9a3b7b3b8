"""What transformations have in common across the formats: their structures, and how rules become scripts."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from ..model.components import Script, Unsupported
from ..model.transformation import Delimited, Field, SchemaNode, Structure, Transformation, ValueType
from .settings import Identity, StoredSettings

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

CONDITION = "/PRECONDITION/"

_MARKED = re.compile(r"(.*?)/?(/[A-Z_]+/)")
_WRAPPER = re.compile("<trans>|<javascript>", re.IGNORECASE)
EMPTY_SCRIPT = re.compile(r"\s*(<trans>\s*</trans>\s*)?")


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


def stored_script(text: str) -> str:
    """On the platform, text with no tags isn't code: it yields itself. An empty block before it says so."""
    return text if _WRAPPER.search(text) or not text.strip() else f"<trans></trans>{text}"


def from_rules(
    identity: Identity,
    source: Structure | Callable[[], Structure] | None,
    target: Structure | Callable[[], Structure],
    loops: Mapping[str, str],
    rules: Iterable[tuple[str, str]],
    unknown_settings: tuple[str, ...] = (),
) -> Transformation:
    """A rule is a target path and a script. A marker after the path makes it a condition or a pre-script."""
    name = identity["name"]
    mappings: dict[str, Script] = {}
    conditions: dict[str, Script] = {}
    prescripts: dict[str, Script] = {}
    kinds = {CONDITION: ("condition", conditions), "/PRESCRIPT/": ("pre-script", prescripts)}
    for place, stored in rules:
        if EMPTY_SCRIPT.fullmatch(stored):
            continue
        text = stored_script(stored)
        if not (marked := _MARKED.fullmatch(place)):
            mappings[place] = Script(f"{name}: {place}", text)
        elif marked[2] in kinds:
            path, (label, scripts) = marked[1], kinds[marked[2]]
            scripts[path] = Script(f"{name}: {path} {label}" if path else f"{name}: {label}", text)
        else:
            target = Unsupported(name, f"it has a script of the unknown kind {marked[2]}")
    return Transformation(
        **identity,
        unknown_settings=unknown_settings,
        source=source,
        target=target,
        mappings=mappings,
        loops=loops,
        conditions=conditions,
        prescripts=prescripts,
    )
