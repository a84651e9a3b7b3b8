"""Which disk, folder and files an activity means."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from ...engine.api import Host
from ...engine.placeholders import fill, fill_path, fill_setting
from ...engine.state import Lifetime, State
from ...errors import OperationError, unknown
from ...formats.patterns import wildcards
from ...model.activities import Endpoint
from ...model.components import Component, Encrypted
from ...script.values import Value
from ...script.variables import Variables
from ...services.access import Gate, Mode
from ...services.clock import SimulatedClock
from ...services.disk import Disk, clean_path
from ...services.files import RemoteDisk
from ..replies import Protocol, side_of
from .model import REMOTE_ADAPTERS, FileActivity, FileRead

# An FTP server's reply when a file or a folder is missing.
FILE_UNAVAILABLE = 550

_LOCAL_FILES_DISABLED = (
    "Using local files as a source/target, trigger file, or success/error folders is disabled by default.\n"
    "Set EnableLocalFileLocation=true in the [Settings] section of jitterbit.conf "
    "and restart the Jitterbit Apache service to enable it."
)


class Remotes(State, dict[str, RemoteDisk]):
    """The FTP servers and file shares that have been used, by name."""

    lifetime = Lifetime.ORGANIZATION

    def at(
        self, server: str | Encrypted, variables: Variables, clock: SimulatedClock, gate: Gate
    ) -> RemoteDisk:
        """Servers whose names are encrypted can't be told apart, so they are taken to be one."""
        name = "the encrypted server" if isinstance(server, Encrypted) else fill(server, variables)
        if name not in self:
            self[name] = RemoteDisk(name, clock, gate)
        return self[name]


class Searches(State, dict[tuple[FileRead, str, str], "Search"]):
    """Each folder and filter with which a source has looked for its data."""

    lifetime = Lifetime.ORGANIZATION


class Awaited(State, dict[FileRead, list[Callable[[Host], None]]]):
    """What puts a test's files in place, for each source that has yet to say where it looks."""

    lifetime = Lifetime.ORGANIZATION


def find_server(name: str, components: Iterable[Component]) -> str | Encrypted:
    """The server that has this name, or that the endpoint or activity with this name uses."""
    servers: dict[object, str | Encrypted] = {}
    for each in components:
        if isinstance(each, FileActivity) and each.is_outside:
            servers |= dict.fromkeys((each.name, each.tag, each.endpoint.name, each.server), each.server)
        elif isinstance(each, Endpoint) and each.adapter in REMOTE_ADAPTERS:
            servers.setdefault(each.name, each.name)
    if name not in servers:
        raise unknown("FTP server or file share", name, [key for key in servers if isinstance(key, str)])
    return servers[name]


def protocol_of(activity: FileActivity) -> Protocol | None:
    if activity.endpoint.adapter != "ftp":
        return None
    side = side_of(activity)
    return Protocol(f"{side}.ftp.return_code", f"{side}.ftp.transfer_timeout", 226)


def require_local_files(host: Host) -> None:
    if host.settings.cloud or not host.settings.enable_local_file_location:
        raise OperationError(_LOCAL_FILES_DISABLED)


def disk_of(host: Host, activity: FileActivity) -> Disk:
    if activity.endpoint.adapter == "tempstorage":
        return host.agent.temporary
    if activity.endpoint.adapter == "localstorage":
        require_local_files(host)
        return host.agent.local
    server = activity.server
    if isinstance(server, str):
        server = fill_setting(host, server, f"the server of {activity.name!r}")
    return host.state(Remotes).at(server, host.variables, host.clock, host.gate)


def folder_of(
    host: Host, path: str | Encrypted, source: str = "", own: Mapping[str, Value] | None = None
) -> str:
    """An encrypted folder is taken to be the root."""
    return "" if isinstance(path, Encrypted) else fill_path(host, path, source, own=own)


class Search(NamedTuple):
    """Where a read looks. `exact` is the one name that it wants, if it has no wildcard.

    It is `elsewhere` if a script has named another folder than the activity's.
    """

    activity: FileRead
    disk: Disk
    folder: str
    filter: str
    exact: str
    matches: Callable[[str], object]
    elsewhere: bool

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
def matcher(filter: str, is_pattern: bool, ignore_case: bool) -> Callable[[str], object]:
    flags = re.IGNORECASE if ignore_case else 0
    try:
        return (re.compile(filter, flags) if is_pattern else wildcards(filter, flags)).fullmatch
    except re.error as error:
        raise OperationError(
            f"The file filter {filter!r} isn't a valid regular expression: {error}."
        ) from None


def split_filter(activity: FileRead, filter: str) -> tuple[str, str]:
    """A filter may start with folders."""
    if activity.regular_expression:
        return "", filter
    inner, _, filter = filter.replace("\\", "/").rpartition("/")
    return inner, filter


def search(host: Host, activity: FileRead, path: str = "", filter: str = "") -> Search:
    """A path or a filter given here replaces the activity's own."""
    for put in host.state(Awaited).pop(activity, ()):
        put(host)
    disk, folder = disk_of(host, activity), folder_of(host, path or activity.path)
    inner, names = split_filter(activity, fill_path(host, filter or activity.filename))
    elsewhere = bool(path or (filter and inner))
    if activity.regular_expression or activity.ignore_case or re.search("[*?,]", names):
        exact, matches = "", matcher(names, activity.regular_expression, activity.ignore_case)
    else:
        exact, matches = names, names.__eq__
    wanted = Search(activity, disk, clean_path(f"{folder}/{inner}"), names, exact, matches, elsewhere)
    if not (path or (filter and filter == activity.trigger_file)):
        host.state(Searches)[activity, wanted.folder, names] = wanted
    return wanted


def describe_miss(wanted: Search) -> str:
    return f"File not found: nothing matches {wanted.path(wanted.filter)!r} on {wanted.disk.place}."
