"""XML and XPath functions."""

import re
from typing import Any

from ..host import ScriptHost
from ..registry import builtin, unsupported
from ..running.budget import XML_CHARACTERS_A_STEP
from ..running.documents import keeping_recent
from ..running.limits import check_pieces
from ..values import Value, join, to_string

_ATTRIBUTE = re.compile(r"<jitterbit:ATTR (.*)/>", re.DOTALL)
_SWEEP = re.compile("//|descendant|following|preceding")
_XPATH = "XPath 1.0 only. A prefix is given as `prefix=uri`. A node's text is its XML."


class XmlNode(str):
    """An element as its XML, or an attribute or text as its value. It remembers where it was found."""

    name: str = ""
    element: Any = None


def _node(found: Any) -> Value:
    from lxml import etree

    if isinstance(found, bool | float):
        return found
    if isinstance(found, str | tuple):
        node = XmlNode(found[1] if isinstance(found, tuple) else found)
        node.name = (getattr(found, "attrname", None) or "").rpartition("}")[2]
        return node
    node = XmlNode(etree.tostring(found, encoding="unicode", with_tail=False))
    if isinstance(found.tag, str):
        node.name, node.element = found.tag.rpartition("}")[2], found
    return node


@keeping_recent
def _document(text: str | bytes) -> Any:
    from ...formats.xml import read_xml

    check_pieces(text if isinstance(text, str) else text.decode("latin-1"), "<=")
    return read_xml(text, "The text", keep_comments=True)


def _element(value: Value) -> Any:
    if isinstance(value, XmlNode) and value.element is not None:
        return value.element
    return _document(value if isinstance(value, bytes) else to_string(value))


def _as_node(value: Value) -> XmlNode:
    node = value if isinstance(value, XmlNode) else _node(_element(value))
    assert isinstance(node, XmlNode)
    return node


def _select(
    host: ScriptHost, function: str, context: Value, xpath: str, prefixes: tuple[str, ...]
) -> list[Value]:
    from lxml import etree

    if "&" in (text := to_string(context)):
        host.system.refuse("decode.html.chars")
    element = _element(context)
    namespaces = {prefix: uri for prefix, uri in element.nsmap.items() if prefix}
    for declaration in prefixes:
        prefix, _, uri = (part.strip(" \"'") for part in declaration.removeprefix("xmlns:").partition("="))
        if not prefix or not uri:
            raise unsupported(function, f"takes a prefix as 'prefix=uri' here, not as {declaration!r:.80}")
        namespaces[prefix] = uri
    try:
        with host.budget.searching(len(text), is_sweep=bool(_SWEEP.search(xpath))):
            found = element.xpath(xpath, namespaces=namespaces)
    except (etree.XPathError, ValueError) as error:
        # It may well be valid in the later versions that the platform has.
        raise unsupported(function, f"runs XPath 1.0 here, in which {xpath!r:.80} fails: {error}") from None
    nodes = [_node(item) for item in (found if isinstance(found, list) else [found])]
    host.budget.spend(
        len(nodes) + sum(len(each) for each in nodes if isinstance(each, str)) // XML_CHARACTERS_A_STEP
    )
    return nodes


def _any_nodes(nodes: Value) -> list[Any]:
    return [node for node in (nodes if isinstance(nodes, list) else [nodes]) if node is not None]


@builtin("SelectNodes", assumed=_XPATH)
def select_nodes(host: ScriptHost, node: Value, xpath: str, *prefix: str) -> list[Value]:
    """All matches in a node or in XML text."""
    return _select(host, "SelectNodes", node, xpath, prefix)


@builtin("SelectSingleNode", assumed=f"{_XPATH} No match gives null.")
def select_single_node(host: ScriptHost, node: Value, xpath: str, *prefix: str) -> Value:
    """The first match in a node or in XML text."""
    return next(iter(_select(host, "SelectSingleNode", node, xpath, prefix)), None)


@builtin("SelectNodesFromXMLAny", assumed=f"{_XPATH} Each node is searched as a document of its own.")
def select_nodes_from_any(host: ScriptHost, xpath: str, nodes: Value, *prefix: str) -> list[Value]:
    """All matches in an array of nodes."""
    documents = map(to_string, _any_nodes(nodes))
    return [
        found for text in documents for found in _select(host, "SelectNodesFromXMLAny", text, xpath, prefix)
    ]


@builtin("SelectNodeFromXMLAny", assumed="No match gives null.")
def select_node_from_any(name: str, nodes: Value) -> Value:
    """The first node in an array that has this name."""
    return next((node for node in map(_as_node, _any_nodes(nodes)) if node.name == name), None)


@builtin("GetNodeName", assumed="The name has no prefix. Null stays null.")
def get_node_name(node: Value) -> str | None:
    """The name of an element or an attribute."""
    return None if node is None else _as_node(node).name


@builtin("GetNodeValue", assumed="An element's value is all the text inside it. Null stays null.")
def get_node_value(node: Value) -> str | None:
    """The value of an element, an attribute or a text node."""
    if node is None:
        return None
    found = _as_node(node)
    return str(found if found.element is None else found.element.xpath("string()"))


@builtin("Attribute")
def attribute(name: str, value: str) -> str:
    """An attribute for `CreateNode`."""
    return join("", ("<jitterbit:ATTR ", name, '="', value, '"/>'))


@builtin("CreateNode", assumed="The namespace is the element's default one. Nothing is escaped.")
def create_node(namespace: str, name: str, *item: str) -> str:
    """The XML of an element, from values, attributes and child nodes."""
    start = [name, f'xmlns="{namespace}"'] if namespace else [name]
    content = []
    for text in item:
        if match := _ATTRIBUTE.fullmatch(text):
            start.append(match[1])
        else:
            content.append(text)
    return f"<{join(' ', start)}>{join('', content)}</{name}>" if content else f"<{join(' ', start)}/>"
