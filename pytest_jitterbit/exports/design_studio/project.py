"""Makes a component of each entity."""

from collections.abc import Sequence
from dataclasses import replace

from ...model.components import Component, Operation, Script, Unsupported
from ...model.project import BaseProject
from ..files import ExportFiles
from ..operations import add_operation, missing_part
from ..settings import project_variables
from ..structures import stored_script
from .entities import Entities, Entity, long_text, read_entities
from .no_effect import unknown_settings
from .operations import read_operation
from .reader import EntityReader
from .transformations import TransformationReader

# Operations are read last. The rest become part of the project, or of the components that use them.
_READ_ELSEWHERE = ("Operation", "ProjectVariable", "Document", "Schedule")


def read_project(files: ExportFiles, readers: Sequence[type[EntityReader]]) -> BaseProject:
    index = files.xml("project.xml")
    if index.tag != "Project":
        raise files.error("project.xml", "isn't a Design Studio index: its root isn't Project.")
    entities = read_entities(files, index)
    variables = [(each.name, each.settings) for each in entities.values() if each.type == "ProjectVariable"]
    project = BaseProject(
        index.get("name") or "Project",
        project_variables((name, settings.location("value", "")) for name, settings in variables),
        hidden=[name for name, settings in variables if settings.flag("hide_value")],
    )
    components = _Components(files, entities, readers)
    for component in filter(None, map(components.get, entities)):
        project.components.add(component)
    for entity in entities.values():
        if entity.type == "Operation":
            add_operation(project, read_operation(entity, entities, components.get, components.readers))
    for identity in entities.lost_operations:
        steps = missing_part(f"{identity['name']}, steps", "operation's file, which project.xml lists")
        add_operation(project, Operation(**identity, steps=(steps,)))
    return project


class _Components:
    """Reads each entity once, when it is first asked for, so that a component can hold another."""

    def __init__(self, files: ExportFiles, entities: Entities, readers: Sequence[type[EntityReader]]) -> None:
        self._entities = entities
        self._read: dict[str, Component] = {}
        self.readers = [reader(entities, self.get) for reader in readers]
        self._transformations = TransformationReader(files, entities, self.readers)

    def get(self, entity_id: str) -> Component | None:
        entity = self._entities.get(entity_id)
        if entity and entity_id not in self._read and entity.type not in _READ_ELSEWHERE:
            component = self._component(entity)
            for reader in self.readers:
                component = reader.amend(component, entity)
            if unknown := unknown_settings(entity, self.readers):
                component = replace(component, unknown_settings=component.unknown_settings + unknown)
            self._read[entity_id] = component
        return self._read.get(entity_id)

    def _component(self, entity: Entity) -> Component:
        if entity.type == "Script":
            source = self._entities.with_tags(long_text(entity.element, "script"))
            return Script(**entity.identity, source=stored_script(source))
        if entity.type == "Transformation":
            return self._transformations.read(entity)
        component = next(filter(None, (reader.read(entity) for reader in self.readers)), None)
        return component or Unsupported(**entity.identity, reason=f"its type, {entity.type}, isn't known")
