"""What a disk holds until something asks for its filesystem, which is slow to make and seldom wanted.

These have the part of pyfakefs's interface that `Disk` uses.
"""

from .contents import SizeOnly, join_bytes


class UnmountedFile:
    def __init__(self, name: str) -> None:
        self.name = name
        self.st_mtime = 0.0
        self.size = 0
        self._pieces = [b""]

    @property
    def byte_contents(self) -> bytes:
        self._pieces = [join_bytes(self._pieces)]
        return self._pieces[0]

    def set_initial_contents(self, contents: bytes) -> None:
        self._pieces, self.size = [contents], len(contents)

    def append(self, data: bytes) -> None:
        self._pieces.append(data)
        self.size += len(data)

    def set_large_file_size(self, size: int) -> None:
        self.set_initial_contents(SizeOnly(size))

    def is_large_file(self) -> bool:
        return isinstance(self._pieces[0], SizeOnly)


class UnmountedFolder:
    def __init__(self, name: str) -> None:
        self.name = name
        self.entries: dict[str, UnmountedFile | UnmountedFolder] = {}

    def add_entry(self, entry: "UnmountedFile | UnmountedFolder") -> None:
        self.entries[entry.name] = entry

    def remove_entry(self, name: str) -> None:
        del self.entries[name]
