"""Operations: their pipelines and actions."""

from collections.abc import Iterator, Mapping

from ...model.activities import PreviousTarget
from ...model.components import Action, Component, Operation, Unsupported
from ..operations import action_keys, build_operation, missing_action, missing_step, unknown_action
from ..settings import Settings
from .entities import Entities, Entity
from .schedules import read_schedule

# Steps with these ids are built into Design Studio, and have no file.
_QUERY_REQUEST = "e4dce626-e022-4aec-916f-099c7ad537ba"
_PREVIOUS_TARGET = "d1b5723a-3aaa-4205-846d-dcca925e901e"
_UNKNOWN_BUILT_INS = (
    "735d2200-fbcd-4502-8cb6-981ecc50cb0f",
    "a5c98e47-96a3-4053-addb-1d21c6455488",
    "e2a9dbe8-5972-4594-9518-7fea689dc96d",
)
_ACTIONS = (("operation", "Operation", "operation"), ("message", "EmailMessage", "e-mail"))


def read_operation(entity: Entity, entities: Entities, components: Mapping[str, Component]) -> Operation:
    options = entity.settings()
    unknown = [key for key in action_keys(options) if key.split("_")[:-2] not in (["success"], ["failure"])]
    unknown += [sibling.tag for sibling in entity.element.iterfind("Siblings/*")]
    schedule_id = options.text("schedule_id")
    return build_operation(
        entity.identity,
        options,
        list(_steps(entity, options, entities, components)),
        on_success=list(_actions(entity, options, "success", entities, components)),
        on_fail=list(_actions(entity, options, "failure", entities, components)),
        unknown_actions=[unknown_action(entity.name, label) for label in unknown],
        schedule=read_schedule(entity.name, entities.of_type("Schedule", schedule_id))
        if schedule_id
        else None,
    )


def _steps(
    entity: Entity, options: Settings, entities: Entities, components: Mapping[str, Component]
) -> Iterator[Component]:
    for number, step in enumerate(entity.element.iterfind("Pipeline/Activities/*"), 1):
        content = step.get("contentId", "")
        # Salesforce operations share one generic call. The wizard's entity is what the user named.
        if step.tag == "WEBSERVICECALL" and (wizard := options.text("salesforce_wizard_guid")) in components:
            content = wizard
        if content == _QUERY_REQUEST or (not content and step.tag in ("SOURCE", "TARGET")):
            continue
        role = step.get("role", step.tag).lower()
        name = f"{entity.name}, step {number}"
        if content in entities and entities[content].settings().text("script_condition") not in ("", "0"):
            yield Unsupported(name, "the branches of a condition are in an unknown form")
        elif content in components:
            yield components[content]
        elif content == _PREVIOUS_TARGET:
            yield PreviousTarget(name)
        elif content in _UNKNOWN_BUILT_INS or step.get("readOnly") == "true":
            yield Unsupported(name, f"its {role} is built into Design Studio, and what it does isn't known")
        else:
            yield missing_step(name, role, dangling=bool(content))


def _actions(
    entity: Entity, options: Settings, condition: str, entities: Entities, components: Mapping[str, Component]
) -> Iterator[Action]:
    for key, entity_type, what in _ACTIONS:
        if target_id := options.text(f"{condition}_{key}_id"):
            if not (target := entities.of_type(entity_type, target_id)):
                yield missing_action(entity.name, condition, what)
            elif isinstance(unsupported := components.get(target_id), Unsupported):
                yield unsupported
            else:
                yield target.reference
