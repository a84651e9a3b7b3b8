"""The settings of endpoints and activities, which are the answers in a configuration form."""

from typing import Any

from ..settings import Settings
from .stored import BOOKKEEPING, Stored, form_fields, other_keys

# These say which connector's form it is, and how far the user got in it.
_ABOUT_THE_FORM = {
    *("adapterId", "functionName", "endpoint", "endpointType", "polarity", "kind", "isFileBased"),
    *("discoveryType", "isSchemaDiscovered", "isConfigurationComplete", "pageStatus", "inputRequired"),
    *("operationTypePatterns", "properties", "input", "output", "plugins", "entityId"),
}


def answers_of(stored: Stored) -> dict[str, Any]:
    """Credentials are left out, so that nothing can keep or show one."""
    return {
        field["name"]: _answer(field)
        for field in form_fields(stored.get("properties"))
        if field.get("widgetHint") != "password"
        and field.get("secret") not in (True, "true")
        and field["name"] not in _ABOUT_THE_FORM
    }


def _answer(field: Stored) -> Any:
    value, default = field.get("value"), field.get("defaultValue")
    # A list of defaults holds alternatives for the form to choose from.
    return default if value is None and not isinstance(default, list) else value


def unknown_settings(stored: Stored, settings: Settings, without_effect: set[str]) -> tuple[str, ...]:
    """Of a component whose form is known, and whose `settings` have been read."""
    return settings.unknown(without_effect) + other_keys(stored, _ABOUT_THE_FORM)


def setting_names(stored: Stored) -> tuple[str, ...]:
    """Of a component whose form isn't known. A setting that is off counts too."""
    names = [field["name"] for field in form_fields(stored.get("properties"))]
    for key, value in stored.items():
        if key in ("properties", "options") and isinstance(value, dict):
            names += value
        elif key not in BOOKKEEPING:
            names.append(key)
    return tuple(name for name in dict.fromkeys(names) if name not in _ABOUT_THE_FORM)
