"""Transformations, and the schema documents on each side."""

from collections.abc import Mapping

from ...model.components import Unsupported
from ...model.transformation import Delimited, Field, Message, SchemaNode, Structure, Transformation, Xml
from ..mappings import CONDITION, build_transformation
from ..messages import message
from ..structures import delimited, segment, value_type, with_children, within
from .stored import SCHEMA, Stored, identity, settings_of, text

_NODE_CHANGES = ("duplicateNodesInfo", "srcExtendedNodesInfo", "tgtExtendedNodesInfo")


def read_transformation(stored: Stored, by_id: Mapping[str, Stored]) -> Transformation:
    name = stored["name"]
    source = _structure(name, stored["source"], by_id) if stored.get("source") else None
    target = _structure(name, stored["target"], by_id)
    flat_source, flat_target = isinstance(source, Delimited), isinstance(target, Delimited)
    if any(change for key in _NODE_CHANGES for change in (stored.get(key) or {}).values()):
        target = Unsupported(name, "duplicated and extended nodes are in an unknown form")

    loops = {}
    if flat_target:
        loops[""] = segment(source.root) if isinstance(source, Xml | Message) and source.root else ""
    for loop in stored.get("loopMappingRules") or ():
        loops["" if flat_target else text(loop["tgtLoopPath"])] = (
            "" if flat_source else text(loop["srcLoopPath"])
        )

    rules = []
    for rule in stored["mappingRules"]:
        place = rule["targetScript"]
        if rule.get("isPreconditionScript") and not place.endswith("/"):
            place = CONDITION if flat_target else place + CONDITION
        rules.append((place, rule.get("transformScript") or ""))
    return build_transformation(identity(stored), source, target, loops, rules)


def _structure(name: str, side: Stored, by_id: Mapping[str, Stored]) -> Structure:
    origin = side.get("origin") or {}
    document = side.get("document") or _document(side, origin, by_id)
    if not document:
        reason = f"the export doesn't hold its schema {side.get('name')!r}"
        return Unsupported(name, reason, dangling=origin.get("id") not in by_id)
    settings, root = settings_of(document.get("O") or {}), document["root"]
    if settings.flag("isfixedschema", "customschemaisflatcomplex"):
        return Unsupported(name, "only delimited text with one kind of record is simulated")
    if settings.flag("customschemaisflat"):
        fields = [
            Field(text(each["N"]), value_type(each.get("T") or ""), each.get("DV") or "", each.get("MN") == 1)
            for each in root["C"]
        ]
        return delimited(name, settings, settings.text("delimiter"), fields)
    adapter = origin.get("adapterId")
    is_xml = settings.flag("customschemaisxml") or settings.text("contenttype") == "xml"
    if adapter in ("salesforce", "netsuite") or (is_xml and adapter not in (None, "tempstorage")):
        return message(within((root.get("O") or {}).get("prefixPath", ""), _node(root)), adapter)
    return (
        Xml(_node(root)) if is_xml else Unsupported(name, "only its flat and XML schemas are in a known form")
    )


def _document(side: Stored, origin: Stored, by_id: Mapping[str, Stored]) -> Stored | None:
    """From the activity that made the schema, or else from the schema's own component."""
    document: Stored | None = by_id.get(origin.get("id", ""), {}).get(origin.get("direction", ""))
    schemas = (each for each in by_id.values() if each["type"] == SCHEMA)
    key = "id" if "id" in side else "name"
    return document or next((each["schemaTypeDocument"] for each in schemas if each[key] == side[key]), None)


def _node(stored: Stored) -> SchemaNode:
    node = SchemaNode(
        text(stored["N"]),
        repeats=stored.get("MX", 1) not in (0, 1, "1"),
        attribute=bool(stored.get("ATR")),
        virtual=bool((stored.get("O") or {}).get("xmlChoice")),
        type=value_type(stored.get("T") or ""),
        namespace=stored.get("NS") or "",
    )
    return with_children(node, [_node(child) for child in stored.get("C") or ()])
