"""The entity files of a project, with the folders that its index puts them in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from lxml import etree

from ...formats.grouping import by_key
from ...formats.references import GUID, REFERENCE, tag_for
from ...model.activities import Role
from ...model.components import full_name_of
from ..files import Element, ExportFiles
from ..settings import Identity, StoredSettings, revealed

# Scripts refer to an entity as "<prefix><id>".
_PREFIXES = {
    "Operation": "op.",
    "Script": "sc.",
    "Source": "s.",
    "Target": "t.",
    "EmailMessage": "m.",
    "SalesforceConnector": "so.",
}
_PASSING = re.compile(rf'^[^>]*>|{GUID.pattern}|<Item [^>]*enc="true"[^>]*>|"\$00[^"]*"')
_ENTITY_FILE = re.compile(r"Data/(?!Folder/)[^/]+/[^/.][^/]*\.xml")
_ITEM_KEYS: Any = etree.XPath(".//Properties/*/@key", smart_strings=False)
_STEP_IDS: Any = etree.XPath("Pipeline/Activities/*/@activityId", smart_strings=False)
_UTF_8_SINCE = (11, 63)
# Where an export says which version saved it. A Jitterpak writes 11.41.0.33 as 110410000000033.
_VERSIONS = {
    "environment.properties": rb"saved-in-version *= *(\d{1,4})\.(\d{1,4})",
    "jitterpak.properties": rb"created_with_version *= *(\d{1,2})(\d{3})\d{10}\b",
}


@dataclass(frozen=True, eq=False, repr=False)
class Entity:
    """One stored part of a project. `entry` is its file, and `default_encoding` is its designer's."""

    type: str
    id: str
    name: str
    folder: str
    entry: str
    element: Element
    default_encoding: str
    twin: str = ""

    @property
    def reference(self) -> str:
        return _PREFIXES.get(self.type, "") + self.id

    @property
    def identity(self) -> Identity:
        return Identity(name=self.name, folder=self.folder, id=self.reference, twin=self.twin)

    @cached_property
    def settings(self) -> StoredSettings:
        """Its own items, and those of its location or structure."""
        return StoredSettings(
            (item.get("key", ""), revealed(item.get("value"), item.get("enc") == "true"))
            for item in self.element.iter("Item")
        )

    @cached_property
    def location(self) -> str:
        """The type of a source's or a target's location, in lower case. Other entities have none."""
        if self.type not in ("Source", "Target"):
            return ""
        types = (each.get("type", "").lower() for each in self.element.iterchildren("Location"))
        return next(types, "") or "unknown"

    @property
    def role(self) -> Role:
        return "source" if self.type == "Source" else "target"


class Entities(dict[str, Entity]):
    """A project's entities, by id. `lost_operations` are listed in the index, but have no file."""

    def __init__(self) -> None:
        super().__init__()
        self.lost_operations: list[Identity] = []

    def of_type(self, entity_type: str, entity_id: str) -> Entity | None:
        entity = self.get(entity_id)
        return entity if entity and entity.type == entity_type else None

    def with_tags(self, script: str) -> str:
        """The script as the designer shows it, with a tag wherever the export has an id."""
        return REFERENCE.sub(self._tag, script) if "-" in script else script

    def _tag(self, found: re.Match[str]) -> str:
        entity = self.get(found["id"])
        lost = (each for each in self.lost_operations if each["id"] == found[0])
        named = entity.identity if entity else next(lost, None)
        name = named and full_name_of(
            named["name"], named["folder"], named.get("twin", ""), is_endpoint=found["prefix"] == "so"
        )
        return re.sub(r"""["'\\]""", r"\\\g<0>", tag_for(found["prefix"], name or "(not in the export)"))


def long_text(parent: Element, name: str) -> str:
    return next(iter(long_texts(parent, name)), "")


def long_texts(parent: Element, name: str) -> list[str]:
    return [each.text or "" for each in parent if each.get("name") == name and each.tag == "konga.string"]


def read_entities(files: ExportFiles, index: Element) -> Entities:
    folders = {
        listed.get("entityId"): "/".join(
            reversed([folder.get("name", "") for folder in listed.iterancestors("Folder")])
        )
        for listed in index.iter("Entity")
    }
    entities = Entities()
    encoding = "utf-8" if _designer_version(files) >= _UTF_8_SINCE else "latin-1"
    entries: dict[str, str] = {}
    for entry in sorted(filter(_ENTITY_FILE.fullmatch, files.entries)):
        element = files.xml(entry)
        header = next(element.iterchildren("Header"), None)
        if header is None or not (entity_type := element.get("type")) or not (entity_id := header.get("ID")):
            raise files.error(entry, "isn't an entity: it needs a type, and a Header with an ID.")
        if (first := entries.setdefault(entity_id, entry)) != entry:
            raise files.error(entry, f"has the same ID as {first}. Delete the one that is a stale copy.")
        if entry.split("/")[1].lower() != entity_type.lower():
            raise files.error(entry, f"is of the type {entity_type}, so it belongs in Data/{entity_type}.")
        if repeated := _repeated_part(element):
            raise files.error(entry, f"holds {repeated} twice, as after a bad merge. Keep the right one.")
        if header.get("Deleted") != "true":
            name, folder = header.get("Name") or entity_id, folders.get(entity_id, "")
            entities[entity_id] = Entity(entity_type, entity_id, name, folder, entry, element, encoding)
    for listed in index.iterfind(".//EntityType[@name='Operation']//Entity"):
        if (lost := listed.get("entityId", "")) not in entries:
            name, reference = listed.get("name") or lost, _PREFIXES["Operation"] + lost
            entities.lost_operations.append(Identity(name=name, folder=folders.get(lost, ""), id=reference))
    _number_twins(entities)
    return entities


def _number_twins(entities: Entities) -> None:
    """Exact namesakes go in the order of what uses them and what they hold, which the next export keeps."""
    named = (each for each in entities.values() if each.type != "Document")
    namesakes = by_key(((each.type, each.folder, each.name), each) for each in named)
    groups = [group for group in namesakes.values() if group[1:]]
    texts = {each: etree.tostring(each.element, encoding="unicode") for each in entities.values() if groups}
    users: dict[str, list[str]] = {}
    for each, text in texts.items():
        for used in set(GUID.findall(text)) - {each.id}:
            users.setdefault(used, []).append(each.name)

    def rank(entity: Entity) -> tuple[list[str], list[str], str]:
        text = texts[entity].partition("<Header")[2]
        held = [entities[each].name for each in GUID.findall(text) if each in entities]
        return sorted(users.get(entity.id, ())), held, _PASSING.sub("", text)

    for group in groups:
        for number, each in enumerate(sorted(group, key=rank), 1):
            entities[each.id] = replace(each, twin=f"{number} of {len(group)}")


def _designer_version(files: ExportFiles) -> tuple[int, int]:
    stated = (
        re.search(form, files.read(entry)) for entry, form in _VERSIONS.items() if entry in files.entries
    )
    return max(((int(each[1]), int(each[2])) for each in stated if each), default=(0, 0))


def _repeated_part(element: Element) -> str:
    """Something that an entity has once, of which a reader would take either copy in silence."""
    single = element.iterchildren("Header", "Location", "Pipeline", "Structure", "Delimiter")
    if tag := _repeated(each.tag for each in single):
        return f"the element {tag}"
    if name := _repeated(text.get("name") for text in element.iterchildren("konga.string")):
        return f"the text {name!r}"
    if step := _repeated(_STEP_IDS(element)):
        return f"the step {step}"
    # Comparing values is slow, and few entities have any key twice.
    for properties in element.iter("Properties") if _repeated(_ITEM_KEYS(element)) else ():
        values = {(item.get("key"), item.get("value")) for item in properties}
        if key := _repeated(key for key, _ in values):
            return f"the setting {key}"
    return ""


def _repeated(names: Iterable[str | None]) -> str:
    given = list(filter(None, names))
    if len(set(given)) == len(given):
        return ""
    return next(name for name, following in pairwise(sorted(given)) if name == following)
