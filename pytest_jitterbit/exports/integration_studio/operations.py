"""Operations: their steps and outcomes.

A workflow holds a copy of each of its operations, which is usually out of date. So workflows aren't read.
"""

from collections.abc import Mapping
from dataclasses import replace

from ...model.components import Action, Component, Operation, Unsupported
from ..operations import action_keys, build_operation, missing_action, missing_part, unknown_action
from .places import step_name
from .reader import setting_names
from .stored import ACTIVITY, OPERATION, SCRIPT, TRANSFORMATION, Stored, identity, other_keys, settings_of

_CONDITIONS = {100: "success", 200: "failure"}
_STEPS = {SCRIPT: "script", ACTIVITY: "activity", TRANSFORMATION: "transformation"}
# Every operation has the same operationType, whatever its steps.
_KEYS = {"steps", "outcomes", "options", "properties", "operationType"}
_OUTCOME_KEYS = {"outcomeType", "operationId"}
_WITHOUT_EFFECT = {
    # The label of timeoutMultiplier.
    "timeoutunit",
    # These choose which logs Harmony keeps, and a test is given them all.
    *("loglevel", "debugmodeenabled", "debug_mode_until"),
    # Details that are read when chunking is on, or there is a schedule.
    *("chunk_size", "max_number_of_threads", "source_chunk_node", "target_chunk_size", "target_chunk_node"),
    "schedule_policy",
}


def read_operation(
    stored: Stored, by_id: Mapping[str, Stored], components: Mapping[object, Component]
) -> Operation:
    """`components` are by id, and transformations also by an operation's id and a step's number."""
    name, outcomes = stored["name"], stored.get("outcomes") or ()
    options = settings_of((stored.get("properties") or {}) | (stored.get("options") or {}))
    steps = {}
    for number, step in enumerate(stored["steps"], 1):
        component = components.get((stored["id"], number)) or components.get(step["id"])
        steps[number] = _step(step_name(stored, number), step, by_id.get(step["id"], {}), component)
    actions: dict[str, list[Action]] = {"success": [], "failure": []}
    unknown = action_keys(options)
    for number, outcome in enumerate(outcomes, 1):
        if condition := _CONDITIONS.get(outcome.get("outcomeType")):
            actions[condition] += _actions(name, number, condition, outcome, by_id)
        else:
            unknown.append(str(number))

    keys = [*options, *(key.lower() for key, value in stored.items() if value)]
    scheduled = any("schedule" in key and key != "schedule_policy" for key in keys)
    schedule = Unsupported(f"{name}, schedule", "schedules are in an unknown form") if scheduled else None
    operation = build_operation(identity(stored), options, steps, schedule)
    unread = [*options.unknown(_WITHOUT_EFFECT), *other_keys(stored, _KEYS)]
    unread += [key for step in stored["steps"] for key in other_keys(step)]
    unread += [key for outcome in outcomes for key in other_keys(outcome, _OUTCOME_KEYS)]
    return replace(
        operation,
        on_success=tuple(actions["success"]),
        on_fail=tuple(actions["failure"]),
        unknown_actions=tuple(unknown_action(name, label) for label in unknown),
        unknown_settings=tuple(dict.fromkeys(unread)),
    )


def _step(place: str, step: Stored, stored: Stored, component: Component | None) -> Component:
    code = step.get("type", stored.get("type"))
    if component and code == stored["type"] and (code in _STEPS or isinstance(component, Unsupported)):
        return component
    if code in _STEPS or code is None:
        return missing_part(place, _STEPS.get(code, "component"))
    reason = f"its type code, {code}, isn't known in a step"
    return Unsupported(place, reason, unknown_settings=setting_names(step))


def _actions(
    name: str, number: int, condition: str, outcome: Stored, by_id: Mapping[str, Stored]
) -> list[Action]:
    actions: list[Action] = []
    if target := outcome.get("operationId"):
        held = by_id.get(target, {}).get("type") == OPERATION
        actions.append(target if held else missing_action(name, condition, "operation"))
    # How an outcome names an e-mail isn't known, so any other reference may be one.
    references = [outcome[key] for key in other_keys(outcome, _OUTCOME_KEYS)]
    ids = [each.get("id") if isinstance(each, dict) else each for each in references]
    if not target or any(isinstance(each, str) and each in by_id for each in ids):
        reason = "it isn't known what this action runs"
        actions.append(
            Unsupported(f"{name}, action {number}", reason, unknown_settings=setting_names(outcome))
        )
    return actions
