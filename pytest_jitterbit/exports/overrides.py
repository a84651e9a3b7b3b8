"""Puts a test's own settings into a copy of an export's components."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from ..errors import unknown
from ..model.activities import Activity, HttpRequest, TextOptions
from ..model.catalog import Catalog, ambiguous
from ..model.components import Component, Encrypted, Operation

Overrides = Mapping[str, Mapping[str, Any]]

_ACTIONS = {"on_success", "on_fail"}
_FIXED = {field.name for field in fields(Activity)} | {"response_target"}
_TEXT_OPTIONS = [field.name for field in fields(TextOptions) if field.name != "default_encoding"]


def overridden(catalog: Catalog, overrides: Overrides) -> Catalog:
    """Components are frozen, so whatever holds a changed one is made anew too."""
    changed: dict[object, Any] = {}
    for name, settings in overrides.items():
        if not isinstance(settings, Mapping):
            raise TypeError(f'overrides[{name!r}] must be a dict of settings, such as {{"path": "in"}}.')
        if settings.keys() & _ACTIONS:
            operation = catalog.find(name, "operation")
            changed[operation] = _with_actions(changed.get(operation, operation), settings)
            continue
        activities = _activities(catalog, name)
        known = [setting for activity in activities for setting in _settings(activity)]
        for setting, value in settings.items():
            if setting not in known:
                raise unknown(f"setting of {name!r}", setting, known)
            for activity in activities:
                changed[activity] = _with_setting(changed.get(activity, activity), setting, value)

    for component in catalog:
        request = changed.get(component, component)
        if isinstance(request, HttpRequest) and request.response_target in changed:
            changed[component] = replace(request, response_target=changed[request.response_target])

    result = Catalog()
    for component in catalog:
        component = changed.get(component, component)
        if isinstance(component, Operation) and not changed.keys().isdisjoint(component.steps):
            component = replace(component, steps=tuple(changed.get(step, step) for step in component.steps))
        result.add(component)
    return result


def _activities(catalog: Catalog, name: str) -> list[Component]:
    """One activity, or a source and a target that share the name."""
    sources, targets = catalog.matches(name, "source"), catalog.matches(name, "target")
    for found in (sources, targets):
        if len(found) > 1:
            raise ambiguous(name, found)
    return sources + targets or [catalog.find(name, "activity")]


def _settings(activity: Component) -> list[str]:
    return [field.name for field in fields(activity) if field.name not in _FIXED] + _TEXT_OPTIONS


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


def _with_actions(operation: Operation, settings: Mapping[str, Any]) -> Operation:
    """The test states the actions, in place of those whose condition the export doesn't reveal."""
    actions: dict[str, Any] = {"unknown_actions": ()}
    for setting, names in settings.items():
        if setting not in _ACTIONS:
            raise unknown(f"setting of {operation.name!r}", setting, sorted(_ACTIONS))
        actions[setting] = (names,) if isinstance(names, str) else tuple(names or ())
    return replace(operation, **actions)
