"""The files of an export, read in memory and within limits."""

import gzip
import os
import re
import zlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from io import BytesIO
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml import etree

from ..errors import ExportError

Element = etree._Element

MAX_ENTRY_BYTES = 32 * 2**20
MAX_EXPORT_BYTES = 256 * 2**20
# Once parsed, the tiniest element or value takes some 200 bytes, so a limit on bytes isn't enough.
MAX_PARTS = 4_000_000
MAX_FILES = 100_000

_SMALL_BYTES = 2**16
_INDEX = "project.xml"
# macOS adds a hidden twin of each file that it zips.
_EXPORT_FILE = re.compile(r"(^|/)[^./][^/]*\.(jpk|json)$", re.IGNORECASE)
_DAMAGE = (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error)


def read_file(path: Path) -> bytes:
    if path.stat().st_size > MAX_EXPORT_BYTES:
        raise ExportError(f"{path} is larger than the limit of {MAX_EXPORT_BYTES >> 20} MiB.")
    return path.read_bytes()


class ExportFiles(ABC):
    """The files of an export, read within limits. `entries` are named relative to it."""

    entries: Mapping[str, object]

    def __init__(self, path: Path) -> None:
        self._path = path
        self._root = ""
        self._unpacked = 0
        self._parts: dict[str, int] = {}
        self._kept_parts = 0
        # libxml2 itself limits nesting and the expansion of entities. The stubs predate "internal".
        self._parser = etree.XMLParser(
            resolve_entities="internal",  # type: ignore[arg-type]
            no_network=True,
            remove_comments=True,
            remove_pis=True,
        )

    @abstractmethod
    def _open(self, name: str) -> IO[bytes]: ...

    def error(self, entry: str, cause: str) -> ExportError:
        return ExportError(f"{self._path}: {self._root}{entry} {cause}")

    def xml(self, entry: str, data: bytes | None = None) -> Element:
        """`data` is the entry's, if it has been read already."""
        data = self.read(entry) if data is None else data
        if b"<<<<<<< " in data or b"\n>>>>>>> " in data:
            raise self.error(entry, "holds the markers of a merge conflict. Resolve it first.")
        try:
            return etree.fromstring(data, self._parser)
        except etree.XMLSyntaxError as error:
            raise self.error(entry, f"isn't well-formed XML: {error.msg}") from None

    def read(self, entry: str, unpack: bool = True) -> bytes:
        try:
            with self._open(self._root + entry) as stored:
                file = gzip.GzipFile(fileobj=stored) if unpack and entry.endswith(".gz") else stored
                # Room for all that is asked for is set aside first, and most files are small.
                if len(data := file.read(_SMALL_BYTES)) == _SMALL_BYTES:
                    data += file.read(max(MAX_ENTRY_BYTES + 1 - _SMALL_BYTES, 0))
        except _DAMAGE as error:
            raise self.error(entry, f"can't be read: {error}") from None
        self._unpacked += len(data)
        if len(data) > MAX_ENTRY_BYTES:
            raise self.error(entry, f"unpacks to more than the limit of {MAX_ENTRY_BYTES >> 20} MiB.")
        if self._unpacked > MAX_EXPORT_BYTES:
            raise self.error(entry, f"takes the export past the limit of {MAX_EXPORT_BYTES >> 20} MiB.")
        self._count_parts(entry, data)
        return data

    def _count_parts(self, entry: str, data: bytes) -> None:
        parts = data.count(b"<") + data.count(b"=")
        # A cached structure's XML is let go as soon as it has been read, so those don't add up.
        if not entry.startswith("cache/"):
            self._kept_parts += parts - self._parts.get(entry, 0)
            self._parts[entry] = parts
        if max(parts, self._kept_parts) > MAX_PARTS:
            raise self.error(
                entry, f"takes the export past the limit of {MAX_PARTS:,} XML tags and attributes."
            )

    def _find_root(self, names: Collection[str]) -> str:
        """The folder of the shallowest index. Of several environments, the one that was open last."""
        roots = sorted(name.removesuffix(_INDEX) for name in names if name.rpartition("/")[2] == _INDEX)
        if not roots:
            raise ExportError(f"{self._path} isn't a Design Studio export: it holds no {_INDEX}.")
        depth = min(root.count("/") for root in roots)
        roots = [root for root in roots if root.count("/") == depth]
        if len(roots) == 1:
            return roots[0]
        parent = re.sub("[^/]*/$", "", roots[0])
        if (manifest := f"{parent}manifest.jip") in names:
            last = re.search(r"(?m)^last-environment=(\S+)", self.read(manifest).decode("latin-1"))
            if last and (root := f"{parent}env-{last[1]}/") in roots:
                return root
        raise ExportError(f"{self._path} holds several projects. Load one of them: {', '.join(roots)}")


class Archive(ExportFiles):
    """A Jitterpak, which is a zip file."""

    def __init__(self, path: Path, data: bytes) -> None:
        super().__init__(path)
        # Each entry of a zip file's directory starts with this signature.
        if data.count(b"PK\x01\x02") > MAX_FILES:
            raise ExportError(f"{path} holds more than the limit of {MAX_FILES:,} files.")
        try:
            self._zip = ZipFile(BytesIO(data))
        except _DAMAGE as error:
            raise ExportError(f"{path} is cut short, damaged or no Jitterpak: {error}.") from None
        self._members = {member.filename.replace("\\", "/"): member for member in self._zip.infolist()}
        for member in self._zip.infolist():
            kept = self._members[name := member.filename.replace("\\", "/")]
            if kept.CRC != member.CRC:
                raise self.error(name, "is in the archive twice, with different contents.")
        # An export that someone has zipped again, to mail it, say.
        self.inner = "" if any(name.endswith(_INDEX) for name in self._members) else self._only_export()
        self._root = "" if self.inner else self._find_root(self._members)
        self.entries = {
            name.removeprefix(self._root): member
            for name, member in self._members.items()
            if name.startswith(self._root)
        }

    def _only_export(self) -> str:
        found = sorted(filter(_EXPORT_FILE.search, self._members))
        if len(found) > 1:
            raise ExportError(
                f"{self._path} holds several exports. Unzip it, and load one: {', '.join(found)}"
            )
        return found[0] if found else ""

    def _open(self, name: str) -> IO[bytes]:
        member = self._members[name]
        # zipfile can't bound what the other methods unpack, and Design Studio doesn't use them.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadZipFile("it is compressed with another method than Deflate.")
        return self._zip.open(member)


class Folder(ExportFiles):
    """A project as Design Studio keeps it on disk."""

    entries: Mapping[str, Path | os.DirEntry[str]]

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._held: dict[str, bytes] = {}
        names = [_INDEX, "manifest.jip", *(f"{child}/{_INDEX}" for child in os.listdir(path))]
        self._root = self._find_root([name for name in names if os.path.isfile(f"{path}/{name}")])
        root = path / self._root
        # Only these folders are listed, since the root may also be a repository full of other things.
        at_top = (_INDEX, "environment.properties", "jitterpak.properties")
        self.entries = {name: root / name for name in at_top if (root / name).is_file()} | {
            name: file
            for folder in ("Data", "files", "cache")
            if (root / folder).is_dir()
            for name, file in _walk(f"{root}/{folder}", folder)
        }

    def hold_schemas(self) -> None:
        """They are parsed when first used. By then the folder may have changed, or the disk be faked."""
        for entry in self.entries:
            if entry.startswith("cache/TransformationStructures/") or entry.lower().endswith(".xsd"):
                self._held[self._root + entry] = self.read(entry, unpack=False)

    def _open(self, name: str) -> IO[bytes]:
        return BytesIO(self._held[name]) if name in self._held else open(f"{self._path}/{name}", "rb")


def _walk(folder: str, prefix: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    for child in list(os.scandir(folder)):
        if child.is_dir(follow_symlinks=False):
            yield from _walk(child.path, f"{prefix}/{child.name}")
        elif child.is_file():
            yield f"{prefix}/{child.name}", child
