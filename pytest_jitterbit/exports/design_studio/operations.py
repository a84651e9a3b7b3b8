"""Operations: their pipelines and actions."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ...connectors.previous import PreviousTarget
from ...connectors.salesforce.model import SalesforceWrite, WizardResponse
from ...model.components import Action, Component, Operation, Unsupported
from ..files import Element
from ..operations import action_keys, build_operation, missing_action, missing_step, unknown_action
from ..settings import Settings
from .entities import Entities, Entity
from .schedules import read_schedule
from .wizards import WIZARD

# Steps with these ids are built into Design Studio, and have no file.
_QUERY_REQUEST = "e4dce626-e022-4aec-916f-099c7ad537ba"
_PREVIOUS_TARGET = "d1b5723a-3aaa-4205-846d-dcca925e901e"
_UPSERT_RESPONSE = "735d2200-fbcd-4502-8cb6-981ecc50cb0f"
_UNKNOWN_BUILT_INS = ("a5c98e47-96a3-4053-addb-1d21c6455488", "e2a9dbe8-5972-4594-9518-7fea689dc96d")
# A pipeline keeps a place for these even when none is chosen.
_OPTIONAL_STEPS = ("SOURCE", "TARGET", "SCRIPT")
_ACTIONS = (("operation", "Operation", "operation"), ("message", "EmailMessage", "e-mail"))


def read_operation(entity: Entity, entities: Entities, components: Mapping[str, Component]) -> Operation:
    options = entity.settings
    unknown = [key for key in action_keys(options) if key.split("_")[:-2] not in (["success"], ["failure"])]
    unknown += [sibling.tag for sibling in entity.element.iterfind("Siblings/*")]
    schedule_id = options.text("schedule_id")
    steps = _steps(entity, entities, components)
    operation = build_operation(
        entity.identity,
        options,
        list(steps.values()),
        numbers=list(steps),
        on_success=list(_actions(entity, options, "success", entities, components)),
        on_fail=list(_actions(entity, options, "failure", entities, components)),
        unknown_actions=[unknown_action(entity.name, label) for label in unknown],
        schedule=read_schedule(entity.name, entities.of_type("Schedule", schedule_id))
        if schedule_id
        else None,
    )
    return replace(operation, unknown_settings=entity.unknown_settings())


def _steps(entity: Entity, entities: Entities, components: Mapping[str, Component]) -> dict[int, Component]:
    """By their place in the pipeline."""
    stored = {
        number: step
        for number, step in enumerate(entity.element.iterfind("Pipeline/Activities/*"), 1)
        if step.get("contentId") != _QUERY_REQUEST
        and (step.get("contentId") or step.tag not in _OPTIONAL_STEPS)
    }
    wizard = entity.settings.text(WIZARD)
    steps: dict[int, Component] = {}
    for number, step in stored.items():
        # Salesforce operations share one generic call. The wizard's entity is what the user named.
        content = (
            wizard if step.tag == "WEBSERVICECALL" and wizard in components else step.get("contentId", "")
        )
        role, name = step.get("role", step.tag).lower(), f"{entity.name}, step {number}"
        script = entities.of_type("Script", content)
        if script and script.settings.text("script_condition") not in ("", "0"):
            steps[number] = Unsupported(name, "the branches of a condition are in an unknown form")
        elif content in components:
            steps[number] = components[content]
        elif content == _PREVIOUS_TARGET:
            steps[number] = PreviousTarget(name)
        elif content not in (_UPSERT_RESPONSE, *_UNKNOWN_BUILT_INS) and step.get("readOnly") != "true":
            steps[number] = missing_step(name, role, dangling=bool(content))
        elif isinstance(steps.get(number - 1), SalesforceWrite) and _only_reports(step):
            steps[number] = WizardResponse(name)
        else:
            reason = f"its {role} is built into Design Studio, and what it does isn't known"
            steps[number] = Unsupported(name, reason)
    return steps or {1: missing_step(f"{entity.name}, step 1", "steps", dangling=False)}


def _only_reports(response: Element) -> bool:
    """What a built-in response would write to a target isn't known."""
    targets = response.itersiblings("TARGET")
    return response.tag == "TRANSFORMATION" and not any(target.get("contentId") for target in targets)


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
