"""Puts a test's own settings into an export's components."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from ..errors import UnknownNameError, unknown
from ..model.activities import Activity, TextOptions, own_settings
from ..model.catalog import Catalog, Place
from ..model.components import Component, Encrypted, Operation

Overrides = Mapping[str, Mapping[str, Any]]

_ACTIONS = {"on_success", "on_fail", "on_soap_fault"}
_ADDRESSES = {"to", "cc", "bcc", "sender", "reply_to"}
_TEXT_OPTIONS = [field.name for field in fields(TextOptions) if field.name != "default_encoding"]
# The text options that mean nothing on each side.
_OTHER_SIDE = {"source": ("write_headers", "line_end"), "target": ("ignore_first", "ignore_last")}


def override(catalog: Catalog, overrides: Overrides) -> None:
    for name, settings in overrides.items():
        if not isinstance(settings, Mapping):
            raise TypeError(f'overrides[{name!r}] must be a dict of settings, such as {{"path": "in"}}.')
        if settings.keys() & _ACTIONS:
            operation = catalog.find(name, "operation")
            assert isinstance(operation, Operation)
            catalog.substitute(operation, _with_actions(operation, settings))
            continue
        if catalog.matches(name, "email") and (
            not catalog.matches(name, "activity") or settings.keys() & _ADDRESSES
        ):
            email = catalog.find(name, "email")
            catalog.substitute(email, _with_texts(email, settings))
            continue
        place = catalog.place(name)
        activities = [_activity_at(place)] if place else _activities(catalog, name)
        known = [setting for activity in activities for setting in _settings(activity)]
        for setting in settings.keys() - known:
            raise unknown(f"setting of {name!r}", setting, known)
        for old in map(catalog.current, activities):
            new = old
            for setting, value in settings.items():
                new = _with_setting(new, setting, value)
            if place:
                catalog.put(place, new)
            elif new is not old:
                catalog.substitute(old, new)


def _activity_at(place: Place) -> Activity:
    if not isinstance(place.step, Activity):
        raise UnknownNameError(
            f"{str(place)!r} is {place.step!r}, and only an activity has settings. Use `replace`."
        )
    return place.step


def _activities(catalog: Catalog, name: str) -> list[Activity]:
    """One activity, or a source and a target that share the name."""
    sources, targets = catalog.matches(name, "source"), catalog.matches(name, "target")
    for found in (sources, targets):
        if len(found) > 1:
            raise catalog.ambiguous(name, found)
    found = list(dict.fromkeys(sources + targets)) or [catalog.find(name, "activity")]
    return [each for each in found if isinstance(each, Activity)]


def _settings(activity: Activity) -> list[str]:
    unavailable = (*activity.fixed, *_OTHER_SIDE.get(activity.role, ()))
    return [name for name in (*own_settings(activity), *_TEXT_OPTIONS) if name not in unavailable]


def _with_setting(activity: Activity, setting: str, value: Any) -> Activity:
    if setting not in _settings(activity):
        return activity
    is_text_option = setting in _TEXT_OPTIONS
    stored = getattr(activity.text if is_text_option else activity, setting)
    expected = str if isinstance(stored, Encrypted) else type(stored)
    if not isinstance(value, expected):
        raise TypeError(
            f"The {setting} of {activity.name!r} must be a {expected.__name__}, not {type(value).__name__}."
        )
    change: dict[str, Any] = {setting: value}
    if is_text_option:
        change = {"text": replace(activity.text, **change)}
    return replace(activity, **change)


def _with_texts(email: Component, settings: Mapping[str, Any]) -> Component:
    for setting, value in settings.items():
        if setting not in own_settings(email):
            raise unknown(f"setting of {email.name!r}", setting, own_settings(email))
        if not isinstance(value, str):
            raise TypeError(f"The {setting} of {email.name!r} must be a str, not {type(value).__name__}.")
    return replace(email, **settings)


def _with_actions(operation: Operation, settings: Mapping[str, Any]) -> Operation:
    """The test states the actions, in place of those whose condition the export doesn't reveal."""
    actions: dict[str, Any] = {"unknown_actions": ()}
    for setting, names in settings.items():
        if setting not in _ACTIONS:
            raise unknown(f"setting of {operation.name!r}", setting, sorted(_ACTIONS))
        actions[setting] = (names,) if isinstance(names, str) else tuple(names or ())
    return replace(operation, **actions)
