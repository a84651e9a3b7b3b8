"""The variables that the settings of activities and e-mails use."""

from collections.abc import Iterator, Mapping
from dataclasses import fields

from ..connectors.email.model import Email
from ..formats.placeholders import PLACEHOLDER
from ..model.activities import Activity
from ..model.components import Component
from ..script.variables import variable_key

_NOT_SETTINGS = {field.name for field in fields(Activity)}


def settings_of(component: Component) -> Iterator[tuple[str, str]]:
    """The names and texts of the settings that may hold placeholders."""
    for field in fields(component) if isinstance(component, Activity | Email) else ():
        value = getattr(component, field.name)
        for text in value.values() if isinstance(value, Mapping) else [value]:
            if isinstance(text, str) and field.name not in _NOT_SETTINGS:
                yield field.name, text


def variables_in(component: Component) -> Iterator[str]:
    """The keys of the globals that its placeholders name, or that it carries as a Variable endpoint."""
    for setting, text in settings_of(component):
        names = [text] if setting == "variable" else []
        yield from map(variable_key, [*names, *(match[1] for match in PLACEHOLDER.finditer(text))])
