"""Temporary Storage, Local Storage, FTP and file shares."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import translate
from functools import lru_cache, partial

from ...errors import OperationError, UnsupportedError
from ...model.activities import FileActivity, FileRead, FileWrite
from ...model.components import Encrypted
from ...services.access import Mode
from ...services.disk import Disk, Stamp, clean_path, join_bytes
from ..document import Document
from ..execution import Execution
from ..placeholders import fill_path
from ..trace import FileUsed
from . import file_hazards

CLOUD_FILE_LIMIT = 50 * 2**30
_LOCAL_FILES_DISABLED = (
    "Using local files as a source/target, trigger file, or success/error folders is disabled by default.\n"
    "Set EnableLocalFileLocation=true in the [Settings] section of jitterbit.conf "
    "and restart the Jitterbit Apache service to enable it."
)


@dataclass(frozen=True)
class Search:
    """Where a read looks. `exact` is the one name that it wants, if it has no wildcard."""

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

    def names(self) -> list[str]:
        if self.exact:
            return [] if self.disk.get(self.path(self.exact)) is None else [self.exact]
        return [name for name in self.disk.names(self.folder) if self.matches(name)]


def _require_local_files(execution: Execution) -> None:
    if execution.org.settings.cloud or not execution.org.settings.enable_local_file_location:
        raise OperationError(_LOCAL_FILES_DISABLED)


def _disk(execution: Execution, activity: FileActivity) -> tuple[Disk, str]:
    agent = execution.run.agent
    if activity.endpoint.adapter == "tempstorage":
        return agent.temporary, agent.label
    if activity.endpoint.adapter == "localstorage":
        _require_local_files(execution)
        return agent.local, agent.label
    remote = execution.org.remote(activity.server, execution.variables)
    return remote.disk, remote.name


def _folder(execution: Execution, path: str | Encrypted, source: str = "") -> str:
    """An encrypted folder is taken to be the root."""
    return "" if isinstance(path, Encrypted) else fill_path(execution, path, source)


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


def search(execution: Execution, activity: FileRead, path: str = "", filter: str = "") -> Search:
    """A path or a filter given here replaces the activity's own."""
    disk, place = _disk(execution, activity)
    folder, filter = (
        _folder(execution, path or activity.path),
        fill_path(execution, filter or activity.filename),
    )
    if not activity.regular_expression:
        inner, _, filter = filter.replace("\\", "/").rpartition("/")
        folder = f"{folder}/{inner}"
    is_exact = not (activity.regular_expression or activity.ignore_case or re.search("[*?,]", filter))
    matches = (
        filter.__eq__ if is_exact else _matcher(filter, activity.regular_expression, activity.ignore_case)
    )
    return Search(disk, place, clean_path(folder), filter, filter if is_exact else "", matches)


def find(execution: Execution, wanted: Search) -> list[str]:
    """The names that match, with any hazards of looking for them."""
    wanted.announce()
    file_hazards.maybe_clean_early(execution, wanted)
    names = wanted.names()
    file_hazards.check_read(execution, wanted, names)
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


def describe_miss(wanted: Search) -> str:
    return f"File not found: nothing matches {wanted.path(wanted.filter)!r} on {wanted.place}."


def read(execution: Execution, activity: FileRead) -> list[Document]:
    """A source step. Its files are deleted or moved when the operation ends."""
    if activity.trigger_file or activity.success_folder or activity.error_folder:
        _require_local_files(execution)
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
                _store(execution, wanted.disk, renamed, data, Stamp(execution.run, was_read=True))
    if succeeded and activity.delete:
        delete(wanted, names)


def _keep_copy(execution: Execution, folder: str | Encrypted, name: str, data: bytes) -> None:
    """Success and error folders are on the agent."""
    path = clean_path(
        folder.setting if isinstance(folder, Encrypted) else _folder(execution, folder, name), name
    )
    execution.run.agent.local.announce(path, Mode.WRITE, "wrote")
    _store(execution, execution.run.agent.local, path, data, Stamp(execution.run))


@dataclass(frozen=True)
class Destination:
    activity: FileWrite
    disk: Disk
    place: str
    path: str
    template: str


def destination(
    execution: Execution, activity: FileWrite, filename: str = "", source: str = "", sequence: int = 1
) -> Destination:
    disk, place = _disk(execution, activity)
    template = filename or activity.filename
    name = fill_path(execution, template, source, sequence)
    if not clean_path(name) or name.endswith(("/", "\\")):
        raise OperationError(f"{activity.name!r} has no file to write: the name {template!r} is empty.")
    return Destination(
        activity, disk, place, clean_path(_folder(execution, activity.path, source), name), template
    )


def write(execution: Execution, activity: FileWrite, documents: list[Document]) -> None:
    """A target step. Documents that get the same name go into one file."""
    encoding = activity.text.encoding or execution.encoding("target")
    files: dict[str, tuple[Destination, list[Document]]] = {}
    for sequence, document in enumerate(documents, 1):
        if document.content or not activity.skip_empty:
            target = destination(execution, activity, "", document.name, sequence)
            files.setdefault(target.path, (target, []))[1].append(document)
    for target, parts in files.values():
        save(execution, target, parts, encoding)
    execution.variables["jitterbit.target.file_count"] = len(files)


def save(execution: Execution, target: Destination, parts: list[Document], encoding: str) -> None:
    disk, path, append = target.disk, target.path, target.activity.append
    _refuse_hidden_clash(execution, target)
    disk.announce(path, Mode.WRITE, "appended to" if append else "wrote")
    old, before = disk.get(path), disk.stamp(path)
    before = before if old is not None else None
    execution.org.trace.exercised.add("overwrite")
    if before and not append:
        file_hazards.check_overwrite(execution, target.path, target.template, before)
    kept = old if append and old else b""
    stamp = Stamp(execution.run, replaced=not append)
    if before and append and before.writer:
        same_chain = before.writer.chain is execution.chain
        stamp.earlier = before.earlier if same_chain else before.writer
        stamp.replaced = same_chain and before.replaced
    _store(execution, disk, path, _joined(kept, parts, encoding), stamp)
    execution.org.trace.events.append(FileUsed(execution.run, "wrote", path, target.place))


def _joined(start: bytes, parts: list[Document], encoding: str) -> bytes:
    """Only the start of a file gets a header, or the byte-order mark that some encodings add."""
    mark = Document("").data(encoding)
    pieces = [start] if start else []
    for part in parts:
        if pieces and isinstance(part.content, str):
            pieces.append(Document(part.content).data(encoding).removeprefix(mark))
        else:
            pieces.append(part.data(encoding))
    return join_bytes(pieces)


def _store(execution: Execution, disk: Disk, path: str, data: bytes, stamp: Stamp) -> None:
    agent, cloud = execution.run.agent, execution.org.settings.cloud
    if disk is agent.temporary and cloud and len(data) > CLOUD_FILE_LIMIT:
        raise OperationError(
            f"{path!r} would be {len(data):,} bytes, over a cloud agent's limit of 50 GB a file."
        )
    disk.put(path, data, stamp)
    if disk is agent.temporary and cloud:
        reason = "a cloud agent removed it when that chain ended"
        execution.chain.family.at_end.append(partial(disk.clean_up, path, stamp, reason))
    elif disk is agent.temporary:
        agent.schedule_cleanup(path, stamp)


def _refuse_hidden_clash(execution: Execution, target: Destination) -> None:
    first = execution.chain.family.targets.setdefault((target.disk, target.path), target.activity)
    if first is not target.activity:
        for activity in (target.activity, first):
            for setting in (activity.path, activity.server):
                if isinstance(setting, Encrypted):
                    raise UnsupportedError(
                        f"{first.name!r} and {target.activity.name!r} both write {target.path!r}, but "
                        "the export encrypts where, so these may be different files. Say where each one is:\n"
                        f"  load_project(..., overrides={{{_override(first, setting)}, "
                        f"{_override(target.activity, setting)}}})"
                    )


def _override(activity: FileWrite, setting: Encrypted) -> str:
    return f'"{activity.full_name}": {{"{setting.setting or "path"}": "..."}}'
