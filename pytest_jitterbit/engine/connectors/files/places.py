"""Which disk and folder an activity means."""

from collections.abc import Mapping

from ....errors import OperationError
from ....model.activities import FileActivity
from ....model.components import Encrypted
from ....script.values import Value
from ....services.disk import Disk
from ...execution import Execution
from ...placeholders import fill_path, fill_setting

_LOCAL_FILES_DISABLED = (
    "Using local files as a source/target, trigger file, or success/error folders is disabled by default.\n"
    "Set EnableLocalFileLocation=true in the [Settings] section of jitterbit.conf "
    "and restart the Jitterbit Apache service to enable it."
)


def require_local_files(execution: Execution) -> None:
    if execution.org.settings.cloud or not execution.org.settings.enable_local_file_location:
        raise OperationError(_LOCAL_FILES_DISABLED)


def disk_of(execution: Execution, activity: FileActivity) -> tuple[Disk, str]:
    agent = execution.run.agent
    if activity.endpoint.adapter == "tempstorage":
        return agent.temporary, agent.label
    if activity.endpoint.adapter == "localstorage":
        require_local_files(execution)
        return agent.local, agent.label
    server = activity.server
    if isinstance(server, str):
        server = fill_setting(execution, server, f"the server of {activity.name!r}")
    remote = execution.org.remote(server, execution.variables)
    return remote.disk, remote.name


def folder_of(
    execution: Execution, path: str | Encrypted, source: str = "", own: Mapping[str, Value] | None = None
) -> str:
    """An encrypted folder is taken to be the root."""
    return "" if isinstance(path, Encrypted) else fill_path(execution, path, source, own=own)
