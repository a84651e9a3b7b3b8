"""Schedules. An entity holds the keys of every mode, whichever one is chosen."""

from datetime import date, time
from typing import Any

from ...errors import OperationError
from ...model.components import Unsupported
from ...model.schedule import WEEKDAYS, Schedule
from ...script import zones
from ..settings import StoredSettings
from .entities import Entity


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
