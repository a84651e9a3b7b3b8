"""A connector's own request and response, in the shape of the schemas that an export stores for them.

No real export has shown those schemas, so each node is told by its name.
"""

import json
import re
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from lxml import etree

from ..analysis.fields import fields_read
from ..analysis.flow import taker
from ..engine.api import Host
from ..errors import OperationError, UnsupportedError, mock_of
from ..formats.json import read_json
from ..formats.paths import parse_path
from ..formats.wire import wire_text
from ..formats.xml import Element, read_xml
from ..model.activities import Activity
from ..model.transformation import SchemaNode, Transformation
from ..transform.documents.markup import from_element
from ..transform.paths import TEXT, holder, schema_child

Facts = Mapping[str, Any]


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).lower()


def nodes_below(node: SchemaNode) -> Iterator[SchemaNode]:
    for child in node.children:
        yield child
        yield from nodes_below(child)


def opened(text: str, root: SchemaNode) -> Any:
    """A request as dicts and lists. None if the data isn't a document of that schema."""
    try:
        if root.name == "json":
            data = read_json(text, "The request")
            fits = isinstance(data, list) if root.array else _has_only_children(root, data)
        else:
            element = read_xml(text, "The request")
            data, fits = from_element(element, False), etree.QName(element).localname == root.name
    except OperationError:
        return None
    return _simplified(root, data) if fits else None


def _has_only_children(node: SchemaNode, data: object) -> bool:
    return isinstance(data, dict) and data.keys() <= {child.name for child in node.children}


def _simplified(node: SchemaNode | None, data: Any) -> Any:
    if isinstance(data, list):
        item = node.children[0] if node and node.array else node
        return [_simplified(item, each) for each in data]
    if not isinstance(data, dict):
        return data
    children = {child.name: child for child in node.children} if node else {}
    members = {key.lstrip("@"): value for key, value in data.items() if key != TEXT and "xsi:" not in key}
    if TEXT in data and not members:
        return data[TEXT]
    simple = {}
    for name, value in members.items():
        child = children.get(name)
        is_one_of_many = child and child.repeats and not isinstance(value, list)
        simple[name] = _simplified(child, [value] if is_one_of_many else value)
    is_list = len(children) == 1 and node is not None and node.children[0].repeats
    return next(iter(simple.values()), []) if is_list else simple


def pairs_in(data: object) -> dict[str, Any] | None:
    """The names and values in an object, or in a list of rows that each have one. None for other data."""
    if isinstance(data, dict) or data in (None, ""):
        return data if isinstance(data, dict) else {}
    found = {}
    for row in data if isinstance(data, list) else [None]:
        cells = {plain(key): value for key, value in row.items()} if isinstance(row, dict) else {"": ""}
        names = [cells.pop(key) for key in ("key", "name", "field", "fieldname") if key in cells]
        if len(names) != 1 or cells.keys() - {"value", "fieldvalue"} or names[0] in found:
            return None
        found[names[0]] = next(iter(cells.values()), None)
    return found


def unexplained(activity: Activity, side: str, name: str) -> UnsupportedError:
    return UnsupportedError(
        f"{activity.name!r} can't be run because nothing explains {name!r} in its {side}'s schema. "
        "Stand in for it:",
        remedies=[mock_of(activity.name, kind="activity")],
    )


def enveloped(activity: Activity, root: SchemaNode, facts: Facts, wanted: Iterable[str]) -> str:
    """A response in which each node holds the fact of its plain name. A list fills a node that repeats.

    A node that no fact fills is left out, and stops the test if a `wanted` path leads to it.
    """
    unfilled: set[SchemaNode] = set()
    data = _filled(root, facts, unfilled)
    for path in wanted:
        node = holder(root)
        for part in parse_path(path):
            if (node := schema_child(node, part)) in unfilled:
                raise unexplained(activity, "response", path)
    if root.name == "json":
        return json.dumps(data, ensure_ascii=False, default=_text)
    return etree.tostring(_element(root, data), encoding="unicode")


def paths_read_next(host: Host) -> list[str]:
    """Those of the transformation that gets the data of the step under way."""
    at = None if host.position is None else taker(host.run.operation, host.position)
    reader = None if at is None else host.run.operation.steps[at]
    return [*reader.loops.values(), *fields_read(reader).paths] if isinstance(reader, Transformation) else []


def _filled(node: SchemaNode, facts: Facts, unfilled: set[SchemaNode]) -> Any:
    if node.array:
        return _instances(node.children[0], node, facts, unfilled)
    record = {}
    for child in node.children:
        fact = facts.get(plain(child.name), ...)
        if child.repeats:
            value = _instances(child, node, facts, unfilled)
        elif child.children and fact is not None:
            value = _filled(child, ChainMap(fact, dict(facts)) if isinstance(fact, dict) else facts, unfilled)
        elif fact is ... or isinstance(fact, dict | list):
            unfilled.add(child)
            continue
        else:
            value = fact
        if value is not None:
            record[child.name] = value
    return record


def _instances(item: SchemaNode, parent: SchemaNode, facts: Facts, unfilled: set[SchemaNode]) -> list[Any]:
    listed = (facts.get(plain(each.name)) for each in (item, parent))
    rows = next((each for each in listed if isinstance(each, list)), None)
    if rows is None or not item.children:
        unfilled.add(item)
        return []
    return [_filled(item, row, unfilled) for row in rows]


def _element(node: SchemaNode, data: Any) -> Element:
    element = etree.Element(f"{{{node.namespace}}}{node.name}" if node.namespace else node.name)
    if not node.children:
        element.text = _text(data)
    for child in node.children:
        if child.name in data and child.attribute:
            element.set(child.name, _text(data[child.name]))
        elif child.name in data:
            element.extend(
                [
                    _element(child, each)
                    for each in (data[child.name] if child.repeats else [data[child.name]])
                ]
            )
    return element


def _text(value: Any) -> str:
    return value.isoformat() if hasattr(value, "isoformat") else wire_text(value)
