"""Appending in linear time."""

from typing import AnyStr

from pyfakefs.fake_file import FakeFile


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
