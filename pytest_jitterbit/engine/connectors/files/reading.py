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
from . import hazards
from .places import folder_of, require_local_files
from .searching import Search, describe_miss, search
from .writing import store


def find(execution: Execution, wanted: Search) -> list[str]:
    """The names that match, with any hazards of looking for them."""
    wanted.announce()
    hazards.maybe_clean_early(execution, wanted)
    names = wanted.names()
    hazards.check_read(execution, wanted, names)
    return names


def load(execution: Execution, activity: FileRead, wanted: Search, name: str) -> Document:
    path = wanted.path(name)
    execution.gate.touch((wanted.disk.area, path), Mode.READ)
    if stamp := wanted.disk.stamp(path):
        stamp.was_read = True
    used = FileUsed(execution.run, "read", path, wanted.place, stamp.writer if stamp else None)
    execution.org.trace.events.append(used)
    data = wanted.disk.get(path)
    assert data is not None
    return Document(data, name, f"{wanted.disk.root.rstrip('/')}/{path}", activity)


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
    documents = [load(execution, activity, wanted, name) for name in find(execution, wanted)]
    if not documents:
        execution.log(f"No matching source files. {describe_miss(wanted)}")
    variables = execution.variables
    variables["jitterbit.source.filenames"] = [document.name for document in documents]
    variables["jitterbit.source.locators"] = [document.locator for document in documents]
    sizes = [len(document.content) for document in documents]
    variables["jitterbit.source.sizes"], variables["jitterbit.source.size"] = [*sizes], sum(sizes)
    names = [document.name for document in documents]
    execution.finish_hooks.append(partial(_after_reading, execution, activity, wanted, names))
    return documents


def delete(wanted: Search, names: list[str]) -> None:
    for name in names:
        wanted.disk.announce(wanted.path(name), Mode.WRITE, "deleted")
        wanted.disk.remove(wanted.path(name))


def _after_reading(
    execution: Execution, activity: FileRead, wanted: Search, names: list[str], succeeded: bool
) -> None:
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
