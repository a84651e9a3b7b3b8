"""Tells an export's format, and reads it once for as long as it stays the same."""

from collections.abc import Hashable
from functools import lru_cache
from os import PathLike
from pathlib import Path

from ..errors import ExportError
from ..model.project import BaseProject
from . import design_studio, integration_studio
from .files import Archive, Folder, read_file


def read_export(path: str | PathLike[str]) -> BaseProject:
    """What the export holds. Callers share it, so none may change it."""
    location = Path(path).absolute()
    if location.name in ("manifest.jip", "project.xml") and location.is_file():
        location = location.parent
    try:
        return _parse(location, _state(location))
    except OSError as error:
        raise ExportError(f"{error.filename or location} can't be read: {error.strerror}.") from None


def _state(path: Path) -> Hashable:
    """Changes whenever the export does."""
    files = Folder(path).entries.values() if path.is_dir() else [path]
    stats = [file.stat() for file in files]
    return tuple((stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats)


@lru_cache(maxsize=32)
def _parse(path: Path, state: Hashable) -> BaseProject:
    if path.is_dir():
        return design_studio.read_project(Folder(path))
    data = read_file(path)
    if data.startswith(b"PK") or path.suffix.lower() == ".jpk":
        return design_studio.read_project(Archive(path, data))
    return integration_studio.read_project(path, data)
