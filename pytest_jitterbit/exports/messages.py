"""Finds the node of a connector's request or response that a mock's records stand for."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from ..model.transformation import QUERY_RESULT, Message, SchemaNode
from .structures import segment, with_children

# The nodes that Jitterbit puts around a payload, by preference where there are two.
_ENVELOPES = {"root": ("transaction", "response", "request", "body"), "jbroot": ("jbresponse",)}
# Schemas can be recursive, so a search through one must stop somewhere.
_SEARCH_LIMIT = 100
# A custom object's name may start in lower case, as in npe01__Payment__c.
_OBJECT = r"(?:[A-Z]\w*|\w+__[a-z]+)"
_FIRST_REPEATING = re.compile(
    rf"(?<![\w$.])((?:root\$transaction\.|(?!root\$)\w+\$)[\w$]+\.)({_OBJECT}\$(?=\w))?"
)
# The parts of a SOAP message that hold no records.
_BESIDE_RECORDS = re.compile(r"root\$transaction\.(request\$|(response\$)?header\$)|jbroot\$jbrequest\$")

# The nodes from a root down to one of its descendants.
Route = list[SchemaNode]


def message(root: SchemaNode, batched: bool) -> Message:
    """In a `batched` message, each record is wrapped in a node named after its object."""
    route = [root]
    for name in _ENVELOPES.get(root.name, ()):
        route += [child for child in route[-1].children if child.name == name]
    if batched and (batch := _nearest_repeating(route)):
        return Message(_without_object(batch), "".join(map(segment, batch)))
    # Going down only through lone wrappers keeps every field within a mock's reach.
    while len(route) < _SEARCH_LIMIT and not route[-1].repeats:
        children = route[-1].children
        if len(children) != 1 or not children[0].children:
            break
        route.append(children[0])
    return Message(root, "".join(map(segment, route)))


def message_without_schema(texts: Iterable[str], batched: bool) -> Message:
    """Goes by the paths that the mappings spell out."""
    text = re.sub(r"#\d*", "", "\n".join(texts))
    found = _FIRST_REPEATING.findall(text)
    paths = [(path, name) for path, name in found if not _BESIDE_RECORDS.match(path)]
    if not paths:
        return Message(records=QUERY_RESULT + "records." if QUERY_RESULT in text else "")
    records = min((path for path, _ in paths), key=lambda path: path.count("$"))
    objects = {name for path, name in paths if path == records and name}
    return Message(records=records + (objects.pop() if batched and len(objects) == 1 else ""))


def _nearest_repeating(start: Route) -> Route | None:
    routes = [start]
    for route in islice(routes, _SEARCH_LIMIT):
        for child in route[-1].children:
            if child.repeats:
                return [*route, child]
            routes.append([*route, child])
    return None


def _without_object(route: Route) -> SchemaNode:
    """The root, with the object's node made virtual: on the wire it is only the record's `xsi:type`."""
    root, *below = route
    if below:
        old, new = below[0], _without_object(below)
    else:
        objects = [each for each in root.children if re.fullmatch(_OBJECT, each.name) and each.children]
        # In a record that is itself named after its object, such a node is a parent.
        if len(objects) != 1 or objects[0].repeats or root.name == root.xsd_type:
            return root
        old, new = objects[0], replace(objects[0], virtual=True)
    return with_children(root, [new if child is old else child for child in root.children])
