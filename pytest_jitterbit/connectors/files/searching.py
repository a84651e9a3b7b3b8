"""Which files a read means."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import translate
from functools import lru_cache

from ...engine.api import Host
from ...engine.placeholders import fill_path
from ...errors import OperationError
from ...services.access import Mode
from ...services.disk import Disk, clean_path
from .model import FileRead
from .places import disk_of, folder_of


@dataclass(frozen=True)
class Search:
    """Where a read looks. `exact` is the one name that it wants, if it has no wildcard."""

    activity: FileRead
    disk: Disk
    place: str
    folder: str
    filter: str
    exact: str
    matches: Callable[[str], object]

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}" if self.folder else name

    def announce(self) -> None:
        if self.exact:
            self.disk.announce(self.path(self.exact), Mode.READ, "read")
        else:
            self.disk.announce_listing(self.folder)

    def names(self, listed: int | None = None) -> list[str]:
        """`listed` is how many of the folder's files the filter gets to see."""
        if self.exact:
            return [] if self.disk.size(self.path(self.exact)) is None else [self.exact]
        return [name for name in self.disk.names(self.folder)[:listed] if self.matches(name)]


@lru_cache(maxsize=256)
def _matcher(filter: str, is_pattern: bool, ignore_case: bool) -> Callable[[str], object]:
    if not is_pattern:
        filter = "|".join(
            translate(part.strip().replace("[", "[[]")) for part in (filter, *filter.split(","))
        )
    try:
        return re.compile(filter, re.IGNORECASE if ignore_case else 0).fullmatch
    except re.error as error:
        raise OperationError(
            f"The file filter {filter!r} isn't a valid regular expression: {error}."
        ) from None


def search(host: Host, activity: FileRead, path: str = "", filter: str = "") -> Search:
    """A path or a filter given here replaces the activity's own."""
    disk, place = disk_of(host, activity)
    folder = folder_of(host, path or activity.path)
    filter = fill_path(host, filter or activity.filename)
    if not activity.regular_expression:
        inner, _, filter = filter.replace("\\", "/").rpartition("/")
        folder = f"{folder}/{inner}"
    if activity.regular_expression or activity.ignore_case or re.search("[*?,]", filter):
        matches = _matcher(filter, activity.regular_expression, activity.ignore_case)
        return Search(activity, disk, place, clean_path(folder), filter, "", matches)
    return Search(activity, disk, place, clean_path(folder), filter, filter, filter.__eq__)


def describe_miss(wanted: Search) -> str:
    return f"File not found: nothing matches {wanted.path(wanted.filter)!r} on {wanted.place}."
