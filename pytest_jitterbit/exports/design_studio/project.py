"""Makes a component of each entity."""

from dataclasses import replace
from typing import TypeVar

from ...connectors.email.model import Email
from ...connectors.http.model import HttpRequest
from ...model.components import Component, Operation, Script, Unsupported
from ...model.project import BaseProject
from ..files import Files
from ..mappings import stored_script
from ..operations import add_operation, missing_step
from .activities import read_activity
from .connectors import adapter_of, is_endpoint, read_call, read_endpoint
from .entities import Entities, Entity, long_text, read_entities
from .operations import read_operation
from .transformations import TransformationReader
from .wizards import Wizards

_C = TypeVar("_C", bound=Component)

# These become part of the project, or of the components that use them.
_NOT_COMPONENTS = ("ProjectVariable", "Document", "Schedule")


def read_project(files: Files) -> BaseProject:
    index = files.xml("project.xml")
    if index.tag != "Project":
        raise files.error("project.xml", "isn't a Design Studio index: its root isn't Project.")
    entities = read_entities(files, index)
    variables = {each.name: each.settings for each in entities.values() if each.type == "ProjectVariable"}
    project = BaseProject(
        index.get("name") or "Project",
        {name: settings.location("value", "") for name, settings in variables.items()},
        hidden=[name for name, settings in variables.items() if settings.flag("hide_value")],
    )
    components = _components(files, entities)
    for component in components.values():
        project.components.add(component)
    for entity in entities.values():
        if entity.type == "Operation":
            add_operation(project, read_operation(entity, entities, components))
    for identity in entities.lost_operations:
        steps = missing_step(f"{identity['name']}, steps", "operation's file, which project.xml lists")
        add_operation(project, Operation(**identity, steps=(steps,)))
    return project


def _components(files: Files, entities: Entities) -> dict[str, Component]:
    """All but the operations, by the id of their entity."""
    endpoints = {
        each.id: _accounted(read_endpoint(each), each) for each in entities.values() if is_endpoint(each)
    }
    emails = {
        each.id: _accounted(_email(each), each) for each in entities.values() if each.type == "EmailMessage"
    }
    wizards = Wizards(entities)
    transformations = TransformationReader(files, entities, wizards.steps)
    components: dict[str, Component] = {**endpoints, **emails}
    for entity in entities.values():
        if entity.type in (*_NOT_COMPONENTS, "Operation") or entity.id in components:
            continue
        component: Component
        if entity.type == "Script":
            component = Script(**entity.identity, source=stored_script(long_text(entity.element, "script")))
        elif entity.type in ("Source", "Target"):
            component = wizards.applied_to(read_activity(entity, emails), entity)
        elif entity.type == "Transformation":
            component = transformations.read(entity)
        elif adapter_of(entity):
            component = read_call(entity, endpoints, wizards.operations.get(entity.id))
        else:
            component = Unsupported(**entity.identity, reason=f"its type, {entity.type}, isn't known")
        components[entity.id] = _accounted(component, entity)
    for entity_id, request in components.items():
        if isinstance(request, HttpRequest):
            components[entity_id] = _with_response_target(request, entities[entity_id], components)
    return components


def _accounted(component: _C, entity: Entity) -> _C:
    unknown = entity.unknown_settings()
    return replace(component, unknown_settings=component.unknown_settings + unknown) if unknown else component


def _email(entity: Entity) -> Component:
    settings = entity.settings
    email = Email(
        **entity.identity,
        to=settings.text("send_to"),
        subject=settings.text("subject"),
        body=settings.text("message_text"),
        sender=settings.text("sent_from"),
        cc=settings.text("cc"),
        bcc=settings.text("bcc"),
        reply_to=settings.text("reply_to"),
    )
    return Unsupported(**entity.identity, reason=settings.problem) if settings.problem else email


def _with_response_target(
    request: HttpRequest, entity: Entity, components: dict[str, Component]
) -> Component:
    target_id = entity.settings.text("target_target_id")
    if not target_id:
        return request
    target = components.get(target_id)
    if target is None:
        return replace(request, unsupported="the export doesn't hold the target for its response")
    if isinstance(target, HttpRequest):
        return replace(request, unsupported="sending its response on to another HTTP target isn't simulated")
    return replace(request, response_target=target)
