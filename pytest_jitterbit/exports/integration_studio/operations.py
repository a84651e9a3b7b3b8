"""Operations: their steps and outcomes."""

from collections.abc import Mapping

from ...model.components import Action, Component, Operation, Unsupported
from ..operations import action_keys, build_operation, missing_action, missing_step, unknown_action
from .stored import ACTIVITY, OPERATION, SCRIPT, TRANSFORMATION, Stored, identity, settings_of

_ON_FAIL = 200
_STEPS = {SCRIPT: "script", ACTIVITY: "activity", TRANSFORMATION: "transformation"}


def read_operation(
    stored: Stored, by_id: Mapping[str, Stored], components: Mapping[str, Component]
) -> Operation:
    name = stored["name"]
    options = settings_of((stored.get("properties") or {}) | (stored.get("options") or {}))

    def holds(component_id: str, code: int) -> bool:
        return component_id in by_id and by_id[component_id]["type"] == code

    steps: list[Component] = []
    for number, step in enumerate(stored["steps"], 1):
        code, place = step["type"], f"{name}, step {number}"
        if holds(step["id"], code) and (
            code in _STEPS or isinstance(components.get(step["id"]), Unsupported)
        ):
            steps.append(components[step["id"]])
        elif code in _STEPS:
            steps.append(missing_step(place, _STEPS[code]))
        else:
            steps.append(Unsupported(place, f"its type code, {code}, isn't known in a step"))

    on_fail: list[Action] = []
    unknown = action_keys(options)
    for number, outcome in enumerate(stored.get("outcomes") or (), 1):
        target = outcome.get("operationId")
        if outcome.get("outcomeType") != _ON_FAIL:
            unknown.append(str(number))
        elif not target:
            on_fail.append(Unsupported(f"{name}, action {number}", "it isn't known what this action runs"))
        else:
            on_fail.append(
                target if holds(target, OPERATION) else missing_action(name, "failure", "operation")
            )

    keys = [*options, *(key.lower() for key, value in stored.items() if value)]
    scheduled = any("schedule" in key and key != "schedule_policy" for key in keys)
    return build_operation(
        identity(stored),
        options,
        steps,
        on_success=(),
        on_fail=on_fail,
        unknown_actions=[unknown_action(name, label) for label in unknown],
        schedule=Unsupported(f"{name}, schedule", "schedules are in an unknown form") if scheduled else None,
    )
