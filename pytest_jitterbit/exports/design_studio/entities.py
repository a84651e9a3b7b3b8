"""The entity files of a project, with the folders that its index puts them in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ...model.activities import Role
from ..files import Element, ExportFiles
from ..settings import Identity, StoredSettings, revealed

# Scripts refer to an entity as "<prefix><id>".
_PREFIXES = {"Operation": "op.", "Script": "sc.", "Source": "s.", "Target": "t.", "EmailMessage": "m."}
_ENTITY_FILE = re.compile(r"Data/(?!Folder/)[^/]+/[^/.][^/]*\.xml")


@dataclass(frozen=True, eq=False, repr=False)
class Entity:
    """One stored part of a project. `entry` is its file."""

    type: str
    id: str
    name: str
    folder: str
    entry: str
    element: Element

    @property
    def reference(self) -> str:
        return _PREFIXES.get(self.type, "") + self.id

    @property
    def identity(self) -> Identity:
        return Identity(name=self.name, folder=self.folder, id=self.reference)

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
        stored = self.element.find("Location[@type]")
        location = "" if stored is None else stored.get("type", "").lower()
        return (location or "unknown") if self.type in ("Source", "Target") else ""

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


def long_text(parent: Element, name: str) -> str:
    return next(iter(long_texts(parent, name)), "")


def long_texts(parent: Element, name: str) -> list[str]:
    return [each.text or "" for each in parent.iterchildren("konga.string") if each.get("name") == name]


def read_entities(files: ExportFiles, index: Element) -> Entities:
    folders = {
        listed.get("entityId"): "/".join(
            reversed([folder.get("name", "") for folder in listed.iterancestors("Folder")])
        )
        for listed in index.iter("Entity")
    }
    entities = Entities()
    entries: dict[str, str] = {}
    for entry in sorted(filter(_ENTITY_FILE.fullmatch, files.entries)):
        element = files.xml(entry)
        header = element.find("Header")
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
            entities[entity_id] = Entity(entity_type, entity_id, name, folder, entry, element)
    for listed in index.iterfind(".//EntityType[@name='Operation']//Entity"):
        if (lost := listed.get("entityId", "")) not in entries:
            name, reference = listed.get("name") or lost, _PREFIXES["Operation"] + lost
            entities.lost_operations.append(Identity(name=name, folder=folders.get(lost, ""), id=reference))
    return entities


def _repeated_part(element: Element) -> str:
    """Something that an entity has once, of which a reader would take either copy in silence."""
    single = element.iterchildren("Header", "Location", "Pipeline", "Structure", "Delimiter")
    if tag := _repeated(each.tag for each in single):
        return f"the element {tag}"
    if name := _repeated(text.get("name") for text in element.iterchildren("konga.string")):
        return f"the text {name!r}"
    if step := _repeated(step.get("activityId") for step in element.iterfind("Pipeline/Activities/*")):
        return f"the step {step}"
    for properties in element.iter("Properties"):
        values = {(item.get("key"), item.get("value")) for item in properties}
        if key := _repeated(key for key, _ in values):
            return f"the setting {key}"
    return ""


def _repeated(names: Iterable[str | None]) -> str:
    given = sorted(filter(None, names))
    return next((name for name, following in pairwise(given) if name == following), "")
