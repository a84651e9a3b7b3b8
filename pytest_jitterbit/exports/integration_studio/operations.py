"""Operations: their steps and outcomes.

A workflow holds a copy of each of its operations, which is usually out of date. So workflows aren't read.
"""

from collections.abc import Mapping
from dataclasses import replace

from ...model.components import Action, Component, Invoke, Operation, Reading, Step, Unsupported
from ..operations import action_keys, build_operation, missing_action, missing_part, unknown_action
from .fields import words_in
from .fingerprints import as_stored
from .forms import nothing_explains
from .places import step_name
from .reader import setting_names
from .stored import (
    ACTIVITY,
    EMAIL,
    OPERATION,
    SCRIPT,
    TRANSFORMATION,
    Stored,
    identity,
    other_keys,
    settings_of,
)
from .tools import is_a_kind, read_invoke, references, settings_in
from .unreadable import shape_of

_CONDITIONS = {100: "success", 200: "failure"}
_CONDITIONS_IN_WORDS = {"success": "success", "fail": "failure", "failure": "failure"}
_OF_AN_ACTION = {"send", "email", "e", "mail", "notification", "run", "operation"}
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
    steps: dict[int, Step] = {}
    unread: list[str] = []
    for number, step in enumerate(stored["steps"], 1):
        component = components.get((stored["id"], number)) or components.get(step.get("id"))
        steps[number] = _step(step_name(stored, number), step, by_id, component)
        unread += () if isinstance(steps[number], Invoke) else other_keys(step)
    actions: dict[str, list[Action]] = {"success": [], "failure": []}
    unknown = [unknown_action(name, label) for label in action_keys(options)]
    emailing = []
    for number, outcome in enumerate(outcomes, 1):
        if condition := _condition(outcome.get("outcomeType")):
            found = _actions(name, number, condition, outcome, by_id)
            actions[condition] += found
            if any(by_id[each]["type"] == EMAIL for each in found if isinstance(each, str)):
                emailing.append(number)
        else:
            reading = Reading(shape=shape_of(by_id, outcome))
            unknown.append(replace(unknown_action(name, str(number)), reading=reading))
        unread += () if number in emailing else other_keys(outcome, _OUTCOME_KEYS)

    keys = [*options, *(key.lower() for key, value in stored.items() if value)]
    scheduled = any("schedule" in key and key != "schedule_policy" for key in keys)
    schedule = Unsupported(f"{name}, schedule", "schedules are in an unknown form") if scheduled else None
    operation = build_operation(identity(stored), options, steps, schedule)
    unread = [*options.unknown(_WITHOUT_EFFECT), *other_keys(stored, _KEYS), *unread]
    return replace(
        operation,
        on_success=tuple(actions["success"]),
        on_fail=tuple(actions["failure"]),
        unknown_actions=tuple(unknown),
        reading=Reading("structure", tuple(f"action {each}" for each in emailing)) if emailing else None,
        unknown_settings=tuple(dict.fromkeys(unread)),
    )


def _step(place: str, step: Stored, by_id: Mapping[str, Stored], component: Component | None) -> Step:
    stored = by_id.get(step.get("id", ""), {})
    code = step.get("type", stored.get("type"))
    invoke = read_invoke(step, stored, by_id)
    if isinstance(invoke, Invoke):
        return invoke
    if component and code == stored["type"] and (code in _STEPS or isinstance(component, Unsupported)):
        return component
    if (code in _STEPS or code is None) and not invoke:
        return missing_part(place, _STEPS.get(code, "component"))
    reason = invoke or f"its type code, {code}, isn't known in a step"
    reading = Reading(shape=shape_of(by_id, step, stored), as_stored=as_stored(by_id, step, stored))
    return Unsupported(place, reason, unknown_settings=setting_names(step), reading=reading)


def _condition(code: object) -> str | None:
    if isinstance(code, str):
        return _CONDITIONS_IN_WORDS.get("".join(words_in(code)).removeprefix("on"))
    return _CONDITIONS.get(code) if isinstance(code, int) else None


def _actions(
    name: str, number: int, condition: str, outcome: Stored, by_id: Mapping[str, Stored]
) -> list[Action]:
    """It runs the operation, and sends the e-mails, that it refers to."""
    settings = [each for each in settings_in(outcome) if each.path != ("outcomeType",)]
    targets, others = references(settings, by_id)
    actions: list[Action] = [each["id"] for each in targets]
    codes = [each["type"] for each in targets]
    if (operation := outcome.get("operationId")) and operation not in by_id:
        actions.append(missing_action(name, condition, "operation"))
    unexplained = [
        each.title
        for each in others
        if each.is_set and each.path != ("operationId",) and not is_a_kind(each, _OF_AN_ACTION)
    ]
    if not actions or not {*codes} <= {OPERATION, EMAIL} or codes.count(OPERATION) > 1:
        reason = "it isn't known what this action runs"
    # Real exports have shown the action that only has an operationId.
    elif unexplained and (actions[1:] or EMAIL in codes or not operation or _names_an_email(unexplained)):
        reason = nothing_explains(unexplained)
    else:
        return actions
    reading = Reading(shape=shape_of(by_id, outcome))
    return [
        Unsupported(
            f"{name}, action {number}", reason, unknown_settings=setting_names(outcome), reading=reading
        )
    ]


def _names_an_email(keys: list[str]) -> bool:
    return not {"email", "mail", "notification"}.isdisjoint(words_in(" ".join(keys)))
