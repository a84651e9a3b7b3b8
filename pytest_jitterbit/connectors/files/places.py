"""Which disk and folder an activity means."""

from collections.abc import Iterable, Mapping

from ...engine.api import Host
from ...engine.placeholders import fill, fill_path, fill_setting
from ...engine.state import Lifetime, State
from ...errors import OperationError, unknown
from ...model.activities import Endpoint
from ...model.components import Component, Encrypted
from ...script.values import Value
from ...script.variables import Variables
from ...services.access import Gate
from ...services.clock import SimulatedClock
from ...services.disk import Disk
from ...services.files import RemoteDisk
from ..replies import Protocol, side_of
from .model import FileActivity

# An FTP server's reply when a file or a folder is missing.
FILE_UNAVAILABLE = 550

_FTP = {
    side: Protocol(f"{side}.ftp.return_code", f"{side}.ftp.transfer_timeout", 226)
    for side in ("source", "target")
}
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


def find_server(name: str, components: Iterable[Component]) -> str | Encrypted:
    """The server that has this name, or that the endpoint or activity with this name uses."""
    servers: dict[object, str | Encrypted] = {}
    for each in components:
        if isinstance(each, FileActivity) and each.endpoint.adapter in ("ftp", "fileshare"):
            servers |= dict.fromkeys((each.name, each.tag, each.endpoint.name, each.server), each.server)
        elif isinstance(each, Endpoint) and each.adapter in ("ftp", "fileshare"):
            servers.setdefault(each.name, each.name)
    if name not in servers:
        raise unknown("FTP server or file share", name, [key for key in servers if isinstance(key, str)])
    return servers[name]


def protocol_of(activity: FileActivity) -> Protocol | None:
    return _FTP[side_of(activity)] if activity.endpoint.adapter == "ftp" else None


def require_local_files(host: Host) -> None:
    if host.settings.cloud or not host.settings.enable_local_file_location:
        raise OperationError(_LOCAL_FILES_DISABLED)


def disk_of(host: Host, activity: FileActivity) -> tuple[Disk, str]:
    agent = host.agent
    if activity.endpoint.adapter == "tempstorage":
        return agent.temporary, agent.label
    if activity.endpoint.adapter == "localstorage":
        require_local_files(host)
        return agent.local, agent.label
    server = activity.server
    if isinstance(server, str):
        server = fill_setting(host, server, f"the server of {activity.name!r}")
    remote = host.state(Remotes).at(server, host.variables, host.clock, host.gate)
    return remote, remote.name


def folder_of(
    host: Host, path: str | Encrypted, source: str = "", own: Mapping[str, Value] | None = None
) -> str:
    """An encrypted folder is taken to be the root."""
    return "" if isinstance(path, Encrypted) else fill_path(host, path, source, own=own)
