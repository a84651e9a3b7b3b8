"""Sources and targets."""

import re
from typing import Any

from ...model.activities import (
    Activity,
    ConnectorActivity,
    DatabaseQuery,
    Endpoint,
    HttpRequest,
    Role,
    VariableActivity,
)
from ..settings import Settings
from ..storage import FILE_ACTIVITIES, file_options, refuse_compression, text_options
from .entities import Entity

_ADAPTERS = {"TemporaryStorage": "tempstorage", "LocalFile": "localstorage", "GlobalData": "variable"}
_HEADER = re.compile(r"(?m)^[ \t]*([\w.\[\]-]+)[ \t]*:(.*)$")


def read_activity(entity: Entity) -> Activity:
    role: Role = "source" if entity.type == "Source" else "target"
    location = entity.element.find("Location")
    location_type = "unknown" if location is None else location.get("type", "unknown")
    adapter = _ADAPTERS.get(location_type, location_type.lower())
    settings = entity.settings("Location/Data")
    kind, options = _options(adapter, role, settings)
    text = text_options(settings, role)
    refuse_compression(settings, role)
    return kind(
        **entity.identity,
        **options,
        endpoint=Endpoint(entity.name, adapter),
        function=f"{adapter}_{'read' if role == 'source' else 'write'}",
        role=role,
        text=text,
        unsupported=settings.problem,
    )


def _options(adapter: str, role: Role, settings: Settings) -> tuple[type[Activity], dict[str, Any]]:
    match adapter, role:
        case "tempstorage" | "localstorage", _:
            place = {"path": settings.location("locator", "path")}
            return FILE_ACTIVITIES[role], file_options(settings, role) | place
        case "ftp", _:
            place = {
                "path": settings.location("path", "path"),
                "server": settings.location("locator", "server"),
            }
            return FILE_ACTIVITIES[role], file_options(settings, role) | place
        case "variable", _:
            append = role == "target" and settings.flag("append_file")
            return VariableActivity, {
                "variable": settings.text("locator").removeprefix("$"),
                "append": append,
            }
        case "database", "source":
            return DatabaseQuery, {}
        case "http", "target":
            return HttpRequest, _request(settings)
    return ConnectorActivity, {}


def _request(settings: Settings) -> dict[str, Any]:
    method = settings.text("http_method").upper()
    # The two keys have only been seen together as POST and 2, so it isn't known which one wins.
    if settings.text("http_verb") == "2":
        if method not in ("", "POST"):
            settings.refuse("its http_method and its http_verb disagree")
        method = "POST"
    elif not method or (method == "POST" and "http_verb" in settings):
        settings.refuse("its http_verb is an unknown code")
    headers = {name: value.strip() for name, value in _HEADER.findall(settings.text("http_request_headers"))}
    content_type = settings.text("httpcontenttype")
    if content_type and "content-type" not in map(str.lower, headers):
        headers["Content-Type"] = content_type
    return {"method": method, "url": settings.location("httpurl", "url"), "headers": headers}
