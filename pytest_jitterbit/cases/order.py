"""Refuses a `run` whose order leaves part of a case with no effect."""

from ..errors import CaseError
from ..grammar.parts import Fields

# After one of these, an operation may start or go on at any later item.
LASTING = {"enable_schedules", "start"}
_RUNNING = {"operation", "start", "api", "script", "transformation"}
_MOVING = {"advance", "move_to"}


def check_order(case: Fields, has_schedule_fired: bool) -> None:
    """Moving the clock starts nothing unless a schedule is enabled, or a run is queued."""
    actions, is_due, running = case["run"], False, []
    for number, action in enumerate(actions):
        if action.keys() & _RUNNING or (is_due and action.keys() & _MOVING):
            running.append(number)
        is_due = is_due or bool(action.keys() & LASTING)
    if not running:
        raise CaseError(
            "This runs nothing, so it would pass whatever the project did. For a schedule, put "
            "`enable_schedules` first and then move the clock.",
            actions[0].line,
        )
    if not any("expect" in each for each in (case, *actions[running[0] :])):
        for action in (each for each in actions if "expect" in each):
            raise CaseError("Nothing has run yet at this `expect`. Move it down.", action.lines["expect"])
    for action in () if any("start" in each for each in actions) else actions[running[-1] + 1 :]:
        for key in action.keys() & {"given", "enable_schedules"}:
            raise CaseError(f"Nothing runs after this `{key}`, so it has no effect. Move it up.", action.line)
    for number, action in enumerate(() if has_schedule_fired else actions):
        if "enable_schedules" in action and not any(each.keys() & _MOVING for each in actions[number:]):
            raise CaseError(
                "The clock doesn't move after this, so no schedule fires. Move it up.", action.line
            )
