"""Temporary Storage, Local Storage, FTP and file shares."""

from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar

from ...engine.api import Connector, Feed, Host, Note, SettingEdit, World
from ...engine.document import Document, as_documents
from ...engine.placeholders import check_mocked, fill_but_keywords
from ..replies import call_mocked_server
from . import functions, reading, writing  # noqa: F401  (registers the functions)
from .changes import STORAGES, FileChanges
from .hazards import FileUsed
from .model import FileActivity, FileEndpoint, FileRead, FileWrite
from .places import protocol_of

_ADAPTERS = {
    "temporary_storage": "tempstorage",
    "local_storage": "localstorage",
    "ftp": "ftp",
    "file_share": "fileshare",
}


class FileStorage(Connector):
    """Reads and writes files, on an agent's disk or on a server's."""

    endpoints: ClassVar = {
        kind: partial(FileEndpoint, adapter=adapter) for kind, adapter in _ADAPTERS.items()
    }
    components = (FileActivity,)
    responds = takes_requests = False
    descriptions: ClassVar = {
        word: (kind, ("read", {"filename": "*.csv"}), ("write", {"filename": "out.csv"}))
        for word, kind in (("ftp", "ftp"), ("share", "file_share"), ("local", "local_storage"))
    }

    def edits(self, component: FileActivity) -> Iterator[SettingEdit]:
        if isinstance(component, FileRead):
            kind = "kept after reading" if component.delete else "deleted after reading"
            yield SettingEdit(kind, "delete", not component.delete)
        # A name that is new each time has nothing to append to.
        elif isinstance(component, FileWrite) and "[unique]" not in str(component.filename).lower():
            yield SettingEdit.of_appending(component.append)

    def feed(self, component: FileActivity) -> Feed:
        if self.needs(component):
            return super().feed(component)
        return Feed(is_outside=component.is_outside)

    def effects(self, world: World) -> dict[str, object]:
        return {"files": world.scope.get(FileChanges).by_place()}

    def notes(self, world: World) -> Iterator[Note]:
        for each in world.trace.events:
            if isinstance(each, FileUsed):
                run, writer = each.run, each.writer
                remark = f"by {run.name} on {each.place}"
                remark += f", written by {writer.name} on {writer.agent.label}" if writer else ""
                yield Note(each, run, each.action, each.path, remark, writer, each.action == "missed")

    def lasts(self, key: str, place: str) -> bool:
        return key != "files" or not place.startswith(STORAGES["temporary"])

    def read_step(self, host: Host, source: FileRead) -> list[Document]:
        files, system = super().read_step(host, source), host.system
        system["source.sizes"] = [file.size for file in files]
        system["source.filenames"] = [file.name for file in files]
        system["source.locators"] = [file.locator for file in files]
        return files

    def write_step(self, host: Host, target: FileWrite, documents: list[Document]) -> list[Document]:
        if host.stand_in(target):
            self.write_mocked(host, target, documents)
            count = len(writing.worth_writing(target, documents))
        else:
            host.stop_if_unsupported(target)
            count = writing.write(host, target, documents)
        host.system["target.file_count"] = count
        return documents

    def read(self, host: Host, source: FileRead) -> list[Document]:
        return reading.read(host, source)

    def write(self, host: Host, target: FileWrite, documents: list[Document]) -> list[Document]:
        writing.write(host, target, documents)
        return documents

    def read_mocked(self, host: Host, source: FileRead) -> list[Document]:
        check_mocked(host, source, source.path, source.filename)
        result = self.call_mock(host, source)
        return [] if result is None else as_documents(result, source)

    def write_mocked(self, host: Host, target: FileWrite, documents: list[Document]) -> list[Document]:
        written = writing.worth_writing(target, documents)
        for document in written:
            check_mocked(host, target, target.path, target.filename, own=document.variables)
        super().write_mocked(host, target, written)
        return documents

    def envelope(self, host: Host, component: FileActivity) -> dict[str, object]:
        folder = component.path if isinstance(component.path, str) else ""
        path = "/".join(filter(None, (folder, component.filename)))
        return {"path": fill_but_keywords(path, host.variables)}

    def call_mock(self, host: Host, component: FileActivity, *arguments: object) -> Any:
        return call_mocked_server(host, component, protocol_of(component), *arguments)

    def splits_into_files(self, target: FileActivity) -> bool:
        return isinstance(target, FileWrite)
