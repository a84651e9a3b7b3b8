"""Writing files."""

from dataclasses import dataclass
from functools import partial

from ....errors import OperationError, UnsupportedError
from ....model.activities import FileWrite
from ....model.components import Encrypted
from ....services.access import Mode
from ....services.contents import join_bytes
from ....services.disk import Disk, Stamp, clean_path
from ...document import Document
from ...execution import Execution
from ...placeholders import fill_path
from ...trace import FileUsed
from . import hazards
from .places import disk_of, folder_of

CLOUD_FILE_LIMIT = 50 * 2**30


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
    disk, place = disk_of(execution, activity)
    template = filename or activity.filename
    name = fill_path(execution, template, source, sequence)
    if not clean_path(name) or name.endswith(("/", "\\")):
        raise OperationError(f"{activity.name!r} has no file to write: the name {template!r} is empty.")
    return Destination(
        activity, disk, place, clean_path(folder_of(execution, activity.path, source), name), template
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
        hazards.check_overwrite(execution, target.path, target.template, before)
    kept = old if append and old else b""
    stamp = Stamp(execution.run, replaced=not append)
    if before and append and before.writer:
        same_chain = before.writer.chain is execution.chain
        stamp.earlier = before.earlier if same_chain else before.writer
        stamp.replaced = same_chain and before.replaced
    store(execution, disk, path, _joined(kept, parts, encoding), stamp)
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


def store(execution: Execution, disk: Disk, path: str, data: bytes, stamp: Stamp) -> None:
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
