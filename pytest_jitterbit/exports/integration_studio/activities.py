"""Activities. Those of files and variables are simulated, and a mock stands in for any other."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ...connectors.files.model import FileWrite
from ...connectors.outside.model import ConnectorActivity
from ...connectors.variable.model import VariableActivity
from ...model.activities import Activity, Endpoint, Role
from ...model.components import Component, Encrypted
from ..settings import Settings
from ..storage import FILE_ACTIVITIES, file_options, refuse_compression, text_options
from .endpoints import LOCATIONS
from .forms import answers_of, setting_names, unknown_settings
from .places import Place
from .stored import TRANSFORMATION, Stored, identity, settings_of, text

_ROLES: dict[str, Role] = {"source": "source", "target": "target", "neutral": "call"}
# By adapter, the polarities whose settings are known. These never give a response.
STORAGES = {"tempstorage": ("source", "target"), "variable": ("source", "target"), "ftp": ("target",)}
_WITHOUT_EFFECT = {
    # Parts of the form: links to the manual, a preview button, and a file type that is set even with no file.
    *("tempstorage.supported_encodings_link", "ftp.supported_encodings_link", "ispreviewable"),
    *("v.request_discovery_configuration", "v.response_discovery_configuration"),
    "ftp.response_discovery_configuration",
    # Details that are read when their switch is on. Compression's switch stops the run.
    *("success_folder", "error_folder", "trigger_filename"),
    *("archive_format", "archive_mode", "archive_encryption_mode", "filenames_in_archive"),
    # Use FTP Rename hides a file until it is whole, and a simulated file is never seen half written.
    "secured",
}
# By adapter, the settings that are read here, or that only the system behind the mock acts on.
_CONNECTOR_SETTINGS = {
    "salesforce": ("query-string", "where-clause", "object", "external_id", "insert_null_values"),
    "netsuite": ("list-object",),
}
_NESTED_OR_QUOTED = re.compile(r"'(?:[^'\\]|\\.)*'|\([^()]*\)")


def read_activity(
    stored: Stored, places: Sequence[Place], by_id: Mapping[str, Stored], components: Mapping[str, Component]
) -> Activity:
    answers, adapter = answers_of(stored), text(stored["adapterId"])
    settings, role = settings_of(answers), _ROLES[stored["polarity"]]
    endpoint_id = (stored.get("endpoint") or {}).get("id", "")
    endpoint = components.get(endpoint_id)
    if stored.get("plugins"):
        settings.refuse("plugins aren't simulated")
    kind: type[Activity]
    if role in STORAGES.get(adapter, ()):
        kind, options = _storage(adapter, role, settings, by_id.get(endpoint_id, {}))
        unknown = unknown_settings(stored, settings, _WITHOUT_EFFECT)
    else:
        kind, role = ConnectorActivity, "call" if _is_call(stored, places) else role
        options = _salesforce_options(answers) if adapter == "salesforce" else {}
        if known := _CONNECTOR_SETTINGS.get(adapter):
            unknown = unknown_settings(stored, settings, {*_WITHOUT_EFFECT, *known})
        else:
            unknown = setting_names(stored)
    return kind(
        **identity(stored),
        **options,
        endpoint=endpoint if isinstance(endpoint, Endpoint) else Endpoint(stored["name"], adapter),
        function=text(stored["functionName"]),
        role=role,
        unsupported=settings.problem,
        unknown_settings=unknown,
    )


def _is_call(stored: Stored, places: Sequence[Place]) -> bool:
    """Polarity doesn't tell: a connector may call anything a source, and Salesforce's targets answer."""
    if stored["polarity"] == "target":
        return bool(stored.get("output"))
    if places:
        return any(place.before.get("type") == TRANSFORMATION for place in places)
    return bool(stored.get("input"))


def _storage(
    adapter: str, role: Role, settings: Settings, endpoint: Stored
) -> tuple[type[Activity], dict[str, Any]]:
    if adapter == "variable":
        variable = _location(adapter, settings, endpoint)
        if isinstance(variable, Encrypted):
            settings.refuse("the name of its variable is encrypted")
        return VariableActivity, {"variable": variable if isinstance(variable, str) else ""}
    refuse_compression(settings, role)
    options = file_options(settings, role) | {"text": text_options(settings, role)}
    if adapter == "tempstorage":
        return FILE_ACTIVITIES[role], options | {"path": settings.location("locator", "path")}
    place = {"path": settings.location("path", "path"), "server": _location(adapter, settings, endpoint)}
    return FileWrite, options | place


def _location(adapter: str, settings: Settings, endpoint: Stored) -> str | Encrypted:
    """The endpoint's variable or host."""
    location = settings_of(answers_of(endpoint)).location(LOCATIONS[adapter], "server")
    if not location:
        settings.refuse(f"the export doesn't hold the {LOCATIONS[adapter]} of its endpoint")
    return location


def _salesforce_options(answers: Stored) -> dict[str, str]:
    options = {"query": _soql(answers)}
    match answers:
        case {"object": str(name), "external_id": {"field": str(field)}}:
            options |= {"object_name": name, "external_id": field}
        case {"object": str(name)}:
            options["object_name"] = name
    return options


def _soql(answers: Stored) -> str:
    query = answers.get("query-string")
    soql = text(query.get("soql", "")) if isinstance(query, dict) else ""
    where = str(answers.get("where-clause") or "").strip()
    if not soql or where.upper() in ("", "WHERE"):
        return soql
    # A subquery's WHERE isn't the query's.
    outer, removed = soql, 1
    while removed:
        outer, removed = _NESTED_OR_QUOTED.subn(" ", outer)
    return soql if where in outer or re.search(r"(?i)\sWHERE\s", outer) else f"{soql} {where}"
