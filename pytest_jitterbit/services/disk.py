"""A folder tree on a standalone pyfakefs filesystem, with a record of who wrote each file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from heapq import heappop, heappush
from typing import Any, AnyStr

from pyfakefs.fake_file import FakeDirectory, FakeFile
from pyfakefs.fake_filesystem import FakeFilesystem

from ..errors import OperationError
from .access import Gate, Mode
from .clock import SECOND, SimulatedClock
from .contents import SizeOnly
from .unmounted import UnmountedFile, UnmountedFolder

_FOLDERS = (UnmountedFolder, FakeDirectory)


class GrowingFile(FakeFile):
    """A file that keeps appended pieces apart until it is read. A `FakeFile` would copy all it holds."""

    _appended: list[bytes] | None = None

    def append(self, data: bytes) -> None:
        self.filesystem.change_disk_usage(len(data), self.name, self.st_dev)
        self.st_size += len(data)
        self.epoch += 1
        self._appended = self._appended or []
        self._appended.append(data)

    def _join(self) -> None:
        if self._appended:
            self.set_initial_contents(b"".join([super().byte_contents or b"", *self._appended]))

    def set_initial_contents(self, contents: AnyStr) -> bool:
        self._appended = None
        return super().set_initial_contents(contents)

    @property
    def byte_contents(self) -> bytes | None:
        self._join()
        return super().byte_contents

    @property
    def size(self) -> int:
        return self.st_size

    @size.setter
    def size(self, size: int) -> None:
        self._join()
        FakeFile.size.fset(self, size)  # type: ignore[attr-defined]


class Matching:
    """The names in a folder that match a filter, for those who ask for the first of them again and again."""

    def __init__(self, matches: Callable[[str], object]) -> None:
        self._matches = matches
        self._seen: dict[str, object] = {}
        self._heap: list[str] = []

    def first(self, entries: dict[str, Any]) -> str | None:
        # Whoever has added entries, they are at the end.
        for name, entry in reversed(entries.items()):
            if self._seen.get(name) is entry:
                break
            self._seen[name] = entry
            if self._matches(name):
                heappush(self._heap, name)
        while self._heap:
            file = entries.get(self._heap[0])
            if file is not None and not isinstance(file, _FOLDERS):
                return self._heap[0]
            self._seen.pop(heappop(self._heap), None)
        return None


def clean_path(*parts: str) -> str:
    """Join the parts into a path below the root, with forward slashes and no dots."""
    names: list[str] = []
    for name in "/".join(parts).replace("\\", "/").split("/"):
        if name == "..":
            if not names:
                raise OperationError(f"The path {'/'.join(filter(None, parts))!r} leads out of its storage.")
            names.pop()
        elif name not in ("", "."):
            names.append(name)
    return "/".join(names)


def new_filesystem() -> FakeFilesystem:
    filesystem = FakeFilesystem(path_separator="/")
    filesystem.is_case_sensitive = True
    return filesystem


def _write(file: Any, data: bytes, mtime: float, append: bool = False) -> None:
    if isinstance(data, SizeOnly) or (append and file.is_large_file()):
        file.set_large_file_size(len(data) + (file.size if append else 0))
    elif append and isinstance(file, (GrowingFile, UnmountedFile)):
        file.append(data)
    else:
        file.set_initial_contents(file.byte_contents + data if append else data)
    file.st_mtime = mtime


@dataclass(slots=True, eq=False)
class Stamp:
    """A file's last write. `writer` is an operation's run, or None if the test put the file there."""

    writer: Any = None
    # The last writer of another chain whose data an append kept.
    earlier: Any = None
    # Whether the writer's chain started the file afresh, rather than adding to whatever was there.
    replaced: bool = True
    was_read: bool = False
    # Why it is gone, once cleanup has removed it.
    removed: str = ""


@dataclass(eq=False, repr=False)
class Disk:
    """One place that holds files: an agent's temporary storage or Local Storage, or a remote server.

    Paths are those of `clean_path`. Call `announce` before using a file, so that other chains can go first.
    `area` is the same for disks that play the same part on each agent. `place` names the agent or server.
    """

    area: str
    place: str
    _filesystem: Callable[[], FakeFilesystem]
    root: str
    _clock: SimulatedClock
    _gate: Gate
    # By folder and name. Those of files that cleanup removed are kept apart, to explain a later miss.
    stamps: dict[str, dict[str, Stamp]] = field(default_factory=dict)
    _cleaned: dict[str, dict[str, Stamp]] = field(default_factory=dict)
    # How often a write has come from another chain than the one before it, or from the test.
    turns: int = 0
    _last_chain: object = None

    @cached_property
    def _root(self) -> Any:
        return self._filesystem().root_dir if self.root == "/" else UnmountedFolder("")

    def mount(self) -> None:
        """Move a disk whose root isn't "/" to its place in the filesystem, with all that it holds."""
        root = self._descend(self._filesystem().root_dir, self.root, create=True)
        moves, self._root = [(self._root, root)], root
        while moves:
            old, new = moves.pop()
            for name, entry in old.entries.items():
                if isinstance(entry, UnmountedFolder):
                    moves.append((entry, self._add_folder(new, name)))
                else:
                    _write(self._add_file(new, name), entry.byte_contents, entry.st_mtime)

    def _add_folder(self, parent: Any, name: str) -> Any:
        mounted = isinstance(parent, FakeDirectory)
        folder = FakeDirectory(name, filesystem=self._filesystem()) if mounted else UnmountedFolder(name)
        parent.add_entry(folder)
        return folder

    def _add_file(self, parent: Any, name: str) -> Any:
        mounted = isinstance(parent, FakeDirectory)
        file = GrowingFile(name, filesystem=self._filesystem()) if mounted else UnmountedFile(name)
        parent.add_entry(file)
        return file

    def _descend(self, start: Any, path: str, create: bool) -> Any:
        folder = start
        for name in filter(None, path.split("/")):
            entry = folder.entries.get(name)
            if entry is None and create:
                entry = self._add_folder(folder, name)
            if not isinstance(entry, _FOLDERS):
                if create:
                    raise OperationError(f"The folder {path!r} can't be made, because {name!r} is a file.")
                return None
            folder = entry
        return folder

    def _entries(self, folder: str) -> dict[str, FakeFile]:
        found = self._descend(self._root, folder, create=False)
        return found.entries if found else {}

    def announce(self, path: str, mode: Mode, verb: str) -> None:
        self._gate.access((self.area, path), mode, verb, f"the file {path!r}")

    def announce_listing(self, folder: str) -> None:
        self._gate.access((self.area, folder, "/"), Mode.READ, "looked in", f"the folder {folder or '/'!r}")

    def _changed(self, path: str) -> None:
        self._gate.touch((self.area, path), Mode.WRITE)
        while path:
            path = path.rpartition("/")[0]
            self._gate.touch((self.area, path, "/"), Mode.ADD)

    def has_folder(self, folder: str) -> bool:
        return self._descend(self._root, folder, create=False) is not None

    def names(self, folder: str, *, folders: bool = False) -> list[str]:
        entries = self._entries(folder).items()
        return sorted(name for name, entry in entries if isinstance(entry, _FOLDERS) == folders)

    def first_name(self, folder: str, matches: Callable[[str], object]) -> str | None:
        """The first of `names` that matches."""
        return self._matching(matches, folder, "files").first(self._entries(folder))

    def first_cleaned(self, folder: str, matches: Callable[[str], object]) -> list[tuple[str, Stamp]]:
        """The name and the stamp of the first matching file that cleanup removed, if there is one."""
        cleaned = self._cleaned.get(folder)
        if cleaned and (name := self._matching(matches, folder, "cleaned").first(cleaned)):
            return [(name, cleaned[name])]
        return []

    @cached_property
    def _matching(self) -> Callable[..., Matching]:
        return lru_cache(maxsize=16)(lambda matches, *place: Matching(matches))

    def walk(self, folder: str = "") -> Iterator[str]:
        prefix = f"{folder}/" if folder else ""
        yield from (prefix + name for name in self.names(folder))
        for name in self.names(folder, folders=True):
            yield from self.walk(prefix + name)

    def _file(self, path: str) -> FakeFile | None:
        folder, _, name = path.rpartition("/")
        file = self._entries(folder).get(name)
        return None if isinstance(file, _FOLDERS) else file

    def size(self, path: str) -> int | None:
        file = self._file(path)
        return None if file is None else file.size

    def get(self, path: str) -> bytes | None:
        if (file := self._file(path)) is None:
            return None
        return SizeOnly(file.size) if file.is_large_file() else file.byte_contents

    def stamp(self, path: str) -> Stamp | None:
        folder, _, name = path.rpartition("/")
        return self.stamps.get(folder, {}).get(name) or self._cleaned.get(folder, {}).get(name)

    def put(self, path: str, data: bytes, stamp: Stamp, append: bool = False) -> None:
        folder, _, name = path.rpartition("/")
        parent = self._descend(self._root, folder, create=True)
        if not name or isinstance(file := parent.entries.get(name), _FOLDERS):
            raise OperationError(f"{path!r} can't be written, because it is a folder.")
        if file is None:
            file = self._add_file(parent, name)
        _write(file, data, self._clock.micros / SECOND, append)
        self.stamps.setdefault(folder, {})[name] = stamp
        self._cleaned.get(folder, {}).pop(name, None)
        chain = stamp.writer and stamp.writer.chain
        self.turns += chain is None or chain is not self._last_chain
        self._last_chain = chain
        self._changed(path)

    def remove(self, path: str) -> None:
        folder, _, name = path.rpartition("/")
        if name in self._entries(folder):
            self._descend(self._root, folder, create=False).remove_entry(name)
        for stamps in (self.stamps, self._cleaned):
            stamps.get(folder, {}).pop(name, None)
        self._changed(path)

    def clean_up(self, path: str, stamp: Stamp, reason: str) -> None:
        """Remove the file unless it has been written again."""
        if self.stamp(path) is stamp and not stamp.removed:
            self.remove(path)
            stamp.removed = reason
            folder, _, name = path.rpartition("/")
            self._cleaned.setdefault(folder, {})[name] = stamp

    def plant(self, path: str, data: str | bytes, size: int | None) -> tuple[str, Stamp]:
        """Write a file for the test."""
        if not isinstance(data, str | bytes):
            raise TypeError(f"A file holds str or bytes, not a {type(data).__name__}.")
        path, stamp = clean_path(path), Stamp()
        self.announce(path, Mode.WRITE, "wrote")
        contents = data.encode() if isinstance(data, str) else data
        self.put(path, contents if size is None else SizeOnly(size), stamp)
        return path, stamp
