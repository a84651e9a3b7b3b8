"""Which disk and folder an activity means."""

from collections.abc import Mapping

from ...engine.host import OperationHost
from ...engine.placeholders import fill_path, fill_setting
from ...errors import OperationError
from ...model.components import Encrypted
from ...script.values import Value
from ...services.disk import Disk
from .model import FileActivity

_LOCAL_FILES_DISABLED = (
    "Using local files as a source/target, trigger file, or success/error folders is disabled by default.\n"
    "Set EnableLocalFileLocation=true in the [Settings] section of jitterbit.conf "
    "and restart the Jitterbit Apache service to enable it."
)


def require_local_files(host: OperationHost) -> None:
    if host.org.settings.cloud or not host.org.settings.enable_local_file_location:
        raise OperationError(_LOCAL_FILES_DISABLED)


def disk_of(host: OperationHost, activity: FileActivity) -> tuple[Disk, str]:
    agent = host.run.agent
    if activity.endpoint.adapter == "tempstorage":
        return agent.temporary, agent.label
    if activity.endpoint.adapter == "localstorage":
        require_local_files(host)
        return agent.local, agent.label
    server = activity.server
    if isinstance(server, str):
        server = fill_setting(host, server, f"the server of {activity.name!r}")
    remote = host.org.remote(server, host.variables)
    return remote.disk, remote.name


def folder_of(
    host: OperationHost, path: str | Encrypted, source: str = "", own: Mapping[str, Value] | None = None
) -> str:
    """An encrypted folder is taken to be the root."""
    return "" if isinstance(path, Encrypted) else fill_path(host, path, source, own=own)
