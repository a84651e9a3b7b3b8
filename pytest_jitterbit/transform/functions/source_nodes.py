"""The functions that look at a node of a transformation's source, written `[path]`."""

from copy import deepcopy
from typing import Any

from ...engine.api import Host
from ...errors import ScriptError
from ...formats.xml_names import NIL, local_name
from ...script.functions.xml_text import XmlNode
from ...script.registry import Trait, builtin
from ...script.values import NamedArray, Value
from ..mapping.progress import Transforming
from .instances import in_progress


def _element(node: Value, function: str) -> Any:
    """The lxml element, or None for a node that the source lacks."""
    if node is not None and not isinstance(node, XmlNode):
        raise ScriptError(f"{function} needs a node. Write its path in brackets, as in [orders$order.].")
    return node and node.element


def _attributes(node: Value, function: str) -> NamedArray:
    element = _element(node, function)
    return NamedArray(() if element is None else ((local_name(name), text) for name, text in element.items()))


def _leaves(node: Value, function: str) -> NamedArray:
    element = _element(node, function)
    leaves = () if element is None else (child for child in element if not len(child))
    return NamedArray((local_name(leaf.tag), leaf.text or "") for leaf in leaves)


@builtin("GetSourceAttrNames", assumed="The fields of a flat source or a table count as attributes.")
def get_source_attr_names(node: Value) -> list[Value]:
    """The names of a source node's attributes, in order."""
    return [*_attributes(node, "GetSourceAttrNames").names]


@builtin("GetSourceInstanceArray")
def get_source_instance_array(node: Value) -> list[Value]:
    """The values of a source node's attributes, by position or name."""
    return _attributes(node, "GetSourceInstanceArray")


@builtin("GetSourceInstanceMap")
def get_source_instance_map(node: Value) -> dict[str, Value]:
    """A source node's attributes, as a dictionary."""
    values = _attributes(node, "GetSourceInstanceMap")
    return dict(zip(values.names, values, strict=True))


@builtin("GetSourceElementNames", assumed="Only the elements in the data are listed, not the schema's.")
def get_source_element_names(node: Value) -> list[Value]:
    """The names of a source node's simple child elements, in order."""
    return [*_leaves(node, "GetSourceElementNames").names]


@builtin("GetSourceInstanceElementArray")
def get_source_instance_element_array(node: Value) -> list[Value]:
    """The values of a source node's simple child elements, by position or name."""
    return _leaves(node, "GetSourceInstanceElementArray")


@builtin("GetSourceInstanceElementMap")
def get_source_instance_element_map(node: Value) -> dict[str, Value]:
    """A source node's simple child elements, as a dictionary."""
    values = _leaves(node, "GetSourceInstanceElementMap")
    return dict(zip(values.names, values, strict=True))


@builtin("GetXMLString", assumed="Unless qualified, namespaces are dropped. JSON is given as its XML form.")
def get_xml_string(node: Value, qualified: bool = False) -> str:
    """The source's XML at a node."""
    from lxml import etree

    if (element := _element(node, "GetXMLString")) is None:
        return ""
    if not qualified:
        element = deepcopy(element)
        for each in element.iter():
            each.tag = local_name(each.tag)
        etree.cleanup_namespaces(element)
    return etree.tostring(element, encoding="unicode", with_tail=False)


def _field(host: Host, function: str) -> Any:
    """An argument arrives as a value, so its field is taken to be the one that the mapping read last."""
    progress = in_progress(host, function)
    last_read, progress.last_read = progress.last_read, None
    return _element(last_read and last_read(), function)


@builtin("IsNil", Trait.TESTS, assumed="A JSON null is nil.")
def is_nil(host: Host, path: Value) -> bool:
    """Whether `xsi:nil` is true at a source node."""
    element = path.element if isinstance(path, XmlNode) else _field(host, "IsNil")
    return element is not None and element.get(NIL) in ("true", "1")


@builtin("GetInputString")
def get_input_string(host: Host, field: Value) -> str:
    """A source field's text before trimming and conversion; empty for anything else."""
    element = _field(host, "GetInputString") if host.state(Transforming).progress else None
    return "" if element is None else element.text or ""
