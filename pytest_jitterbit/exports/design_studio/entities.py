"""The entity files of a project, with the folders that its index puts them in."""

import re
from dataclasses import dataclass

from ..files import Element, Files
from ..settings import Identity, Settings, revealed

# Scripts refer to an entity as "<prefix><id>".
_PREFIXES = {
    "Operation": "op.",
    "Script": "sc.",
    "Source": "s.",
    "Target": "t.",
    "EmailMessage": "m.",
    "SalesforceConnector": "so.",
}
_ENTITY_FILE = re.compile(r"Data/(?!Folder/)[^/]+/[^/.][^/]*\.xml")


@dataclass(frozen=True, repr=False)
class Entity:
    type: str
    id: str
    name: str
    folder: str
    element: Element

    @property
    def reference(self) -> str:
        return _PREFIXES.get(self.type, "") + self.id

    @property
    def identity(self) -> Identity:
        return Identity(name=self.name, folder=self.folder, id=self.reference)

    def settings(self, *parents: str) -> Settings:
        """The items below the given elements, or else the entity's own."""
        return Settings(
            (item.get("key", ""), revealed(item.get("value"), item.get("enc") == "true"))
            for parent in parents or (".",)
            for item in self.element.iterfind(f"{parent}/Properties/Item")
        )


class Entities(dict[str, Entity]):
    """By id. `lost_operations` are those that the index lists, and that have no file."""

    def __init__(self) -> None:
        super().__init__()
        self.lost_operations: list[Identity] = []

    def of_type(self, entity_type: str, entity_id: str) -> Entity | None:
        entity = self.get(entity_id)
        return entity if entity and entity.type == entity_type else None


def long_text(parent: Element, name: str) -> str:
    return parent.findtext(f"konga.string[@name='{name}']") or ""


def read_entities(files: Files, index: Element) -> Entities:
    folders = {
        listed.get("entityId"): "/".join(
            reversed([folder.get("name", "") for folder in listed.iterancestors("Folder")])
        )
        for listed in index.iter("Entity")
    }
    unread = {
        listed.get("entityId", ""): listed.get("name")
        for listed in index.iterfind(".//EntityType[@name='Operation']//Entity")
    }
    entities = Entities()
    for entry in sorted(filter(_ENTITY_FILE.fullmatch, files.entries)):
        element = files.xml(entry)
        header = element.find("Header")
        if header is None or not (entity_type := element.get("type")) or not (entity_id := header.get("ID")):
            raise files.error(entry, "isn't an entity: it needs a type, and a Header with an ID.")
        unread.pop(entity_id, None)
        if header.get("Deleted") != "true":
            name = header.get("Name") or entity_id
            entities[entity_id] = Entity(entity_type, entity_id, name, folders.get(entity_id, ""), element)
    entities.lost_operations += [
        Identity(name=label or lost_id, folder=folders.get(lost_id, ""), id=_PREFIXES["Operation"] + lost_id)
        for lost_id, label in unread.items()
    ]
    return entities
