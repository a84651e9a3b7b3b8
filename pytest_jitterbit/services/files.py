"""Disks as a test sees them."""

from collections.abc import Iterator, Mapping
from typing import Any, cast

from ..errors import suggestion
from ..safeguards.assertions import Sealed
from .access import Gate, Mode
from .clock import SimulatedClock
from .disk import Disk, clean_path, new_filesystem


class Files(Mapping[str, bytes]):
    """A live, read-only view of a disk. Paths start with `prefix`, and those under `skip` aren't listed."""

    def __init__(self, disk: Disk, prefix: str = "", skip: str = "\0") -> None:
        self._disk = disk
        self._prefix = prefix
        self._skip = skip

    def __getitem__(self, path: str) -> bytes:
        data = self.get(path)
        if data is None:
            raise KeyError(f"There is no file {path!r}.{suggestion(path, self)}")
        return cast(bytes, data)

    def get(self, path: str, default: Any = None) -> Any:
        self._disk.announce(clean_path(path), Mode.READ, "read")
        data = self._disk.get(clean_path(path))
        return default if data is None else data

    def __contains__(self, path: object) -> bool:
        if self.get(text := str(path)) is not None:
            return True
        if "*" in text or "?" in text or any(self._disk.walk(clean_path(text))):
            raise TypeError(
                f"`in` takes a file's whole path, and {text!r} is a pattern or a folder. "
                'Write `fnmatch.filter(files, "out/*.csv")`.'
            )
        return False

    def __eq__(self, other: object) -> bool:
        if isinstance(other, list | tuple | set):
            raise TypeError("`files` maps paths to contents. To compare the paths, write `list(files)`.")
        return super().__eq__(other)

    def __iter__(self) -> Iterator[str]:
        self._disk.announce_listing("")
        return (self._prefix + path for path in self._disk.walk() if not path.startswith(self._skip))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"<files {list(self)}>"


class RemoteDisk(Disk):
    """The disk of an FTP server or a file share. Tests are given `public`."""

    def __init__(self, name: str, clock: SimulatedClock, gate: Gate) -> None:
        super().__init__(f"remote {name}", name, lambda: self.fs, "/", clock, gate)
        self.fs = new_filesystem()
        self.public = Remote(self)


class Remote(Sealed):
    """An FTP server or a file share, from `jitterbit.remote(name)`: one disk that every agent sees."""

    def __init__(self, disk: RemoteDisk) -> None:
        self._disk = disk
        self.name = disk.place
        self.fs = disk.fs
        self.files = Files(disk)

    def __repr__(self) -> str:
        return f"<Remote {self.name!r}>"

    def write(self, path: str, data: str | bytes = b"", *, size: int | None = None) -> None:
        """Put a file there. With `size`, it has that size and takes no memory."""
        self._disk.plant(path, data, size)
