"""Reading files, and deleting or moving them afterwards."""

from functools import partial

from ....model.activities import FileRead
from ....model.components import Encrypted
from ....services.access import Mode
from ....services.disk import Stamp, clean_path
from ...document import Document
from ...execution import Execution
from ...placeholders import fill_path
from ...trace import FileUsed
from ..replies import FILE_UNAVAILABLE, protocol_of
from . import hazards
from .places import folder_of, require_local_files
from .searching import Search, describe_miss, search
from .writing import store


def find(execution: Execution, wanted: Search) -> list[str]:
    """The names that match, with any hazards of looking for them."""
    wanted.announce()
    hazards.maybe_clean_early(execution, wanted)
    is_share = wanted.activity.endpoint.adapter == "fileshare"
    names = wanted.names(_limit(execution, "source.file_share.file_list_limit") if is_share else None)
    hazards.check_read(execution, wanted, names)
    if ftp := protocol_of(wanted.activity):
        execution.system[ftp.code] = FILE_UNAVAILABLE if wanted.exact and not names else ftp.success
    return names


def _limit(execution: Execution, variable: str) -> int | None:
    limit = execution.system.number(variable)
    return limit if limit > 0 else None


def load(execution: Execution, wanted: Search, name: str) -> Document:
    path = wanted.path(name)
    execution.gate.touch((wanted.disk.area, path), Mode.READ)
    if stamp := wanted.disk.stamp(path):
        stamp.was_read = True
    used = FileUsed(execution.run, "read", path, wanted.place, stamp.writer if stamp else None)
    execution.org.trace.events.append(used)
    data = wanted.disk.get(path)
    assert data is not None
    return Document(data, name, f"{wanted.disk.root.rstrip('/')}/{path}", wanted.activity)


def read(execution: Execution, activity: FileRead) -> list[Document]:
    """A source step. Its files are deleted or moved when the operation ends."""
    if activity.trigger_file or activity.success_folder or activity.error_folder:
        require_local_files(execution)
    if activity.trigger_file:
        trigger = search(execution, activity, filter=activity.trigger_file)
        if not (triggers := find(execution, trigger)):
            execution.log(f"The trigger file is missing. {describe_miss(trigger)}")
            return []
        execution.finish_hooks.append(lambda succeeded: delete(trigger, triggers if succeeded else []))
    wanted = search(execution, activity)
    names = find(execution, wanted)
    if activity.endpoint.adapter in ("ftp", "fileshare"):
        names = names[: _limit(execution, "source.file_limit")]
    documents = [load(execution, wanted, name) for name in names]
    if not documents:
        execution.log(f"No matching source files. {describe_miss(wanted)}")
    execution.finish_hooks.append(partial(_after_reading, execution, wanted, names))
    return documents


def delete(wanted: Search, names: list[str]) -> None:
    for name in names:
        wanted.disk.announce(wanted.path(name), Mode.WRITE, "deleted")
        wanted.disk.remove(wanted.path(name))


def _after_reading(execution: Execution, wanted: Search, names: list[str], succeeded: bool) -> None:
    activity = wanted.activity
    keep_in = activity.success_folder if succeeded else activity.error_folder
    for sequence, name in enumerate(names, 1):
        if keep_in:
            wanted.disk.announce(wanted.path(name), Mode.READ, "copied")
            if (data := wanted.disk.get(wanted.path(name))) is not None:
                _keep_copy(execution, keep_in, name, data)
        if succeeded and activity.rename:
            renamed = clean_path(wanted.folder, fill_path(execution, activity.rename, name, sequence))
            wanted.disk.announce(wanted.path(name), Mode.WRITE, "renamed")
            if (data := wanted.disk.get(wanted.path(name))) is not None:
                wanted.disk.remove(wanted.path(name))
                store(execution, wanted.disk, renamed, data, Stamp(execution.run, was_read=True))
    if succeeded and activity.delete:
        delete(wanted, names)


def _keep_copy(execution: Execution, folder: str | Encrypted, name: str, data: bytes) -> None:
    """Success and error folders are on the agent."""
    path = clean_path(
        folder.setting if isinstance(folder, Encrypted) else folder_of(execution, folder, name), name
    )
    execution.run.agent.local.announce(path, Mode.WRITE, "wrote")
    store(execution, execution.run.agent.local, path, data, Stamp(execution.run))
