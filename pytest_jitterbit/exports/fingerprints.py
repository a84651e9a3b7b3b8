"""A fingerprint of all that an export stores about each component, also of what no reader understands.

It leaves out what changes with no edit: ids, dates, the designer's notes to itself, and ciphertext, which is
made afresh for each export.
"""

import json
import re
from collections.abc import Collection
from os import PathLike

from ..formats.references import GUID
from ..secrets.masking import fingerprint
from .design_studio.entities import Entities, Entity, read_entities
from .files import Element, ExportFiles
from .integration_studio.fingerprints import lasting
from .integration_studio.stored import SCHEMA, parse_export
from .loading import locate, open_export
from .settings import revealed

_PASSING_ITEMS = re.compile(r"description|migratedfrom\..*|debug_mode_until", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\[([A-Za-z_][\w.]*)[\]{]")
# These entities aren't components, so they count as part of those that use them.
_HELD = ("Document", "Schedule")


def stored_fingerprints(path: str | PathLike[str], without: Collection[str] = ()) -> dict[str, str]:
    """By the stored id, and `without` some names. Any schema files have one between them, under ""."""
    forms = _forms(path)
    for name in without:
        forms = {key: form.replace(_text(name), '""') for key, form in forms.items()}
    return {key: fingerprint(form) for key, form in forms.items()}


def stored_placeholders(path: str | PathLike[str], ids: Collection[str]) -> dict[str, set[str]]:
    """The names in brackets in all that is stored under each of these ids."""
    forms = _forms(path, ids)
    return {key: set(_PLACEHOLDER.findall(forms.get(key, ""))) for key in ids}


def _forms(path: str | PathLike[str], only: Collection[str] = ()) -> dict[str, str]:
    location = locate(path)
    export = open_export(location)
    if isinstance(export, ExportFiles):
        entities = read_entities(export, export.xml("project.xml"))
        forms = {
            each.id: _entity(each, entities) for each in entities.values() if not only or each.id in only
        }
        names = [entry for entry in export.entries if entry.startswith("files/") and entry.endswith(".xsd")]
        schemas = [
            " ".join(export.read(entry).decode("utf-8-sig", "replace").split()) for entry in names if not only
        ]
    else:
        by_id = parse_export(location, export).by_id
        forms = {key: _text(lasting(each, by_id)) for key, each in by_id.items()}
        schemas = [forms[key] for key, each in by_id.items() if each["type"] == SCHEMA]
    if schemas:
        forms[""] = "".join(sorted(GUID.sub("", each) for each in schemas))
    return forms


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
