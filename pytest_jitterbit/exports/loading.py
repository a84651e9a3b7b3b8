"""`load_project`: reads an export once, and hands each caller a project of its own."""

from collections.abc import Hashable, Mapping
from functools import lru_cache
from os import PathLike
from pathlib import Path

from ..analysis.variables import refuse_near_miss
from ..errors import ExportError
from ..model.project import Project
from . import design_studio, integration_studio
from .files import Archive, Folder, read_file
from .overrides import Overrides, override


def load_project(
    path: str | PathLike[str],
    variables: Mapping[str, object] | None = None,
    overrides: Overrides | None = None,
) -> Project:
    """Read a Design Studio `.jpk` or folder, or an Integration Studio JSON file.

    Exports encrypt some values. `variables` supplies project variables, and `overrides` the settings of
    activities, by name or tag: `{"Send": {"url": "https://example.com/in"}}`.
    """
    location = Path(path).absolute()
    if location.name in ("manifest.jip", "project.xml") and location.is_file():
        location = location.parent
    try:
        exported = _parse(location, _state(location))
    except OSError as error:
        raise ExportError(f"{error.filename or location} can't be read: {error.strerror}.") from None
    project = exported.copy()
    project.variables = dict(exported.variables)
    spellings = {name.lower(): name for name in project.variables}
    for given, value in (variables or {}).items():
        name = given.removeprefix("$")
        if name.lower() not in spellings:
            refuse_near_miss(exported, name)
        project.variables[spellings.setdefault(name.lower(), name)] = value
    override(project.components, overrides or {})
    return project


def _state(path: Path) -> Hashable:
    """Changes whenever the export does."""
    files = Folder(path).entries.values() if path.is_dir() else [path]
    stats = [file.stat() for file in files]
    return tuple((stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats)


@lru_cache(maxsize=32)
def _parse(path: Path, state: Hashable) -> Project:
    if path.is_dir():
        return design_studio.read_project(Folder(path))
    data = read_file(path)
    if data.startswith(b"PK") or path.suffix.lower() == ".jpk":
        return design_studio.read_project(Archive(path, data))
    return integration_studio.read_project(path, data)
