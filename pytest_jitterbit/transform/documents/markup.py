"""Turns XML into nested dicts, and back for the functions that want a node."""

import re
from typing import Any

from lxml import etree

from ...errors import UnsupportedError
from ...formats.wire import wire_text
from ...formats.xml import Element
from ...formats.xml_names import NIL, RESERVED_PREFIXES, XSI
from ..mapping.source import Siblings
from ..paths import TEXT

ELEMENT = "#element"
_NOT_IN_XML = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PREFIXES = {namespace: prefix for prefix, namespace in RESERVED_PREFIXES.items()}


def from_element(element: Element, keep: bool) -> Any:
    """Text for a plain leaf, and otherwise a dict. With `keep`, always a dict, with the element in it."""
    attributes = element.items()
    if not (attributes or keep or len(element)):
        return element.text or ""
    record: dict[str, Any] = {TEXT: element.text or ""}
    if keep:
        record[ELEMENT] = element
    for key, text in attributes:
        namespace, _, name = str(key).removeprefix("{").rpartition("}")
        if key == NIL and text in ("true", "1"):
            record[TEXT] = None
        if namespace in _PREFIXES:
            record[f"@{_PREFIXES[namespace]}:{name}"] = text
        # Of attributes that share a name, it means the one that has no namespace.
        if namespace != XSI and not (namespace and f"@{name}" in record):
            record[f"@{name}"] = text
    mixed = False
    for child in element:
        name, value = child.tag, from_element(child, keep)
        if "}" in name:
            name = name.rpartition("}")[2]
        if (tail := child.tail) and not tail.isspace():
            mixed = True
        if name not in record:
            record[name] = value
        elif type(record[name]) is Siblings:
            record[name].append(value)
        else:
            record[name] = Siblings((record[name], value))
    if mixed:
        record[TEXT] = (element.text or "") + "".join(child.tail or "" for child in element)
    return record


def to_element(name: str, instance: Any, columns: bool) -> Element:
    """A source instance as XML. With `columns`, its values are attributes, as a row's are."""
    if isinstance(instance, dict) and isinstance(kept := instance.get(ELEMENT), Element):
        return kept
    element = etree.Element(_xml_name(name))
    if isinstance(instance, list):
        element.extend([to_element("item", each, columns) for each in instance])
    elif isinstance(instance, dict):
        for key, value in instance.items():
            if key == TEXT:
                element.text = _xml_text(value)
            elif columns and not isinstance(value, dict | list):
                element.set(_xml_name(key), _xml_text(value))
            else:
                element.append(to_element(key, value, columns))
    elif instance is None:
        element.set(NIL, "true")
    else:
        element.text = _xml_text(instance)
    return element


def _xml_text(value: object) -> str:
    text = wire_text(value)
    if found := _NOT_IN_XML.search(text):
        raise UnsupportedError(
            f"The source holds the character {found[0]!a}. The simulator gives a source's nodes to functions "
            "as XML, which can't hold it. Take it out of the data."
        )
    return text


def _xml_name(name: str) -> str:
    return re.sub(r"^(?=[\d.-])|[^\w.-]", "_", name) or "row"
