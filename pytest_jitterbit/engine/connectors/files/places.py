"""Which disk and folder an activity means."""

from ....errors import OperationError
from ....model.activities import FileActivity
from ....model.components import Encrypted
from ....services.disk import Disk
from ...execution import Execution
from ...placeholders import fill_path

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
    remote = execution.org.remote(activity.server, execution.variables)
    return remote.disk, remote.name


def folder_of(execution: Execution, path: str | Encrypted, source: str = "") -> str:
    """An encrypted folder is taken to be the root."""
    return "" if isinstance(path, Encrypted) else fill_path(execution, path, source)
