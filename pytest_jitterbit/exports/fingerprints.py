"""A fingerprint of all that an export stores about each component, also of what no reader understands.

It leaves out what changes with no edit: ids, dates, the designer's notes to itself, and ciphertext, which is
made afresh for each export.
"""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from os import PathLike

from ..formats.references import GUID
from ..secrets.masking import fingerprint
from .design_studio.entities import read_entities
from .files import Element, ExportFiles
from .integration_studio.fingerprints import lasting
from .integration_studio.stored import SCHEMA, Stored, parse_export
from .loading import locate, open_export
from .settings import revealed

_PASSING_ITEMS = re.compile(r"description|migratedfrom\..*|debug_mode_until", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\[([A-Za-z_][\w.]*)[\]{]")
# These entities aren't components, so they count as part of those that use them.
_HELD = ("Document", "Schedule")


class StoredExport:
    """Its components are known by their stored ids. Any schema files count as one, under ""."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self._forms: dict[str, str] = {}
        # Each component as plain data, and after it the formats that it holds.
        self._data: dict[str, list[object]] = {}
        self._names: dict[str, str] = {}
        export = open_export(location := locate(path))
        if isinstance(export, ExportFiles):
            schemas = self._read_entities(export)
        else:
            schemas = self._read_components(parse_export(location, export).by_id)
        if schemas:
            self._forms[""] = "".join(sorted(GUID.sub("", each) for each in schemas))

    def fingerprints(self, without: Collection[str] = ()) -> dict[str, str]:
        """`without` are names that don't count."""
        return {key: fingerprint(_without(without, form)) for key, form in self._forms.items()}

    def settings(self, key: str, names: Collection[str], without: Collection[str]) -> str:
        """Only what a component stores under these names, at any depth, as a text to compare."""
        text = _text([*_under({each.lower() for each in names}, self._data.get(key))])
        return _without(without, _named(text, self._names))

    def placeholders(self, key: str) -> list[str]:
        """The names in brackets in all that is stored about a component."""
        return _PLACEHOLDER.findall(self._forms.get(key, ""))

    def _read_entities(self, export: ExportFiles) -> list[str]:
        """Gives the schemas."""
        entities = read_entities(export, export.xml("project.xml"))
        own = {
            key: [_element(part) for part in each.element if part.tag != "Header"]
            for key, each in entities.items()
        }
        texts = {key: _text(each) for key, each in own.items()}
        self._names = {key: each.name for key, each in entities.items()}
        held = {key: _named(texts[key], self._names) for key, each in entities.items() if each.type in _HELD}
        in_full = self._names | held
        for key, text in texts.items():
            self._forms[key] = held.get(key) or _named(text, in_full)
            self._data[key] = [own[key], *(own[each] for each in GUID.findall(text) if each in held)]
        files = (entry for entry in export.entries if entry.startswith("files/") and entry.endswith(".xsd"))
        return [" ".join(export.read(each).decode("utf-8-sig", "replace").split()) for each in files]

    def _read_components(self, by_id: dict[str, Stored]) -> list[str]:
        """Gives the schemas."""
        own = {key: lasting(each, by_id) for key, each in by_id.items()}
        for key, stored in by_id.items():
            sides = (each for each in map(stored.get, ("source", "target")) if isinstance(each, dict))
            self._forms[key] = _text(own[key])
            self._data[key] = [own[key], *(own.get(each.get("id", "")) for each in sides)]
        return [self._forms[key] for key, each in by_id.items() if each["type"] == SCHEMA]


def _named(text: str, names: Mapping[str, str]) -> str:
    return GUID.sub(lambda found: names.get(found[0], ""), text)


def _without(names: Collection[str], text: str) -> str:
    for name in names:
        text = text.replace(json.dumps(name), '""')
    return text


def _under(names: Collection[str], data: object) -> Iterator[object]:
    """A setting is an entry of a mapping, or the title and the answer of a form's field."""
    match data:
        case [str(name), value] if name.lower() in names:
            yield name.lower(), value
        case dict():
            yield from _under(names, sorted(data.items()))
        case [*items]:
            for each in items:
                yield from _under(names, each)


def _text(form: object) -> str:
    return json.dumps(form, sort_keys=True).replace(r"\r\n", r"\n")


def _element(element: Element) -> object:
    if element.tag != "Properties":
        return [element.tag, dict(element.attrib), (element.text or "").strip(), [*map(_element, element)]]
    values = {each.get("key", ""): revealed(each.get("value"), each.get("enc") == "true") for each in element}
    return {key: str(value) for key, value in values.items() if value and not _PASSING_ITEMS.fullmatch(key)}
