"""Puts a test's own settings into an export's components."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from ..errors import UnknownNameError, check_known
from ..model.activities import Activity, TextOptions, own_settings
from ..model.catalog import Catalog, Place
from ..model.components import CONDITIONS, Component, Encrypted, Operation

Overrides = Mapping[str, Mapping[str, Any]]

_ADDRESSES = {"to", "cc", "bcc", "sender", "reply_to"}
_TEXT_OPTIONS = [field.name for field in fields(TextOptions) if field.name != "default_encoding"]
# The text options that mean nothing on each side.
_OTHER_SIDE = {"source": ("write_headers", "line_end"), "target": ("ignore_first", "ignore_last")}


def override(catalog: Catalog, overrides: Overrides) -> None:
    for name, settings in overrides.items():
        if not isinstance(settings, Mapping):
            raise TypeError(f'overrides[{name!r}] must be a dict of settings, such as {{"path": "in"}}.')
        if settings.keys() & CONDITIONS:
            operation = catalog.find(name, "operation")
            assert isinstance(operation, Operation)
            catalog.substitute(operation, _with_actions(operation, settings))
            continue
        place = catalog.place(name)
        named = [_activity_at(place)] if place else _named(catalog, name, settings)
        check_known(f"setting of {name!r}", settings, [each for one in named for each in _settings(one)])
        for old in map(catalog.current, named):
            new = old
            for setting, value in settings.items():
                new = _with_setting(new, setting, value)
            if place:
                catalog.put(place, new)
            elif new is not old:
                catalog.substitute(old, new)


def _activity_at(place: Place) -> Component:
    if not isinstance(place.step, Activity):
        raise UnknownNameError(
            f"{str(place)!r} is {place.step!r}, and only an activity has settings. Use `replace`."
        )
    return place.step


def _named(catalog: Catalog, name: str, settings: Mapping[str, Any]) -> list[Component]:
    """An e-mail, one activity, or a source and a target that share the name."""
    if catalog.matches(name, "email") and (
        not catalog.matches(name, "activity") or settings.keys() & _ADDRESSES
    ):
        return [catalog.find(name, "email")]
    sources, targets = catalog.matches(name, "source"), catalog.matches(name, "target")
    for found in (sources, targets):
        if len(found) > 1:
            raise catalog.ambiguous(name, found)
    return list(dict.fromkeys(sources + targets)) or [catalog.find(name, "activity")]


def _settings(component: Component) -> list[str]:
    if not isinstance(component, Activity):
        return list(own_settings(component))
    unavailable = (*component.fixed, *_OTHER_SIDE.get(component.role, ()))
    return [name for name in (*own_settings(component), *_TEXT_OPTIONS) if name not in unavailable]


def _with_setting(component: Any, setting: str, value: Any) -> Any:
    if setting not in _settings(component):
        return component
    is_text_option = setting in _TEXT_OPTIONS
    stored = getattr(component.text if is_text_option else component, setting)
    expected = str if isinstance(stored, Encrypted) else type(stored)
    if not isinstance(value, expected):
        raise TypeError(
            f"The {setting} of {component.name!r} must be a {expected.__name__}, not {type(value).__name__}."
        )
    change: dict[str, Any] = {setting: value}
    if is_text_option:
        change = {"text": replace(component.text, **change)}
    return replace(component, **change)


def _with_actions(operation: Operation, settings: Mapping[str, Any]) -> Operation:
    """The test states the actions, in place of those whose condition the export doesn't reveal."""
    check_known(f"setting of {operation.name!r}", settings, sorted(CONDITIONS))
    actions: dict[str, Any] = {"unknown_actions": ()}
    for setting, names in settings.items():
        actions[setting] = (names,) if isinstance(names, str) else tuple(names or ())
    return replace(operation, **actions)
