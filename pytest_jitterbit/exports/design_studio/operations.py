"""Operations: their pipelines, actions and schedules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, time
from typing import Any

from ...errors import OperationError
from ...model.components import Action, Component, Operation, Unsupported
from ...model.schedule import WEEKDAYS, Schedule
from ...script.notations import zones
from ..operations import action_keys, build_operation, missing_action, missing_part, unknown_action
from ..settings import StoredSettings
from .entities import Entities, Entity
from .no_effect import unknown_settings
from .reader import ComponentById, EntityReader, Slot

# This step is built into Design Studio, and only passes a stored query on to the call after it.
_QUERY_REQUEST = "e4dce626-e022-4aec-916f-099c7ad537ba"
# A pipeline keeps a place for these even when none is chosen.
_OPTIONAL_STEPS = ("SOURCE", "TARGET", "SCRIPT")
_CONDITIONS = ("success", "failure")
_ACTIONS = (("operation", "Operation", "operation"), ("message", "EmailMessage", "e-mail"))


def read_operation(
    entity: Entity, entities: Entities, component: ComponentById, readers: Sequence[EntityReader]
) -> Operation:
    options = entity.settings
    unknown = [key for key in action_keys(options) if key.rsplit("_", 2)[0] not in _CONDITIONS]
    unknown += [sibling.tag for sibling in entity.element.iterfind("Siblings/*")]
    steps: dict[int, Component] = {}
    for number, element in enumerate(entity.element.iterfind("Pipeline/Activities/*"), 1):
        slot = Slot(f"{entity.name}, step {number}", entity, element, steps.get(number - 1))
        if slot.content != _QUERY_REQUEST and (slot.content or element.tag not in _OPTIONAL_STEPS):
            special = next(filter(None, (reader.read_step(slot) for reader in readers)), None)
            steps[number] = special or _step(slot, entities, component)
    steps = steps or {1: missing_part(f"{entity.name}, step 1", "steps", dangling=False)}
    schedule_id = options.text("schedule_id")
    schedule = read_schedule(entity.name, entities.of_type("Schedule", schedule_id)) if schedule_id else None
    on_success, on_fail = (tuple(_actions(entity, when, entities, component)) for when in _CONDITIONS)
    return replace(
        build_operation(entity.identity, options, steps, schedule),
        on_success=on_success,
        on_fail=on_fail,
        unknown_actions=tuple(unknown_action(entity.name, label) for label in unknown),
        unknown_settings=unknown_settings(entity, readers),
    )


def _step(slot: Slot, entities: Entities, component: ComponentById) -> Component:
    script = entities.of_type("Script", slot.content)
    if script and script.settings.text("script_condition") not in ("", "0"):
        return Unsupported(slot.name, "the branches of a condition are in an unknown form")
    if held := component(slot.content):
        return held
    role = slot.element.get("role", slot.element.tag).lower()
    if slot.is_built_in:
        return Unsupported(slot.name, f"its {role} is built into Design Studio, and what it does isn't known")
    return missing_part(slot.name, role, dangling=bool(slot.content))


def _actions(
    entity: Entity, condition: str, entities: Entities, component: ComponentById
) -> Iterator[Action]:
    for key, entity_type, what in _ACTIONS:
        if target_id := entity.settings.text(f"{condition}_{key}_id"):
            if not (target := entities.of_type(entity_type, target_id)):
                yield missing_action(entity.name, condition, what)
            elif isinstance(unsupported := component(target_id), Unsupported):
                yield unsupported
            else:
                yield target.reference


def read_schedule(operation: str, entity: Entity | None) -> Schedule | Unsupported:
    if entity is None:
        return Unsupported(f"{operation}, schedule", "the export doesn't hold its schedule")
    settings = entity.settings
    try:
        schedule = Schedule(**_days(settings), **_times(settings), **_period(settings))
    except (ValueError, OperationError) as error:
        return Unsupported(entity.name, settings.problem or f"a setting isn't valid ({error})")
    return settings.checked(entity.name, schedule)


def _days(settings: StoredSettings) -> dict[str, Any]:
    mode = settings.choice("occurs", {"1": "daily", "2": "weekly", "3": "monthly"})
    if mode == "monthly":
        settings.choice("monthly", {"0": "on a day of the month"})
        return {
            "day_of_month": settings.number("monthly_a_day", 1),
            "interval": settings.number("monthly_a_of_every_x_month", 1),
        }
    days: dict[str, Any] = {"interval": settings.choice(mode, {"1": 1})}
    if mode == "weekly":
        days["weekdays"] = tuple(day for day in WEEKDAYS if settings.flag(day))
        if not days["weekdays"]:
            settings.refuse("it is weekly, and no day is chosen")
    return days


def _times(settings: StoredSettings) -> dict[str, Any]:
    def clock(key: str, default: str) -> str:
        return time.fromisoformat(settings.text(f"frequency_{key}_time") or default).isoformat()

    if settings.choice("frequency", {"1": "once", "0": "repeatedly"}) == "once":
        return {"at": clock("once", "")}
    minutes = settings.number("frequency_every_num") * settings.choice("frequency_every_hm", {"1": 1})
    if not minutes:
        settings.refuse("it repeats every 0 minutes")
    return {
        "at": clock("start", Schedule.at),
        "until": clock("end", Schedule.until),
        "every_minutes": minutes,
    }


def _period(settings: StoredSettings) -> dict[str, Any]:
    start, zone = settings.text("duration_start_date"), settings.text("timezone_id")
    end = settings.text("duration_end_date") if settings.flag("duration_yesno_end") else ""
    if zone:
        zones.zone(zone)
    return {
        "start_date": start and date.fromisoformat(start).isoformat(),
        "end_date": end and date.fromisoformat(end).isoformat(),
        "timezone": zone,
    }
