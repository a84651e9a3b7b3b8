"""A fingerprint of all that an export stores about each component, also of what no reader understands.

It leaves out what changes with no edit: ids, dates, the designer's notes to itself, and ciphertext, which is
made afresh for each export.
"""

import json
import re
from collections.abc import Mapping
from os import PathLike

from ..formats.references import GUID
from ..model.components import Encrypted
from ..secrets.masking import fingerprint
from .design_studio.entities import Entities, Entity, read_entities
from .files import Element, ExportFiles
from .integration_studio.reader import answers_in
from .integration_studio.stored import BOOKKEEPING, SCHEMA, Stored, parse_export
from .loading import locate, open_export
from .settings import revealed

_PASSING_ITEMS = re.compile(r"description|migratedfrom\..*|debug_mode_until", re.IGNORECASE)
_PASSING_KEYS = BOOKKEEPING - {"id", "type", "name"} | {"pageStatus", "cursor", "debug_mode_until"}
# These entities aren't components, so they count as part of those that use them.
_HELD = ("Document", "Schedule")


def stored_fingerprints(path: str | PathLike[str]) -> dict[str, str]:
    """By the stored id. Any schema files have one between them, under ""."""
    location = locate(path)
    export = open_export(location)
    if isinstance(export, ExportFiles):
        entities = read_entities(export, export.xml("project.xml"))
        forms = {each.id: _entity(each, entities) for each in entities.values()}
        names = [entry for entry in export.entries if entry.startswith("files/") and entry.endswith(".xsd")]
        schemas = [" ".join(export.read(entry).decode("utf-8-sig", "replace").split()) for entry in names]
    else:
        by_id = parse_export(location, export).by_id
        forms = {key: _text(_component(each, by_id)) for key, each in by_id.items()}
        schemas = [forms[key] for key, each in by_id.items() if each["type"] == SCHEMA]
    if schemas:
        forms[""] = "".join(sorted(GUID.sub("", each) for each in schemas))
    return {key: fingerprint(form) for key, form in forms.items()}


def _text(form: object) -> str:
    return json.dumps(form, sort_keys=True).replace(r"\r\n", r"\n")


def _entity(entity: Entity, entities: Entities) -> str:
    def named(found: re.Match[str]) -> str:
        if not (other := entities.get(found[0])):
            return ""
        is_held = other.type in _HELD and entity.type not in _HELD
        return _entity(other, entities) if is_held else other.name

    return GUID.sub(named, _text([_element(each) for each in entity.element if each.tag != "Header"]))


def _element(element: Element) -> object:
    if element.tag != "Properties":
        return [element.tag, dict(element.attrib), (element.text or "").strip(), [*map(_element, element)]]
    values = {each.get("key", ""): revealed(each.get("value"), each.get("enc") == "true") for each in element}
    return {key: str(value) for key, value in values.items() if value and not _PASSING_ITEMS.fullmatch(key)}


def _component(stored: Stored, by_id: Mapping[str, Stored]) -> object:
    # The transformations beside an activity show its schemas.
    kept = {key: value for key, value in stored.items() if key not in ("input", "output")}
    if isinstance(stored.get("properties"), list):
        kept["properties"] = answers_in(stored)
    return _value(kept, by_id)


def _value(value: object, by_id: Mapping[str, Stored]) -> object:
    if isinstance(value, dict):
        kept = {key: each for key, each in value.items() if key not in _PASSING_KEYS}
        if str(kept.get("id")) not in by_id:
            kept.pop("id", None)
        return {key: _value(each, by_id) for key, each in kept.items()}
    if isinstance(value, list):
        return [_value(each, by_id) for each in value]
    if not isinstance(value, str):
        return value
    if isinstance(revealed(value), Encrypted):
        return "encrypted"
    if value in by_id:
        return by_id[value]["name"]
    return GUID.sub(lambda found: by_id[found[0]]["name"] if found[0] in by_id else found[0], value)
