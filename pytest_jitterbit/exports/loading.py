"""Tells an export's format, and reads it once for as long as it stays the same."""

from collections.abc import Hashable
from functools import lru_cache
from os import PathLike
from pathlib import Path

from ..errors import ExportError
from ..model.project import BaseProject
from ..services.garbage import collecting_garbage_seldom
from .design_studio.reader import EntityReader
from .files import Archive, ExportFiles, Folder, read_file
from .integration_studio.reader import FormReader

Reader = type[EntityReader] | type[FormReader]


def read_export(path: str | PathLike[str], readers: tuple[Reader, ...]) -> BaseProject:
    """What the export holds. Callers share it, so none may change it. `readers` are asked in turn."""
    location = locate(path)
    try:
        return _parse(location, _state(location), readers)  # type: ignore[arg-type]
    except OSError as error:
        raise ExportError(f"{error.filename or location} can't be read: {error.strerror}.") from None


def locate(path: str | PathLike[str]) -> Path:
    """An index stands for its folder."""
    location = Path(path).absolute()
    is_index = location.name in ("manifest.jip", "project.xml") and location.is_file()
    return location.parent if is_index else location


def open_export(path: Path) -> ExportFiles | bytes:
    """The files of a Design Studio project, or else the JSON of Integration Studio."""
    if path.is_dir():
        return Folder(path)
    export = _opened(path, read_file(path))
    if isinstance(export, Archive) and export.inner:
        export = _opened(path / export.inner, export.read(export.inner))
    if isinstance(export, Archive) and export.inner:
        raise ExportError(f"{path} holds an export that was zipped more than once. Unzip it first.")
    return export


def _opened(path: Path, data: bytes) -> Archive | bytes:
    return Archive(path, data) if data.startswith(b"PK") or path.suffix.lower() == ".jpk" else data


def _state(path: Path) -> Hashable:
    """Changes whenever the export does."""
    files = Folder(path).entries.values() if path.is_dir() else [path]
    stats = [file.stat() for file in files]
    return tuple((stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats)


@lru_cache(maxsize=32)
@collecting_garbage_seldom()
def _parse(path: Path, state: Hashable, readers: tuple[Reader, ...]) -> BaseProject:
    export = open_export(path)
    if isinstance(export, Folder):
        export.hold_schemas()
    if isinstance(export, ExportFiles):
        from .design_studio import project as design_studio

        return design_studio.read_project(
            export, [each for each in readers if issubclass(each, EntityReader)]
        )
    from .integration_studio import project as integration_studio

    of_forms = [each() for each in readers if issubclass(each, FormReader)]
    return integration_studio.read_project(path, export, of_forms)
