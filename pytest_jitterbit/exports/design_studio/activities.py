"""Sources and targets."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...connectors.database.model import DatabaseQuery
from ...connectors.email.model import Email, EmailTarget
from ...connectors.http.model import HttpRequest
from ...connectors.outside.model import ConnectorActivity
from ...connectors.variable.model import VariableActivity
from ...model.activities import Activity, Endpoint, Role
from ...model.components import Component
from ..settings import Settings
from ..storage import FILE_ACTIVITIES, file_options, refuse_compression, text_options
from .entities import Entity

_ADAPTERS = {
    "TemporaryStorage": "tempstorage",
    "LocalFile": "localstorage",
    "GlobalData": "variable",
    "EmailTarget": "email",
}
# The designer offers no encoding for these, so the default for files doesn't apply.
_WITHOUT_ENCODING = ("variable", "http")
_VERBS = {"0": "GET", "2": "POST"}
_CUSTOM_VERB = "7"
_HEADER = re.compile(r"(?m)^[ \t]*([\w.\[\]-]+)[ \t]*:(.*)$")


def read_activity(entity: Entity, emails: Mapping[str, Component]) -> Activity:
    role: Role = "source" if entity.type == "Source" else "target"
    location = entity.element.find("Location")
    location_type = "unknown" if location is None else location.get("type", "unknown")
    adapter = _ADAPTERS.get(location_type, location_type.lower())
    settings = entity.settings
    kind, options = _options(adapter, role, settings, emails)
    text = text_options(settings, role)
    if adapter not in _WITHOUT_ENCODING:
        text = replace(text, default_encoding="latin-1")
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


def _options(
    adapter: str, role: Role, settings: Settings, emails: Mapping[str, Component]
) -> tuple[type[Activity], dict[str, Any]]:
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
        case "http", _:
            return HttpRequest, _request(settings)
        case "email", "target":
            return EmailTarget, _attachments(settings, emails)
    return ConnectorActivity, {}


def _request(settings: Settings) -> dict[str, Any]:
    headers = {name: value.strip() for name, value in _HEADER.findall(settings.text("http_request_headers"))}
    return {
        "method": _method(settings),
        "url": settings.location("httpurl", "url"),
        "headers": headers,
        "content_type": settings.text("httpcontenttype"),
    }


def _method(settings: Settings) -> str:
    """The verb is stored as a code and as a word, and it isn't known which of the two wins."""
    code, word = settings.text("http_verb"), settings.text("http_method").strip().upper()
    if code in _VERBS:
        if word not in ("", _VERBS[code]):
            settings.refuse("its http_method and its http_verb disagree")
        return _VERBS[code]
    if not word or (word in _VERBS.values() and code not in ("", _CUSTOM_VERB)):
        settings.refuse("its http_verb is an unknown code")
    return word


def _attachments(settings: Settings, emails: Mapping[str, Component]) -> dict[str, Any]:
    email = emails.get(settings.text("email_message_id"))
    if not isinstance(email, Email):
        settings.refuse("the export doesn't hold its e-mail in a form that can be sent")
        email = None
    unit = settings.number("attachment_size_limit_unit", 1)
    return {
        "email": email,
        "attachment_name": settings.text("attachment_name"),
        "separately": settings.flag("send_attachments_separately"),
        "size_limit": settings.number("attachment_size_limit_num") * unit,
    }
