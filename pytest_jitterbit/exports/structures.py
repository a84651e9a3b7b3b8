"""What the structures of transformations have in common across the formats."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..model.transformation import Delimited, Field, Message, SchemaNode, Structure, ValueType
from .settings import Settings

QUERY_RECORDS = "root$transaction.response$body$queryResponse$result$records."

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

# These connectors exchange batches, in which each record is wrapped in a node named after its object.
_BATCH_ADAPTERS = ("salesforce", "netsuite")
# The nodes that Jitterbit puts around a payload, by preference where there are two.
_ENVELOPE = ("transaction", "response", "jbresponse", "request", "body")


def value_type(name: str) -> ValueType:
    return VALUE_TYPES.get(name.lower(), "string")


def delimited(name: str, settings: Settings, delimiter: str, fields: Iterable[Field]) -> Structure:
    qualifier = settings.text("text_qualifier")
    if len(delimiter) != 1 or len(qualifier) > 1:
        settings.refuse("only a delimiter and a qualifier of one character are simulated")
    if "use_end_of_line" in settings and not settings.flag("use_end_of_line"):
        settings.refuse("only records that end with the line are simulated")
    always = settings.choice("qualifier_mode", {"when_needed": False, "always": True})
    return settings.checked(name, Delimited(tuple(fields), delimiter, qualifier, always))


def with_children(node: SchemaNode, children: Sequence[SchemaNode]) -> SchemaNode:
    return replace(node, expand=lambda: children)


def segment(node: SchemaNode) -> str:
    return node.name + ("." if node.repeats else "$")


def within(path: str, node: SchemaNode) -> SchemaNode:
    """The node, below new ones that spell out the path."""
    for name, separator in reversed(re.findall(r"([^$.]+)([$.])", path)):
        node = with_children(SchemaNode(name, repeats=separator == "."), [node])
    return node


def message(root: SchemaNode, adapter: str) -> Message:
    """Finds the node that a mock's records stand for."""
    route = _payload(root)
    if adapter in _BATCH_ADAPTERS and (batch := _nearest_repeating(route)):
        return Message(_unwrap_object(batch), "".join(map(segment, batch)))
    # Going down only through lone wrappers keeps every field within a mock's reach.
    for _ in range(_WRAPPER_LIMIT):
        children = route[-1].children
        if route[-1].repeats or len(children) != 1 or not children[0].children:
            break
        route.append(children[0])
    return Message(root, "".join(map(segment, route)))


# Schemas can be recursive, so a search through one must stop somewhere.
_WRAPPER_LIMIT = 6


def _elements(node: SchemaNode) -> Iterator[SchemaNode]:
    return (child for child in node.children if not child.attribute)


def _payload(root: SchemaNode) -> list[SchemaNode]:
    """The route from the root to the inside of the envelope, if there is one."""
    route = [root]
    for name in _ENVELOPE if root.name in ("root", "jbroot") else ():
        if route[-1].name != "jbresponse":
            route += [child for child in route[-1].children if child.name == name]
    return route


def _nearest_repeating(start: list[SchemaNode]) -> list[SchemaNode] | None:
    routes = deque([start])
    while routes and len(route := routes.popleft()) < len(start) + _WRAPPER_LIMIT:
        for child in _elements(route[-1]):
            if child.repeats:
                return [*route, child]
            routes.append([*route, child])
    return None


def _unwrap_object(route: list[SchemaNode]) -> SchemaNode:
    """The root, with the object's node made virtual: on the wire it is the record's `xsi:type`."""
    root, *below = route
    if below:
        changed = _unwrap_object(below)
        return with_children(root, [changed if child is below[0] else child for child in root.children])
    objects = list(_elements(root))
    if len(objects) != 1 or objects[0].repeats or not objects[0].children:
        return root
    return with_children(root, [replace(child, virtual=not child.attribute) for child in root.children])
