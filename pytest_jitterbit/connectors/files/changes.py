"""The files that runs wrote or deleted."""

from collections import Counter

from ...engine.api import Effect
from ...engine.document import shown_bytes
from ...engine.state import Lifetime, State
from ...services.contents import join_bytes
from ...services.disk import Disk
from ...trace.events import Acted

STORAGES = {"temporary": "Temporary Storage", "local": "Local Storage"}


def place_name(disk: Disk) -> str:
    return STORAGES.get(disk.area) or disk.place


class FileChanges(State):
    """Each file as a run left it. Cleanup, and what the test does to it afterwards, don't count."""

    lifetime = Lifetime.ORGANIZATION

    def __init__(self) -> None:
        # A file's pieces in order, or None once it is deleted.
        self._files: dict[tuple[Disk, str], list[bytes] | None] = {}
        self._moments: dict[tuple[Disk, str], Acted] = {}

    def note_write(self, disk: Disk, path: str, appended: bytes | None, acted: Acted) -> None:
        self._moments[disk, path] = acted
        pieces = self._files.get((disk, path))
        if appended is not None and pieces:
            pieces.append(appended)
        else:
            self._files[disk, path] = [disk.get(path) or b""]

    def note_deletion(self, disk: Disk, path: str, acted: Acted) -> None:
        self._files[disk, path], self._moments[disk, path] = None, acted

    def by_place(self) -> dict[str, dict[str, Effect]]:
        """An agent is named only where two have a file of one name, since any may get a run."""
        copies = Counter((disk.area, path) for disk, path in self._files)
        places: dict[str, dict[str, Effect]] = {}
        for disk, path in sorted(self._files, key=lambda file: (file[0].area, file[1])):
            place, pieces = place_name(disk), self._files[disk, path]
            if copies[disk.area, path] > 1:
                place += f" on {disk.place}"
            content = None if pieces is None else shown_bytes(join_bytes(pieces))
            places.setdefault(place, {})[path] = Effect(content, self._moments[disk, path])
        return places
