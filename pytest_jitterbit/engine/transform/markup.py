"""Turns XML into nested dicts, and back for the functions that want a node."""

import re
from typing import Any

from lxml import etree

from ...formats.xml import Element
from ..functions.source_nodes import NIL, local_name
from .paths import TEXT
from .source import Siblings

ELEMENT = "#element"
_XSI = NIL.removesuffix("nil")


def from_element(element: Element, keep: bool) -> Any:
    """Text for a plain leaf, and otherwise a dict. With `keep`, always a dict, with the element in it."""
    attributes = element.items()
    if not (attributes or keep or len(element)):
        return element.text or ""
    record: dict[str, Any] = {TEXT: element.text or ""}
    if keep:
        record[ELEMENT] = element
    for name, text in attributes:
        if name == NIL and text in ("true", "1"):
            record[TEXT] = None
        elif not str(name).startswith(_XSI):
            record[f"@{local_name(name)}"] = text
    for child in element:
        name, value = child.tag.rpartition("}")[2], from_element(child, keep)
        if name not in record:
            record[name] = value
        elif type(record[name]) is Siblings:
            record[name].append(value)
        else:
            record[name] = Siblings((record[name], value))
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
                element.text = wire_text(value)
            elif columns and not isinstance(value, dict | list):
                element.set(_xml_name(key), wire_text(value))
            else:
                element.append(to_element(key, value, columns))
    elif instance is None:
        element.set(NIL, "true")
    else:
        element.text = wire_text(instance)
    return element


def wire_text(value: object) -> str:
    """A Python value as a connector would have sent it."""
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _xml_name(name: str) -> str:
    return re.sub(r"^(?=[\d.-])|[^\w.-]", "_", name) or "row"
