"""Activities, whose settings are the answers in a configuration form."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...model.activities import Activity, ConnectorActivity, Endpoint, Role
from ...model.components import Component
from ..storage import FILE_ACTIVITIES, file_options, refuse_compression, text_options
from .stored import Stored, identity, settings_of, text

_ROLES: dict[str, Role] = {"source": "source", "target": "target", "neutral": "call"}


def read_activity(stored: Stored, components: Mapping[str, Component]) -> Activity:
    answers = dict(_answers(stored.get("properties") or ()))
    settings, role, adapter = settings_of(answers), _ROLES[stored["polarity"]], text(stored["adapterId"])
    endpoint = components.get((stored.get("endpoint") or {}).get("id", ""))
    if stored.get("plugins"):
        settings.refuse("plugins aren't simulated")
    kind: type[Activity] = ConnectorActivity
    options: dict[str, Any] = {"query": _soql(answers)}
    # The settings of no other connector are known.
    if adapter == "tempstorage":
        kind = FILE_ACTIVITIES[role]
        options = file_options(settings, role)
        options |= {"path": settings.location("locator", "path"), "text": text_options(settings, role)}
        refuse_compression(settings, role)
    return kind(
        **identity(stored),
        **options,
        endpoint=endpoint if isinstance(endpoint, Endpoint) else Endpoint(stored["name"], adapter),
        function=text(stored["functionName"]),
        role=role,
        unsupported=settings.problem,
    )


def _answers(form: Iterable[Stored]) -> Iterator[tuple[str, Any]]:
    for field in form:
        if "children" in field:
            yield from _answers(field["children"])
        elif "name" in field and field.get("widgetHint") != "password":
            value = field.get("value")
            # A list of defaults holds alternatives for the form to choose from.
            if value is None and not isinstance(field.get("defaultValue"), list):
                value = field.get("defaultValue")
            yield field["name"], value


def _soql(answers: Stored) -> str:
    query = answers.get("query-string")
    soql = text(query.get("soql", "")) if isinstance(query, dict) else ""
    where = str(answers.get("where-clause") or "").strip()
    if not soql or where.upper() in ("", "WHERE") or where in soql or re.search(r"(?i)\sWHERE\s", soql):
        return soql
    return f"{soql} {where}"
