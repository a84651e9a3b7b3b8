"""What exports know about an org's objects."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

from ...model.components import Operation
from ...model.project import BaseProject
from ...model.transformation import Message, SchemaNode, Transformation
from ...services.salesforce.field_types import FieldType
from ...services.salesforce.naming import link_field
from ...services.salesforce.schema import FieldSchema, ObjectSchema
from ...transform.paths import holder, record_path, schema_child
from .model import SalesforceCall

_OBJECT = re.compile(r"(?!ID$)[A-Z]\w*|\w+__[a-z]+")
_PERMISSIONS = {"insert": "creatable", "update": "updatable", "delete": "deletable"}
_NOT_FIELDS = ("fieldsToNull", "type")


def schemas_in(projects: Sequence[BaseProject], org: str) -> list[ObjectSchema]:
    """All that the projects store about the objects of one org."""
    components = [each for project in projects for each in project.components]
    calls = [
        each for each in components if isinstance(each, SalesforceCall) and each.endpoint.full_name == org
    ]
    messages: list[object] = []
    for operation in (each for each in components if isinstance(each, Operation)):
        steps = (each for each in operation.steps if isinstance(each, SalesforceCall | Transformation))
        for before, after in pairwise(steps):
            if isinstance(before, Transformation) and after in calls:
                messages.append(before.target)
            elif isinstance(after, Transformation) and before in calls:
                messages.append(after.source)
    return _merged(tuple(each for each in messages if isinstance(each, Message)), tuple(calls))


@lru_cache(maxsize=32)
def _merged(messages: tuple[Message, ...], calls: tuple[SalesforceCall, ...]) -> list[ObjectSchema]:
    """The descriptions of an object date from different times, so it has the fields of them all."""
    # The later wins, and unlike a tree, what an activity stores may say which fields can be written.
    stored = [
        *filter(None, map(_from_message, messages)),
        *(each for call in calls for each in call.describe()),
    ]
    merged: dict[str, ObjectSchema] = {}
    for schema in stored:
        old = merged.get(key := schema.name.lower(), schema)
        fields = {field.name.lower(): field for field in (*old.fields, *schema.fields)}
        children = {**old.children, **schema.children}
        complete, forbidden = old.complete or schema.complete, old.forbidden | schema.forbidden
        merged[key] = ObjectSchema(schema.name, [*fields.values()], children, complete, forbidden)
    return list(merged.values())


def _is_whole(fields: Iterable[FieldSchema]) -> bool:
    """A list that was cut down to the fields in use hardly ever has this one, which every object has."""
    return any(field.name == "SystemModstamp" for field in fields)


def _from_message(message: Message) -> ObjectSchema | None:
    """The object in the tree of a request or a response, which is all that a wizard stores about it."""
    node = holder(message.root)
    for part in record_path(message):
        node = schema_child(node, part)
    if node is None:
        return None
    if node.xsd_type == node.name:
        return _from_tree(node)
    # A response wraps each record in a node that is named after its object.
    return next((_from_tree(child) for child in node.children if child.virtual), None)


def _from_tree(node: SchemaNode) -> ObjectSchema:
    # Going by the name of a node's type spares reading the trees of all the related objects.
    related = [child for child in node.children if _OBJECT.fullmatch(child.xsd_type)]
    parents = {link_field(each.name): each for each in related if not each.repeats}
    own = [
        child for child in node.children if child not in related and (child.xsd_type or not child.children)
    ]
    fields = [
        _tree_field(child, parents.get(child.name))
        for child in own
        if child.name.isidentifier() and not (child.attribute or child.name in _NOT_FIELDS)
    ]
    children = {each.name: each.xsd_type for each in related if each.repeats}
    return ObjectSchema(node.name, fields, children, complete=_is_whole(fields))


def _tree_field(node: SchemaNode, parent: SchemaNode | None) -> FieldSchema:
    if parent is None:
        return FieldSchema(node.name, FieldType.named(node.xsd_type))
    # A link that may lead to several objects has the type Name.
    if parent.xsd_type == "Name":
        return FieldSchema(node.name, FieldType.ID, parent.name, is_polymorphic=True)
    return FieldSchema(node.name, FieldType.ID, parent.name, parent.xsd_type)


def from_bulk_load(object: str, stored: str) -> Iterator[ObjectSchema]:
    """Each field is stored as its name, two names of its type and its traits, joined by ampersands."""
    traits = (each.split("&") for each in stored.split("|"))
    fields = [_bulk_field(*each) for each in traits if len(each) > 2]
    if object.isidentifier():
        yield ObjectSchema(object, fields, complete=_is_whole(fields))


def _bulk_field(name: str, domain: str, soap_type: str, *flags: str) -> FieldSchema:
    field = FieldSchema(name, FieldType.named(soap_type), domain=domain.lower())
    if len(flags) != 5:
        return field
    # No export has shown which of the last two is for inserts and which for updates.
    is_external_id, is_lookup, filterable, *writable = (flag.strip() == "1" for flag in flags)
    return replace(
        field,
        is_external_id=is_external_id,
        identifies=is_external_id or is_lookup,
        filterable=filterable,
        creatable=any(writable),
        updatable=any(writable),
    )


def from_studio(root: Mapping[str, Any], *, is_request: bool) -> Iterator[ObjectSchema]:
    """Integration Studio's tree of an object. That of a query has only the fields that it selects."""
    facts = root.get("O") or {}
    if not (name := (facts.get("expandedName") or {}).get("localName")):
        return
    fields = [_studio_field(each) for each in root.get("C") or () if not each.get("C")]
    children = {each["name"]: each["objectTypeInQuery"] for each in facts.get("children") or ()}
    forbidden = frozenset(action for action, fact in _PERMISSIONS.items() if facts.get(fact) is False)
    yield ObjectSchema(name, fields, children, is_request and _is_whole(fields), forbidden)


def _studio_field(stored: Mapping[str, Any]) -> FieldSchema:
    facts = stored.get("O") or {}
    parents = facts.get("referenceTo") or []
    return FieldSchema(
        stored["N"],
        FieldType.named(facts.get("soapType") or stored.get("T") or ""),
        facts.get("relationshipName"),
        parents[0] if len(parents) == 1 else None,
        identifies=facts.get("idLookup", True) or facts.get("externalId", False),
        creatable=facts.get("createable", True),
        updatable=facts.get("updatable", True),
        filterable=facts.get("filterable", True),
        is_external_id=facts.get("externalId", False),
        is_polymorphic=len(parents) > 1,
        domain=str(facts.get("domainType") or "").lower(),
        choices=tuple(str(each["value"]) for each in stored.get("EV") or ()),
    )
